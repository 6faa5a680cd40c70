/* runtime/compiler/x86/bases.c: keeping the addresses of a loop's arrays in registers.
 *
 * An instruction can add the heap's base to a scaled Ref, or a scaled index to an address, but not both. */
#include "runtime/compiler/x86/generator.h"

#define MOST_ARRAYS 8
#define ACCESSES_PER_DECODING 3
#define FEWEST_ACCESSES 0.3F /* In each turn. */
#define MOST_CALLS 0.1F

typedef struct Arrays {
    struct Array {
        IrNode *ref, *address;
        float accesses;
    } items[MOST_ARRAYS];
    size_t count;
} Arrays;

static struct Array *find_array(Arrays *arrays, const IrNode *ref)
{
    for (size_t index = 0; index < arrays->count; index++) {
        if (arrays->items[index].ref == ref)
            return &arrays->items[index];
    }
    return NULL;
}

static void count_access(Arrays *arrays, const IrNode *access)
{
    struct Array *array = find_array(arrays, access->inputs[0]);
    if (array == NULL && arrays->count < MOST_ARRAYS)
        *(array = &arrays->items[arrays->count++]) = (struct Array){access->inputs[0], NULL, 0};
    if (array != NULL)
        array->accesses += access->block->frequency;
}

/* Returns how often the loop calls. */
static float survey(const IrGraph *graph, const IrLoop *loop, Arrays *arrays)
{
    float calls = 0;
    for (uint32_t index = loop->header->index; index < loop->end; index++) {
        for (const IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (ir_has(node, IR_IS_CALL))
                calls += node->block->frequency;
            if (ir_is_element_access(node) && ir_is_invariant(loop, node->inputs[0]) &&
                !ir_is_constant(node->inputs[1]))
                count_access(arrays, node);
        }
    }
    return calls;
}

/* A loop that turns only a few times may get the address from before the loop around it. */
static IrNode *decode_before(IrGraph *graph, const IrLoop *loop, const struct Array *array)
{
    for (; loop != NULL && ir_is_invariant(loop, array->ref); loop = loop->outer) {
        const IrBlock *before = loop->header->predecessors[0];
        if (array->accesses >= ACCESSES_PER_DECODING * before->frequency)
            return ir_emit(graph, before->last, IR_DECODE, TYPE_LONG, array->ref, NULL);
    }
    return array->ref;
}

static void hoist_from(IrGraph *graph, const IrLoop *loop)
{
    float turns = loop->header->frequency;
    Arrays arrays = {.count = 0};
    if (survey(graph, loop, &arrays) > MOST_CALLS * turns)
        return;
    for (uint32_t index = loop->header->index; arrays.count > 0 && index < loop->end; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (!ir_is_element_access(node) && node->operation != IR_ARRAY_LENGTH)
                continue;
            struct Array *array = find_array(&arrays, node->inputs[0]);
            if (array == NULL || array->accesses < FEWEST_ACCESSES * turns)
                continue;
            if (array->address == NULL)
                array->address = decode_before(graph, loop, array);
            node->inputs[0] = array->address;
        }
    }
}

void hoist_array_bases(IrGraph *graph)
{
    for (uint32_t index = 0; graph->has_loops && index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        if (ir_is_loop_header(block) && block->loop->is_innermost)
            hoist_from(graph, block->loop);
    }
}

static void emit_decode(Generator *g, const IrNode *node)
{
    Register ref = register_of(g, node->inputs[0]);
    asm_store(g->a, DWORD, home_of(g, node), ref);
    asm_op(g->a, X86_LEA, QWORD, result_of(g), in_object(ref, 0));
}

const Rule decode_rule = {use_all_in_registers, emit_decode};
