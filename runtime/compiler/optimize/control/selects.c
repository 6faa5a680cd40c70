/* runtime/compiler/optimize/control/selects.c: computing both arms of a small branch, and choosing by SELECT.
 */
#include "runtime/compiler/optimize/passes.h"

#define MOST_ARM_NODES 2
#define MOST_SELECTS 2

/* A branch that goes one way less often than this is well predicted, and better left alone. */
#define LEAST_SHARE 0.12F

static bool is_cheap(const IrNode *node)
{
    return (node->operation >= IR_ADD && node->operation <= IR_NEG && node->operation != IR_DIV &&
            node->operation != IR_REM && type_is_integer(node->type)) ||
           node->operation == IR_NARROW || node->operation == IR_SELECT;
}

/* Returns how many nodes the arm has, or more than the most if one cannot be run blindly. */
static unsigned arm_size(const IrBlock *arm)
{
    unsigned size = 0;
    for (const IrNode *node = arm->first; node->operation != IR_GOTO; node = node->next) {
        if (!is_cheap(node) || ++size > MOST_ARM_NODES)
            return MOST_ARM_NODES + 1;
    }
    return size;
}

static bool pays(const IrBlock *yes, const IrBlock *no)
{
    unsigned yes_size = arm_size(yes), no_size = arm_size(no);
    if (yes_size > MOST_ARM_NODES || no_size > MOST_ARM_NODES || yes->successors[0] != no->successors[0])
        return false;
    const IrBlock *merge = yes->successors[0];
    uint32_t yes_edge = ir_predecessor_index(merge, yes), no_edge = ir_predecessor_index(merge, no);
    unsigned selects = 0;
    bool only_constants = true;
    for (const IrNode *phi = merge->first; phi->operation == IR_PHI; phi = phi->next) {
        IrNode *a = ir_resolved(phi->inputs[yes_edge]), *b = ir_resolved(phi->inputs[no_edge]);
        if (a == b)
            continue;
        if (type_is_real(phi->type) || ++selects > MOST_SELECTS)
            return false;
        only_constants &= ir_is_constant(a) && ir_is_constant(b);
    }
    return only_constants ||
           MIN_OF(yes->frequency, no->frequency) >= LEAST_SHARE * (yes->frequency + no->frequency);
}

static void move_up(IrBlock *arm, IrNode *branch)
{
    while (arm->first != arm->last) {
        IrNode *node = arm->first;
        ir_unlink(node);
        ir_insert_before(branch, node);
    }
}

/* The block then goes straight to the merge, in place of its first arm. */
static void flatten(IrGraph *graph, IrBlock *block)
{
    IrBlock *yes = block->successors[0], *no = block->successors[1], *merge = yes->successors[0];
    uint32_t yes_edge = ir_predecessor_index(merge, yes), no_edge = ir_predecessor_index(merge, no);
    IrNode *branch = block->last;
    move_up(yes, branch);
    move_up(no, branch);
    for (IrNode *phi = merge->first; phi->operation == IR_PHI; phi = phi->next) {
        IrNode *inputs[] = {ir_resolved(branch->inputs[0]), ir_resolved(branch->inputs[1]),
                            ir_resolved(phi->inputs[yes_edge]), ir_resolved(phi->inputs[no_edge])};
        IrNode *select = ir_node_new(graph, IR_SELECT, phi->type, COUNT_OF(inputs), inputs);
        select->detail = branch->detail;
        phi->inputs[yes_edge] = ir_simplify(graph, select);
        if (phi->inputs[yes_edge] == select)
            ir_insert_before(branch, select);
    }
    ir_keep_only_successor(block, 0);
    block->successors[0] = merge;
    merge->predecessors[yes_edge] = block;
    ir_remove_predecessor(merge, no_edge);
}

bool make_selects(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = graph->block_count; index-- > 0;) {
        IrBlock *block = graph->blocks[index];
        if (block->last->operation == IR_BRANCH && pays(block->successors[0], block->successors[1])) {
            flatten(graph, block);
            changed = true;
        }
    }
    if (changed)
        ir_order_blocks(graph);
    return changed;
}
