/* lab/report/races.c: a race as a finding: what to call it, which others it is one with, and what to do. */
#include "core/vm.h"
#include "lab/lab.h"
#include "lab/report/frames.h"
#include "lab/report/race_finding.h"
#include "lab/report/report.h"

#include <stdlib.h>

/* The class whose insides raced, or NULL if the variable is the user's, however it was reached. */
static const Class *unsafe_class(const RaceFinding *race, const Stack *stack)
{
    const TraceFrame *call = stack_library_call(stack);
    const Class *entered = call == NULL ? NULL : call->method->holder;
    if (race->field != NULL)
        return lab_is_jdk_class(race->field->holder) ? entered : NULL;
    bool works_on_arguments =
        entered == NULL || entered == LOADED_CLASS(System) || entered == LOADED_CLASS(Object) ||
        symbol_is(entered->name, "java/util/Arrays") || symbol_is(entered->name, "java/lang/reflect/Array");
    return works_on_arguments ? NULL : entered;
}

static void print_summary(Text *out, const RaceFinding *race, const Class *unsafe)
{
    text_printf(out, "Data race ");
    if (unsafe != NULL) {
        text_printf(out, "inside ");
        class_print_name(out, unsafe);
        text_printf(out, ", ");
    }
    if (race->field == NULL) {
        text_printf(out, "on element %d of %s of length %d", race->index, race->location,
                    array_length(race->object));
    } else if ((race->field->access & ACC_STATIC) != 0) {
        text_printf(out, "on static field %s", race->location);
    } else {
        text_printf(out, "on field %s", race->location);
        if (object_class(race->object) != race->field->holder) {
            text_printf(out, " of a ");
            class_print_name(out, object_class(race->object));
        }
    }
}

/* Whether the thread wrote the variable while it constructed the object. */
static bool is_construction(const RaceFinding *race, const RacingAccess *access, const Stack *stack)
{
    const Method *newest = stack->frames.count == 0 ? NULL : stack->frames.items[0].method;
    return access->writes && race->field != NULL && (race->field->access & ACC_STATIC) == 0 &&
           newest != NULL && (newest->traits & METHOD_CONSTRUCTOR) != 0 &&
           class_is_subtype(object_class(race->object), newest->holder);
}

static void print_advice(Text *out, const RaceFinding *race, const Class *unsafe, const Stack *earlier)
{
    int holding = (site_locks(race->now.site) != 0) + (site_locks(race->earlier.site) != 0);
    if (is_construction(race, &race->earlier, earlier)) {
        text_printf(
            out,
            "publish the new object through a volatile field or under a lock, or make its fields final.");
    } else if (unsafe != NULL) {
        text_printf(out, "hold one lock around every use of this ");
        class_print_name(out, unsafe);
        text_printf(out, ", give each thread its own, or use a thread-safe class.");
    } else if (race->now.is_atomic || race->earlier.is_atomic) {
        text_printf(out,
                    "only one of these accesses is atomic, so make the other one volatile too, or order them "
                    "by a release and an acquire.");
    } else if (holding == 2) {
        text_printf(
            out,
            "no lock that these threads hold excludes the other, so make both accesses under the same one.");
    } else if (holding == 1) {
        text_printf(out,
                    "only one of these threads holds a lock, so take the same lock around the other access.");
    } else if (race->field == NULL) {
        text_printf(out,
                    "hold one lock around both accesses, or use an atomic array; a volatile array variable "
                    "does not cover its elements.");
    } else {
        text_printf(out,
                    "hold one lock around both accesses, or make %s volatile if no update depends on its old "
                    "value.",
                    race->field->name->text);
    }
}

/* A user's field is one fault wherever it is used. The insides of a collection are many variables, and arrays
 * have no names, so those races are one fault if they share one of the user's instructions. */
static void print_key(Text *out, const RaceFinding *race, const Stack *stack)
{
    const TraceFrame *frame = stack_user_frame(stack);
    text_printf(out, "race ");
    if (frame == NULL || (race->field != NULL && !lab_is_jdk_class(race->field->holder)))
        text_printf(out, "%s", race->location);
    else
        frame_print_key(out, frame);
}

static FindingThread thread_of_access(const RacingAccess *access, bool is_earlier)
{
    static const char *const actions[2][2][2] = {
        {{"reads it", "reads it atomically"}, {"writes it", "writes it atomically"}},
        {{"read it earlier", "read it earlier, atomically"},
         {"wrote it earlier", "wrote it earlier, atomically"}},
    };
    return (FindingThread){
        .name = access->thread_name,
        .action = actions[is_earlier][access->writes][access->is_atomic],
        .stack = site_stack(access->site),
        .knows_locks = true,
        .locks = site_locks(access->site),
        .started = access->thread_started,
    };
}

void report_race(Thread *self, const RaceFinding *race)
{
    FindingThread threads[] = {thread_of_access(&race->now, false), thread_of_access(&race->earlier, true)};
    const Class *unsafe = unsafe_class(race, &threads[0].stack);
    Text summary = {0}, advice = {0}, keys[COUNT_OF(threads)] = {0};
    print_summary(&summary, race, unsafe);
    print_advice(&advice, race, unsafe, &threads[1].stack);
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        print_key(&keys[index], race, &threads[index].stack);

    report_finding(&(Finding){
        .kind = "race",
        .location = race->location,
        .summary = summary.chars,
        .advice = advice.chars,
        .threads = threads,
        .thread_count = COUNT_OF(threads),
        .keys = {keys[0].chars, keys[1].chars},
    });
    for (size_t index = 0; index < COUNT_OF(threads); index++) {
        free(threads[index].stack.frames.items);
        text_release(&keys[index]);
    }
    text_release(&summary);
    text_release(&advice);
}
