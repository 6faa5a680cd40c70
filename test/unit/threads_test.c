/* test/unit/threads_test.c: safepoints, monitors and parking, over a toy heap that moves at every stop. */
#include "core/options.h"
#include "core/vm.h"
#include "test/tap.h"
#include "threads/blocking.h"
#include "threads/error.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"
#include "threads/status.h"

#include <string.h>

/* Serves as a lock and as a java.lang.Thread. */
typedef struct Toy {
    Object object;
    Thread *eetop;
    Ref holder; /* The toy itself, for the releases that keep the status in another object. */
    uint32_t status;
    uint8_t interrupted;
    long count;
} Toy;

enum { WORKERS = 4, TURNS = 20000, LOCK_TOY = WORKERS, TOYS };

/* Two spaces, above the null reference. */
static struct {
    uint64_t null;
    Toy spaces[2][TOYS];
} toys;
static unsigned space, running;

static Toy *toy(unsigned index)
{
    return &toys.spaces[space][index];
}

static Handle lock_handle(Thread *self)
{
    return roots_push(self, &toy(LOCK_TOY)->object);
}

static Ref moved(Ref ref, void *context)
{
    return ref == 0 ? 0 : ref_encode(&toys.spaces[!space][(Toy *)ref_decode(ref) - toy(0)].object);
}

static void move_root(Ref *cell, void *context)
{
    *cell = moved(*cell, context);
}

static void move_roots(Thread *thread, void *context)
{
    thread_visit_roots(thread, move_root, context);
}

static void move_everything(Thread *self)
{
    world_stop(self, "Test");
    memcpy(toys.spaces[!space], toys.spaces[space], sizeof toys.spaces[0]);
    memset(toys.spaces[space], 0xdb, sizeof toys.spaces[0]);
    for (Toy *copy = toys.spaces[!space]; copy < toys.spaces[!space] + TOYS; copy++)
        copy->holder = ref_encode(&copy->object);
    threads_each(move_roots, NULL);
    monitors_sweep(moved, NULL);
    space = !space;
    world_resume(self);
}

static void (*work)(Thread *self, unsigned index);

static void run_worker(Thread *self)
{
    work(self, (unsigned)((Toy *)ref_decode(self->object) - toy(0)));
    fetch_add(&running, -1);
}

static void start_workers(Thread *self, unsigned count, void (*function)(Thread *self, unsigned index))
{
    work = function;
    toy(LOCK_TOY)->count = 0;
    store_volatile(&running, count);
    for (unsigned i = 0; i < count; i++) {
        Thread *child = thread_create(0);
        *toy(i) = (Toy){.eetop = child, .holder = ref_encode(&toy(i)->object)};
        child->object = ref_encode(&toy(i)->object);
        vm_check(thread_start(self, child, run_worker));
    }
}

static void move_until_done(Thread *self)
{
    while (load_volatile(&running) > 0) {
        move_everything(self);
        thread_sleep(self, NANOS_PER_MILLI / 4);
    }
}

static void await_status(Thread *self, unsigned index, ThreadStatus status)
{
    while (load_acquire(&toy(index)->status) != status)
        thread_yield(self);
}

static void enter(Thread *self, Handle lock)
{
    if (!monitor_try_enter(self, handle_get(lock), *lock.cell, 0))
        monitor_enter(self, lock, 0);
}

static void leave(Thread *self, Handle lock)
{
    if (!monitor_try_exit(self, handle_get(lock), *lock.cell))
        vm_check(monitor_exit(self, handle_get(lock)));
}

static void count_under_lock(Thread *self, unsigned index)
{
    Handle lock = lock_handle(self);
    for (int i = 0; i < TURNS; i++) {
        enter(self, lock);
        long count = toy(LOCK_TOY)->count;
        enter(self, lock);
        if (i % 1000 == 0)
            thread_yield(self);
        leave(self, lock);
        toy(LOCK_TOY)->count = count + 1;
        leave(self, lock);
        if (safepoint_requested(self))
            safepoint_poll(self);
    }
}

static void take_turns(Thread *self, unsigned index)
{
    Handle lock = lock_handle(self);
    for (int i = 0; i < TURNS / 50; i++) {
        enter(self, lock);
        while (toy(LOCK_TOY)->count % WORKERS != index)
            monitor_wait(self, lock, index % 2 == 0 ? WAIT_FOREVER : 1000);
        toy(LOCK_TOY)->count++;
        monitor_notify(self, handle_get(lock), true);
        leave(self, lock);
    }
}

static void test_contention(Thread *self, MonitorMode mode)
{
    options.Monitors = mode;
    start_workers(self, WORKERS, count_under_lock);
    move_until_done(self);
    tap_equal(toy(LOCK_TOY)->count, WORKERS * TURNS, "a monitor excludes while its object moves");

    start_workers(self, WORKERS, take_turns);
    move_until_done(self);
    tap_equal(toy(LOCK_TOY)->count, WORKERS * TURNS / 50, "no notification is lost");
    move_everything(self);
    tap_equal((long long)toy(LOCK_TOY)->object.header, HEADER_UNLOCKED, "an idle monitor is deflated");
}

static bool wait_returned_normally, still_interrupted;

static void wait_once(Thread *self, unsigned index)
{
    Handle lock = lock_handle(self);
    enter(self, lock);
    wait_returned_normally = monitor_wait(self, lock, WAIT_FOREVER);
    still_interrupted = status_is_interrupted(self);
    leave(self, lock);
}

static void interrupt_a_waiter(Thread *self, bool notify_first)
{
    Handle lock = lock_handle(self);
    start_workers(self, 1, wait_once);
    await_status(self, 0, STATUS_IN_OBJECT_WAIT);
    enter(self, lock);
    if (notify_first)
        monitor_notify(self, handle_get(lock), false);
    store_volatile(&toy(0)->interrupted, 1);
    thread_wake_interrupted(self, &toy(0)->object);
    await_status(self, 0, STATUS_BLOCKED);
    leave(self, lock);
    move_until_done(self);
}

static void park_twice(Thread *self, unsigned index)
{
    thread_unpark(self, ref_decode(self->object));
    thread_unpark(self, ref_decode(self->object));
    thread_park(self, WAIT_FOREVER);
    toy(LOCK_TOY)->count++;
    thread_park(self, WAIT_FOREVER);
    toy(LOCK_TOY)->count++;
}

static void test_parking(Thread *self)
{
    start_workers(self, 1, park_twice);
    await_status(self, 0, STATUS_PARKED);
    tap_equal(toy(LOCK_TOY)->count, 1, "permits given early count, once");
    thread_unpark(self, &toy(0)->object);
    move_until_done(self);
    tap_equal(toy(LOCK_TOY)->count, 2, "unparking wakes the thread");
}

static void test_one_thread(Thread *self)
{
    Handle lock = lock_handle(self), other = roots_push(self, &toy(0)->object);
    for (int i = 0; i < 100000; i++)
        enter(self, i == 1 ? other : lock);
    leave(self, other);
    tap_ok(!monitor_is_held(self, handle_get(other)), "monitors may be exited in any order");
    for (int i = 0; i < 100000 - 2; i++)
        leave(self, lock);
    tap_ok(monitor_is_held(self, handle_get(lock)), "recursion has no limit");
    int32_t hash = thread_identity_hash(self, handle_get(lock));
    leave(self, lock);
    tap_ok(hash > 0 && hash == thread_identity_hash(self, handle_get(lock)), "a hash outlasts a lock");
    tap_ok(!monitor_exit(self, handle_get(lock)) && self->error_kind == ERROR_IllegalMonitorStateException,
           "only the owner may exit");
    error_clear(self);
}

int main(void)
{
    vm_check(metaspace_create());
    heap_base = (char *)&toys;
    options.ActiveProcessorCount = 2;
    KNOWN_OFFSET(Thread, eetop) = offsetof(Toy, eetop);
    KNOWN_OFFSET(Thread, holder) = offsetof(Toy, holder);
    KNOWN_OFFSET(Thread, threadStatus) = KNOWN_OFFSET(FieldHolder, threadStatus) = offsetof(Toy, status);
    KNOWN_OFFSET(Thread, interrupted) = offsetof(Toy, interrupted);
    Thread *self = thread_create(0);
    thread_attach(self);

    test_contention(self, MONITORS_INFLATED);
    test_contention(self, MONITORS_THIN);
    interrupt_a_waiter(self, false);
    tap_ok(!wait_returned_normally && !still_interrupted, "an interrupt ends a wait, and is cleared");
    interrupt_a_waiter(self, true);
    tap_ok(wait_returned_normally && still_interrupted, "an interrupt does not swallow a notification");
    test_parking(self);
    test_one_thread(self);
    return tap_done();
}
