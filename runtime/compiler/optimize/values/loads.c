/* runtime/compiler/optimize/values/loads.c: load elimination, by searching backwards from each load.
 *
 * The search skips the blocks that do not touch the load's alias class, and goes from a merge straight to its
 * dominator if nothing between them may write there. Otherwise it tries each way in, and makes a phi. */
#include "runtime/compiler/optimize/values/loads.h"

#include <stdlib.h>

#define SEARCH_STEPS 400

/* A load is repeated on the ways into a merge that lack its value, if they are this rare. */
#define RARE_SHARE 0.25F

typedef struct BlockEffects {
    Effects own;
    Effects touched; /* Its own effects and the classes that it loads. */
    Effects before;  /* Of all that may run between its dominator and it. */
} BlockEffects;

typedef struct Search {
    Loads *loads;
    IrNode *load;
    Effects dependence;
    int steps;
    bool met_own_loop; /* It came to the header of the load's loop, and the loop may change the value. */
    IrNode *carried;   /* The phi that stands for the value there, or NULL. */
} Search;

void loads_start(Loads *loads, IrGraph *graph)
{
    BlockEffects *blocks = scratch_array(&graph->tables, BlockEffects, graph->block_count);
    *loads = (Loads){
        graph, blocks, scratch_array(&graph->tables, Effects, graph->node_count), graph->node_count, {0}};
    for (uint32_t index = 0; index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        for (const IrNode *node = block->first; node != NULL; node = node->next) {
            blocks[index].own |= effects_of(node);
            blocks[index].touched |= is_plain_load(node) ? alias_class(node) : 0;
        }
        blocks[index].touched |= blocks[index].own;
        for (const IrLoop *loop = block->loop; loop != NULL; loop = loop->outer)
            blocks[loop->header->index].before |= blocks[index].own;
    }
    for (uint32_t index = 1; index < graph->block_count; index++) {
        const IrBlock *block = graph->blocks[index];
        for (uint32_t edge = 0; !ir_is_loop_header(block) && edge < block->predecessor_count; edge++) {
            for (const IrBlock *way = block->predecessors[edge]; way != block->dominator;
                 way = way->dominator)
                blocks[index].before |= blocks[way->index].own | blocks[way->index].before;
        }
    }
}

/* Returns whether the object may have been accessed in that class before. */
static bool note_access(Loads *loads, const IrNode *object, Effects alias)
{
    if (object->id >= loads->capacity)
        return true;
    bool was_accessed = (loads->accessed[object->id] & alias) != 0;
    loads->accessed[object->id] |= alias;
    return was_accessed;
}

void loads_note_store(Loads *loads, IrNode *store)
{
    note_access(loads, ir_unrefined(store->inputs[0]), alias_class(store));
}

/* Whether `other` accesses what `load` would in `object`. Their alias class is the same. */
static Verdict is_same_place(const IrNode *load, IrNode *object, const IrNode *other)
{
    bool is_same_part = true;
    if (!ir_is_element_access(load)) {
        if (load->field != other->field)
            return VERDICT_FALSE;
    } else {
        int64_t offset, other_offset;
        is_same_part = load->detail == other->detail &&
                       index_base(load->inputs[1], &offset) == index_base(other->inputs[1], &other_offset);
        if (is_same_part && offset != other_offset)
            return VERDICT_FALSE;
    }
    IrNode *other_object = ir_underlying(other->inputs[0]);
    if (other_object == object)
        return is_same_part ? VERDICT_TRUE : VERDICT_UNKNOWN;
    return are_distinct_objects(object, other_object) ? VERDICT_FALSE : VERDICT_UNKNOWN;
}

static IrNode *initial_value(const Search *search, const IrNode *object)
{
    /* The search for an immutable value may have passed the call that stored it. */
    if (is_allocation(object) && (search->load->flags & IR_IMMUTABLE) == 0)
        return ir_constant(search->loads->graph, search->load->type, 0);
    return NULL;
}

/* Looks from `node` back to the start of its block. Returns whether that settled it, with or without a value.
 */
static bool search_block(Search *search, IrNode *object, IrNode *node, IrNode **value)
{
    IrNode *load = search->load;
    Effects alias = alias_class(load);
    for (*value = NULL; node != NULL && node->operation != IR_PHI; node = node->previous) {
        if (--search->steps < 0)
            return true;
        if (node == object) {
            *value = initial_value(search, object);
            return true;
        }
        Effects effects = effects_of(node) & search->dependence;
        if (effects == 0 && !(is_plain_load(node) && alias_class(node) == alias))
            continue;
        if (effects != 0 && (effects != alias || !is_heap_store(node)))
            return true;
        Verdict same = is_same_place(load, object, node);
        if (same == VERDICT_TRUE && node->mode == ACCESS_PLAIN)
            *value = effects != 0 ? value_as_stored(search->loads->graph, node) : node;
        if (*value != NULL || (effects != 0 && same != VERDICT_FALSE))
            return true;
    }
    return false;
}

static IrNode *repeat_load(const Search *search, IrBlock *block)
{
    IrNode *copy = ir_node_copy(search->loads->graph, search->load);
    ir_insert_before(block->last, copy);
    search->loads->blocks[block->index].touched |= alias_class(copy);
    return copy;
}

static bool inputs_come_before(const IrNode *node, const IrBlock *block)
{
    for (unsigned index = 0; index < node->input_count; index++) {
        const IrBlock *home = ir_resolved(node->inputs[index])->block;
        if (home != NULL && (home == block || !ir_dominates(home, block)))
            return false;
    }
    return true;
}

/* What is known of an element may come from a test of its array, which the phi may precede. */
static IrNode *phi_for_load(const Search *search, IrBlock *block)
{
    IrNode *phi = ir_phi_new(search->loads->graph, block, search->load->type);
    if (phi->type == TYPE_REFERENCE && !ir_is_element_access(search->load))
        learn_from(phi, search->load);
    return phi;
}

static IrNode *search_from(Search *search, IrNode *object, IrBlock *block, IrNode *node);

static IrNode *search_ways(Search *search, IrNode *object, IrBlock *merge)
{
    IrNode *values[8] = {0};
    if (merge->predecessor_count > COUNT_OF(values))
        return NULL;
    bool may_repeat =
        object == ir_underlying(search->load->inputs[0]) && inputs_come_before(search->load, merge);
    float allowance = RARE_SHARE * MIN_OF(merge->frequency, search->load->block->frequency);
    for (uint32_t edge = 0; edge < merge->predecessor_count; edge++) {
        IrBlock *way = merge->predecessors[edge];
        IrNode *there = object->block == merge ? ir_underlying(object->inputs[edge]) : object;
        values[edge] = search_from(search, there, way, way->last);
        if (values[edge] == NULL && (!may_repeat || (allowance -= way->frequency) <= 0))
            return NULL;
    }
    IrNode *phi = phi_for_load(search, merge);
    for (uint32_t edge = 0; edge < merge->predecessor_count; edge++)
        phi->inputs[edge] =
            values[edge] != NULL ? values[edge] : repeat_load(search, merge->predecessors[edge]);
    return phi;
}

static IrNode *search_from(Search *search, IrNode *object, IrBlock *block, IrNode *node)
{
    if (object->operation == IR_BOX)
        return object->field == search->load->field ? ir_resolved(object->inputs[0]) : NULL;
    for (; --search->steps >= 0; node = block->last) {
        const BlockEffects *effects = &search->loads->blocks[block->index];
        IrNode *value;
        if (((effects->touched & search->dependence) != 0 || object->block == block) &&
            search_block(search, object, node, &value))
            return value;

        if (block->predecessor_count <= 1) {
            if (block->predecessor_count == 0 || object->block == block)
                return NULL;
            block = block->predecessors[0];
        } else if (object->block != block && (effects->before & search->dependence) == 0) {
            block = block->dominator;
        } else if (!ir_is_loop_header(block)) {
            return search_ways(search, object, block);
        } else {
            search->met_own_loop |= block->loop == search->load->block->loop;
            return search->carried != NULL && search->carried->block == block ? search->carried : NULL;
        }
    }
    return NULL;
}

static Search search_for(Loads *loads, IrNode *load)
{
    return (Search){loads, load, load_dependence(load), SEARCH_STEPS, false, NULL};
}

static bool may_be_carried(const IrNode *load)
{
    const IrLoop *loop = load->block->loop;
    return loop != NULL && 2 * load->block->frequency >= loop->header->frequency &&
           inputs_come_before(load, loop->header);
}

IrNode *loads_find_value(Loads *loads, IrNode *load)
{
    IrNode *object = ir_unrefined(load->inputs[0]);
    bool is_promising = note_access(loads, object, alias_class(load)) || is_allocation(object) ||
                        object->operation == IR_PHI || object->operation == IR_BOX;
    if (!is_promising && !may_be_carried(load))
        return load;
    Search search = search_for(loads, load);
    IrNode *value = search_from(&search, object, load->block, load->previous);
    if (value != NULL)
        return with_facts_of(loads->graph, value, load, load);
    if (search.met_own_loop && may_be_carried(load))
        vector_push(&loads->in_loops, load);
    return load;
}

/* If this fails, it leaves a phi that nothing uses. */
static bool carry_around_loop(Loads *loads, IrNode *load)
{
    IrBlock *header = load->block->loop->header;
    IrNode *object = ir_underlying(load->inputs[0]);
    Search search = search_for(loads, load);
    IrNode *phi = search.carried = phi_for_load(&search, header);
    for (uint32_t edge = 0; edge < phi->input_count; edge++)
        phi->inputs[edge] = ir_constant(loads->graph, phi->type, 0);
    for (uint32_t edge = 1; edge < phi->input_count; edge++) {
        IrBlock *latch = header->predecessors[edge];
        IrNode *value = search_from(&search, object, latch, latch->last);
        if (value == NULL)
            return false;
        phi->inputs[edge] = value;
    }
    IrNode *value = search_from(&search, object, load->block, load->previous);
    if (value == NULL)
        return false;
    IrBlock *entry = header->predecessors[0];
    IrNode *first = search_from(&search, object, entry, entry->last);
    phi->inputs[0] = first != NULL ? first : repeat_load(&search, entry);
    ir_replace(load, with_facts_of(loads->graph, value, load, load));
    return true;
}

bool loads_finish(Loads *loads)
{
    bool changed = false;
    for (size_t index = 0; index < loads->in_loops.count; index++)
        changed |= carry_around_loop(loads, loads->in_loops.items[index]);
    free(loads->in_loops.items);
    return changed;
}

static bool covers_watch(const IrNode *earlier, const IrNode *watch)
{
    return (earlier->operation == IR_WATCH_WRITE || earlier->operation == watch->operation) &&
           ir_unrefined(earlier->inputs[0]) == ir_unrefined(watch->inputs[0]) &&
           ir_unrefined(earlier->inputs[1]) == ir_unrefined(watch->inputs[1]) &&
           earlier->detail == watch->detail;
}

bool loads_is_watched(Loads *loads, IrNode *watch)
{
    IrBlock *block = watch->block;
    int steps = SEARCH_STEPS;
    for (const IrNode *node = watch->previous;; node = block->last) {
        for (; node != NULL; node = node->previous) {
            if (covers_watch(node, watch))
                return true;
            if (--steps < 0 || (effects_of(node) & SYNCHRONIZES) != 0)
                return false;
        }
        if (block->dominator == NULL || (loads->blocks[block->index].before & SYNCHRONIZES) != 0)
            return false;
        block = block->dominator;
    }
}
