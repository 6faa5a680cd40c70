/* lab/inspect/listing.c: a method and its constants as the class file has them, much as javap prints them. */
#include "core/opcodes.h"
#include "lab/inspect/describe.h"

#include <inttypes.h>

#define LOCAL_VARIABLE_BYTES 10

void print_abridged(Text *out, const char *text, size_t length, size_t most)
{
    size_t shown = MIN_OF(length, most);
    while (shown < length && (text[shown] & 0xc0) == 0x80)
        shown++;
    text_printf(out, "%.*s%s", (int)shown, text, shown < length ? "..." : "");
}

static void print_class(Text *out, const ConstantPool *pool, unsigned index)
{
    const Symbol *name = pool_text(pool, index);
    if (name->text[0] == '[')
        descriptor_print_type(out, name->text);
    else
        descriptor_print_name(out, name->text, name->length);
}

void pool_entry_print(Text *out, const ConstantPool *pool, unsigned index)
{
    Slot value = {.bits = pool->entries[index].bits};
    switch (pool->tags[index]) {
    case CONSTANT_INTEGER:
        text_printf(out, "%d", value.i);
        break;
    case CONSTANT_LONG:
        text_printf(out, "%" PRId64, value.j);
        break;
    case CONSTANT_FLOAT:
        text_printf(out, "%g", value.f);
        break;
    case CONSTANT_DOUBLE:
        text_printf(out, "%.15g", value.d);
        break;
    case CONSTANT_CLASS:
        print_class(out, pool, index);
        break;
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        text_printf(out, "\"");
        print_abridged(out, pool_text(pool, index)->text, pool_text(pool, index)->length, MOST_CHARACTERS);
        text_printf(out, "\"");
        break;
    case CONSTANT_METHOD_HANDLE:
        pool_entry_print(out, pool, pool->entries[index].second);
        break;
    case CONSTANT_FIELDREF ... CONSTANT_INTERFACE_METHODREF:
        print_class(out, pool, pool->entries[index].first);
        text_printf(out, ".%s", pool_member_name(pool, index)->text);
        if (pool->tags[index] != CONSTANT_FIELDREF)
            text_printf(out, "%s", pool_member_descriptor(pool, index)->text);
        break;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        text_printf(out, "%s", pool_member_name(pool, index)->text);
        break;
    default:
        break;
    }
}

static void print_instruction(Text *out, const Method *method, const Bytecode *bytecode)
{
    const OpcodeInfo *spelt = &opcode_info[method->bytecode[bytecode->bci]];
    text_printf(out, "%s", spelt->name);
    if (spelt->operands == OPERANDS_WIDE)
        text_printf(out, " %s", opcode_info[bytecode->opcode].name);

    /* Code that the verifier refused may have any operands. */
    if (spelt->operands >= OPERANDS_POOL_BYTE && spelt->operands <= OPERANDS_POOL_AND_SHORT) {
        text_printf(out, " #%d ", bytecode->operand);
        if (bytecode->operand < method->holder->pool.count)
            pool_entry_print(out, &method->holder->pool, (unsigned)bytecode->operand);
    } else if (bytecode->opcode == BC_newarray && bytecode->operand >= TYPE_BOOLEAN &&
               bytecode->operand <= TYPE_LONG) {
        text_printf(out, " %s", type_name((JavaType)bytecode->operand));
    } else if (bytecode_is_switch(bytecode)) {
        for (int32_t index = 0; index < bytecode->extra; index++) {
            SwitchCase one = bytecode_switch_case(method, bytecode, index);
            text_printf(out, " %d: %d,", one.key, one.target);
        }
        text_printf(out, " default: %d", bytecode->operand);
    } else if (spelt->operands != OPERANDS_NONE) {
        text_printf(out, " %d", bytecode->operand);
    }
    if (bytecode->opcode == BC_iinc)
        text_printf(out, " by %d", bytecode->extra);
}

static void add_local_names(Row *row, const Method *method)
{
    Bytes table = class_attribute(method->holder, method->code_attributes, "LocalVariableTable");
    for (uint32_t at = 2; at + LOCAL_VARIABLE_BYTES <= table.length; at += LOCAL_VARIABLE_BYTES) {
        const uint8_t *local = table.data + at;
        row_add(row, "V %u %u %u %s", read_u2(local), read_u2(local) + read_u2(local + 2), read_u2(local + 8),
                pool_utf8(&method->holder->pool, read_u2(local + 4))->text);
    }
}

static void add_handlers(Row *row, const Method *method)
{
    for (unsigned index = 0; index < method->handler_count; index++) {
        const ExceptionHandler *handler = &method->handlers[index];
        text_printf(row, "H %u %u %u ", handler->start, handler->end, handler->handler);
        if (handler->catch_type == 0)
            text_printf(row, "any");
        else
            print_class(row, &method->holder->pool, handler->catch_type);
        row_end_cell(row);
    }
}

void row_add_listing(Row *row, const Method *method)
{
    row_add(row, "%u", method->max_locals);
    row_add(row, "%u", method->max_stack);
    Bytecode bytecode;
    for (int32_t bci = 0; bci < method->bytecode_length && bytecode_decode(method, bci, &bytecode);
         bci = bytecode.next) {
        text_printf(row, "B %d %d %d ", bci, bytecode.next, method_line_number(method, bci));
        print_instruction(row, method, &bytecode);
        row_end_cell(row);
    }
    add_local_names(row, method);
    add_handlers(row, method);
}
