/* lab/virtual_threads.c: keeping each virtual thread's LabThread, and lending it to carriers.
 *
 * A thread that has finished keeps its carrier a little longer, until the library has marked it as terminated
 * and told its joiners and its container. Those are its own last releases. */
#include "lab/virtual_threads.h"

#include "core/lock.h"
#include "core/options.h"
#include "core/vm.h"
#include "gc/access.h"
#include "lab/locks/locks.h"
#include "lab/race/race.h"
#include "runtime/continuations/stack_view.h"

/* A VirtualThread's `toolIndex` counts from 1 into `records`. */
typedef struct Record {
    LabThread *lab; /* NULL while a carrier has it. */
    Ref thread;     /* 0 if the record is unused. */
    uint32_t next_unused;
} Record;

/* Lock: LOCK_LAB_VIRTUAL_THREADS. */
static VECTOR(Record) records;
static uint32_t first_unused;

static uint32_t add_record(Record record)
{
    lock_acquire(LOCK_LAB_VIRTUAL_THREADS);
    if (first_unused == 0) {
        vector_push(&records, (Record){0});
        first_unused = (uint32_t)records.count;
    }
    uint32_t index = first_unused;
    first_unused = records.items[index - 1].next_unused;
    records.items[index - 1] = record;
    lock_release(LOCK_LAB_VIRTUAL_THREADS);
    return index;
}

/* Returns the thread that it was for. */
static Ref remove_record(uint32_t index)
{
    lock_acquire(LOCK_LAB_VIRTUAL_THREADS);
    Ref thread = records.items[index - 1].thread;
    records.items[index - 1] = (Record){.next_unused = first_unused};
    first_unused = index;
    lock_release(LOCK_LAB_VIRTUAL_THREADS);
    return thread;
}

static LabThread *swap_record(uint32_t index, LabThread *lab)
{
    lock_acquire(LOCK_LAB_VIRTUAL_THREADS);
    LabThread *kept = records.items[index - 1].lab;
    records.items[index - 1].lab = lab;
    lock_release(LOCK_LAB_VIRTUAL_THREADS);
    return kept;
}

/* ---- Starting and ending */

static void start(Thread *self, Object *object)
{
    Thread child = {.object = ref_encode(object)};
    probes.thread_starting(self, &child);
    lane_pause(&child);
    child.lab->record = add_record((Record){child.lab, child.object, 0});
    object_store_int(self, object, KNOWN_OFFSET(VirtualThread, toolIndex), (int32_t)child.lab->record);
}

static bool is_carrying(const Thread *self)
{
    return self->lab != NULL && self->lab->carrier != NULL;
}

static void end(Thread *self)
{
    Thread ended = {.lab = self->lab, .stamp = self->stamp, .object = remove_record(self->lab->record)};
    self->lab = ended.lab->carrier;
    self->stamp = ended.lab->carrier_stamp;
    ended.lab->has_ended = true;
    if (options.race)
        race_thread_ending(&ended);
    probes.thread_destroyed(&ended);
}

/* ---- Mounting */

void virtual_thread_resumed(Thread *self)
{
    if (is_carrying(self)) /* The library threw while the last one was ending. */
        end(self);
    if (options.race)
        race_thread(self);
    LabThread *carrier = lab_thread(self);
    int32_t index = object_load_int(self, ref_decode(self->mounted), KNOWN_OFFSET(VirtualThread, toolIndex));
    LabThread *lab = swap_record((uint32_t)index, NULL);
    lab->carrier = carrier;
    lab->carrier_stamp = self->stamp;
    self->lab = lab;
    self->stamp = 0;
    lane_resume(self);
    shadows_hand_over(carrier, lab);
}

void virtual_thread_yielding(Thread *self)
{
    LabThread *lab = self->lab;
    shadows_hand_over(lab, lab->carrier);
    lane_pause(self);
    self->lab = lab->carrier;
    self->stamp = lab->carrier_stamp;
    lab->carrier = NULL;
    swap_record(lab->record, lab);
}

/* ---- The library's part */

typedef enum Moment { NO_MOMENT, STARTS, FINISHES, HAS_ENDED, BORROWS_BUFFER } Moment;

static Moment moment_of(const Method *method)
{
    if (method->holder == LOADED_CLASS(Thread))
        return symbol_is(method->name, "inheritScopedValueBindings") ? STARTS : NO_MOMENT;
    if (method->holder == LOADED_CLASS(NioUtil))
        return options.race && symbol_is(method->name, "getTemporaryDirectBuffer") ? BORROWS_BUFFER
                                                                                   : NO_MOMENT;
    if (method->holder != LOADED_CLASS(VirtualThread) || method->argument_slots == 1)
        return NO_MOMENT;
    if (symbol_is(method->name, "run"))
        return FINISHES;
    return symbol_is(method->name, "afterDone") ? HAS_ENDED : NO_MOMENT;
}

bool virtual_threads_watch_returns(const Method *method)
{
    return JDK_HAS_VIRTUAL_THREADS && moment_of(method) != NO_MOMENT;
}

bool virtual_threads_method_returning(Thread *self, const Method *method, Slot *arguments, Slot result)
{
    Moment moment = moment_of(method);
    if (moment == BORROWS_BUFFER) /* It is the carrier's, and another virtual thread may have had it last. */
        shadow_forget(slot_object(result));
    else if (moment == STARTS && thread_object_is_virtual(slot_object(ARGUMENT(arguments, 0))))
        start(self, slot_object(ARGUMENT(arguments, 0)));
    else if (moment == FINISHES)
        locks_thread_ending(self);
    else if (moment == HAS_ENDED && is_carrying(self) && self->virtual_mount == NULL)
        end(self);
    return moment != NO_MOMENT;
}

/* ---- Collections */

void lab_threads_each(void (*visit)(Thread *thread, void *context), void *context)
{
    threads_each(visit, context);
    Thread stand_in = {0};
    for (size_t i = 0; i < records.count; i++) {
        stand_in.lab = records.items[i].lab;
        stand_in.object = records.items[i].thread;
        if (stand_in.lab != NULL)
            visit(&stand_in, context);
    }
}

void virtual_threads_sweep(WeakResolver *resolve, void *context)
{
    for (size_t i = 0; i < records.count; i++) {
        Record *record = &records.items[i];
        record->thread = record->thread == 0 ? 0 : resolve(record->thread, context);
        if (record->thread == 0 && record->lab != NULL) {
            probes.thread_destroyed(&(Thread){.lab = record->lab});
            remove_record((uint32_t)i + 1);
        }
    }
}
