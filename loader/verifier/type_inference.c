/* loader/verifier/type_inference.c: verification by type inference (JVMS 4.10.2).
 *
 * Each instruction where paths join keeps the merge of every frame that has reached it. The code from there
 * is run again until no such frame changes. Code that nothing reaches has only its operands checked.
 *
 * A subroutine (JVMS 4.10.2.5) is entered with the merge of its callers' frames, so a local that it leaves
 * alone may look unusable inside it. A frame therefore lists the subroutines that it is in, each with the
 * locals it has touched, and `ret` takes the other locals from the frame at each `jsr`. */
#include "loader/verifier/state.h"

#define WORD_BITS 64
#define NO_BCI (-1)

/* Outermost first. Each is a record of `record_size` words: its first bci, then a bit for each local. */
typedef struct Subroutines {
    uint64_t *records;
    size_t count;
} Subroutines;

typedef struct Join {
    TypeFrame frame;
    Subroutines inside;
    bool reached, changed;

    /* Where a subroutine starts: one jsr that calls it, and its ret. At a jsr: the next such caller. */
    int32_t first_caller, ret_bci, next_caller;
} Join;

typedef struct Inference {
    Join **joins; /* By bci. Each jsr and ret is one too, since their frames are needed again. */
    Subroutines inside;
    size_t record_size;
    int32_t first_changed;
} Inference;

/* ---- Subroutine records */

static uint64_t *record_at(const Inference *inference, Subroutines list, size_t index)
{
    return list.records + index * inference->record_size;
}

/* Returns `list.count` if no subroutine from `start` on begins at `bci`. */
static size_t find_subroutine(const Inference *inference, Subroutines list, size_t start, uint64_t bci)
{
    while (start < list.count && record_at(inference, list, start)[0] != bci)
        start++;
    return start;
}

static size_t subroutines_size(const Inference *inference, Subroutines list)
{
    return list.count * inference->record_size * sizeof(uint64_t);
}

static bool was_touched(const uint64_t *record, int32_t local)
{
    return (record[1 + local / WORD_BITS] >> local % WORD_BITS & 1) != 0;
}

static void touch_local(Verifier *verifier, Inference *inference, int32_t local)
{
    uint64_t bit = UINT64_C(1) << local % WORD_BITS;
    for (size_t index = 0; index < inference->inside.count; index++)
        record_at(inference, inference->inside, index)[1 + local / WORD_BITS] |= bit;
    verifier->locals_changed |= inference->inside.count > 0;
}

/* Keeps the subroutines that both paths are in, with the locals that either has touched. */
static bool merge_subroutines(const Inference *inference, Subroutines *known, Subroutines arriving)
{
    bool changed = false;
    size_t kept = 0, start = 0;
    for (size_t index = 0; index < known->count; index++) {
        const uint64_t *old = record_at(inference, *known, index);
        size_t match = find_subroutine(inference, arriving, start, old[0]);
        changed |= match == arriving.count;
        if (match == arriving.count)
            continue;
        uint64_t *merged = record_at(inference, *known, kept++);
        for (size_t word = 0; word < inference->record_size; word++) {
            uint64_t bits = old[word] | record_at(inference, arriving, match)[word];
            changed |= bits != old[word];
            merged[word] = bits;
        }
        start = match + 1;
    }
    known->count = kept;
    return changed;
}

/* ---- Merging frames */

static void mark_changed(Inference *inference, int32_t bci)
{
    inference->joins[bci]->changed = true;
    inference->first_changed = MIN_OF(inference->first_changed, bci);
}

static bool reach_first(Verifier *verifier, Inference *inference, const TypeFrame *frame, int32_t target)
{
    Join *join = inference->joins[target];
    join->reached = true;
    join->frame = *frame;
    join->frame.bci = target;
    join->frame.locals = verifier_save(verifier, frame->locals, sizeof(Type) * (size_t)frame->local_count, 0);
    join->frame.stack = verifier_save(verifier, frame->stack, sizeof(Type) * (size_t)frame->depth, 0);
    join->inside.count = inference->inside.count;
    join->inside.records =
        verifier_save(verifier, inference->inside.records, subroutines_size(inference, inference->inside), 0);
    mark_changed(inference, target);
    return !error_pending(verifier->types.self);
}

static bool merge_stack(Verifier *verifier, TypeFrame *known, const TypeFrame *arriving, bool *changed)
{
    Fault fault = {.cause = CAUSE_STACK_SIZE, .current = arriving, .target = known};
    if (known->depth != arriving->depth)
        return verifier_refuse(verifier, &fault, "Inconsistent stack height %d != %d", arriving->depth,
                               known->depth);
    for (int32_t index = 0; index < known->depth; index++) {
        Type merged = types_merge(&verifier->types, known->stack[index], arriving->stack[index]);
        if (merged == known->stack[index])
            continue;
        if (merged == KIND_TOP) {
            fault.cause = CAUSE_WRONG_TYPE;
            fault.found = (Located){arriving->stack[index], ON_STACK, index};
            fault.expected = (Located){known->stack[index], ON_MAP_STACK, index};
            return verifier_refuse(verifier, &fault, "Mismatched stack types");
        }
        known->stack[index] = merged;
        *changed = true;
    }
    return true;
}

/* JVMS 4.10.2.2 */
static bool merge_frame(Verifier *verifier, const TypeFrame *frame, int32_t target, void *context)
{
    Inference *inference = context;
    if (target == verifier->method->bytecode_length)
        return verifier_refuse(verifier, BAD_BYTECODE, "Falling off the end of the code");
    Join *join = inference->joins[target];
    if (!join->reached)
        return reach_first(verifier, inference, frame, target);

    TypeFrame *known = &join->frame;
    bool changed = frame->this_uninitialized && !known->this_uninitialized;
    if (!merge_stack(verifier, known, frame, &changed))
        return false;
    known->this_uninitialized |= frame->this_uninitialized;
    for (int32_t index = 0; index < known->local_count; index++) {
        Type merged = types_merge(&verifier->types, known->locals[index], frame_local(frame, index));
        changed |= merged != known->locals[index];
        known->locals[index] = merged;
    }
    changed |= merge_subroutines(inference, &join->inside, inference->inside);
    if (changed)
        mark_changed(inference, target);
    return !error_pending(verifier->types.self);
}

static bool merge_into_target(Verifier *verifier, int32_t target, void *inference)
{
    return merge_frame(verifier, &verifier->frame, target, inference);
}

/* ---- jsr and ret */

/* No object may enter or leave a subroutine between its `new` and its constructor. */
static void forget_new_objects(TypeFrame *frame)
{
    for (int32_t index = 0; index < frame->local_count; index++) {
        if (kind_of(frame->locals[index]) == KIND_UNINITIALIZED)
            frame->locals[index] = KIND_TOP;
    }
    for (int32_t index = 0; index < frame->depth; index++) {
        if (kind_of(frame->stack[index]) == KIND_UNINITIALIZED)
            frame->stack[index] = KIND_TOP;
    }
}

static bool call_subroutine(Verifier *verifier, Inference *inference, int32_t entry)
{
    Subroutines *inside = &inference->inside;
    if (find_subroutine(inference, *inside, 0, (uint64_t)entry) < inside->count)
        return verifier_refuse(verifier, BAD_BYTECODE, "Recursive call to jsr entry");
    uint64_t *record = record_at(inference, *inside, inside->count++);
    memset(record, 0, inference->record_size * sizeof(uint64_t));
    record[0] = (uint64_t)entry;

    /* What follows this jsr depends on its frame, even if the subroutine's does not change. */
    if (inference->joins[entry]->ret_bci != NO_BCI)
        mark_changed(inference, inference->joins[entry]->ret_bci);
    forget_new_objects(&verifier->frame);
    return push_slot(verifier, make_type(KIND_RETURN_ADDRESS, 0, (uint32_t)entry)) &&
           merge_into_target(verifier, entry, inference);
}

static bool return_to_caller(Verifier *verifier, Inference *inference, const uint64_t *record, int32_t caller)
{
    const TypeFrame *at_call = &inference->joins[caller]->frame;
    TypeFrame *frame = &verifier->frame;
    while (frame->local_count < at_call->local_count)
        frame->locals[frame->local_count++] = KIND_TOP;
    for (int32_t index = 0; index < frame->local_count; index++) {
        if (!was_touched(record, index))
            frame->locals[index] = frame_local(at_call, index);
    }
    return merge_into_target(verifier, instruction_at(verifier, caller)->next, inference);
}

static bool return_from_subroutine(Verifier *verifier, Inference *inference, const Bytecode *ret)
{
    Located address = {frame_local(&verifier->frame, ret->operand), IN_LOCAL, ret->operand};
    if (kind_of(address.type) != KIND_RETURN_ADDRESS)
        return verifier_refuse_type(verifier, address, (Located){.type = KIND_RETURN_ADDRESS},
                                    "Bad local variable type");
    Join *entry = inference->joins[detail_of(address.type)];
    if (entry->ret_bci != NO_BCI && entry->ret_bci != ret->bci)
        return verifier_refuse(verifier, BAD_BYTECODE, "Multiple returns to single jsr");
    entry->ret_bci = ret->bci;

    size_t level = find_subroutine(inference, inference->inside, 0, detail_of(address.type));
    if (level == inference->inside.count)
        return verifier_refuse(verifier, BAD_BYTECODE, "Illegal return from subroutine");
    inference->inside.count = level;
    forget_new_objects(&verifier->frame);
    for (int32_t caller = entry->first_caller; caller != NO_BCI;
         caller = inference->joins[caller]->next_caller) {
        if (inference->joins[caller]->reached &&
            !return_to_caller(verifier, inference, record_at(inference, inference->inside, level), caller))
            return false;
    }
    return true;
}

/* ---- Running the code */

/* How many locals, from the operand on, the instruction uses. */
static int32_t locals_used(const Bytecode *instruction)
{
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    if (info->operands != OPERANDS_LOCAL && info->operands != OPERANDS_INCREMENT)
        return 0;
    const char *type = info->pops[0] != '\0' ? info->pops : info->pushes;
    return *type == 'J' || *type == 'D' ? 2 : 1;
}

static void note_touched_locals(Verifier *verifier, Inference *inference, const Bytecode *instruction)
{
    for (int32_t slot = 0; slot < locals_used(instruction); slot++)
        touch_local(verifier, inference, instruction->operand + slot);
    for (int32_t local = 0; instruction->opcode == BC_invokespecial && local < verifier->frame.local_count;
         local++) {
        if (is_uninitialized(verifier->frame.locals[local]))
            touch_local(verifier, inference, local);
    }
}

static bool run_instruction(Verifier *verifier, Inference *inference, const Bytecode *instruction)
{
    bool this_uninitialized = verifier->frame.this_uninitialized;
    verifier->frame.bci = instruction->bci;
    verifier->depth_before = verifier->frame.depth;
    if (!verifier_visit_handlers(verifier, this_uninitialized, merge_frame, inference))
        return false;
    if (inference->inside.count > 0)
        note_touched_locals(verifier, inference, instruction);

    if (instruction->opcode == BC_jsr)
        return call_subroutine(verifier, inference, instruction->operand);
    if (instruction->opcode == BC_ret)
        return return_from_subroutine(verifier, inference, instruction);
    if (!verifier_execute(verifier, instruction))
        return false;

    /* A constructor may throw before or after it has initialised its object. */
    if (instruction->opcode == BC_invokespecial)
        return verifier_visit_handlers(verifier, this_uninitialized, merge_frame, inference);
    return verifier_visit_targets(verifier, instruction, merge_into_target, inference);
}

static bool run_from_join(Verifier *verifier, Inference *inference, int32_t bci)
{
    Join *join = inference->joins[bci];
    join->changed = false;
    verifier_enter_frame(verifier, &join->frame);
    inference->inside.count = join->inside.count;
    memcpy(inference->inside.records, join->inside.records, subroutines_size(inference, join->inside));
    do {
        const Bytecode *instruction = instruction_at(verifier, bci);
        if (!run_instruction(verifier, inference, instruction))
            return false;
        if (!bytecode_falls_through(instruction))
            return true;
        bci = instruction->next;
    } while (bci < verifier->method->bytecode_length && inference->joins[bci] == NULL);
    return merge_into_target(verifier, bci, inference);
}

static bool add_join(Verifier *verifier, int32_t bci, void *context)
{
    Inference *inference = context;
    if (!is_instruction_start(verifier, bci))
        return verifier_refuse(verifier, BAD_BYTECODE, "Illegal target of jump or branch");
    if (inference->joins[bci] == NULL) {
        inference->joins[bci] = scratch_array(&verifier->memory, Join, 1);
        *inference->joins[bci] = (Join){.first_caller = NO_BCI, .ret_bci = NO_BCI};
    }
    return true;
}

/* Checks the operands of one instruction, reachable or not, and notes the joins that it makes. */
static bool survey_instruction(Verifier *verifier, Inference *inference, const Bytecode *instruction,
                               size_t *subroutine_count)
{
    verifier->frame.bci = instruction->bci;
    if (locals_used(instruction) > 0 &&
        instruction->operand + locals_used(instruction) > verifier->method->max_locals)
        return verifier_refuse(verifier,
                               &(Fault){.cause = CAUSE_LOCAL_INDEX, .found = {.index = instruction->operand}},
                               "Illegal local variable number");
    if (!verifier_check_operands(verifier, instruction) ||
        !verifier_visit_targets(verifier, instruction, add_join, inference))
        return false;

    if (instruction->opcode == BC_jsr || instruction->opcode == BC_ret)
        add_join(verifier, instruction->bci, inference);
    if (instruction->opcode == BC_jsr) {
        Join *entry = inference->joins[instruction->operand];
        *subroutine_count += entry->first_caller == NO_BCI;
        inference->joins[instruction->bci]->next_caller = entry->first_caller;
        entry->first_caller = instruction->bci;
        if (instruction->next < verifier->method->bytecode_length)
            add_join(verifier, instruction->next, inference);
    }
    return true;
}

static bool survey_method(Verifier *verifier, Inference *inference)
{
    const Method *method = verifier->method;
    inference->joins = scratch_array(&verifier->memory, Join *, method->bytecode_length);
    inference->record_size = 1 + align_up(method->max_locals, WORD_BITS) / WORD_BITS;
    add_join(verifier, 0, inference);

    size_t subroutine_count = 0;
    for (size_t position = 0; position < verifier->instructions.count; position++) {
        if (!survey_instruction(verifier, inference, &verifier->instructions.items[position],
                                &subroutine_count))
            return false;
    }
    if (!verifier_check_handlers(verifier))
        return false;
    for (unsigned index = 0; index < method->handler_count; index++)
        add_join(verifier, method->handlers[index].handler, inference);
    inference->inside.records =
        scratch_array(&verifier->memory, uint64_t, subroutine_count * inference->record_size);
    return true;
}

bool verifier_infer_types(Verifier *verifier)
{
    Inference inference = {0};
    if (!survey_method(verifier, &inference) || !reach_first(verifier, &inference, &verifier->frame, 0))
        return false;

    int32_t end = verifier->method->bytecode_length;
    while (inference.first_changed < end) {
        int32_t bci = inference.first_changed;
        for (inference.first_changed = end; bci < end; bci++) {
            const Join *join = inference.joins[bci];
            if (join != NULL && join->changed && !run_from_join(verifier, &inference, bci))
                return false;
        }
    }
    return true;
}
