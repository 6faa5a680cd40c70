/* loader/verifier/type_checking.c: verification by type checking (JVMS 4.10.1).
 *
 * The class file declares the frame wherever paths join, so one pass in order of bci is enough: every path
 * into such an instruction must fit the declared frame, and checking goes on from that frame. */
#include "loader/verifier/state.h"

static bool slots_assignable(Types *types, Located found, Located expected, Fault *fault)
{
    if (likely(types_assignable(types, found.type, expected.type)))
        return true;
    fault->cause = CAUSE_WRONG_TYPE;
    fault->found = found;
    fault->expected = expected;
    return false;
}

/* frameIsAssignable. If not, it says why in `fault`. */
static bool frame_assignable(Types *types, const TypeFrame *from, const TypeFrame *to, Fault *fault)
{
    fault->cause = CAUSE_STACK_SIZE;
    if (from->depth != to->depth)
        return false;
    for (int32_t index = 0; index < to->local_count; index++) {
        if (!slots_assignable(types, (Located){frame_local(from, index), IN_LOCAL, index},
                              (Located){to->locals[index], IN_MAP_LOCAL, index}, fault))
            return false;
    }
    for (int32_t index = 0; index < to->depth; index++) {
        if (!slots_assignable(types, (Located){from->stack[index], ON_STACK, index},
                              (Located){to->stack[index], ON_MAP_STACK, index}, fault))
            return false;
    }
    fault->cause = CAUSE_FLAGS;
    return !from->this_uninitialized || to->this_uninitialized;
}

/* `complaint` is a format that takes the target. */
static bool match_frame(Verifier *verifier, const TypeFrame *const *frames, const TypeFrame *from,
                        int32_t target, const char *complaint)
{
    const TypeFrame *to =
        is_instruction_start(verifier, target) ? frames[verifier->positions[target] - 1] : NULL;
    if (to == NULL)
        return verifier_refuse(verifier, &(Fault){.cause = CAUSE_MISSING_FRAME},
                               "Expecting a stackmap frame at branch target %d", target);
    Fault fault = {.current = from, .target = to};
    return frame_assignable(&verifier->types, from, to, &fault) ||
           verifier_refuse(verifier, &fault, complaint, target);
}

static bool holds_uninitialized(const TypeFrame *frame)
{
    bool found = false;
    for (int32_t index = 0; index < frame->local_count; index++)
        found |= is_uninitialized(frame->locals[index]);
    for (int32_t index = 0; index < frame->depth; index++)
        found |= is_uninitialized(frame->stack[index]);
    return found;
}

/* HotSpot places this fault at the start of the method. */
static COLD bool refuse_distant_target(Verifier *verifier, int32_t offset)
{
    TypeFrame before = verifier->frame;
    before.depth = verifier->depth_before;
    verifier->frame.bci = 0;
    return verifier_refuse(verifier, &(Fault){.cause = CAUSE_BAD_FRAME, .current = &before},
                           "Illegal target of jump or branch (bci %d + offset %d)", before.bci, offset);
}

static bool match_target(Verifier *verifier, int32_t target, void *frames)
{
    const TypeFrame *frame = &verifier->frame;
    int32_t offset = (int32_t)((uint32_t)target - (uint32_t)frame->bci);
    if ((offset < -UINT16_MAX || offset > UINT16_MAX) && JDK_BOUNDS_BRANCH_OFFSETS)
        return refuse_distant_target(verifier, offset);
    if (!match_frame(verifier, frames, frame, target, "Inconsistent stackmap frames at branch target %d"))
        return false;
    /* Two objects from one `new` would have the same type, and one constructor call would pass for both. */
    if (target < frame->bci && holds_uninitialized(frame))
        return verifier_refuse(verifier, BAD_BYTECODE, "Uninitialized object exists on backward branch %d",
                               target);
    return true;
}

static bool match_handler(Verifier *verifier, const TypeFrame *thrown, int32_t target, void *frames)
{
    return match_frame(verifier, frames, thrown, target,
                       "Stack map does not match the one at exception handler %d");
}

static bool check_instruction(Verifier *verifier, const Bytecode *instruction, const TypeFrame **frames)
{
    bool this_uninitialized = verifier->frame.this_uninitialized;
    bool stores = instruction->opcode >= BC_istore && instruction->opcode <= BC_astore;
    verifier->depth_before = verifier->frame.depth;

    /* A store throws only before it changes the locals, but a constructor before or after. */
    if ((stores || instruction->opcode == BC_invokespecial) &&
        !verifier_visit_handlers(verifier, this_uninitialized, match_handler, frames))
        return false;
    return verifier_check_operands(verifier, instruction) && verifier_execute(verifier, instruction) &&
           verifier_visit_targets(verifier, instruction, match_target, frames) &&
           (stores || verifier_visit_handlers(verifier, this_uninitialized, match_handler, frames));
}

static bool check_variable_table(Verifier *verifier, const uint8_t *table)
{
    enum { ENTRY_SIZE = 10 };
    const uint8_t *entry = table + 2;
    for (unsigned count = read_u2(table); count > 0; count--, entry += ENTRY_SIZE) {
        int32_t start = read_u2(entry), length = read_u2(entry + 2);
        if (!is_instruction_start(verifier, start))
            return verifier_refuse_format(verifier, "Illegal local variable table start_pc %d", start);
        if (start + length != verifier->method->bytecode_length &&
            !is_instruction_start(verifier, start + length))
            return verifier_refuse_format(verifier, "Illegal local variable table length %d", length);
    }
    return true;
}

static bool refuse_missing_frame(Verifier *verifier, const TypeFrame *const *frames, size_t position)
{
    while (position < verifier->instructions.count && frames[position] == NULL)
        position++;
    Fault fault = {.cause = position < verifier->instructions.count ? CAUSE_MISSING_FRAME : CAUSE_BYTECODE};
    return verifier_refuse(verifier, &fault, "Expecting a stack map frame");
}

bool verifier_check_types(Verifier *verifier)
{
    const Method *method = verifier->method;
    Bytes variables = class_attribute(method->holder, method->code_attributes, "LocalVariableTable");
    const TypeFrame **frames =
        scratch_array(&verifier->memory, const TypeFrame *, verifier->instructions.count);
    if (!verifier_check_handlers(verifier) ||
        (variables.data != NULL && !check_variable_table(verifier, variables.data)) ||
        !stack_map_read(verifier, frames))
        return false;

    bool reached_in_line = true;
    for (size_t position = 0; position < verifier->instructions.count; position++) {
        const Bytecode *instruction = &verifier->instructions.items[position];
        verifier->frame.bci = instruction->bci;
        if (frames[position] != NULL) {
            verifier->depth_before = verifier->frame.depth;
            if (reached_in_line && !match_frame(verifier, frames, &verifier->frame, instruction->bci,
                                                "Instruction type does not match stack map"))
                return false;
            verifier_enter_frame(verifier, frames[position]);
        } else if (!reached_in_line) {
            return refuse_missing_frame(verifier, frames, position);
        }
        if (!check_instruction(verifier, instruction, frames))
            return false;
        reached_in_line = bytecode_falls_through(instruction);
    }
    verifier->frame.bci = method->bytecode_length;
    return !reached_in_line || verifier_refuse(verifier, BAD_BYTECODE, "Control flow falls through code end");
}
