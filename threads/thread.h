/* threads/thread.h: what each Java thread owns (JVMS 2.5): its PC, its Java stack and its C stack. */
#pragma once

#include "core/frame.h"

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
    void *fault_recovery; /* A sigjmp_buf, while Unsafe is touching memory outside the heap. */
    uint32_t critical_depth;
} JniState;

struct Thread {
    /* Written by any thread. Calls check it against the stack pointer, so raising it to UINTPTR_MAX makes
     * the next call or taken branch enter safepoint_poll(). Otherwise it equals `stack_low`. */
    uintptr_t stack_limit;

    /* Written by this thread, and by others only while it is stopped. */
    char *tlab_top, *tlab_end;
    Frame *frame;          /* The newest frame, or NULL; current whenever the interpreter calls out. */
    const Instruction *pc; /* The instruction that `frame` is executing. */
    HeldLock *locks, *locks_top, *locks_end;
    HeldLock *locks_floor;              /* See threads/thin_lock.h. */
    Ref *roots, *roots_top, *roots_end; /* The cells of handles, which never move. */
    char *stack_base, *stack_low;       /* STACK_RESERVE bytes below `stack_low` are usable too. */
    char *c_stack_low;                  /* Calling Java with the C stack below this overflows. */
    Ref object;                         /* The java.lang.Thread, or 0 early in start-up. */
    uint32_t hash_state[4];
    uint32_t no_gc_depth;
    uint64_t id; /* Never zero and never reused. */

    /* The pending error: see threads/error.h. */
    uint16_t error_kind;
    Ref exception;
    char *error_message;
    Ref asynchronous_exception; /* From Thread.stop; the runtime throws it after a poll. */

    JniState jni;
    struct TlabStatistics *tlab_statistics;
};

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

/* The world must be stopped. */
void threads_each(void (*visit)(Thread *thread, void *context), void *context);

/* Visits the handles, locks, exceptions and Thread object of `thread`, but not its frames. */
void thread_visit_roots(Thread *thread, RefVisitor *visit, void *context);

/* Object.hashCode: draws one at the first call. No GC. */
int32_t thread_identity_hash(Thread *self, Object *object);
