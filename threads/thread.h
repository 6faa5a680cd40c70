/* threads/thread.h: what each Java thread owns (JVMS 2.5): its PC, its Java stack and its C stack. */
#pragma once

#include "core/frame.h"
#include "threads/os.h"
#include "threads/statistics.h"

/* One acquisition of a monitor. Entering again adds another entry. */
typedef struct HeldLock {
    Ref object;
    uint32_t frame : 31; /* Bytes from `stack_base` down to the frame that entered it; 0 for C code. */
    uint32_t recursive : 1;
} HeldLock;

/* The state that natives/ keeps for a thread. A JNIEnv * is the address of this. */
typedef struct JniState {
    const void *functions;
    struct JniLocals *locals;
    const Frame *locals_owner; /* See natives/jni/locals.h. */
    void *fault_recovery;      /* A sigjmp_buf, while Unsafe is touching memory outside the heap. */
    uint32_t critical_depth;
} JniState;

/* How often, and for how long, a thread was blocked or waiting. The time counts only on request. */
typedef struct WaitTotals {
    uint64_t count;
    int64_t nanos;
    int64_t since; /* On the monotonic clock while such a wait is being timed, else 0. */
} WaitTotals;

/* How much spinning has helped lately: see threads/wakeup.c. */
typedef struct SpinHistory {
    uint16_t skips, penalty;
} SpinHistory;

#define MOST_MACHINE_ARGUMENTS 64

/* The memory of a Thread is never freed, only reused, so a late wake-up is at worst a spurious one. */
struct Thread {
    /* Written by any thread. Calls check it against the stack pointer, so raising it to INTPTR_MAX makes
     * the next call or taken branch enter safepoint_poll(). Otherwise it equals `stack_low`. */
    uintptr_t stack_limit;

    /* Written by this thread, and by others only while it is stopped. */
    char *tlab_top, *tlab_end;
    Frame *frame;          /* The newest frame, or NULL; current whenever the interpreter calls out. */
    const Instruction *pc; /* The instruction that `frame` is executing. */
    HeldLock *locks, *locks_top, *locks_end;
    HeldLock *locks_floor;              /* See threads/thin_lock.h. */
    uint32_t lock_swaps;                /* See threads/sole_locker.h. */
    Ref *roots, *roots_top, *roots_end; /* The cells of handles, which never move. */
    char *stack_base, *stack_low;       /* STACK_RESERVE bytes below `stack_low` are usable too. */
    char *c_stack_low;                  /* Calling Java with the C stack below this overflows. */
    Ref object;                         /* The java.lang.Thread, or 0 early in start-up. */
    uint32_t hash_state[4];
    uint64_t id; /* Never zero and never reused. */

    /* What it carries: see runtime/continuations/continuation.h. */
    Ref mounted;            /* The virtual thread that is the current one in its place, or 0. */
    Ref scoped_value_cache; /* The library's, which swaps it at each mount. */
    Frame *mount;           /* The frame that entered the innermost continuation, or NULL. */
    Frame *virtual_mount;   /* The same for a virtual thread's. Older frames are the carrier's. */

    /* The pending error: see threads/error.h. */
    uint16_t error_kind;
    Ref exception;
    char *error_message;
    Ref asynchronous_exception; /* From Thread.stop; the runtime throws it after a poll. */

    /* For compiled code: see runtime/compiler/machine.h. */
    void *c_stack_pointer;
    bool must_leave_code; /* A compiled frame that is waiting for C code may have been invalidated. */

    struct LoadingTask *loading_task; /* The innermost; private to loader/. */
    /* For a tool: see core/probes.h. */
    uint64_t stamp;
    struct LabThread *lab;

    JniState jni;
    struct TlabStatistics *tlab_statistics;

    /* What the thread waits for: see threads/status.h. Others read these while it is stopped. */
    uint32_t status;
    Ref blocked_on; /* The object whose monitor it is entering or waiting on, or 0. */
    WaitTotals blocked, waited;

    /* Private to runtime/java_thread.c. The flags are guarded by LOCK_THREAD_LIST. */
    void (*task)(Thread *self);
    bool counted, daemon; /* Whether it counts as a live Java thread, and as which kind. */

    /* Private to threads/. */
    struct Monitor *monitor; /* The one it is queued for, which must not be deflated. */
    uint32_t lock_capacity;
    uint32_t wait_ticket; /* Its place in a wait set that virtual threads share. */
    SpinHistory spin;
    ThreadEvents events;
    void (*body)(Thread *self);
    size_t stack_size;
    OsThread os;

    Slot arguments[MOST_MACHINE_ARGUMENTS]; /* On their way to or from compiled code. They are no roots. */

    /* Guarded by the lock of the queue that holds the thread: see threads/queue.h. */
    Thread *queue_next, *queue_previous;
    struct ThreadQueue *queue;
    const void *awaited_key;

    /* Guarded by LOCK_THREAD_LIST. */
    Thread *next, *previous;

    /* Written by any thread. These outlast a reuse of the memory. */
    _Alignas(CACHE_LINE) uint32_t state;  /* See threads/safepoint.h. */
    bool is_in_native_code;               /* The same. Only this thread writes it. */
    _Alignas(CACHE_LINE) uint32_t wakeup; /* See threads/wakeup.c. */
    uint32_t permit;                      /* LockSupport's. */
};

/* Thread.currentThread */
ALWAYS_INLINE Ref thread_current(const Thread *thread)
{
    return JDK_HAS_VIRTUAL_THREADS && thread->mounted != 0 ? thread->mounted : thread->object;
}

/* Room for @ReservedStackAccess methods, and for the VM to build a StackOverflowError. */
#define STACK_RESERVE (16 * KIB)

/* Returns a thread with its stacks, not yet known to safepoints, or NULL if memory ran out.
 * A zero `stack_size` means -Xss. */
Thread *thread_create(size_t stack_size);

/* Makes the calling OS thread run `self`, which enters the list of threads in the Java state. */
void thread_attach(Thread *self);

/* Takes `self` off the list and frees it. It must hold no monitor. */
void thread_detach(Thread *self);

/* Lists `child` and runs `body` on a new OS thread, in the Java state; then detaches it. `child->object`
 * is a root from this call on. Returns false, having freed `child`, if the OS refuses. No GC. */
bool thread_start(Thread *self, Thread *child, void (*body)(Thread *child));

/* For the entry points that are given no thread: JNI_*, some JVM_* and signals. May be NULL. */
Thread *thread_of_this_os_thread(void);

/* Oldest first. The world must be stopped, or LOCK_THREAD_LIST held. */
void threads_each(void (*visit)(Thread *thread, void *context), void *context);

/* The thread that runs a java.lang.Thread, or NULL if that is unstarted or ended. Unless the world is
 * stopped, it may end at any moment. No GC. */
Thread *thread_of_object(const Object *thread_object);

/* The processor time that `thread` has used, in all or in user mode; -1 if unknown. It is the current thread,
 * or the world is stopped, or LOCK_THREAD_LIST is held. */
int64_t thread_cpu_nanos(const Thread *thread, bool user_only);

/* Visits the handles, locks, exceptions and Thread object of `thread`, but not its frames. */
void thread_visit_roots(Thread *thread, RefVisitor *visit, void *context);

/* Object.hashCode: draws one at the first call. No GC. */
int32_t thread_identity_hash(Thread *self, Object *object);
