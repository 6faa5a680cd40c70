/* runtime/interpreter/operations/control.h: branches, switches, monitors, fences and counters. */
#pragma once

#include "core/probes.h"
#include "runtime/compiler/compiler.h"
#include "runtime/interpreter/operations/arithmetic.h"
#include "threads/monitor.h"
#include "threads/safepoint.h"

#define BRANCH_PAIR(name, negated_name, condition) \
    DEFINE_OPERATION(name)                         \
    {                                              \
        return branch_if(r, condition);            \
    }                                              \
    DEFINE_OPERATION(negated_name)                 \
    {                                              \
        return branch_if(r, !(condition));         \
    }

BRANCH_PAIR(if_eq, if_ne, IB == IX)
BRANCH_PAIR(if_lt, if_ge, IB < IX)
BRANCH_PAIR(if_eq_k, if_ne_k, IB == IK)
BRANCH_PAIR(if_lt_k, if_ge_k, IB < IK)
BRANCH_PAIR(if_leq, if_lne, LB == LX)
BRANCH_PAIR(if_llt, if_lge, LB < LX)
BRANCH_PAIR(if_leq_k, if_lne_k, LB == IK)
BRANCH_PAIR(if_llt_k, if_lge_k, LB < IK)
BRANCH_PAIR(if_deq, if_dne, DB == DX)
BRANCH_PAIR(if_dlt, if_not_dlt, DB < DX)
BRANCH_PAIR(if_dle, if_not_dle, DB <= DX)

DEFINE_OPERATION(nop)
{
    return NEXT;
}

/* It stops one short and goes on from there, so that a superinstruction can continue at the target. */
DEFINE_OPERATION(goto)
{
    r->pc = instruction_address(r->pc);
    if (safepoint_requested(r->self))
        return POLL;
    r->pc--;
    return NEXT;
}

ALWAYS_INLINE Outcome switch_to(Registers *r, int32_t distance)
{
    r->pc = (const Instruction *)((const char *)r->pc + distance);
    return safepoint_requested(r->self) ? POLL : JUMPED;
}

DEFINE_OPERATION(table_switch)
{
    const SwitchTable *table = instruction_address(r->pc);
    uint32_t index = (uint32_t)java_isub(IB, table->lowest);
    return switch_to(r, index < table->count ? table->cases[index] : table->otherwise);
}

DEFINE_OPERATION(lookup_switch)
{
    const SwitchTable *table = instruction_address(r->pc);
    const int32_t *pair = table->cases;
    int32_t key = IB;
    for (size_t count = table->count; count > 1; count -= count / 2) {
        const int32_t *middle = pair + count / 2 * 2;
        pair = middle[0] <= key ? middle : pair;
    }
    return switch_to(r, table->count != 0 && pair[0] == key ? pair[1] : table->otherwise);
}

DEFINE_OPERATION(throw)
{
    return SLOW;
}

DEFINE_OPERATION(link)
{
    return SLOW;
}

DEFINE_OPERATION(monitor_enter)
{
    Ref ref = ref_b(r, source);
    if (unlikely(ref == 0))
        return SLOW;
    return likely(monitor_try_enter(r->self, object_at(r, ref), ref, frame_depth(r->self, r->fp))) ? NEXT
                                                                                                   : SLOW;
}

DEFINE_OPERATION(monitor_exit)
{
    Ref ref = ref_b(r, source);
    return likely(ref != 0 && monitor_try_exit(r->self, object_at(r, ref), ref)) ? NEXT : SLOW;
}

DEFINE_OPERATION(leave_monitors)
{
    Thread *self = r->self;
    if (r->pc->x == 0)
        return unlikely(frame_holds_monitor(self, r->fp)) ? SLOW : NEXT;

    /* A null entry lies below the first, so both of these can be read. */
    const HeldLock *newest = self->locks_top - 1;
    if (unlikely(newest->frame != frame_depth(self, r->fp) || newest[-1].frame == newest->frame))
        return SLOW;
    return likely(monitor_try_exit(self, object_at(r, newest->object), newest->object)) ? NEXT : SLOW;
}

#define FENCE(name, barrier)                                 \
    DEFINE_OPERATION(name)                                   \
    {                                                        \
        barrier();                                           \
        return unlikely(probes.fence != NULL) ? SLOW : NEXT; \
    }

FENCE(acquire_fence, fence_acquire)
FENCE(release_fence, fence_release)
FENCE(full_fence, fence_full)

DEFINE_OPERATION(count)
{
    uint32_t *counter = instruction_address(r->pc), count = load_relaxed(counter) + 1;
    store_relaxed(counter, count);
    return unlikely(count >= (uint32_t)load_relaxed(&r->pc->x)) ? SLOW : NEXT;
}

DEFINE_OPERATION(heat)
{
    int32_t *heat = instruction_address(r->pc), raised = load_relaxed(heat) + 1;
    store_relaxed(heat, raised);
    return unlikely(raised >= compiler_heat_limit) ? SLOW : NEXT;
}

DEFINE_OPERATION(call_machine)
{
    return SLOW;
}

DEFINE_OPERATION(return_to_machine)
{
    return SLOW;
}

ALWAYS_INLINE void tally_instruction(const Registers *r)
{
    const Code *code = frame_code((Frame *)r->fp);
    uint64_t *tally = &code->tallies[r->pc - code->instructions];
    store_relaxed(tally, load_relaxed(tally) + 1);
}
