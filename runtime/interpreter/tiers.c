/* runtime/interpreter/tiers.c: replacing a method's translation by a better one. */
#include "runtime/interpreter/tiers.h"

#include "core/lock.h"
#include "runtime/compiler/compiler.h"
#include "runtime/interpreter/fusion.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/profile.h"
#include "runtime/interpreter/translator/translate.h"

static void bump(uint32_t *counter)
{
    store_relaxed(counter, load_relaxed(counter) + 1);
}

void profile_record_receiver(CallSite *site, const Class *receiver)
{
    for (int rank = 0; rank < PROFILED_RECEIVERS; rank++) {
        uint32_t recorded = load_relaxed(&site->receivers[rank]);
        if (recorded == 0) {
            recorded = receiver->index;
            store_release(&site->receivers[rank], recorded);
        }
        if (recorded == receiver->index) {
            bump(&site->receiver_counts[rank]);
            return;
        }
    }
    bump(&site->other_count);
}

void tiers_supersede(Code *code)
{
    store_relaxed(&code->checked_bytes, INTPTR_MAX);
    if (code->tier == TIER_OPTIMIZED)
        fusion_undo(code); /* A superinstruction would run straight past the start of a loop. */
    for (uint32_t entry = 0; entry < code->entry_count; entry++) {
        if (code->entries[entry].is_loop)
            store_release(&code->instructions[code->entries[entry].index].handler, handlers.migrate);
    }
}

void tiers_count_reached(Thread *self)
{
    Code *code = frame_code(self->frame);
    Instruction *counter = (Instruction *)self->pc;
    uint32_t patience = compiler_patience();
    bool waits = (uint32_t)load_relaxed(&counter->x) < patience;
    store_relaxed(&counter->x, (int32_t)(waits ? patience : UINT32_MAX));
    if (waits || exchange(&code->being_replaced, true))
        return;
    Code *better = translate_optimized(code->method, code->generation + 1U);
    if (better == NULL)
        return;
    lock_acquire(LOCK_CODE);
    store_release(&code->method->profile->interpreted, better);
    if (code->method->code->tier != TIER_BRIDGE)
        store_release(&code->method->code, better);
    tiers_supersede(code);
    lock_release(LOCK_CODE);
}

Code *tiers_newest(const Method *method)
{
    /* A method's bridge is installed only after `interpreted` is set. */
    Code *entered = load_acquire(&method->code);
    return entered->tier == TIER_BRIDGE ? load_acquire(&method->profile->interpreted) : entered;
}

void tiers_migrate(Thread *self)
{
    const Code *old = frame_code(self->frame), *newest = tiers_newest(old->method);
    if ((char *)self->frame - newest->operand_bytes < self->stack_low)
        return;
    for (const Entry *entry = old->entries; entry < old->entries + old->entry_count; entry++) {
        if (!entry->is_loop || &old->instructions[entry->index] != self->pc)
            continue;
        const Instruction *pc = code_find_entry(newest, entry->subroutine, entry->bci);
        if (pc != NULL) {
            self->frame->code = newest->offset;
            self->pc = pc;
            return;
        }
    }
}
