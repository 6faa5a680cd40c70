/* runtime/compiler/machine.h: what the compiler needs from the processor's own folder.
 *
 * Machine code runs with the processor's stack pointer on the Java stack, and keeps no register across a
 * call. A compiled frame is a Frame with no locals. Its operand positions (runtime/interpreter/code.h) are
 * its spills:
 *
 *     caller_distance, code   <- the caller's lowest slot: the caller writes the first, and the callee the
 * second caller_pc               <- the Frame; the call instruction pushed it position 0
 *     ...
 *     lowest slot             <- the stack pointer
 *     a stub's return address, then the registers that the stub saves, which are further positions
 *
 * Arguments are passed one to a general register, whatever their type, and those left over at their own
 * indices in Thread.arguments. A result comes back in one general register. Both are zero-extended if they
 * have 32 bits. Machine code never calls the interpreter: it returns from machine_call() or machine_resume()
 * with an Exit, so the C stack does not grow. */
#pragma once

#include "runtime/compiler/sites.h"
#include "threads/thread.h"

typedef enum ExitReason {
    /* A call or a return has led to an instruction of the interpreter's, or left an error pending. */
    EXIT_PASSED,

    /* For the rest, the thread's `frame` is a compiled one, and its `pc` one of that code's sites. */
    EXIT_DEOPTIMIZE,  /* A guard failed. The registers are saved. */
    EXIT_INTERRUPTED, /* A slow path or a CALL_VM left an error pending, or found the thread's
                         `must_leave_code` set. A slow path's registers are saved. `value` is the function's
                         result. */
    EXIT_INVALID,     /* A call returned `value` to code that has been invalidated. */
    EXIT_THROW,       /* `value` is the Ref of the exception. */
} ExitReason;

typedef struct Exit {
    uint64_t value;
    uint64_t reason; /* ExitReason */
} Exit;

/* What a slow path calls. The thread's `frame` and `pc` are current. These are in runtime/compiler/helpers.c.
 */
Ref helper_new(Thread *self, Class *klass);                       /* May GC, and may throw. */
Ref helper_new_array(Thread *self, Class *klass, int32_t length); /* May GC, and may throw. */
void helper_poll(Thread *self);                                   /* May GC, and may throw. */
void helper_monitor_enter(Thread *self, Ref object);              /* May GC. */
void helper_monitor_exit(Thread *self, Ref object);               /* No GC. */

/* Where machine code goes on after a call or a return that needed C. It calls `entry` as machine_call() does.
 * With no `entry`, it returns Thread.arguments[0] from `frame`. With no `frame`, it makes an EXIT_PASSED. */
typedef struct Onward {
    Frame *frame;
    const uint8_t *entry;
} Onward;

/* These three are in runtime/compiler/transfer.c, and May GC. The thread's `frame` is the one that
 * machine_call() was given. */
Onward helper_returned(Thread *self, Slot result);

/* A call found no machine code, or its callee found the stack limit in the way or had been made unenterable.
 * The thread's `frame` is the callee's, of which only `caller_pc` and `caller_distance` are set. All its
 * arguments are in Thread.arguments. For the second, the receiver has yet to select the method. */
Onward helper_call(Thread *self, Method *method);
Onward helper_select(Thread *self, Method *resolved);

/* Creates the code cache and the shared stubs. Returns false if this processor or system cannot run compiled
 * code. A Method's `machine_entry` is an offset into the cache, and offset 0 leads to helper_call(). */
bool machine_prepare(size_t cache_size);

typedef struct MachineCode {
    const uint8_t *start; /* Also its entry. */
    uint32_t size;
    uint32_t entry_offset; /* For Method.machine_entry. */
    uint32_t check_bytes;  /* Of its stack check, which a caller that has made its own may skip. */
    int32_t frame_bytes;   /* From the Frame down to the stack pointer. */
    int32_t used_bytes;    /* From the Frame down to the last register that a stub may save. */
    Ref *cells;            /* Writable: one for each of the graph's `objects`, for the caller to fill. */
    uint32_t cell_count;
} MachineCode;

/* The prologue fails if the stack pointer is at or below Thread.stack_limit. A frame may then use this much
 * unchecked, and a larger one checks for the rest. A frame that calls nothing need not check at all. */
#define UNCHECKED_FRAME_BYTES (8 * KIB)

typedef struct MachineJob {
    IrGraph *graph; /* Scope 0 has its Method. */
    Sites *sites;
    uint32_t code_offset;      /* For Frame.code. */
    int32_t interpreted_bytes; /* The stack that deoptimising may need, from the Frame down. */
    bool is_loop_entry;        /* Its caller has checked the stack, and its arguments are not the method's. */
} MachineJob;

/* Generates code and puts it in the cache. Returns false if that is full. It does not touch the heap. */
bool machine_compile(const MachineJob *job, MachineCode *code);
void machine_release(const MachineCode *code);
/* Releases all but what a call needs to find out that machine_forbid_entry() has been here. */
void machine_keep_only_entry(MachineCode *code);

/* Calls `entry` with the arguments in Thread.arguments. The caller has set `frame->caller_distance`. */
Exit machine_call(Thread *self, Frame *frame, const uint8_t *entry);

/* Goes on at `pc`, which is a return address or a landing place, with the stack pointer at `stack`. `value`
 * is the result or the exception. */
Exit machine_resume(Thread *self, void *stack, const void *pc, uint64_t value);

/* Points the direct call that returns to `pc` at `entry`. Other threads may be running it. */
void machine_redirect_call(const void *pc, const uint8_t *entry);

/* Sends every later call of the code to helper_call(). Other threads may be running it. */
void machine_forbid_entry(const MachineCode *code);

/* Makes a return to `pc`, the site of a Java call, an EXIT_INVALID. This ruins the code around it, so the
 * world must be stopped, and no frame of that code may go on in any other way. */
void machine_forbid_return(const void *pc);

/* For the handler of SIGSEGV and SIGBUS, given its ucontext_t. Returns false unless the fault was in compiled
 * code at a SITE_RAW_ACCESS. Then returning from the handler makes an EXIT_DEOPTIMIZE at that site. */
bool machine_recover_fault(void *context);

size_t machine_cache_used(void);
