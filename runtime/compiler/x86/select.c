/* runtime/compiler/x86/select.c: turning nodes into steps.
 *
 * It goes backward, so that a node has been folded into its users, or not, by the time it is reached. */
#include "runtime/compiler/x86/generator.h"

const Rule *const rules[IR_OPERATION_COUNT] = {
    [IR_PARAMETER] = &parameter_rule,
    [IR_EXCEPTION] = &exception_rule,
    [IR_ADD] = &binary_rule,
    [IR_SUB] = &binary_rule,
    [IR_MUL] = &multiply_rule,
    [IR_DIV] = &divide_rule,
    [IR_REM] = &divide_rule,
    [IR_AND] = &binary_rule,
    [IR_OR] = &binary_rule,
    [IR_XOR] = &binary_rule,
    [IR_SHL] = &shift_rule,
    [IR_SHR] = &shift_rule,
    [IR_USHR] = &shift_rule,
    [IR_ROTATE_LEFT] = &shift_rule,
    [IR_MIN] = &extreme_rule,
    [IR_MAX] = &extreme_rule,
    [IR_MULTIPLY_HIGH] = &multiply_high_rule,
    [IR_COMPRESS_BITS] = &masked_bits_rule,
    [IR_EXPAND_BITS] = &masked_bits_rule,
    [IR_NEG] = &unary_rule,
    [IR_ABS] = &unary_rule,
    [IR_SQRT] = &real_unary_rule,
    [IR_FMA] = &fma_rule,
    [IR_ROUND] = &real_unary_rule,
    [IR_LEADING_ZEROS] = &unary_rule,
    [IR_TRAILING_ZEROS] = &unary_rule,
    [IR_BIT_COUNT] = &unary_rule,
    [IR_REVERSE_BYTES] = &unary_rule,
    [IR_CONVERT] = &convert_rule,
    [IR_NARROW] = &convert_rule,
    [IR_BIT_CAST] = &convert_rule,
    [IR_CONVERT_HALF] = &half_rule,
    [IR_COMPARE] = &compare_rule,
    [IR_SELECT] = &select_rule,
    [IR_ARRAY_LENGTH] = &load_rule,
    [IR_CLASS_INDEX] = &class_rule,
    [IR_CLASS_OF] = &class_rule,
    [IR_INSTANCE_OF] = &instance_of_rule,
    [IR_CHECK] = &check_rule,
    [IR_CHECK_NULL] = &check_null_rule,
    [IR_CHECK_BOUNDS] = &check_bounds_rule,
    [IR_CHECK_CLASS] = &check_class_rule,
    [IR_CHECK_SUBTYPE] = &check_subtype_rule,
    [IR_CHECK_STORE] = &check_store_rule,
    [IR_LOAD] = &load_rule,
    [IR_STORE] = &store_rule,
    [IR_LOAD_ELEMENT] = &load_rule,
    [IR_STORE_ELEMENT] = &store_rule,
    [IR_LOAD_NATIVE] = &load_rule,
    [IR_LOAD_RAW] = &load_rule,
    [IR_STORE_RAW] = &store_rule,
    [IR_COMPARE_AND_EXCHANGE] = &update_rule,
    [IR_EXCHANGE] = &update_rule,
    [IR_FETCH_ADD] = &update_rule,
    [IR_FENCE] = &fence_rule,
    [IR_SPIN_WAIT] = &fence_rule,
    [IR_KEEP_ALIVE] = &keep_alive_rule,
    [IR_WATCH_READ] = &watch_rule,
    [IR_WATCH_WRITE] = &watch_rule,
    [IR_REPORT] = &report_rule,
    [IR_NEW] = &new_rule,
    [IR_NEW_ARRAY] = &new_array_rule,
    [IR_POLL] = &poll_rule,
    [IR_MONITOR_ENTER] = &monitor_enter_rule,
    [IR_MONITOR_EXIT] = &monitor_exit_rule,
    [IR_CALL] = &java_call_rule,
    [IR_CALL_VIRTUAL] = &java_call_rule,
    [IR_CALL_INTERFACE] = &java_call_rule,
    [IR_CALL_INDIRECT] = &java_call_rule,
    [IR_CALL_VM] = &vm_call_rule,
    [IR_CALL_PURE] = &pure_call_rule,
    [IR_CALL_SHORTCUT] = &vm_call_rule,
    [IR_DECODE] = &decode_rule,
    [IR_VECTOR_LOOP] = &vector_loop_rule,
    [IR_GOTO] = &goto_rule,
    [IR_BRANCH] = &branch_rule,
    [IR_SWITCH] = &switch_rule,
    [IR_CATCH] = &goto_rule,
    [IR_RETURN] = &return_rule,
    [IR_THROW] = &throw_rule,
    [IR_DEOPTIMIZE] = &deoptimize_rule,
};

void use_value(Generator *g, const IrNode *node, Need need)
{
    if (node->operation == IR_THREAD)
        return;
    Value *value = program_value(&g->program, node);
    for (unsigned index = 0; index < g->step->use_count; index++) {
        if (g->uses[index].value == value) {
            g->uses[index].need = MAX_OF(g->uses[index].need, (uint8_t)need);
            return;
        }
    }
    g->uses[g->step->use_count++] = (Use){value, (uint8_t)need, AT_HOME};
}

void use_register(Generator *g, const IrNode *node)
{
    use_value(g, node, NEED_REGISTER);
}

void use_register_or_immediate(Generator *g, const IrNode *node)
{
    if (!is_immediate(node))
        use_value(g, node, NEED_REGISTER);
}

void use_operand(Generator *g, const IrNode *node)
{
    if (!is_immediate(node))
        use_value(g, node, NEED_OPERAND);
}

void use_all_in_registers(Generator *g, const IrNode *node)
{
    for (unsigned index = 0; index < node->input_count; index++)
        use_register(g, node->inputs[index]);
}

bool can_fold(const Generator *g, const IrNode *node)
{
    return g->use_counts[node->id] == 1 && node->block == g->step->node->block;
}

bool can_fold_load(const Generator *g, const IrNode *node)
{
    bool is_plain = node->operation == IR_ARRAY_LENGTH || node->operation == IR_LOAD ||
                    node->operation == IR_LOAD_ELEMENT || node->operation == IR_LOAD_NATIVE;
    return is_plain && node->mode == ACCESS_PLAIN && can_fold(g, node) &&
           g->epochs[node->id] == g->epochs[g->step->node->id];
}

void fold(Generator *g, const IrNode *node)
{
    if (--g->use_counts[node->id] == 0)
        return;
    for (unsigned index = 0; index < node->input_count; index++)
        g->use_counts[node->inputs[index]->id]++;
}

void use_or_fold(Generator *g, const IrNode *node)
{
    if (can_fold_load(g, node) && type_width(type_in_memory(node)) == type_width(node->type)) {
        fold(g, node);
        use_address(g, node);
    } else {
        use_operand(g, node);
    }
}

/* It counts for two, so that the value is never folded away. */
static void count_use_in_state(IrNode **use, void *context)
{
    ((uint32_t *)context)[(*use)->id] += 2;
}

/* Returns the number of nodes. */
static uint32_t count_uses(Generator *g)
{
    IrGraph *graph = g->program.graph;
    uint32_t mark = ++graph->state_marks, epoch = 0, count = 0;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (const IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next, count++) {
            for (unsigned input = 0; input < node->input_count; input++)
                g->use_counts[node->inputs[input]->id] += node->operation == IR_PHI ? 2 : 1;
            ir_visit_state(node->state, mark, count_use_in_state, g->use_counts);
            survey_index(g, node);
            g->epochs[node->id] = epoch;
            epoch +=
                ir_has(node, IR_WRITES | IR_MAY_GC) || (ir_has(node, IR_READS) && node->mode != ACCESS_PLAIN);
        }
    }
    return count;
}

static bool needs_step(const Generator *g, const IrNode *node)
{
    if (node->operation == IR_THREAD || (node->previous != NULL && checks_null_too(node->previous)))
        return false;
    return g->use_counts[node->id] != 0 || node->state != NULL ||
           ir_has(node, IR_WRITES | IR_MAY_GC | IR_ENDS_BLOCK);
}

static void select_step(Generator *g, const IrNode *node, Step *step)
{
    if (rules[node->operation] == NULL)
        vm_fatal("no machine code for %s", ir_operation_info[node->operation].name);
    g->step = step;
    step->node = node;
    if (node->type != TYPE_VOID && (g->use_counts[node->id] != 0 || ir_has(node, IR_READS | IR_MAY_GC)))
        step->result = program_value(&g->program, node);
    if (node->state != NULL && !ir_has(node, IR_PURE))
        step->traits |= STEP_IS_SITE;
    if (ir_has(node, IR_MAY_GC))
        step->traits |= STEP_IS_SITE | STEP_COLLECTS;
    rules[node->operation]->select(g, node);
    step->uses = scratch_array(&g->program.graph->scratch, Use, step->use_count);
    for (unsigned index = 0; index < step->use_count; index++)
        step->uses[index] = g->uses[index];
}

void select_instructions(Generator *g)
{
    IrGraph *graph = g->job->graph;
    Program *program = &g->program;
    *program = (Program){.graph = graph,
                         .allocatable = ALLOCATABLE,
                         .values = scratch_array(&graph->scratch, Value *, graph->node_count),
                         .blocks = scratch_array(&graph->scratch, StepBlock, graph->block_count)};
    g->use_counts = scratch_array(&graph->scratch, uint32_t, graph->node_count);
    g->index_uses = scratch_array(&graph->scratch, uint32_t, graph->node_count);
    g->indexes_in = scratch_array(&graph->scratch, const IrBlock *, graph->node_count);
    g->can_split_index = scratch_array(&graph->scratch, bool, graph->node_count);
    g->epochs = scratch_array(&graph->scratch, uint32_t, graph->node_count);

    /* Step 0 stays unused, so that no value's life ends at the time 0. */
    uint32_t number = count_uses(g) + 1;
    program->steps = scratch_array(&graph->scratch, Step, number);
    for (uint32_t index = graph->block_count; index-- > 0;) {
        StepBlock *block = &program->blocks[index];
        block->ir = graph->blocks[index];
        block->end_step = number;
        for (const IrNode *node = block->ir->last; node != NULL && node->operation != IR_PHI;
             node = node->previous) {
            if (needs_step(g, node))
                select_step(g, node, &program->steps[--number]);
        }
        block->first_step = number;
    }
}
