/* runtime/compiler/build/nodes.c: making nodes, and adding them to the block. */
#include "runtime/compiler/build/builder.h"

void refuse(Builder *b, const char *why)
{
    b->refusal = why;
    b->block = NULL;
}

IrNode *node_new(Builder *b, IrOperation operation, JavaType type, unsigned count, IrNode *const *inputs)
{
    IrNode *node = ir_node_new(b->graph, operation, computational_type(type), count, inputs);
    node->origin = (Origin){b->activation->scope, (uint16_t)b->activation->bytecode.bci};
    return node;
}

/* Where the code is unreachable, a bytecode may still finish making its nodes. They go nowhere. */
IrNode *add(Builder *b, IrNode *node)
{
    if (b->block == NULL)
        return node;
    IrNode *simple = ir_simplify(b->graph, node);
    if (simple != node)
        return simple;
    if (ir_has(node, IR_GUARD))
        node->state = checkpoint(b);
    ir_append(b->block, node);
    if (ir_has(node, IR_WRITES))
        b->checkpoint = NULL;
    if (ir_has(node, IR_IS_CALL) || node->operation == IR_POLL ||
        (ir_is_raw_access(node) && ir_has(node, IR_WRITES)))
        b->unseen_stores++;
    if (ir_has(node, IR_REFINES) && node->type == TYPE_REFERENCE)
        note_refinement(b, node);
    return node;
}

IrNode *int_constant(Builder *b, int32_t value)
{
    return ir_constant(b->graph, TYPE_INT, value);
}

IrNode *long_constant(Builder *b, int64_t value)
{
    return ir_constant(b->graph, TYPE_LONG, value);
}

IrNode *null_constant(Builder *b)
{
    return ir_constant(b->graph, TYPE_REFERENCE, 0);
}

IrNode *emit_select(Builder *b, IrTest test, IrNode *yes, IrNode *no)
{
    IrNode *select = make(b, IR_SELECT, yes->type, test.left, test.right, yes, no);
    select->detail = (uint8_t)test.condition;
    return add(b, select);
}

IrNode *emit_narrow(Builder *b, IrNode *value, JavaType type)
{
    if (type == TYPE_BOOLEAN)
        return emit(b, IR_AND, TYPE_INT, value, int_constant(b, 1));
    if (computational_type(type) == type)
        return value;
    IrNode *narrow = make(b, IR_NARROW, TYPE_INT, value);
    narrow->detail = (uint8_t)type;
    return add(b, narrow);
}

IrNode *emit_native_load(Builder *b, IrNode *address, size_t offset, JavaType type, bool is_immutable)
{
    IrNode *load = make(b, IR_LOAD_NATIVE, type, address);
    load->detail = (uint8_t)type;
    load->bits = (int64_t)offset;
    load->flags = is_immutable ? IR_IMMUTABLE : 0;
    return add(b, load);
}

IrNode *emit_thread_load(Builder *b, size_t offset, JavaType type)
{
    return emit_native_load(b, add(b, node_new(b, IR_THREAD, TYPE_LONG, 0, NULL)), offset, type, false);
}
