/* lab/locks/library_locks.c: the methods of the library that take or release a lock, or see a
 * thread's end. */
#include "core/options.h"
#include "core/vm.h"
#include "gc/access.h"
#include "lab/locks/graph.h"
#include "lab/locks/locks.h"

typedef enum LockEffect {
    WAITS,    /* It has the lock when it returns. */
    TRIES,    /* It has the lock if its result is not zero. */
    RELEASES, /* Unless it has a result, and that is zero. */
    CONVERTS, /* If its result is not zero, the lock is now held in this mode and no other. */
    GIVES_UP, /* If its result is not zero, the lock is now held in no mode. */

    /* The rest matter only to the order of locks. */
    RETAKES,  /* It has given up the lock, and waited to have it again. */
    SEES_END, /* If its result is zero. */
    JOINS,    /* It has seen the end if its result is not zero. */
} LockEffect;

enum { EXCLUSIVE, SHARED };

typedef struct Watch {
    const char *holder, *name; /* It covers every overload. */
    LockEffect effect;
    bool is_shared;
} Watch;

#define PACKAGE_OF_LOCKS "java/util/concurrent/locks/"
#define CONDITION PACKAGE_OF_LOCKS "AbstractQueuedSynchronizer$ConditionObject"
#define STAMPED PACKAGE_OF_LOCKS "StampedLock"

/* clang-format off */
#define LOCK_INTERFACE(holder, mode)                             \
    {PACKAGE_OF_LOCKS holder, "lock", WAITS, mode},              \
    {PACKAGE_OF_LOCKS holder, "lockInterruptibly", WAITS, mode}, \
    {PACKAGE_OF_LOCKS holder, "tryLock", TRIES, mode},           \
    {PACKAGE_OF_LOCKS holder, "unlock", RELEASES, mode}
/* clang-format on */

/* StampedLock's views, and its unlock(), call these methods of its own. */
static const Watch watches[] = {
    LOCK_INTERFACE("ReentrantLock", EXCLUSIVE),
    LOCK_INTERFACE("ReentrantReadWriteLock$WriteLock", EXCLUSIVE),
    LOCK_INTERFACE("ReentrantReadWriteLock$ReadLock", SHARED),
    {STAMPED, "writeLock", WAITS, EXCLUSIVE},
    {STAMPED, "writeLockInterruptibly", WAITS, EXCLUSIVE},
    {STAMPED, "tryWriteLock", TRIES, EXCLUSIVE},
    {STAMPED, "unlockWrite", RELEASES, EXCLUSIVE},
    {STAMPED, "tryUnlockWrite", RELEASES, EXCLUSIVE},
    {STAMPED, "unstampedUnlockWrite", RELEASES, EXCLUSIVE},
    {STAMPED, "tryConvertToWriteLock", CONVERTS, EXCLUSIVE},
    {STAMPED, "readLock", WAITS, SHARED},
    {STAMPED, "readLockInterruptibly", WAITS, SHARED},
    {STAMPED, "tryReadLock", TRIES, SHARED},
    {STAMPED, "unlockRead", RELEASES, SHARED},
    {STAMPED, "tryUnlockRead", RELEASES, SHARED},
    {STAMPED, "unstampedUnlockRead", RELEASES, SHARED},
    {STAMPED, "tryConvertToReadLock", CONVERTS, SHARED},
    {STAMPED, "tryConvertToOptimisticRead", GIVES_UP, EXCLUSIVE},
    {CONDITION, "await", RETAKES, EXCLUSIVE},
    {CONDITION, "awaitNanos", RETAKES, EXCLUSIVE},
    {CONDITION, "awaitUntil", RETAKES, EXCLUSIVE},
    {CONDITION, "awaitUninterruptibly", RETAKES, EXCLUSIVE},
    {"java/lang/Thread", "isAlive", SEES_END, EXCLUSIVE},
    {"java/lang/VirtualThread", "joinNanos", JOINS, EXCLUSIVE},
};

/* What each watch has been found to name, so that a return compares addresses. Set with release. */
static struct Match {
    const Class *holder;
    const Symbol *name;
    uint32_t synchronizer; /* The offset of the field for what a lock's views and conditions share, or 0. */
} matches[COUNT_OF(watches)];

static uint32_t synchronizer_offset(const Class *klass)
{
    for (const Field *field = klass->fields; field != klass->fields + klass->field_count; field++) {
        if (symbol_is(field->name, "sync") || symbol_is(field->name, "this$0"))
            return field->offset;
    }
    return 0;
}

bool locks_watch_returns(const Method *method)
{
    if (method->holder->space != vm->boot_space)
        return false;
    for (size_t index = 0; index < COUNT_OF(watches); index++) {
        const Watch *watch = &watches[index];
        if (symbol_is(method->name, watch->name) && symbol_is(method->holder->name, watch->holder)) {
            store_relaxed(&matches[index].synchronizer, synchronizer_offset(method->holder));
            store_relaxed(&matches[index].holder, method->holder);
            store_release(&matches[index].name, method->name);
            return true;
        }
    }
    return false;
}

static void release_any_mode(Thread *self, Held lock)
{
    lock.is_shared = false;
    if (!held_remove(self, lock)) {
        lock.is_shared = true;
        held_remove(self, lock);
    }
}

static void apply(Thread *self, LockEffect effect, Held lock)
{
    if (effect == CONVERTS || effect == GIVES_UP)
        release_any_mode(self, lock);
    if (effect == RETAKES) {
        held_retake(self, lock);
    } else if (effect == RELEASES) {
        /* Any thread may unlock a StampedLock. One that is handed over like that has no holder to
         * speak of. */
        if (!held_remove(self, lock) && options.lock_order)
            graph_ignore(&lock);
    } else if (effect != GIVES_UP) {
        held_add(self, lock, effect != WAITS);
    }
}

/* A method that a boot image has translated has not been matched in this process. */
static size_t match_of(const Method *method)
{
    for (;;) {
        for (size_t index = 0; index < COUNT_OF(matches); index++) {
            if (load_acquire(&matches[index].name) == method->name &&
                load_relaxed(&matches[index].holder) == method->holder)
                return index;
        }
        vm_check(locks_watch_returns(method));
    }
}

void locks_method_returning(Thread *self, Method *method, Slot *arguments, Slot result)
{
    size_t index = match_of(method);
    const Watch *watch = &watches[index];
    if (watch->effect >= RETAKES && !options.lock_order)
        return;
    const Object *receiver = slot_object(ARGUMENT(arguments, 0));
    bool is_zero =
        method->result_type != TYPE_VOID && (method->result_type == TYPE_LONG ? result.j : result.i) == 0;

    if (watch->effect == SEES_END || watch->effect == JOINS) {
        if (is_zero == (watch->effect == SEES_END))
            segments_join(self, graph_end_of(receiver));
    } else if (!is_zero || watch->effect == RETAKES) {
        uint32_t offset = load_relaxed(&matches[index].synchronizer);
        Ref lock = offset == 0 ? ref_encode(receiver)
                               : access_peek(receiver, offset, TYPE_REFERENCE, ACCESS_PLAIN).ref;
        apply(self, watch->effect,
              (Held){.lock = lock, .is_shared = watch->is_shared, .klass = object_class(receiver)});
    }
}
