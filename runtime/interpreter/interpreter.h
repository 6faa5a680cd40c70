/* runtime/interpreter/interpreter.h: running translated code. */
#pragma once

#include "runtime/interpreter/code.h"
#include "threads/thread.h"

/* Fills in `handlers`. Call it before anything is translated. */
void interpreter_prepare(void);

/* Runs the thread's newest frame until it returns or throws into an entry frame. May GC. */
void interpreter_run(Thread *self);

enum {
    SUPERINSTRUCTION_COUNT = 0
#define FUSED(id, steps) +1 /* NOLINT(bugprone-macro-parentheses) */
#include "runtime/interpreter/superinstructions.def"
};

typedef struct Handlers {
    int32_t of_form[FORM_COUNT + SUPERINSTRUCTION_COUNT];
    int32_t migrate; /* Moves the frame to its method's newest code, if it can. */
    int32_t tally;   /* Counts the instruction, then runs it. */

    /* The call that an entry frame seems to have made, and the instruction that leaves the interpreter. */
    Instruction entry[2];
} Handlers;

extern HIDDEN Handlers handlers;

/* The handler that runs just this instruction. */
ALWAYS_INLINE int32_t unfused_handler(const InstructionInfo *info)
{
    return handlers.of_form[FORM(load_acquire(&info->operation), info->source)];
}

/* The frame of a call to `code` whose first argument is at `arguments`. */
ALWAYS_INLINE Frame *callee_frame(Slot *arguments, const Code *code)
{
    return (Frame *)((char *)arguments - code->local_bytes);
}

ALWAYS_INLINE void frame_initialize(Frame *frame, const Code *code, const void *caller,
                                    const Instruction *call)
{
    frame->caller_pc = call;
    frame->caller_distance = (int32_t)((const char *)caller - (const char *)frame);
    frame->code = code->offset;
}

/* What a HeldLock records of the frame that entered it. */
ALWAYS_INLINE uint32_t frame_depth(const Thread *thread, const void *frame)
{
    return (uint32_t)(thread->stack_base - (const char *)frame);
}

/* Whether this frame entered the newest of the monitors that the thread holds. */
ALWAYS_INLINE bool frame_holds_monitor(const Thread *thread, const void *frame)
{
    return thread->locks_top != thread->locks && thread->locks_top[-1].frame == frame_depth(thread, frame);
}

/* How many of the newest monitors that the thread holds were entered by this frame. */
static inline size_t frame_monitor_count(const Thread *thread, const void *frame)
{
    const HeldLock *oldest = thread->locks_top;
    while (oldest > thread->locks && oldest[-1].frame == frame_depth(thread, frame))
        oldest--;
    return (size_t)(thread->locks_top - oldest);
}
