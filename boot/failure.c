/* boot/failure.c: giving up during start-up. Exceptions are printed from C, because Java may not work yet. */
#include "boot/failure.h"

#include "core/output.h"
#include "gc/access.h"
#include "loader/modules.h"
#include "natives/diagnostics/thread_dump.h"
#include "natives/vm/exit.h"
#include "runtime/backtrace.h"
#include "threads/error.h"

#include <unistd.h>

#define MOST_CAUSES 16

static void print_with_frames(Thread *self, Text *out, const Object *throwable)
{
    throwable_print(self, out, throwable);
    text_printf(out, "\n");

    const Object *backtrace = object_load_ref(self, throwable, KNOWN_OFFSET(Throwable, backtrace));
    int32_t depth = backtrace == NULL ? 0 : object_load_int(self, throwable, KNOWN_OFFSET(Throwable, depth));
    for (int32_t i = 0; i < depth; i++) {
        TraceFrame frame = backtrace_frame(self, backtrace, i);
        print_frame_line(out, frame.method, frame.bci);
    }
}

static void print_with_causes(Thread *self, Text *out, const Object *throwable)
{
    for (int causes = 0; causes < MOST_CAUSES; causes++) {
        print_with_frames(self, out, throwable);
        const Object *cause = object_load_ref(self, throwable, KNOWN_OFFSET(Throwable, cause));
        if (cause == NULL || cause == throwable)
            return;
        text_printf(out, "Caused by: ");
        throwable = cause;
    }
}

void start_fail(const char *reason)
{
    if (reason != NULL)
        output_printf(output_stream(), "Error occurred during initialization of VM\n%s\n", reason);
    if (exit_hooks.abort != NULL)
        exit_hooks.abort();

    /* Not exit(): the library's threads may be running. */
    fflush(NULL);
    _exit(1);
}

void start_check(Thread *self)
{
    if (!error_pending(self))
        return;
    Text reason = {0};
    if (self->error_kind == ERROR_OBJECT)
        print_with_causes(self, &reason, ref_decode(self->exception));
    else
        error_print_recorded(self, &reason);
    start_fail(text_chars(&reason));
}
