/* lab/inspect/inspect.c: when the VM is described, and within what budget.
 *
 * Each step stops the world. A stop waits for the thread of the step before, which arrives only when it has
 * run its bytecode or blocked in it. So the steps are in the order in which the bytecodes really ran, and
 * every picture is of one instant. A watchman thread takes the picture when no thread steps, as in a
 * deadlock. */
#include "lab/inspect/inspect.h"

#include "core/options.h"
#include "core/probes.h"
#include "gc/statistics.h"
#include "lab/explore/explore.h"
#include "lab/inspect/describe.h"
#include "lab/inspect/sinks.h"
#include "lab/lab.h"
#include "lab/report/report.h"
#include "runtime/compiler/account.h"
#include "runtime/interpreter/code.h"
#include "threads/safepoint.h"

#include <inttypes.h>
#include <string.h>

#define STOP_REASON "Inspect"
#define MOST_PAGE_BYTES (64 * MIB)
#define MOST_MILESTONES 200
#define MOST_COMPILER_EVENTS 300U
#define MOST_MILESTONE_BYTES (16 * MIB)
#define LULL_NANOS (100 * NANOS_PER_MILLI)
#define HELD_BACK_NANOS NANOS_PER_MILLI
#define TURN_NANOS NANOS_PER_MILLI

static Probes earlier; /* The other tools' listeners. */

static ThreadLister *each_thread = each_os_thread;
static Thread *schedule_driver;
static int64_t turns; /* The steps of the schedule so far. */

/* Written while the world is stopped. */
static struct {
    bool has_begun, has_ended;
    bool records_steps;
    unsigned steps, milestones, milestones_left_out;
} run;

/* Written by any thread. */
static bool has_stepped; /* Since the watchman last looked. */
static bool has_gap;     /* A step has gone by since the last picture. */
static bool finding_wants_picture;
static unsigned compiler_events;

static void doze(int64_t nanos)
{
    os_wait(&(uint32_t){0}, 0, clock_deadline_after(nanos));
}

/* A schedule has no real times, so each of its steps counts the same. */
int64_t stream_now(void)
{
    return explore_is_wanted() ? turns * TURN_NANOS : clock_monotonic_nanos();
}

/* ---- Pictures */

static bool steps_are_over(void)
{
    return !load_relaxed(&run.records_steps) && (!options.step || terminal_has_quit());
}

static bool take_gap(void)
{
    return exchange(&has_gap, false) || steps_are_over();
}

/* No other tool may take these reads for the program's. */
static void describe(Thread *self, bool is_step)
{
    Probes listeners = probes;
    probes.access = probes.before_read = NULL;
    threads_describe(self, each_thread, take_gap());
    if (is_step)
        thread_note_step(self);
    stream_patch_deferred();
    classes_describe(self);
    objects_describe(self);
    areas_describe();
    probes.access = listeners.access;
    probes.before_read = listeners.before_read;
}

static void describe_all(Thread *self)
{
    describe(self, false);
}

static void announce_moment(const char *kind, const Thread *thread, const char *detail)
{
    Row row = {0};
    row_add(&row, "%c", KEY_MOMENT);
    row_add(&row, "%s", kind);
    row_add(&row, "%" PRIu64, thread == NULL ? 0 : thread->id);
    if (detail != NULL)
        row_add(&row, "%s", detail);
    stream_announce(&row);
}

PRINTF_LIKE(1, 2) static void announce_omission(const char *format, ...)
{
    Row row = {0};
    row_add(&row, "%c", KEY_OMISSION);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&row, format, arguments);
    va_end(arguments);
    row_end_cell(&row);
    stream_announce(&row);
}

static void count_step(void)
{
    if (options.record == NULL && terminal_has_quit())
        store_relaxed(&run.records_steps, false);
    if (!run.records_steps || (++run.steps < options.RecordSteps && page_size() < MOST_PAGE_BYTES))
        return;
    store_relaxed(&run.records_steps, false);
    announce_omission(
        "Steps after the first %u were left out (the budget is -XX:RecordSteps=%u, or %zu MB). From there on "
        "only %scollections, findings, long waits and the end are shown.",
        run.steps, options.RecordSteps, MOST_PAGE_BYTES / MIB,
        options.step ? "the steps that you stop at, " : "");
}

static bool may_take_milestone(void)
{
    if (!run.has_begun || run.has_ended)
        return false;
    if (run.records_steps || options.step)
        return true;
    if (run.milestones < MOST_MILESTONES && page_size() < MOST_PAGE_BYTES + MOST_MILESTONE_BYTES)
        return ++run.milestones;
    if (run.milestones_left_out++ == 0)
        announce_omission("Collections and waits after the next %u were left out too.", run.milestones);
    return false;
}

/* ---- The watchman */

static void look_at_lull(Thread *self)
{
    static uint64_t version_shown;
    world_stop(self, STOP_REASON);
    if (!run.has_ended && run.milestones_left_out == 0) {
        uint64_t version = stream_version();
        threads_describe(self, each_thread, take_gap());
        bool has_changed = stream_version() != version, is_stuck = threads_are_stuck();
        bool is_news = has_changed || (is_stuck && version != version_shown);
        if (is_news && may_take_milestone()) {
            describe_all(self);
            announce_moment(is_stuck ? "stuck" : "lull", NULL, NULL);
            count_step();
            version_shown = stream_version();
        }
        page_flush();
        if (options.step)
            terminal_notice_lull(is_news && is_stuck);
    }
    world_resume(self);
}

static void *run_watchman(void *thread)
{
    Thread *self = thread;
    thread_attach(self);
    for (;;) {
        safe_state_enter(self);
        doze(LULL_NANOS);
        safe_state_leave(self);
        if (exchange(&has_stepped, false))
            page_flush();
        else
            look_at_lull(self);
        store_volatile(&probes.skips_steps, false);
    }
    return NULL;
}

/* ---- Listeners */

/* Classes of the JDK that are stepped on request run long before the user's code does. */
static bool begin(Thread *self)
{
    if (explore_is_wanted() || lab_is_jdk_class(frame_code(self->frame)->method->holder))
        return false;
    world_stop(self, STOP_REASON);
    bool is_first = !run.has_begun;
    store_relaxed(&run.has_begun, true);
    ages_describe();
    world_resume(self);
    if (is_first) {
        Thread *watchman = thread_create(0);
        vm_check(watchman != NULL && os_thread_start(run_watchman, watchman, MIB));
    }
    return true;
}

/* Until a finding wants its picture, or the watchman asks again whether any thread is moving. */
static void skip_steps(void)
{
    store_volatile(&probes.skips_steps, true);
    if (load_volatile(&finding_wants_picture))
        store_volatile(&probes.skips_steps, false);
}

/* Returns false if the thread must wait, and take the step again. */
static bool try_step(Thread *self)
{
    if (options.step && terminal_holds_back(self))
        return false;
    store_relaxed(&has_stepped, true);
    if (!load_relaxed(&run.records_steps) && !load_relaxed(&finding_wants_picture) &&
        !(options.step && terminal_wants_step(self))) {
        store_relaxed(&has_gap, true);
        if (steps_are_over())
            skip_steps();
        return true;
    }

    world_stop(self, STOP_REASON);
    if (!run.has_ended && !(options.step && terminal_holds_back(self))) {
        store_relaxed(&finding_wants_picture, false);
        native_stack_describe(self);
        describe(self, true);
        announce_moment("step", self, NULL);
        if (options.step && terminal_wants_step(self))
            terminal_stop_at_step(self);
        count_step();
    }
    bool may_go = !(options.step && terminal_holds_back(self));
    world_resume(self);
    return may_go;
}

static void stepping(Thread *self)
{
    if (self == schedule_driver || (!load_relaxed(&run.has_begun) && !begin(self)))
        return;
    while (!try_step(self)) {
        safe_state_enter(self);
        doze(HELD_BACK_NANOS);
        safe_state_leave(self);
    }
}

static void seeking_handler(Thread *self, const Ref *exception)
{
    if (self == schedule_driver || !load_relaxed(&run.has_begun) || !load_relaxed(&run.records_steps) ||
        !method_is_stepped(frame_code(self->frame)->method))
        return;
    world_stop(self, STOP_REASON);
    if (!run.has_ended) {
        Row thrown = {0};
        row_add_object(&thrown, ref_decode(*exception));
        native_stack_describe(self);
        describe_all(self);
        announce_moment("throw", self, thrown.chars);
        count_step();
        text_release(&thrown);
    }
    world_resume(self);
}

/* Under the explorer only the schedule that is shown counts. */
static void stack_overflowed(Thread *self)
{
    if (load_relaxed(&run.has_begun))
        stack_overflow_describe(self);
}

static void announce_pause(const char *name, int64_t start_nanos, int64_t end_nanos)
{
    Row row = {0};
    row_add(&row, "%c", KEY_PAUSE);
    row_add(&row, "%s", name);
    row_add(&row, "%" PRId64, start_nanos);
    row_add(&row, "%" PRId64, end_nanos);
    stream_announce(&row);
}

static void collected(Thread *self, bool full)
{
    if (earlier.collected != NULL)
        earlier.collected(self, full);
    CollectorStatistics last = heap_collector_statistics(full ? COLLECTOR_FULL : COLLECTOR_YOUNG);
    Text name = {0};
    text_printf(&name, "%s collection (%s)", full ? "Full" : "Young", last.cause);
    int64_t now = clock_monotonic_nanos();
    announce_pause(name.chars, now - (last.end_nanos - last.start_nanos), now);
    if (may_take_milestone()) {
        ages_describe();
        describe_all(self);
        announce_moment("collection", self, name.chars);
        count_step();
    }
    text_release(&name);
}

static void world_resuming(const char *reason, int64_t requested_nanos, int64_t reached_nanos)
{
    if (strcmp(reason, STOP_REASON) == 0)
        return;
    Text name = {0};
    text_printf(&name, "Safepoint: %s", reason);
    announce_pause(name.chars, requested_nanos, clock_monotonic_nanos());
    announce_pause("Reaching the safepoint", requested_nanos, reached_nanos);
    text_release(&name);
}

/* `running` is the thread whose turn it is in a schedule, or NULL. */
static void announce_status(ThreadSighting seen, void *running)
{
    const char *status = thread_status_name(seen.status);
    Row row = {0};
    row_add(&row, "%c", KEY_STATUS);
    row_add(&row, "%" PRIu64, seen.thread->id);
    thread_print_name(&row, seen.thread);
    row_end_cell(&row);
    text_printf(&row, "%s", seen.thread == running ? "running" : status);
    if (seen.awaited != 0 && strcmp(status, "runnable") != 0) {
        text_printf(&row, " on ");
        class_print_name(&row, object_class(ref_decode(seen.awaited)));
    }
    row_end_cell(&row);
    stream_announce(&row);
}

static void status_changed(Thread *thread)
{
    announce_status((ThreadSighting){thread, thread->status, thread->blocked_on}, NULL);
}

static void found(const Finding *finding)
{
    bool is_pictured = load_relaxed(&run.records_steps) || schedule_driver != NULL;
    Row row = {0};
    row_add(&row, "%c", KEY_FINDING);
    row_add(&row, "%s", is_pictured ? "last" : "next");
    row_add(&row, "%s: %s", finding->kind, finding->summary);
    row_add(&row, "%s", finding->advice ?: "");
    stream_announce(&row);
    if (schedule_driver != NULL)
        announce_moment("end", NULL, NULL);
    store_volatile(&finding_wants_picture, options.record != NULL && !is_pictured);
    store_volatile(&probes.skips_steps, false);
    page_flush();
}

/* ---- The compiler's listeners. It runs only if no steps are recorded. */

static void notice_first_frame(Thread *self)
{
    if (!load_relaxed(&run.has_begun))
        begin(self);
}

static bool page_wants(const struct Compiled *compiled)
{
    return options.record != NULL && load_relaxed(&run.has_begun) && !run.has_ended &&
           load_relaxed(&compiler_events) < MOST_COMPILER_EVENTS && compiled_is_shown(compiled);
}

static void count_compiler_event(void)
{
    if (fetch_add(&compiler_events, 1) + 1 == MOST_COMPILER_EVENTS)
        announce_omission("The compiler's events after the first %u were left out.", MOST_COMPILER_EVENTS);
}

static void code_installed(Thread *self, const struct Compiled *compiled, const Account *account)
{
    compiled_announce_span(compiled, "Compile", self, account->start_nanos);
    if (!page_wants(compiled))
        return;
    world_stop(self, STOP_REASON);
    if (!run.has_ended) {
        describe_all(self);
        compiled_announce(compiled, account);
        count_compiler_event();
    }
    world_resume(self);
}

static void code_given_up(const struct Compiled *compiled, const char *why)
{
    compiled_announce_span(compiled, "Discard", NULL, 0);
    if (page_wants(compiled)) {
        compiled_announce_end(compiled, why);
        count_compiler_event();
    }
}

static void fell_back(Thread *self, const Fallback *fallback)
{
    compiled_announce_span(fallback->compiled, "Deoptimise", self, 0);
    if (!page_wants(fallback->compiled))
        return;
    world_stop(self, STOP_REASON);
    if (!run.has_ended && fallback_is_first_there(fallback)) {
        describe_all(self);
        fallback_announce(self, fallback);
        count_compiler_event();
    }
    world_resume(self);
}

/* ---- The beginning and the end */

static bool shows_steps(void)
{
    return options.record != NULL || options.step;
}

static bool runs_at_full_speed(void)
{
    return options.record != NULL && options.RecordSteps == 0 && !options.step && !explore_is_wanted();
}

bool inspect_is_wanted(void)
{
    return shows_steps() || options.timeline != NULL;
}

bool inspect_install(Text *problem)
{
    if (!inspect_is_wanted())
        return true;
    if ((options.record != NULL && !page_open(problem)) ||
        (options.timeline != NULL && !timeline_open(problem)))
        return false;
    earlier = probes;
    if (!explore_is_wanted()) /* A schedule has no collections. */
        probes.collected = collected;
    report_listen(found);
    if (options.timeline != NULL && !explore_is_wanted()) {
        probes.status_changed = status_changed;
        probes.world_resuming = world_resuming;
    }
    compiler_probes.installed = code_installed;
    compiler_probes.given_up = code_given_up;
    compiler_probes.fell_back = fell_back;
    if (shows_steps()) {
        probes.wants_bound_virtual_threads = true;
        probes.stack_overflowed = stack_overflowed;
        probes.class_file_read = class_file_describe;
        probes.code_refused = refused_code_describe;
    }
    if (runs_at_full_speed()) {
        probes.frame_entered = notice_first_frame;
    } else if (shows_steps()) {
        probes.wants_local_names |= options.replay == NULL;
        run.records_steps = true;
        probes.watches_steps = method_is_stepped;
        probes.stepping = stepping;
        probes.seeking_handler = seeking_handler;
    }
    if (options.step)
        terminal_open();
    return true;
}

void inspect_begin_schedule(Thread *driver, ThreadLister *each_actor)
{
    schedule_driver = driver;
    each_thread = each_actor;
    run.has_begun = true;
    ages_describe();
}

void inspect_note_turn(const Thread *thread)
{
    if (options.timeline != NULL)
        each_thread(announce_status, (void *)thread);
    turns++;
}

void inspect_end_schedule(bool is_deadlocked)
{
    inspect_note_turn(NULL);
    if (shows_steps() && (is_deadlocked || !run.records_steps)) {
        describe_all(schedule_driver);
        announce_moment(is_deadlocked ? "stuck" : "lull", NULL, NULL);
    }
    if (options.step)
        terminal_stop_at_end_of_schedule();
}

void inspect_finish_exploring(void)
{
    if (options.timeline != NULL)
        timeline_close();
}

void inspect_sweep(bool full, WeakResolver *resolve, void *context)
{
    if (!run.has_begun)
        return;
    objects_sweep(full, resolve, context);
    if (full)
        classes_sweep(resolve, context);
}

void inspect_finish(Thread *self)
{
    if (options.timeline != NULL)
        timeline_close();
    if (!shows_steps())
        return;
    world_stop(self, STOP_REASON);
    if (run.has_begun || anything_was_refused()) {
        describe_all(self);
        announce_moment("end", NULL, NULL);
    }
    run.has_ended = true;
    page_flush();
    world_resume(self);
}
