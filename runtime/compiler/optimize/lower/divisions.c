/* runtime/compiler/optimize/lower/divisions.c: dividing by a constant without a division.
 *
 * With m = ceil(2^p / d), the quotient of x is (x * m) >> p, plus one if x is negative. That holds for every
 * x of n bits if m * d - 2^p <= 2^(p - n + 1) (Granlund and Montgomery, 1994). */
#include "runtime/compiler/optimize/passes.h"

typedef struct Division {
    IrGraph *graph;
    IrNode *node, *dividend;
    uint64_t divisor; /* Its magnitude, at least 2. */
    bool may_be_negative;
} Division;

static IrNode *emit(const Division *division, IrOperation operation, IrNode *a, IrNode *b)
{
    return ir_emit(division->graph, division->node, operation, a->type, a, b);
}

static IrNode *emit_with(const Division *division, IrOperation operation, IrNode *a, uint64_t constant)
{
    bool is_shift = operation == IR_SHR || operation == IR_USHR;
    IrNode *b = ir_constant(division->graph, is_shift ? TYPE_INT : a->type, (int64_t)constant);
    return emit_simplified(division->graph, division->node, operation, a->type, a, b);
}

static IrNode *sign_of(const Division *division)
{
    return emit_with(division, IR_SHR, division->dividend, type_bits(division->node->type) - 1);
}

static IrNode *quotient_by_shift(const Division *division)
{
    unsigned shift = (unsigned)__builtin_ctzll(division->divisor), bits = type_bits(division->node->type);
    IrNode *biased = division->dividend;
    if (division->may_be_negative)
        biased = emit(division, IR_ADD, biased,
                      emit_with(division, IR_USHR, shift == 1 ? biased : sign_of(division), bits - shift));
    return emit_with(division, IR_SHR, biased, shift);
}

static IrNode *quotient_by_product(const Division *division)
{
    unsigned bits = type_bits(division->node->type), power = bits;
    unsigned __int128 one = 1, multiplier;
    for (;; power++) {
        multiplier = (one << power) / division->divisor + 1;
        if (multiplier * division->divisor - (one << power) <= one << (power - bits + 1))
            break;
    }

    IrNode *quotient;
    if (bits == 32) {
        IrNode *wide =
            ir_emit(division->graph, division->node, IR_CONVERT, TYPE_LONG, division->dividend, NULL);
        wide = emit_with(division, IR_SHR, emit_with(division, IR_MUL, wide, (uint64_t)multiplier), power);
        quotient = ir_emit(division->graph, division->node, IR_CONVERT, TYPE_INT, wide, NULL);
    } else {
        quotient = emit_with(division, IR_MULTIPLY_HIGH, division->dividend, (uint64_t)multiplier);
        if (multiplier >> 63 != 0) /* It was taken as negative. */
            quotient = emit(division, IR_ADD, quotient, division->dividend);
        quotient = emit_with(division, IR_SHR, quotient, power - 64);
    }
    return division->may_be_negative ? emit(division, IR_SUB, quotient, sign_of(division)) : quotient;
}

static IrNode *expand_division(IrGraph *graph, IrNode *node)
{
    int64_t divisor = node->inputs[1]->bits;
    IrNode *dividend = ir_resolved(node->inputs[0]);
    Division division = {graph, node, dividend, divisor < 0 ? 0 - (uint64_t)divisor : (uint64_t)divisor,
                         range_of(dividend).low < 0};
    bool is_shift = (division.divisor & (division.divisor - 1)) == 0;
    IrNode *quotient = is_shift ? quotient_by_shift(&division) : quotient_by_product(&division);
    if (node->operation == IR_REM)
        return emit(&division, IR_SUB, dividend, emit_with(&division, IR_MUL, quotient, division.divisor));
    return divisor < 0 ? emit(&division, IR_NEG, quotient, NULL) : quotient;
}

bool expand_divisions(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if ((has_constant_operand(node, IR_DIV) || has_constant_operand(node, IR_REM)) &&
                type_is_integer(node->type) && (node->inputs[1]->bits < -1 || node->inputs[1]->bits > 1)) {
                ir_replace(node, expand_division(graph, node));
                changed = true;
            }
        }
    }
    if (changed)
        ir_resolve_all(graph);
    return changed;
}
