/* runtime/compiler/optimize/vectors/vectorize.c: running several turns of a simple loop at once.
 *
 * The loop counts by a power of two, has no branch or guard but its test, and walks memory an element at a
 * time. It gets a VECTOR_LOOP before it, and stays as it is to run the turns that are left over. */
#include "runtime/compiler/optimize/vectors/vectorizer.h"

#define FEWEST_TURNS 8 /* On average, and at least a vector's worth. */
#define NO_STEP (-1)

static int place_in_body(const Vectorizer *v, const IrNode *node)
{
    for (unsigned index = 0; !ir_is_invariant(v->loop, node) && index < v->body_count; index++) {
        if (v->body[index] == node)
            return (int)index;
    }
    return -1;
}

static bool is_harmless(const IrLoop *loop, const IrNode *node)
{
    bool is_plain = node->mode == ACCESS_PLAIN && node->detail != TYPE_REFERENCE;
    if (ir_is_element_access(node))
        return is_plain;
    if (node->operation == IR_LOAD_RAW)
        return is_plain && node->detail != TYPE_BOOLEAN;
    if (node->operation == IR_KEEP_ALIVE)
        return ir_is_invariant(loop, node->inputs[0]);
    if (node->operation == IR_STORE)
        return is_plain && stored_phi(loop, node) != NULL;
    return node->operation == IR_PHI || node->operation == IR_POLL || node->operation == IR_GOTO ||
           ir_has(node, IR_PURE);
}

static bool list_body(Vectorizer *v)
{
    const IrLoop *loop = v->loop;
    if (loop->header->predecessor_count != 2)
        return false;
    for (uint32_t index = loop->header->index; index < loop->end; index++) {
        for (IrNode *node = v->graph->blocks[index]->first; node != NULL; node = node->next) {
            if (v->counter.test == NULL && is_counter_test(loop, node, &v->counter))
                continue;
            if (!is_harmless(loop, node) || v->body_count == MOST_BODY_NODES)
                return false;
            v->body[v->body_count++] = node;
        }
    }
    if (v->counter.test == NULL || v->counter.phi->type != TYPE_INT || !ir_is_constant(v->counter.step) ||
        !is_power_of_two(v->counter.step->bits * v->counter.direction))
        return false;
    v->vector.direction = (int8_t)v->counter.direction;
    v->vector.step_log2 = (uint8_t)__builtin_ctzll((uint64_t)v->counter.step->bits);
    return true;
}

static bool is_accumulator(const Vectorizer *v, const IrNode *node)
{
    return node->operation == IR_PHI && counter_step(v, node) == NULL;
}

static void need(Vectorizer *v, const IrNode *node)
{
    int place = place_in_body(v, node);
    if (place < 0 || v->is_needed[place])
        return;
    v->is_needed[place] = true;
    if (node->operation == IR_STORE_ELEMENT)
        need(v, node->inputs[2]);
    else if (is_accumulator(v, node))
        need(v, node->inputs[1]);
    for (unsigned index = 0; ir_has(node, IR_PURE) && index < node->input_count; index++)
        need(v, node->inputs[index]);
}

/* Whether the low `bytes` of the node's value depend only on the same of its inputs. */
static bool works_narrowly(const Vectorizer *v, const IrNode *node, unsigned bytes)
{
    switch (node->operation) {
    case IR_PHI:
        return !is_accumulator(v, node);
    case IR_LOAD_RAW:
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT:
    case IR_NARROW:
        return 1U << type_size_log2(node->detail) == bytes;
    case IR_ADD:
    case IR_SUB:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return node->type == TYPE_INT;
    default:
        return node->operation == IR_MUL && node->type == TYPE_INT && bytes == 2;
    }
}

static void choose_lanes(Vectorizer *v)
{
    bool fits_byte = true, fits_short = true, is_wide = false;
    for (unsigned index = 0; index < v->body_count; index++) {
        const IrNode *node = v->body[index];
        if (!v->is_needed[index])
            continue;
        fits_byte &= works_narrowly(v, node, 1);
        fits_short &= works_narrowly(v, node, 2);
        is_wide |= type_slots(node->type) == 2;
        for (unsigned input = 0; node->operation != IR_LOAD_RAW && input < node->input_count; input++)
            is_wide |= type_slots(node->inputs[input]->type) == 2;
    }
    v->vector.narrow_bytes = fits_byte ? 1 : fits_short ? 2 : 0;
    v->vector.lanes = VECTOR_BYTES / (v->vector.narrow_bytes != 0 ? v->vector.narrow_bytes : is_wide ? 8 : 4);
}

static bool has_vector_form(const IrNode *node)
{
    JavaType from = node->inputs[0]->type, to = node->type;
    switch (node->operation) {
    case IR_ADD ... IR_MUL:
    case IR_AND ... IR_XOR:
    case IR_NEG:
    case IR_SQRT:
    case IR_FMA:
    case IR_REVERSE_BYTES:
    case IR_NARROW:
    case IR_BIT_CAST:
        return true;
    case IR_DIV:
        return type_is_real(to);
    case IR_SHL ... IR_USHR:
        return to == TYPE_INT || ir_is_constant(node->inputs[1]);
    case IR_ROTATE_LEFT:
        return ir_is_constant(node->inputs[1]);
    case IR_MIN:
    case IR_MAX:
    case IR_ABS:
        return to != TYPE_LONG;
    case IR_CONVERT:
        return from == TYPE_INT || type_is_real(from) == type_is_real(to);
    case IR_SELECT:
        return from != TYPE_REFERENCE && to != TYPE_REFERENCE && type_slots(from) <= type_slots(to) &&
               (type_is_real(from) || node->detail < IF_BELOW);
    default:
        return false;
    }
}

static int add_step(Vectorizer *v, const IrNode *scalar, VectorStep step)
{
    if (v->vector.step_count == MOST_VECTOR_STEPS)
        return NO_STEP;
    int number = v->vector.step_count++;
    v->vector.steps[number] = step;
    v->scalars[number] = scalar;
    v->accumulators[number] = step.operation == LANES_ACCUMULATOR ? number : NO_STEP;
    return number;
}

static int add_sourced_step(Vectorizer *v, IrNode *scalar, VectorStep step)
{
    if (v->input_count == MOST_INPUTS)
        return NO_STEP;
    step.type = scalar->type;
    step.source = (uint8_t)v->input_count;
    v->inputs[v->input_count++] = scalar;
    return add_step(v, scalar, step);
}

static int step_for(Vectorizer *v, IrNode *scalar)
{
    for (int number = 0; number < v->vector.step_count; number++) {
        if (v->scalars[number] == scalar)
            return number;
    }
    return ir_is_invariant(v->loop, scalar)
               ? add_sourced_step(v, scalar, (VectorStep){.operation = LANES_INVARIANT})
               : NO_STEP;
}

static bool translate_phi(Vectorizer *v, IrNode *phi)
{
    const IrNode *step = counter_step(v, phi);
    if (step != NULL)
        return ir_is_constant(step) &&
               add_sourced_step(
                   v, phi, (VectorStep){.operation = LANES_COUNTER, .bits = (int32_t)step->bits}) != NO_STEP;
    return type_is_integer(phi->type) && v->accumulator_count++ < MOST_ACCUMULATORS &&
           add_sourced_step(v, phi,
                            (VectorStep){.operation = LANES_ACCUMULATOR, .detail = IR_CONSTANT, .bits = 1}) !=
               NO_STEP;
}

static bool add_input(Vectorizer *v, VectorStep *step, IrNode *input)
{
    int number = step_for(v, input);
    step->inputs[step->input_count++] = (uint8_t)number;
    return number != NO_STEP;
}

static bool translate_access(Vectorizer *v, const IrNode *node)
{
    VectorStep step = {.operation = IR_LOAD_ELEMENT, .type = node->type, .detail = node->detail};
    if (node->operation == IR_STORE_ELEMENT) {
        step.operation = IR_STORE_ELEMENT;
        step.type = node->inputs[2]->type;
        if (!add_input(v, &step, node->inputs[2]) || v->accumulators[step.inputs[0]] != NO_STEP)
            return false;
    }
    if (!find_stream(v, node, &step))
        return false;
    for (const VectorStep *earlier = v->vector.steps; earlier != v->vector.steps + v->vector.step_count;
         earlier++) {
        int64_t lead = ((int64_t)step.bits - earlier->bits) * v->vector.direction;
        if (steps_conflict(earlier, &step) && earlier->source == step.source && lead > 0 &&
            lead < v->vector.lanes)
            return false;
    }
    return add_step(v, node, step) != NO_STEP;
}

/* Lanes may gather shares of their own only if the order of gathering does not matter, and nothing else looks
 * at a share. `carried` is the step's one input that holds a share, or else the last. */
static bool carries_share(Vectorizer *v, int number, unsigned carried, unsigned carried_count)
{
    VectorStep *step = &v->vector.steps[number];
    int from = step->inputs[carried], owner = v->accumulators[number] = v->accumulators[from];
    VectorStep *accumulator = &v->vector.steps[owner];
    v->is_scaled[number] = v->is_scaled[from];
    if (step->operation == IR_SELECT)
        return carried_count == 2 && carried == 3 && v->accumulators[step->inputs[2]] == owner &&
               !v->is_scaled[from] && !v->is_scaled[step->inputs[2]];

    IrOperation gathering = step->operation == IR_SUB && carried == 0 ? IR_ADD : step->operation;
    const IrNode *factor = v->scalars[number]->inputs[step->input_count - 1];
    if (gathering == IR_MUL && from == owner && step->type == TYPE_INT && ir_is_constant(factor) &&
        accumulator->bits == 1 && v->vector.direction > 0) {
        accumulator->bits = (int32_t)factor->bits;
        int power =
            step_for(v, ir_constant(v->graph, TYPE_INT, wrapped_power(accumulator->bits, v->vector.lanes)));
        if (power == NO_STEP)
            return false;
        step->inputs[1] = (uint8_t)power;
        v->is_scaled[number] = true;
        gathering = IR_ADD;
    }
    if (accumulator->detail == IR_CONSTANT)
        accumulator->detail = (uint8_t)gathering;
    bool commutes = gathering == IR_ADD || (gathering >= IR_AND && gathering <= IR_XOR) ||
                    gathering == IR_MIN || gathering == IR_MAX;
    return commutes && carried_count == 1 && accumulator->detail == gathering;
}

static bool would_fit_int(const IrNode *node)
{
    return ir_is_constant(node) ? node->bits == (int32_t)node->bits
                                : node->operation == IR_CONVERT && node->inputs[0]->type == TYPE_INT;
}

static bool translate_operation(Vectorizer *v, const IrNode *node)
{
    if (node->input_count == 0 || !has_vector_form(node))
        return false;
    VectorStep step = {.operation = node->operation, .type = node->type, .detail = node->detail};
    unsigned count = node->input_count, carried = 0, carried_count = 0;
    if (node->operation >= IR_SHL && node->operation <= IR_ROTATE_LEFT && ir_is_constant(node->inputs[1]))
        step.bits = (int32_t)node->inputs[--count]->bits & (node->type == TYPE_LONG ? 63 : 31);
    if (node->operation == IR_MUL && node->type == TYPE_LONG)
        step.detail = would_fit_int(node->inputs[0]) && would_fit_int(node->inputs[1]);
    for (unsigned index = 0; index < count; index++) {
        if (!add_input(v, &step, node->inputs[index]))
            return false;
        if (v->accumulators[step.inputs[index]] != NO_STEP) {
            carried = index;
            carried_count++;
        }
    }
    int number = add_step(v, node, step);
    return number != NO_STEP && (carried_count == 0 || carries_share(v, number, carried, carried_count));
}

static bool close_accumulators(Vectorizer *v)
{
    for (int number = 0; number < v->vector.step_count; number++) {
        VectorStep *step = &v->vector.steps[number];
        if (step->operation != LANES_ACCUMULATOR)
            continue;
        if (!add_input(v, step, v->scalars[number]->inputs[1]) ||
            v->accumulators[step->inputs[0]] != number || step->detail == IR_CONSTANT ||
            v->is_scaled[step->inputs[0]] != (step->bits != 1))
            return false;
    }
    return true;
}

static bool translate_body(Vectorizer *v)
{
    for (unsigned index = 0; index < v->body_count; index++) {
        IrNode *node = v->body[index];
        if (!v->is_needed[index])
            continue;
        bool is_done = node->operation == IR_PHI ? translate_phi(v, node)
                       : ir_has(node, IR_PURE)   ? translate_operation(v, node)
                                                 : translate_access(v, node);
        if (!is_done)
            return false;
    }
    return v->vector.step_count > 0 && close_accumulators(v);
}

static bool take_register(VectorLoop *vector, VectorStep *step, uint32_t *taken)
{
    step->reg = (uint8_t)__builtin_ctz(~*taken);
    *taken |= 1U << step->reg;
    vector->register_count = MAX_OF(vector->register_count, step->reg + 1);
    return step->reg < MOST_VECTOR_REGISTERS;
}

static bool assign_registers(VectorLoop *vector)
{
    int last_use[MOST_VECTOR_STEPS] = {0};
    uint32_t taken = 0;
    for (int number = 0; number < vector->step_count; number++) {
        VectorStep *step = &vector->steps[number];
        bool lasts = step->operation >= LANES_INVARIANT;
        for (unsigned index = 0; index < step->input_count; index++)
            last_use[step->inputs[index]] =
                MAX_OF(last_use[step->inputs[index]], lasts ? MOST_VECTOR_STEPS : number);
        if (lasts)
            last_use[number] = MOST_VECTOR_STEPS;
        if (lasts && !take_register(vector, step, &taken))
            return false;
    }
    for (int number = 0; number < vector->step_count; number++) {
        VectorStep *step = &vector->steps[number];
        if (step->operation >= LANES_INVARIANT)
            continue;
        if (step->operation != IR_STORE_ELEMENT && !take_register(vector, step, &taken))
            return false;
        for (unsigned index = 0; index < step->input_count; index++) {
            if (last_use[step->inputs[index]] == number)
                taken &= ~(1U << vector->steps[step->inputs[index]].reg);
        }
    }
    return true;
}

static bool vectorize(IrGraph *graph, const IrLoop *loop)
{
    float entries = loop->header->predecessors[0]->frequency, turns = loop->header->frequency;
    if (turns < FEWEST_TURNS * entries)
        return false;
    Vectorizer vectorizer = {.graph = graph, .loop = loop, .input_count = 2}, *v = &vectorizer;
    if (!list_body(v) || !admit_raw_loads(v))
        return false;
    for (unsigned index = 0; index < v->body_count; index++) {
        const IrNode *node = v->body[index];
        if (node->operation == IR_STORE_ELEMENT || node->operation == IR_LOAD_RAW || is_accumulator(v, node))
            need(v, node);
    }
    choose_lanes(v);
    if (turns < (float)v->vector.lanes * entries || !translate_body(v) || !assign_registers(&v->vector))
        return false;
    insert_vector_loop(v);
    for (uint32_t index = loop->header->index; turns > 0 && index < loop->end; index++)
        graph->blocks[index]->frequency *= entries * (float)v->vector.lanes / 2 / turns;
    return true;
}

bool vectorize_loops(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; graph->has_loops && index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        if (ir_is_loop_header(block) && block->loop->is_innermost)
            changed |= vectorize(graph, block->loop);
    }
    if (changed)
        ir_order_blocks(graph);
    return changed;
}
