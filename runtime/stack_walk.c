/* runtime/stack_walk.c: walking a thread's frames, for the program and for the collector. */
#include "runtime/stack_walk.h"

#include "runtime/interpreter/code.h"

StackWalk stack_walk_begin(const Thread *thread)
{
    return (StackWalk){.frame = thread->frame, .pc = thread->pc};
}

static void step_to_caller(StackWalk *walk)
{
    walk->pc = walk->frame->caller_pc;
    walk->frame = frame_caller(walk->frame);
}

bool stack_walk_next(StackWalk *walk)
{
    const Code *code;
    if (walk->scope != 0) {
        code = frame_code(walk->frame);
        walk->bci = code->scopes[walk->scope].caller_bci;
        walk->scope = code->scopes[walk->scope].caller;
    } else {
        if (walk->method != NULL && walk->frame != NULL)
            step_to_caller(walk);
        while (walk->frame != NULL && frame_is_entry(walk->frame))
            step_to_caller(walk);
        if (walk->frame == NULL)
            return false;
        code = frame_code(walk->frame);
        walk->bci = code_info(code, walk->pc)->bci;
        walk->scope = code_info(code, walk->pc)->scope;
    }
    walk->method = code->scopes[walk->scope].method;
    if (walk->method->bytecode == NULL)
        walk->bci = -1;
    return true;
}

Slot *stack_walk_local(const StackWalk *walk, unsigned index)
{
    return (Slot *)walk->frame + slot_at_position((int)index, code_local_count(frame_code(walk->frame)));
}

bool stack_walk_local_is_reference(const StackWalk *walk, unsigned index)
{
    const Code *code = frame_code(walk->frame);
    uint32_t length;
    const uint32_t *words = code_root_words(code, code_info(code, walk->pc), &length);
    return index / 32 < length && (words[index / 32] >> (index % 32) & 1) != 0;
}

void stack_visit_roots(Thread *thread, bool full, RefVisitor *visit, void *context)
{
    const Slot *callee_arguments = NULL;
    for (StackWalk walk = stack_walk_begin(thread); walk.frame != NULL; step_to_caller(&walk)) {
        if (frame_is_entry(walk.frame)) {
            callee_arguments = NULL;
            continue;
        }
        const Code *code = frame_code(walk.frame);
        frame_visit_roots(walk.frame, walk.pc, callee_arguments, visit, context);
        callee_arguments = frame_arguments(walk.frame);

        /* This only keeps the class loaded, and with it whatever it inlined. The method area moves the
         * mirror. */
        if (full && (code->method->holder->traits & CLASS_UNLOADABLE) != 0) {
            Ref mirror = code->method->holder->mirror;
            visit(&mirror, context);
        }
    }
}
