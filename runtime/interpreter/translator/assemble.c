/* runtime/interpreter/translator/assemble.c: writing the placed runs into Metaspace as Code. */
#include "core/options.h"
#include "runtime/interpreter/fusion.h"
#include "runtime/interpreter/translator/translator.h"

#include <stdlib.h>

/* The slot that the accumulators are a copy of. */
typedef struct Accumulated {
    int16_t slot;
    bool in_word, in_real;
} Accumulated;

static void choose_source(Node *node, Accumulated *held)
{
    const OperationInfo *operation = &operation_info[node->plan.operation];
    node->info.accumulated = held->slot;
    if ((operation->traits & READS_REAL) != 0 ? held->in_real : held->in_word) {
        if ((operation->traits & COMMUTES) != 0 && node->plan.x == held->slot) {
            node->plan.x = node->b;
            node->b = held->slot;
        }
        if (operation->last_source >= FROM_B && node->b == held->slot)
            node->info.source = FROM_B;
        else if (operation->last_source >= FROM_X && node->plan.x == held->slot)
            node->info.source = FROM_X;
    }

    if ((operation->traits & (SETS_WORD | SETS_REAL | CALLS_C)) != 0)
        *held = (Accumulated){node->a, (operation->traits & SETS_WORD) != 0,
                              (operation->traits & SETS_REAL) != 0};
}

static int32_t distance_to(const Run *target, uint32_t from)
{
    return ((int32_t)target->index - (int32_t)from) * (int32_t)sizeof(Instruction);
}

static const SwitchTable *assemble_switch(Arena *arena, const SwitchPlan *plan, uint32_t at)
{
    bool has_keys = plan->bytecode.opcode == BC_lookupswitch;
    uint32_t count = (uint32_t)plan->bytecode.extra;
    SwitchTable *table =
        arena_allocate(arena, sizeof(SwitchTable) + sizeof(int32_t) * count * (has_keys ? 2 : 1));
    *table = (SwitchTable){plan->keys[0], count, distance_to(plan->targets[count], at)};
    int32_t *next = table->cases;
    for (uint32_t index = 0; index < count; index++) {
        if (has_keys)
            *next++ = plan->keys[index];
        *next++ = distance_to(plan->targets[index], at);
    }
    return table;
}

static void assemble_instructions(const Translator *t, Code *code, Arena *arena)
{
    uint32_t index = 0;
    Accumulated held = {0};
    uint32_t *resumptions =
        t->resumes ? arena_allocate(arena, sizeof(uint32_t) * t->method->bytecode_length) : NULL;
    code->resumptions = resumptions;
    for (size_t place = 0; place < t->layout.count; place++) {
        const Run *run = t->layout.items[place];
        if (run->is_target)
            held = (Accumulated){0};
        for (Node *node = run->first; node != NULL; node = node->next, index++) {
            if (t->tier == TIER_OPTIMIZED)
                choose_source(node, &held);
            if (resumptions != NULL && node->resumes)
                resumptions[node->info.bci] = index;
            if (node->target != NULL)
                node->plan.y = distance_to(node->target, index);
            if (node->cases != NULL)
                node->plan.address = assemble_switch(arena, node->cases, index);
            node->info.operation = (uint8_t)node->plan.operation;
            code->info[index] = node->info;
            code->instructions[index].a = node->a;
            code->instructions[index].b = node->b;
            instruction_set_operands(&code->instructions[index], &node->plan);
        }
    }
}

static int compare_entries(const void *a, const void *b)
{
    const Entry *left = a, *right = b;
    return left->subroutine != right->subroutine ? left->subroutine - right->subroutine
                                                 : left->bci - right->bci;
}

static void assemble_entries(const Translator *t, Code *code, Entry *entries)
{
    code->entries = entries;
    code->entry_count = (uint32_t)t->entries.count;
    for (uint32_t index = 0; index < code->entry_count; index++) {
        const PlannedEntry *planned = &t->entries.items[index];
        const Block *block = planned->block;
        entries[index] =
            (Entry){block->subroutine, (uint16_t)block->start, planned->run->index, planned->migrates};
    }
    if (code->entry_count > 1)
        qsort(entries, code->entry_count, sizeof(Entry), compare_entries);
}

static uint32_t number_instructions(const Translator *t)
{
    uint32_t count = 0;
    for (size_t place = 0; place < t->layout.count; place++) {
        t->layout.items[place]->index = count;
        for (const Node *node = t->layout.items[place]->first; node != NULL; node = node->next)
            count++;
    }
    return count;
}

Code *assemble_code(Translator *t)
{
    ClassSpace *space = t->method->holder->space;
    uint32_t count = number_instructions(t);
    Code *code = arena_allocate(&space->state, sizeof(Code) + sizeof(Instruction) * count);
    int32_t operand_bytes = (t->highest_top - t->locals + SPARE_POSITIONS) * (int32_t)sizeof(Slot);
    *code = (Code){.checked_bytes = operand_bytes,
                   .local_bytes = (t->locals - 1 + FRAME_SLOTS) * (int32_t)sizeof(Slot),
                   .offset = metadata_offset(code),
                   .operand_bytes = operand_bytes,
                   .count = count,
                   .scope_count = (uint16_t)t->scopes.count,
                   .tier = (uint8_t)t->tier,
                   .generation = (uint8_t)t->generation,
                   .method = t->method};

    /* The maps lie apart from the instructions, which leaves more of those in the processor's cache. */
    size_t scope_bytes = sizeof(Scope) * t->scopes.count, map_bytes = sizeof(uint32_t) * t->large_maps.count;
    Scope *scopes = arena_allocate(&space->definitions, scope_bytes + sizeof(InstructionInfo) * count +
                                                            sizeof(Entry) * t->entries.count + map_bytes);
    code->scopes = memcpy(scopes, t->scopes.items, scope_bytes);
    code->info = (InstructionInfo *)(scopes + t->scopes.count);
    Entry *entries = (Entry *)(code->info + count);
    if (map_bytes != 0)
        code->large_maps = memcpy(entries + t->entries.count, t->large_maps.items, map_bytes);
    if (options.InstructionProfile != NULL)
        code->tallies = arena_allocate(&space->state, sizeof(uint64_t) * count);

    assemble_entries(t, code, entries);
    assemble_instructions(t, code, &space->state);
    fusion_apply(code, 0, count - 1);
    return code;
}
