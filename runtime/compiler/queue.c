/* runtime/compiler/queue.c: deciding what to compile, and the thread that does it.
 *
 * The thread is started by the first hot method. It has no java.lang.Thread, and runs no Java code.
 * Lock: LOCK_CODE. */
#include "runtime/compiler/queue.h"

#include "core/lock.h"
#include "core/options.h"
#include "core/output.h"
#include "runtime/compiler/compile.h"
#include "runtime/compiler/compiler.h"
#include "runtime/compiler/deoptimize.h"
#include "runtime/compiler/samples.h"
#include "runtime/compiler/stress.h"
#include "runtime/compiler/transfer.h"
#include "runtime/interpreter/interpreter.h"
#include "threads/blocking.h"
#include "threads/wakeup.h"

/* A method that is hot already is looked at again after this much more heat. */
#define NOTICE_INTERVAL 250

/* A frame that is still interpreted this many notices after its method was compiled is in a long loop. */
#define LONG_LOOP_NOTICES 4

/* A compilation costs as much as hundreds of traps. So code stays until it has had a few, which also lets the
 * profile learn about more than the first. It gives way at once if they keep coming while it waits its turn.
 */
#define TRAPS_TO_RECOMPILE 32
#define TRAPS_TO_RETIRE 2000
#define TRAPS_OF_LOOP 3
/* Some guards fail however the method is compiled, so from here on each time takes twice as many traps. */
#define PROMPT_RECOMPILATIONS 22
#define MOST_DOUBLINGS 20
#define MOST_PROMOTIONS 3

/* A method is profiled for this many times the threshold, in the hope that its code is ready by then. */
#define WAITING_THRESHOLDS 4
#define MOST_AWAITED_HEAT 2500

#define THREAD_STACK_BYTES (16 * MIB)

typedef struct Request {
    Method *method;
    EntryPoint entry;
    uint32_t urgency;
} Request;

typedef enum Readiness {
    DISABLED,
    CACHE_FULL, /* Until some code is unloaded. */
    UNSTARTED,
    RUNNING,
} Readiness;

int32_t compiler_heat_limit = NOTICE_INTERVAL;

static uint8_t readiness;
static VECTOR(Request) requests;
static Thread *compiler_thread;
static CompilerTotals totals;

/* A boot image's translations serve later runs too. The tools that step or explore need the interpreter. */
bool compiler_wants_heat(void)
{
    if (!COMPILER_IS_BUILT)
        return false;
    return options.DumpSharedSpaces || (options.execution_mode != EXECUTE_INTERPRETED &&
                                        !options.ExactTranslation && options.InstructionProfile == NULL &&
                                        probes.watches_steps == NULL && probes.run_state_changing == NULL);
}

void compiler_enable(void)
{
    if (options.DumpSharedSpaces)
        return;
    if (!compiler_wants_heat()) {
        store_relaxed(&compiler_heat_limit, INT32_MAX / 2);
        return;
    }
    unsigned threshold = options.execution_mode == EXECUTE_COMPILED ? 2 : options.CompileThreshold;
    store_relaxed(&compiler_heat_limit, (int32_t)MIN_OF(threshold, INT32_MAX / 2));
    store_release(&readiness, UNSTARTED);
}

uint32_t compiler_patience(void)
{
    return load_relaxed(&readiness) >= UNSTARTED
               ? WAITING_THRESHOLDS * (uint32_t)MIN_OF(compiler_heat_limit, MOST_AWAITED_HEAT)
               : 0;
}

bool compiler_is_enabled(void)
{
    return load_acquire(&readiness) != DISABLED;
}

CompilerTotals compiler_totals(void)
{
    lock_acquire(LOCK_CODE);
    CompilerTotals now = totals;
    lock_release(LOCK_CODE);
    now.deoptimizations = deoptimization_count();
    now.code_bytes = now.compilations == 0 ? 0 : machine_cache_used();
    return now;
}

static bool *queued_flag(CompilerRecord *record, EntryPoint entry)
{
    return entry.bci == NO_LOOP ? &record->is_queued : &record->loop_is_queued;
}

/* Whether a thread that asks for code waits for it, as -Xbatch and -Xcomp have it. */
static bool requests_are_awaited(void)
{
    return !options.BackgroundCompilation || options.execution_mode == EXECUTE_COMPILED;
}

static void finish_request(const Request *request)
{
    CompilerRecord *record = record_of(request->method);
    store_relaxed(queued_flag(record, request->entry), false);
    if (requests_are_awaited())
        wake_all(record);
}

static void stop_compiling(Readiness why)
{
    lock_acquire(LOCK_CODE);
    store_release(&readiness, why);
    while (requests.count != 0)
        finish_request(&requests.items[--requests.count]);
    lock_release(LOCK_CODE);
}

/* Samples would make a run depend on its timing, which those who wait for their code do not want. */
static void sample_and_wait(Thread *self)
{
    static int64_t due;
    if ((requests_are_awaited() && !options.StressDeoptimization) || !options.Inline)
        due = WAIT_FOREVER;
    else if (clock_has_passed(due))
        due = clock_deadline_after(samples_begin_burst(self));
    wakeup_await(self, due);
}

static Request take_most_urgent(Thread *self)
{
    lock_acquire(LOCK_CODE);
    while (requests.count == 0) {
        lock_release(LOCK_CODE);
        sample_and_wait(self);
        lock_acquire(LOCK_CODE);
    }
    Request *best = requests.items;
    for (Request *request = best; request < requests.items + requests.count; request++)
        best = request->urgency > best->urgency ? request : best;
    Request taken = *best;
    *best = requests.items[--requests.count];
    lock_release(LOCK_CODE);
    return taken;
}

static void serve(Thread *self)
{
    for (bool has_warned = false;;) {
        Request request = take_most_urgent(self);
        ROOT_SCOPE(self);
        roots_push(self, class_mirror(request.method->holder)); /* It must not be unloaded meanwhile. */
        int64_t start = clock_real_nanos();
        CompileOutcome outcome =
            compile(self, request.method, request.entry, (uint32_t)totals.compilations + 1);

        CompilerRecord *record = record_of(request.method);
        lock_acquire(LOCK_CODE);
        totals.compilations++;
        totals.nanos += (uint64_t)(clock_real_nanos() - start);
        if (outcome == OUTCOME_REFUSED)
            store_relaxed(request.entry.bci == NO_LOOP ? &record->is_refused : &record->loops_are_refused,
                          true);
        finish_request(&request);
        lock_release(LOCK_CODE);
        samples_hurry();
        bool has_freed =
            (outcome == OUTCOME_CACHE_FULL || compiled_is_mostly_waste()) && compiled_reclaim(self);
        if (outcome == OUTCOME_CACHE_FULL && !has_freed) {
            stop_compiling(CACHE_FULL);
            if (!has_warned)
                vm_warning("The code cache is full, so nothing more is compiled; -XX:ReservedCodeCacheSize "
                           "sets its size");
            has_warned = true;
        }
    }
}

static void *run_compiler(void *argument)
{
    Thread *self = argument;
    thread_attach(self);
    store_volatile(&compiler_thread, self);
    os_thread_set_name("Compiler");
    if (machine_prepare(options.ReservedCodeCacheSize)) {
        transfer_prepare();
        if (options.StressDeoptimization)
            stress_start();
        serve(self);
    }
    stop_compiling(DISABLED);
    thread_detach(self);
    return NULL;
}

static void start_thread(void)
{
    uint8_t unstarted = UNSTARTED;
    if (!compare_and_swap(&readiness, &unstarted, RUNNING))
        return;
    Thread *thread = thread_create(0);
    if (thread == NULL || !os_thread_start(run_compiler, thread, THREAD_STACK_BYTES))
        stop_compiling(DISABLED);
}

/* Asking again makes it more urgent. No GC. */
static void request(Method *method, EntryPoint entry)
{
    bool *is_queued = queued_flag(record_of(method), entry);
    lock_acquire(LOCK_CODE);
    bool is_new = !*is_queued && readiness >= UNSTARTED;
    if (is_new) {
        store_relaxed(is_queued, true);
        vector_push(&requests, (Request){method, entry, 0});
    }
    for (size_t index = 0; !is_new && index < requests.count; index++)
        requests.items[index].urgency += requests.items[index].method == method;
    lock_release(LOCK_CODE);
    if (is_new) {
        start_thread();
        Thread *thread = load_volatile(&compiler_thread);
        if (thread != NULL) /* Otherwise it has yet to look at the queue. */
            wakeup_send(thread);
    }
}

static void await_unless_background(Thread *self, const CompilerRecord *record)
{
    if (!requests_are_awaited())
        return;
    lock_acquire(LOCK_CODE);
    while (record->is_queued || record->loop_is_queued)
        wait_for_key(self, record, LOCK_CODE);
    lock_release(LOCK_CODE);
}

static EntryPoint current_loop(const Thread *self)
{
    size_t locks = frame_monitor_count(self, self->frame);
    return (EntryPoint){code_info(frame_code(self->frame), self->pc)->bci, (uint8_t)MIN_OF(locks, UINT8_MAX)};
}

static const Compiled *code_for_loop(const CompilerRecord *record, EntryPoint entry)
{
    const Compiled *compiled = load_acquire(&record->loops);
    while (compiled != NULL && (compiled->entry.bci != entry.bci || compiled->entry.locks != entry.locks))
        compiled = load_acquire(&compiled->next_loop);
    return compiled;
}

static void recompile(Method *method, CompilerRecord *record)
{
    if (!load_relaxed(&record->is_queued))
        store_relaxed(&record->recompilations, load_relaxed(&record->recompilations) + 1);
    request(method, (EntryPoint){NO_LOOP, 0});
}

void queue_promote(Method *method)
{
    CompilerRecord *record = record_of(method);
    unsigned promotions = load_relaxed(&record->promotions);
    if (promotions == MOST_PROMOTIONS || load_relaxed(&record->is_refused))
        return;
    store_relaxed(&record->promotions, promotions + 1);
    const Compiled *compiled = compiled_for_calls(method);
    if (compiled != NULL)
        compiled_print_event(method, compiled->entry, compiled->number, "promoted: it makes many calls");
    request(method, (EntryPoint){NO_LOOP, 0});
}

bool compiler_notice_heat(Thread *self)
{
    Method *method = frame_code(self->frame)->method;
    if (load_acquire(&readiness) < UNSTARTED) {
        store_relaxed(&method->profile->heat, 0);
        return false;
    }
    store_relaxed(&method->profile->heat, MAX_OF(0, compiler_heat_limit - NOTICE_INTERVAL));
    CompilerRecord *record = record_of(method);
    bool in_loop = self->pc->x != 0 && options.UseOnStackReplacement;
    EntryPoint loop = current_loop(self);
    const Compiled *compiled = in_loop ? code_for_loop(record, loop) : NULL;
    if (compiled != NULL) {
        /* Any number of virtual threads may be parked in this loop, so the next one need not wait its turn.
         */
        if (self->mount != NULL)
            store_relaxed(&method->profile->heat, compiler_heat_limit);
        return transfer_into_loop(self, compiled);
    }

    /* A method that has been called only once may never be called again. */
    bool is_called = !in_loop || load_relaxed(&method->profile->block_counts[0]) > 1;
    if (is_called && compiled_for_calls(method) == NULL && !load_relaxed(&record->is_refused)) {
        request(method, (EntryPoint){NO_LOOP, 0});
    } else if (in_loop && !load_relaxed(&record->loops_are_refused)) {
        store_relaxed(&record->loop_notices, load_relaxed(&record->loop_notices) + 1);
        if (!is_called || load_relaxed(&record->loop_notices) >= LONG_LOOP_NOTICES)
            request(method, loop);
    }
    await_unless_background(self, record);
    return false;
}

void queue_notice_trap(const Code *code, const Instruction *pc)
{
    Compiled *compiled = code->compiled;
    if (pc != NULL) {
        const InstructionInfo *info = code_info(code, pc);
        if (info->bci == STRESS_BCI) {
            stress_notice_trap();
            return;
        }
        Method *guessed = code->scopes[info->scope].method;
        uint8_t *byte = &record_of(guessed)->trapped[info->bci / 8], bit = (uint8_t)(1U << (info->bci % 8));
        if ((load_relaxed(byte) & bit) == 0 && (fetch_or(byte, bit) & bit) == 0)
            compiled_print_event(code->method, compiled->entry, compiled->number, "trap in %s at bci %u",
                                 guessed->name->text, info->bci);
    }

    CompilerRecord *record = record_of(code->method);
    unsigned recompilations = load_relaxed(&record->recompilations);
    if (load_relaxed(&compiled->standing) != STANDING_CURRENT ||
        recompilations > PROMPT_RECOMPILATIONS + MOST_DOUBLINGS)
        return;
    uint32_t traps = fetch_add(&compiled->traps, 1) + 1;
    if (recompilations > PROMPT_RECOMPILATIONS) {
        uint32_t unit = 1U << (recompilations - PROMPT_RECOMPILATIONS);
        if (traps % unit != 0)
            return;
        traps /= unit;
    }
    if (compiled->entry.bci != NO_LOOP) {
        if (traps == TRAPS_OF_LOOP) {
            store_relaxed(&record->recompilations, recompilations + 1);
            compiled_retire(compiled, "its guards fail");
        }
    } else if (traps >= TRAPS_TO_RETIRE) {
        compiled_retire(compiled, "its guards fail");
    } else if (traps == MIN_OF(TRAPS_TO_RECOMPILE, (uint64_t)compiler_heat_limit << recompilations)) {
        recompile(code->method, record);
    }
}

void compiler_class_unloading(const Class *klass)
{
    compiled_lose_guest(klass);
    bool was_hot = false;
    for (const Method *method = klass->methods; method < klass->methods + klass->method_count; method++)
        was_hot |= method->profile != NULL && method->profile->compiler != NULL;
    if (!was_hot)
        return;
    for (size_t index = requests.count; index-- > 0;) {
        if (requests.items[index].method->holder == klass)
            requests.items[index] = requests.items[--requests.count];
    }
    compiled_release(klass);
    if (load_relaxed(&readiness) == CACHE_FULL)
        store_relaxed(&readiness, RUNNING);
}
