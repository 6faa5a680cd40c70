/* runtime/compiler/optimize/vectors/streams.c: the accesses that walk memory an element at a time. */
#include "core/vm.h"
#include "runtime/compiler/optimize/vectors/vectorizer.h"

#define DEEPEST_INDEX 5
#define LARGEST_DISPLACEMENT (1 << 20)
#define LARGEST_SHIFT 3
#define NO_STRIDE INT32_MAX

/* An int that wraps would make an offset jump by 4 GiB, which only memory outside the heap has room for. */
static bool widens_evenly(const Vectorizer *v, const IrNode *narrow)
{
    return narrow->type == TYPE_INT &&
           (!v->may_fault ||
            (narrow == v->counter.phi && v->counter.offset == 0 && v->counter.condition != IF_NOT_EQUAL) ||
            range_of(narrow).low >= 0);
}

/* How much an index or offset grows in each turn, or NO_STRIDE. */
static int64_t stride_of(const Vectorizer *v, const IrNode *index, int depth)
{
    if (ir_is_invariant(v->loop, index))
        return 0;
    const IrNode *step = counter_step(v, index);
    if (step != NULL && ir_is_constant(step))
        return step->bits;
    bool is_sum = index->operation == IR_ADD || index->operation == IR_SUB,
         is_scaled = has_constant_operand(index, IR_SHL) && (uint64_t)index->inputs[1]->bits <= LARGEST_SHIFT,
         is_widened =
             index->operation == IR_CONVERT && index->type == TYPE_LONG && widens_evenly(v, index->inputs[0]);
    if (depth == DEEPEST_INDEX || !(is_sum || is_scaled || is_widened))
        return NO_STRIDE;
    int64_t left = stride_of(v, index->inputs[0], depth + 1),
            right = is_sum ? stride_of(v, index->inputs[1], depth + 1) : 0;
    if (left == NO_STRIDE || right == NO_STRIDE)
        return NO_STRIDE;
    if (is_scaled)
        left *= INT64_C(1) << index->inputs[1]->bits;
    return MIN_OF(index->operation == IR_SUB ? left - right : left + right, NO_STRIDE);
}

static Sum split_index(IrNode *index)
{
    bool splits = has_constant_operand(index, IR_ADD) && index->inputs[1]->bits > -LARGEST_DISPLACEMENT &&
                  index->inputs[1]->bits < LARGEST_DISPLACEMENT;
    return splits ? (Sum){index->inputs[0], index->inputs[1]->bits} : (Sum){index, 0};
}

bool find_stream(Vectorizer *v, const IrNode *access, VectorStep *step)
{
    VectorLoop *vector = &v->vector;
    IrNode *array = access->inputs[0], *index = access->inputs[1];
    bool is_raw = access->operation == IR_LOAD_RAW;
    int64_t unit = is_raw ? INT64_C(1) << type_size_log2(access->detail) : 1;
    if (!ir_is_invariant(v->loop, array) || stride_of(v, index, 0) != unit * vector->direction)
        return false;
    for (step->source = 0; step->source < vector->stream_count; step->source++) {
        const Stream *stream = &vector->streams[step->source];
        Sum first = split_index(v->inputs[stream->first_index]), own = split_index(index);
        if (!is_raw && !stream->is_raw && v->inputs[stream->array] == array && first.node == own.node) {
            step->bits = (int32_t)(own.constant - first.constant);
            return true;
        }
    }
    if (vector->stream_count == MOST_STREAMS || v->input_count + 2 > MOST_INPUTS)
        return false;
    vector->streams[vector->stream_count++] =
        (Stream){(uint8_t)v->input_count, (uint8_t)(v->input_count + 1), access->detail, is_raw};
    v->inputs[v->input_count++] = array;
    v->inputs[v->input_count++] = index;
    return true;
}

/* Buffers, views and wide strings read a byte[] or else an address, so no field is among what they read. */
bool admit_raw_loads(Vectorizer *v)
{
    bool has_raw_loads = false, stores_elements = false, may_store_bytes = false;
    for (unsigned index = 0; index < v->body_count; index++) {
        const IrNode *node = v->body[index];
        if (node->operation == IR_LOAD_RAW) {
            if (!ir_is_null(node->inputs[0]) && node->inputs[0]->klass != vm->known.arrays[TYPE_BYTE])
                return false;
            has_raw_loads = true;
            v->may_fault |= node->state != NULL;
        } else if (node->operation == IR_STORE_ELEMENT) {
            stores_elements = true;
            may_store_bytes |= type_size_log2(node->detail) <= type_size_log2(TYPE_CHAR);
        }
    }
    /* After a fault the interpreter starts the loop again, so the vectors must have changed nothing. */
    if (v->may_fault)
        return !stores_elements && ir_after_phis(v->loop->header)->operation == IR_POLL;
    return !has_raw_loads || !may_store_bytes;
}
