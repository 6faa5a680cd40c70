/* lab/explore/search/failure.c: reporting a run that failed: how it went, what went wrong, and how to replay
 * it. */
#include "core/options.h"
#include "core/output.h"
#include "core/vm.h"
#include "gc/access.h"
#include "lab/explore/replay_command.h"
#include "lab/explore/schedule_file.h"
#include "lab/explore/search.h"
#include "lab/explore/search/story.h"
#include "lab/inspect/inspect.h"
#include "lab/report/frames.h"
#include "lab/report/race_finding.h"
#include "lab/report/report.h"
#include "runtime/backtrace.h"

#include <stdlib.h>

#define MOST_CAUSES 8 /* A chain may be a circle. */

typedef struct Involved {
    VECTOR(FindingThread) threads;
    VECTOR(Text) texts;
} Involved;

static const char *keep(Involved *involved, Text text)
{
    vector_push(&involved->texts, text);
    return text_chars(&text);
}

static const Object *reference_in(const Object *object, size_t offset)
{
    return slot_object(access_peek(object, offset, TYPE_REFERENCE, ACCESS_PLAIN));
}

static Stack stack_of_exception(const Object *exception)
{
    Stack stack = {0};
    const Object *backtrace = reference_in(exception, KNOWN_OFFSET(Throwable, backtrace));
    int32_t depth = access_peek(exception, KNOWN_OFFSET(Throwable, depth), TYPE_INT, ACCESS_PLAIN).i;
    for (int32_t index = 0; backtrace != NULL && index < depth; index++)
        vector_push(&stack.frames, backtrace_frame(NULL, backtrace, index));
    return stack;
}

static void involve(Involved *involved, const Run *run, ThreadIndex thread)
{
    Text name = {0}, action = {0};
    story_print_thread(&name, run, thread);
    bool threw = run->verdict == VERDICT_EXCEPTION;
    if (threw)
        text_printf(&action, "threw it");
    else
        story_print_pending(&action, run, thread);
    FindingThread one = {.name = keep(involved, name), .action = keep(involved, action)};
    one.stack = threw ? stack_of_exception(ref_decode(run->exception))
                      : site_stack(run->threads[thread].pending.site);
    vector_push(&involved->threads, one);
}

/* A pool or a future throws a wrapper, and the fault is in the stack of what that wraps. */
static void involve_causes(Involved *involved, const Object *exception)
{
    vm_check(involved->threads.count == 1);
    for (unsigned count = 0; count < MOST_CAUSES; count++) {
        const Object *cause = reference_in(exception, KNOWN_OFFSET(Throwable, cause));
        if (cause == NULL || cause == exception)
            return;
        Text action = {0};
        text_printf(&action, "gave as the cause ");
        throwable_print(NULL, &action, cause);
        FindingThread one = {.name = involved->threads.items[0].name,
                             .action = keep(involved, action),
                             .stack = stack_of_exception(cause)};
        vector_push(&involved->threads, one);
        exception = cause;
    }
}

/* A daemon that waits for work is no part of a deadlock, unless it spins or the user's code is what waits. */
static bool is_stuck(const Run *run, ThreadIndex index)
{
    const RunThread *thread = &run->threads[index];
    if (thread->readiness == THREAD_ENDED || thread->readiness == THREAD_SPINNING || !thread->is_daemon)
        return thread->readiness != THREAD_ENDED;
    Stack stack = site_stack(thread->pending.site);
    bool runs_users_code = stack_user_frame(&stack) != NULL;
    free(stack.frames.items);
    return runs_users_code;
}

static void add_finding(const Run *run)
{
    Involved involved = {0};
    for (unsigned thread = 0; thread < run->thread_count; thread++) {
        if (run->failed_thread == NO_THREAD ? is_stuck(run, (ThreadIndex)thread)
                                            : thread == run->failed_thread)
            involve(&involved, run, (ThreadIndex)thread);
    }
    if (run->verdict == VERDICT_EXCEPTION && involved.threads.count != 0)
        involve_causes(&involved, ref_decode(run->exception));
    const char *stuck = run->verdict == VERDICT_DEADLOCK ? "deadlock" : "livelock";
    report_finding(&(Finding){.kind = run->verdict <= VERDICT_EXIT ? "exception" : stuck,
                              .summary = text_chars(&run->message),
                              .threads = involved.threads.items,
                              .thread_count = involved.threads.count});
    for (size_t index = 0; index < involved.threads.count; index++)
        free(involved.threads.items[index].stack.frames.items);
    for (size_t index = 0; index < involved.texts.count; index++)
        text_release(&involved.texts.items[index]);
    free(involved.threads.items);
    free(involved.texts.items);
}

static RacingAccess describe_access(const Run *run, const Event *event, Text *name)
{
    story_print_thread(name, run, event->thread);
    return (RacingAccess){.site = event->site,
                          .writes = event->kind != EVENT_READ,
                          .is_atomic = event->kind == EVENT_UPDATE,
                          .thread_name = text_chars(name)};
}

static void add_race(const Run *run)
{
    const Event *earlier = &run->events.items[run->race_events[0]],
                *now = &run->events.items[run->race_events[1]];
    const Object *object = ref_decode(location_object(now->location));
    const Class *klass = object_class(object);
    uint32_t offset = MAX_OF(location_offset(now->location), location_offset(earlier->location));
    const Field *field = class_is_array(klass) ? NULL : object_field_at(object, offset);
    Text location = {0}, name = {0}, earlier_name = {0};
    if (field != NULL || class_is_array(klass))
        race_describe_location(&location, klass, field);
    else
        class_print_name(&location, klass);
    report_race(NULL, &(RaceFinding){
                          .location = text_chars(&location),
                          .object = object,
                          .field = field,
                          .index = class_is_array(klass)
                                       ? (int32_t)((offset - ARRAY_DATA_OFFSET) >> klass->element_size_log2)
                                       : 0,
                          .now = describe_access(run, now, &name),
                          .earlier = describe_access(run, earlier, &earlier_name)});
    text_release(&location);
    text_release(&name);
    text_release(&earlier_name);
}

void search_report_failure(const Run *run, const char *schedule)
{
    if (inspect_is_wanted())
        run = run_record(run);
    size_t switches = 0;
    for (size_t step = 1; step < run->steps.count; step++)
        switches += run->steps.items[step].thread != run->steps.items[step - 1].thread;
    Text text = {0};
    text_printf(&text, "\nThis schedule fails, with %zu switch%s between threads:\n\n", switches,
                switches == 1 ? "" : "es");
    story_print(&text, run);
    output_printf(stderr, "%s\n", text_chars(&text));
    text_release(&text);

    if (run->verdict == VERDICT_RACE)
        add_race(run);
    else
        add_finding(run);
    if (schedule == NULL)
        return;
    text_append_json(&text, schedule);
    report_set_member("replay", text_chars(&text));
    text_release(&text);
    replay_command_print(&text, schedule);
    output_printf(stderr, "Replay it with:\n  %s\n", text_chars(&text));
    text_release(&text);
}
