/* runtime/interpreter/code.c: looking into translated code. */
#include "runtime/interpreter/code.h"

#include "core/opcodes.h"

#include <inttypes.h>

enum { LAST_PLAIN = FROM_SLOTS, LAST_B = FROM_B, LAST_BX = FROM_X };

const OperationInfo operation_info[OPERATION_COUNT] = {
#define OPERATION(name, forms, traits) {#name, LAST_##forms, traits},
#include "runtime/interpreter/operations.def"
};

_Static_assert(OPERATION_COUNT <= UINT8_MAX, "InstructionInfo keeps an operation in one byte");

const Instruction *code_find_entry(const Code *code, unsigned subroutine, unsigned bci)
{
    uint32_t wanted = subroutine << 16 | bci, low = 0, high = code->entry_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const Entry *entry = &code->entries[middle];
        uint32_t key = (uint32_t)entry->subroutine << 16 | entry->bci;
        if (key == wanted)
            return &code->instructions[entry->index];
        if (key < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void instruction_set_operands(Instruction *instruction, const Plan *plan)
{
    if (operation_has(plan->operation, IS_WIDE)) {
        instruction->wide = plan->x;
        return;
    }
    instruction->x = (int32_t)plan->x;
    instruction->y = plan->address == NULL ? plan->y : (int32_t)((char *)plan->address - (char *)instruction);
}

static void print_operands(Text *out, const Code *code, uint32_t index)
{
    const Instruction *instruction = &code->instructions[index];
    Operation operation = code->info[index].operation;
    text_printf(out, "a=%-3d b=%-3d ", instruction->a, instruction->b);
    if (operation_has(operation, IS_WIDE))
        text_printf(out, "%-16" PRId64, instruction->wide);
    else if (operation_has(operation, BRANCHES) || operation == OP_goto)
        text_printf(out, "x=%-6d -> %-4td", instruction->x,
                    (const Instruction *)instruction_address(instruction) - code->instructions);
    else
        text_printf(out, "x=%-14d", instruction->x);
}

void code_print(Text *out, const Code *code)
{
    static const char tiers[][12] = {"exact", "profiling", "optimised"};
    static const char sources[SOURCE_COUNT][3] = {"", ".b", ".x"};

    text_printf(out, "%s translation of ", tiers[code->tier]);
    method_print(out, code->method);
    text_printf(out, "\n");
    for (uint32_t index = 0; index < code->count; index++) {
        const InstructionInfo *info = &code->info[index];
        const char *name = operation_info[info->operation].name;
        if (code->tallies != NULL)
            text_printf(out, "%12" PRIu64, code->tallies[index]);
        text_printf(out, "%5u  %s%-*s", index, name, 22 - (int)strlen(name), sources[info->source]);
        print_operands(out, code, index);

        const Method *method = code->scopes[info->scope].method;
        text_printf(out, " %s@%u", method->name->text, info->bci);
        if (method->bytecode != NULL)
            text_printf(out, " %s", opcode_info[method->bytecode[info->bci]].name);
        text_printf(out, "\n");
    }
}
