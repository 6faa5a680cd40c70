/* runtime/compiler/optimize/lower/boxes.c: turning each BOX into a load from the cache or an allocation. */
#include "runtime/compiler/optimize/passes.h"

#define LOWEST_CACHED_VALUE (-128)

static IrNode *load_cached_box(IrGraph *graph, const IrNode *box, IrNode *index, IrNode *place)
{
    if (index->type != TYPE_INT)
        index = emit_simplified(graph, place, IR_CONVERT, TYPE_INT, index, NULL);
    IrNode *load = ir_emit(graph, place, IR_LOAD_ELEMENT, TYPE_REFERENCE, box->inputs[1], index);
    load->detail = TYPE_REFERENCE;
    return load;
}

static IrNode *allocate_box(IrGraph *graph, const IrNode *box, IrBlock *block)
{
    IrNode *object = ir_node_new(graph, IR_NEW, TYPE_REFERENCE, 0, NULL);
    object->klass = box->field->holder;
    object->flags = IR_NONNULL | IR_EXACT;
    object->origin = box->origin;
    object->state = box->state;
    ir_prepend(block, object);
    IrNode *store = ir_emit(graph, block->last, IR_STORE, TYPE_VOID, object, box->inputs[0]);
    store->field = box->field;
    store->bits = box->field->offset;
    store->detail = box->field->type;
    return object;
}

/* The test that a value has a cached box. Its left side is the index. */
static IrTest test_of_cache(IrGraph *graph, const IrNode *box, IrNode *value, IrNode *place)
{
    IrNode *bias = ir_constant(graph, value->type, -LOWEST_CACHED_VALUE);
    return (IrTest){IF_BELOW, emit_simplified(graph, place, IR_ADD, value->type, value, bias),
                    ir_constant(graph, value->type, ir_object(graph, box->inputs[1])->length)};
}

static IrNode *emit_or_zero(IrGraph *graph, IrTest test, IrNode *value, IrNode *place)
{
    IrNode *select = ir_emit(graph, place, IR_SELECT, value->type, test.left, test.right);
    select->detail = (uint8_t)test.condition;
    ir_add_input(graph, select, value);
    ir_add_input(graph, select, ir_constant(graph, value->type, 0));
    return select;
}

/* Without a cached box, this compares null with the cache's first, which differ too. */
void compare_with_unmade_box(IrGraph *graph, IrNode *test, IrNode *other, const IrNode *box, IrNode *value)
{
    IrTest is_cached = test_of_cache(graph, box, value, test);
    test->inputs[0] = emit_or_zero(graph, is_cached, other, test);
    test->inputs[1] = load_cached_box(graph, box, emit_or_zero(graph, is_cached, is_cached.left, test), test);
    test->inputs[1]->flags = IR_IMMUTABLE;
}

/* The box becomes the phi of the two ways. Nothing moves after this, so the load needs no ASSUME. */
static void expand_box(IrGraph *graph, IrNode *box)
{
    IrTest is_cached = test_of_cache(graph, box, box->inputs[0], box);
    IrNode *index = is_cached.left, *length = is_cached.right;
    if (range_within(range_of(index), (Range){0, length->bits - 1})) {
        ir_replace(box, load_cached_box(graph, box, index, box));
        return;
    }
    ir_emit_test(graph, box, IR_BRANCH, IF_BELOW, index, length);

    IrBlock *head = box->block, *tail = ir_split_block(graph, box), *ways[2];
    for (unsigned way = 0; way < 2; way++) {
        ways[way] = ir_block_new(graph, head->frequency / 2);
        ir_add_edge(graph, head, ways[way]);
        ir_end_with_goto(graph, ways[way], tail);
    }
    IrNode *cached = load_cached_box(graph, box, index, ways[0]->last),
           *allocated = allocate_box(graph, box, ways[1]);
    box->operation = IR_PHI;
    box->inputs[0] = cached;
    box->inputs[1] = allocated;
    box->state = NULL;
    box->field = NULL;
}

bool expand_boxes(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        /* Backwards, so that no node changes its block twice. */
        for (IrNode *node = graph->blocks[index]->last, *previous; node != NULL; node = previous) {
            previous = node->previous;
            if (node->operation == IR_BOX) {
                expand_box(graph, node);
                changed = true;
            }
        }
    }
    if (changed) {
        ir_order_blocks(graph);
        ir_resolve_all(graph);
    }
    return changed;
}
