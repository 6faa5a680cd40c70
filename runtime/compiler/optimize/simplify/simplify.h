/* runtime/compiler/optimize/simplify/simplify.h: what can be told about a node from it and its inputs alone.
 *
 * All of it holds wherever the node may be, so what is simplified here leaves no dependence behind. */
#pragma once

#include "core/class.h"
#include "runtime/compiler/optimize/optimize.h"

/* The values that an int or a long may have, with both ends. */
typedef struct Range {
    int64_t low, high;
} Range;

static inline bool type_is_integer(JavaType type)
{
    return type == TYPE_INT || type == TYPE_LONG;
}

static inline unsigned type_bits(JavaType type)
{
    return type == TYPE_LONG || type == TYPE_DOUBLE ? 64 : 32;
}

static inline bool range_within(Range inner, Range outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

/* Whether the node is `operation` with a constant as its second input. */
static inline bool has_constant_operand(const IrNode *node, IrOperation operation)
{
    return node->operation == operation && ir_is_constant(node->inputs[1]);
}

static inline bool is_allocation(const IrNode *node)
{
    return node->operation == IR_NEW || node->operation == IR_NEW_ARRAY;
}

static inline Verdict verdict_of(bool holds)
{
    return holds ? VERDICT_TRUE : VERDICT_FALSE;
}

static inline IrTest test_of(const IrNode *node)
{
    return (IrTest){node->detail, node->inputs[0], node->inputs[1]};
}

static inline void set_test(IrNode *node, IrTest test)
{
    node->detail = (uint8_t)test.condition;
    node->inputs[0] = test.left;
    node->inputs[1] = test.right;
}

/* simplify.c */

/* The ways in which two values can compare that meet a condition, as bits. */
unsigned outcomes_of(IrCondition condition, JavaType type);
Verdict verdict_among(unsigned possible, IrTest test);

/* Returns whether only a branch leads to the block, and if so what has held there. */
bool test_on_entry(const IrBlock *block, IrTest *test);

/* range.c */

Range range_of_type(JavaType type); /* Also for the narrow types of fields. */
Range range_of(const IrNode *node);

/* The range of a node's result, given those of its first two inputs. */
Range range_of_result(const IrNode *node, Range a, Range b);
bool range_needs_inputs(const IrNode *node); /* Otherwise the above ignores them. */
Verdict range_compare(IrCondition condition, Range a, Range b);

/* fold.c. The inputs are all constants. Returns NULL if the operation cannot be done now. */
IrNode *fold_constants(IrGraph *graph, const IrNode *node);
bool fold_test(IrCondition condition, const IrNode *a, const IrNode *b);

/* algebra.c */
IrNode *simplify_arithmetic(IrGraph *graph, IrNode *node);

/* objects.c */

bool is_nonnull(const IrNode *value);
const Class *exact_class(const IrNode *value);                     /* Or NULL. */
Verdict instance_verdict(const IrNode *value, const Class *klass); /* Supposing that it is not null. */
bool are_distinct_objects(IrNode *a, IrNode *b);                   /* Supposing that neither is null. */
bool knows_as_much(const IrNode *value, const IrNode *other);
void learn_from(IrNode *node, const IrNode *value); /* The two are names of one reference. */
IrNode *simplify_object_use(IrGraph *graph, IrNode *node);
