/* runtime/stack_walk.c: walking a thread's frames, for the program and for the collector. */
#include "runtime/stack_walk.h"

#include "runtime/compiler/compiled.h"
#include "runtime/compiler/sites.h"
#include "runtime/continuations/continuation.h"
#include "runtime/interpreter/code.h"
#include "runtime/interpreter/interpreter.h"

StackWalk stack_walk_begin_whole(const Thread *thread)
{
    if (thread->mount != NULL)
        continuations_thaw_fully(thread);
    return (StackWalk){.frame = thread->frame, .pc = thread->pc};
}

StackWalk stack_walk_begin(const Thread *thread)
{
    StackWalk walk = stack_walk_begin_whole(thread);
    walk.end = thread->virtual_mount;
    return walk;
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
        if (walk->method != NULL && walk->frame != walk->end)
            step_to_caller(walk);
        while (walk->frame != walk->end && frame_is_plumbing(walk->frame))
            step_to_caller(walk);
        if (walk->frame == walk->end)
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

bool stack_walk_has_locals(const StackWalk *walk)
{
    return stack_walk_is_physical(walk) && !frame_is_compiled(walk->frame);
}

bool method_grants_privileges(const Method *method)
{
    return method->holder == LOADED_CLASS(AccessController) && symbol_is(method->name, "executePrivileged");
}

/* The method has its context allocated before its action, and keeps both reachable until afterwards. */
Object *stack_walk_privileged_argument(const StackWalk *walk, PrivilegedArgument argument)
{
    if (!frame_is_compiled(walk->frame))
        return slot_object(*stack_walk_local(walk, argument));
    return ref_decode(site_local_reference(walk->frame, walk->pc, (unsigned)walk->scope, argument));
}

/* Only the compiler inlines a method that enters a monitor. */
bool stack_walk_holds(const StackWalk *walk, const Thread *thread, const HeldLock *lock)
{
    if (lock->frame != frame_depth(thread, walk->frame))
        return false;
    if (!frame_is_compiled(walk->frame))
        return stack_walk_is_physical(walk);
    unsigned older = 0;
    for (const HeldLock *other = lock;
         other-- > thread->locks && (other->frame == lock->frame || other->frame == 0);)
        older += other->frame != 0;
    return site_scope_of_lock(frame_code(walk->frame), walk->pc, older) == (unsigned)walk->scope;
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

/* A pool's thread that waits for work must not keep the classes of its last task. */
static Ref keeper_at(const Code *code, const Instruction *pc)
{
    bool has_guest = code->tier == TIER_COMPILED && code->compiled->guest != NULL;
    return has_guest && site_needs_no_guest(code, pc) ? 0 : code_keeper(code);
}

void stack_visit_roots(Thread *thread, bool full, RefVisitor *visit, void *context)
{
    const Slot *callee_arguments = NULL;
    for (StackWalk walk = {.frame = thread->frame, .pc = thread->pc}; walk.frame != NULL;
         step_to_caller(&walk)) {
        if (frame_is_entry(walk.frame)) {
            callee_arguments = NULL;
            continue;
        }
        frame_visit_roots(walk.frame, walk.pc, callee_arguments, visit, context);
        callee_arguments = frame_arguments(walk.frame);

        Ref mirror = full ? keeper_at(frame_code(walk.frame), walk.pc) : 0;
        if (mirror != 0) /* The method area moves the mirror. */
            visit(&mirror, context);
    }
}
