/* lab/report/races.c: reporting a race. */
#include "core/output.h"
#include "lab/report/race_finding.h"

#include <stdlib.h>

static void print_access(Text *out, const RacingAccess *access)
{
    text_printf(out, "  %s by \"%s\"\n", access->writes ? "write" : "read", access->thread_name);
    Stack stack = site_stack(access->site);
    for (size_t index = 0; index < stack.frames.count; index++) {
        const TraceFrame *frame = &stack.frames.items[index];
        text_printf(out, "    %s.%s:%d\n", frame->method->holder->name->text, frame->method->name->text,
                    method_line_number(frame->method, frame->bci));
    }
    free(stack.frames.items);
}

void report_race(Thread *self, const RaceFinding *race)
{
    Text text = {0};
    print_access(&text, &race->now);
    print_access(&text, &race->earlier);
    output_printf(stderr, "Data race on %s\n%s", race->location, text_chars(&text));
    text_release(&text);
}
