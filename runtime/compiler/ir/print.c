/* runtime/compiler/ir/print.c: a graph as text, for -XX:+PrintIR. */
#include "core/class.h"
#include "runtime/compiler/ir/ir.h"

#include <inttypes.h>

static void print_constant(Text *out, const IrNode *node)
{
    Slot slot = slot_of_long(node->bits);
    if (node->type == TYPE_REFERENCE)
        text_printf(out, node->bits == 0 ? "null" : "object%" PRId64, node->bits);
    else if (type_is_real(node->type))
        text_printf(out, "%#g", node->type == TYPE_FLOAT ? slot.f : slot.d);
    else
        text_printf(out, "%" PRId64 "%s", node->bits, node->type == TYPE_LONG ? "L" : "");
}

static void print_value(Text *out, const IrNode *node)
{
    text_printf(out, " ");
    if (node == NULL)
        text_printf(out, "_");
    else if (ir_is_constant(node))
        print_constant(out, node);
    else
        text_printf(out, "%s%u", node->operation == IR_VIRTUAL ? "virtual" : "v", node->id);
}

static void print_snapshot(Text *out, const Snapshot *snapshot)
{
    print_value(out, snapshot->object);
    text_printf(out, "={");
    if (snapshot->allocated != NULL)
        print_value(out, snapshot->allocated);
    for (uint32_t index = 0; index < snapshot->field_count; index++) {
        text_printf(out, " +%u", snapshot->fields[index].offset);
        print_value(out, snapshot->fields[index].value);
    }
    text_printf(out, " }");
}

static void print_state(Text *out, const FrameState *state)
{
    const Snapshot *snapshot = state->snapshots;
    for (const FrameState *frame = state; frame != NULL; frame = frame->caller) {
        text_printf(out, " [%u:%u", frame->origin.scope, frame->origin.bci);
        for (uint32_t index = 0; index < ir_state_size(frame); index++) {
            if (index == frame->locals || index == (uint32_t)frame->locals + frame->operands)
                text_printf(out, " |");
            print_value(out, frame->values[index]);
        }
        text_printf(out, "]");
    }
    for (; snapshot != NULL; snapshot = snapshot->next)
        print_snapshot(out, snapshot);
}

static void print_fields(Text *out, const IrNode *node)
{
    static const char *const conditions[] = {"==", "!=", "<", ">=", ">", "<=", "<u", ">=u", ">u", "<=u"};
    switch (node->operation) {
    case IR_SELECT:
    case IR_CHECK:
    case IR_BRANCH:
        text_printf(out, " if %s", conditions[node->detail]);
        break;
    case IR_PARAMETER:
    case IR_LOAD_NATIVE:
        text_printf(out, " #%" PRId64, node->bits);
        break;
    case IR_LOAD:
    case IR_STORE:
        text_printf(out, " +%" PRId64 " %s", node->bits, node->field != NULL ? node->field->name->text : "");
        break;
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT:
    case IR_NARROW:
        text_printf(out, " %s", type_name(node->detail));
        break;
    case IR_INSTANCE_OF:
    case IR_CHECK_CLASS:
    case IR_CHECK_SUBTYPE:
        text_printf(out, " %s", node->subject->name->text);
        break;
    case IR_CALL:
    case IR_CALL_VIRTUAL:
    case IR_CALL_INTERFACE:
        text_printf(out, " %s.%s", node->method->holder->name->text, node->method->name->text);
        break;
    default:
        break;
    }
}

static void print_node(Text *out, const IrNode *node)
{
    static const char *const flags[] = {"nonnull",    "exact",      "immutable",
                                        "no-barrier", "only-reads", "hoisted"};
    text_printf(out, "  %c v%u = %s", type_letter(node->type), node->id,
                ir_operation_info[node->operation].name);
    for (unsigned index = 0; index < node->input_count; index++)
        print_value(out, node->inputs[index]);
    print_fields(out, node);
    if (node->klass != NULL)
        text_printf(out, " : %s", node->klass->name->text);
    for (unsigned bit = 0; bit < COUNT_OF(flags); bit++) {
        if (node->flags >> bit & 1)
            text_printf(out, " %s", flags[bit]);
    }
    if (node->mode != ACCESS_PLAIN)
        text_printf(out, " ordered");
    for (uint32_t edge = 0; node->next == NULL && edge < node->block->successor_count; edge++)
        text_printf(out, " b%u", node->block->successors[edge]->id);
    if (node->state != NULL)
        print_state(out, node->state);
    text_printf(out, "\n");
}

void ir_print(Text *out, const IrGraph *graph)
{
    for (size_t index = 0; index < graph->scopes.count; index++) {
        text_printf(out, "scope %zu: ", index);
        method_print(out, graph->scopes.items[index].method);
        text_printf(out, "\n");
    }
    for (uint32_t index = 0; index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        text_printf(out, "b%u: frequency %.3g", block->id, block->frequency);
        if (block->loop != NULL)
            text_printf(out, ", in loop b%u", block->loop->header->id);
        for (uint32_t edge = 0; edge < block->predecessor_count; edge++)
            text_printf(out, "%s b%u", edge == 0 ? ", from" : "", block->predecessors[edge]->id);
        text_printf(out, "\n");
        for (const IrNode *node = block->first; node != NULL; node = node->next)
            print_node(out, node);
    }
}
