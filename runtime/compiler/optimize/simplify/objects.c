/* runtime/compiler/optimize/simplify/objects.c: what follows from a reference's `klass` and flags. */
#include "runtime/compiler/optimize/simplify/simplify.h"

bool is_nonnull(const IrNode *value)
{
    if (ir_is_constant(value))
        return value->bits != 0;
    return (value->flags & IR_NONNULL) != 0 || is_allocation(value) || value->operation == IR_BOX;
}

const Class *exact_class(const IrNode *value)
{
    if (value->klass == NULL || (value->flags & IR_EXACT) != 0 || is_allocation(value))
        return value->klass;
    return class_cannot_have_subtypes(value->klass) ? value->klass : NULL;
}

Verdict instance_verdict(const IrNode *value, const Class *klass)
{
    const Class *known = value->klass;
    if (klass->super == NULL && !class_is_interface(klass) && klass->shape == SHAPE_INSTANCE)
        return VERDICT_TRUE;
    if (known == NULL)
        return VERDICT_UNKNOWN;
    if (class_is_subtype(known, klass))
        return VERDICT_TRUE;
    if (exact_class(value) != NULL)
        return VERDICT_FALSE;
    bool may_share_subtype = class_is_interface(class_element(known)) ||
                             class_is_interface(class_element(klass)) || class_is_subtype(klass, known);
    return may_share_subtype ? VERDICT_UNKNOWN : VERDICT_FALSE;
}

/* What was there before the method began. */
static bool is_older_than_method(const IrNode *value)
{
    return ir_is_constant(value) || value->operation == IR_PARAMETER;
}

bool are_distinct_objects(IrNode *a, IrNode *b)
{
    a = ir_unrefined(a);
    b = ir_unrefined(b);
    if (a == b)
        return false;
    if (is_allocation(a))
        return is_allocation(b) || is_older_than_method(b);
    return is_allocation(b) ? is_older_than_method(a) : ir_is_constant(a) && ir_is_constant(b);
}

static bool knows_class_as_well(const IrNode *value, const IrNode *other)
{
    if (exact_class(other) != NULL)
        return exact_class(value) == other->klass;
    return other->klass == NULL || instance_verdict(value, other->klass) == VERDICT_TRUE;
}

bool knows_as_much(const IrNode *value, const IrNode *other)
{
    if (value->type != TYPE_REFERENCE)
        return true;
    if (is_nonnull(other) && !is_nonnull(value))
        return false;
    return ir_is_null(value) || knows_class_as_well(value, other);
}

void learn_from(IrNode *node, const IrNode *value)
{
    if (node->type != TYPE_REFERENCE)
        return;
    if (is_nonnull(value))
        node->flags |= IR_NONNULL;
    if (value->klass != NULL && knows_class_as_well(value, node)) {
        node->klass = value->klass;
        node->flags |= exact_class(value) != NULL ? IR_EXACT : 0;
    }
}

static IrNode *simplify_length(IrGraph *graph, IrNode *node)
{
    IrNode *array = ir_unrefined(node->inputs[0]);
    if (array->operation == IR_NEW_ARRAY)
        return ir_resolved(array->inputs[0]);
    if (ir_is_constant(array) && !ir_is_null(array))
        return ir_constant(graph, TYPE_INT, ir_object(graph, array)->length);
    return node;
}

static IrNode *simplify_instance_of(IrGraph *graph, IrNode *node, IrNode *object)
{
    Verdict verdict = ir_is_null(object) ? VERDICT_FALSE : instance_verdict(object, node->subject);
    if (verdict == VERDICT_UNKNOWN)
        return node;
    if (verdict == VERDICT_FALSE || is_nonnull(object))
        return ir_constant(graph, TYPE_INT, verdict == VERDICT_TRUE);

    node->operation = IR_SELECT;
    node->detail = IF_NOT_EQUAL;
    node->subject = NULL;
    ir_add_input(graph, node, ir_constant(graph, TYPE_REFERENCE, 0));
    ir_add_input(graph, node, ir_constant(graph, TYPE_INT, 1));
    ir_add_input(graph, node, ir_constant(graph, TYPE_INT, 0));
    return node;
}

static bool store_is_safe(IrNode *array, IrNode *value)
{
    if (ir_is_null(value))
        return true;
    const Class *klass = exact_class(array);
    if (klass != NULL && class_is_array(klass) && instance_verdict(value, klass->component) == VERDICT_TRUE)
        return true;
    IrNode *source = ir_unrefined(value);
    return source->operation == IR_LOAD_ELEMENT && ir_unrefined(source->inputs[0]) == ir_unrefined(array);
}

IrNode *simplify_object_use(IrGraph *graph, IrNode *node)
{
    IrNode *object = node->inputs[0];
    const Class *exact = exact_class(object);
    switch (node->operation) {
    case IR_ARRAY_LENGTH:
        return simplify_length(graph, node);
    case IR_CLASS_INDEX:
        return exact != NULL ? ir_constant(graph, node->type, exact->index) : node;
    case IR_CLASS_OF:
        return exact != NULL ? ir_constant(graph, node->type, (intptr_t)exact) : node;
    case IR_INSTANCE_OF:
        return simplify_instance_of(graph, node, object);
    case IR_CHECK_NULL:
        return is_nonnull(object) ? object : node;
    case IR_CHECK_CLASS:
        return exact == node->subject ? object : node;
    case IR_CHECK_SUBTYPE:
        return ir_is_null(object) || instance_verdict(object, node->subject) == VERDICT_TRUE ? object : node;
    case IR_CHECK_STORE:
        return store_is_safe(object, node->inputs[1]) ? NULL : node;
    default:
        return node;
    }
}
