/* runtime/compiler/optimize/escape/analysis.c: deciding the fate of each allocation. */
#include "core/options.h"
#include "runtime/compiler/optimize/effects.h"
#include "runtime/compiler/optimize/escape/escape.h"

#include <stdlib.h>

#define LONGEST_ARRAY 32
#define LARGEST_INSTANCE 512

/* An allocation is delayed only to a place that runs at most this often, compared with its own. */
#define DELAY_SHARE 0.7F

static bool may_be_virtual(const IrNode *node)
{
    const Class *klass = node->klass;
    if (node->operation == IR_NEW_ARRAY)
        return ir_is_constant(node->inputs[0]) && (uint64_t)node->inputs[0]->bits <= LONGEST_ARRAY;
    if (node->operation == IR_NEW)
        return klass->shape == SHAPE_INSTANCE && (klass->traits & CLASS_HAS_FINALIZER) == 0 &&
               klass->instance_size <= LARGEST_INSTANCE;
    return node->operation == IR_BOX;
}

static void find_candidates(Escapes *escapes)
{
    IrGraph *graph = escapes->graph;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            const Candidate *first =
                node->operation == IR_PHI ? candidate_of(escapes, node->inputs[0]) : NULL;
            if (first == NULL && !may_be_virtual(node))
                continue;
            if (escapes->node_count == 0) {
                escapes->node_count = graph->node_count;
                escapes->candidate_of = scratch_array(&graph->tables, Candidate *, graph->node_count);
            }
            Candidate *candidate = escapes->candidate_of[node->id] =
                scratch_array(&graph->tables, Candidate, 1);
            *candidate = (Candidate){.node = node, .model = first != NULL ? first->model : node};
            vector_push(&escapes->candidates, candidate);
        }
    }
}

static void find_uses(Escapes *escapes)
{
    IrGraph *graph = escapes->graph;
    escapes->positions = scratch_array(&graph->tables, uint32_t, graph->node_count);
    uint32_t position = 0;
    for (uint32_t index = 0; index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            escapes->positions[node->id] = ++position;
            for (uint32_t input = 0; input < node->input_count; input++) {
                Candidate *candidate = escapes->candidate_of[node->inputs[input]->id];
                if (candidate == NULL)
                    continue;
                Use *use = scratch_array(&graph->tables, Use, 1);
                *use = (Use){node, input, candidate->uses};
                candidate->uses = use;
                candidate->is_locked |= node->operation == IR_MONITOR_ENTER;
                candidate->feeds_phi |= node->operation == IR_PHI;
            }
        }
    }
}

/* A phi uses its input at the end of the way in. */
static IrNode *place_of(const Use *use)
{
    return use->user->operation == IR_PHI ? use->user->block->predecessors[use->input]->last : use->user;
}

/* Whether the use is an access to the object, or a question about it, that needs no object. */
static bool is_answerable(const Escapes *escapes, const Candidate *candidate, const Use *use)
{
    const IrNode *user = use->user, *model = candidate->model;
    switch (user->operation) {
    case IR_LOAD:
    case IR_STORE:
        return use->input == 0 && user->field != NULL && (user->field->access & ACC_STATIC) == 0 &&
               (model->operation == IR_BOX ? user->field == model->field && user->operation == IR_LOAD
                                           : class_is_subtype(model->klass, user->field->holder));
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT:
        return use->input == 0 && model->operation == IR_NEW_ARRAY && ir_is_constant(user->inputs[1]) &&
               (uint64_t)user->inputs[1]->bits < (uint64_t)model->inputs[0]->bits &&
               user->detail == model->klass->element_type;
    case IR_ARRAY_LENGTH:
        return model->operation == IR_NEW_ARRAY;
    case IR_WATCH_READ:
    case IR_WATCH_WRITE:
        return true;
    case IR_BRANCH:
    case IR_CHECK:
    case IR_SELECT:
        return use->input < 2 &&
               !(is_box(candidate) && is_box(candidate_of(escapes, user->inputs[!use->input])));
    case IR_MONITOR_ENTER:
    case IR_MONITOR_EXIT:
        return options.EliminateLocks && model->operation != IR_BOX;
    default:
        return false;
    }
}

static bool is_virtual(const Candidate *candidate)
{
    return candidate != NULL && candidate->fate == FATE_VIRTUAL;
}

static bool access_same_slot(const IrNode *a, const IrNode *b)
{
    return ir_is_element_access(a) ? ir_is_element_access(b) && a->inputs[1] == b->inputs[1]
                                   : a->field == b->field;
}

/* Whether the store puts a value for good in a virtual object, from which nothing loads it. */
static bool only_keeps(const Escapes *escapes, const IrNode *store)
{
    const Candidate *container = candidate_of(escapes, store->inputs[0]);
    if (!is_virtual(container) || container->feeds_phi || container->node != container->model ||
        container->node->block != store->block)
        return false;
    for (const Use *use = container->uses; use != NULL; use = use->next) {
        const IrNode *other = use->user;
        if (other != store && use->input == 0 && (is_heap_load(other) || is_heap_store(other)) &&
            access_same_slot(store, other))
            return false;
    }
    return true;
}

static bool are_alike(const IrNode *a, const IrNode *b)
{
    if (a->operation != b->operation)
        return false;
    if (a->operation == IR_BOX)
        return a->field == b->field;
    return a->klass == b->klass && (a->operation == IR_NEW || a->inputs[0] == b->inputs[0]);
}

/* A virtual phi takes over its input's fields, so nothing else may know that object afterwards. */
static bool hands_over(const Escapes *escapes, const Candidate *candidate, const Use *use)
{
    const IrNode *phi = use->user;
    for (const Use *other = candidate->uses; other != NULL; other = other->next) {
        if (other != use && other->user->operation == IR_PHI && place_of(other) == place_of(use))
            return false;
    }
    const IrBlock *home = candidate->node->block;
    if (home == phi->block || !ir_dominates(home, phi->block))
        return true;
    const IrLoop *loop = place_of(use)->block->loop;
    return candidate->last_position < escapes->positions[phi->block->first->id] &&
           (loop == NULL || ir_loop_contains(loop, home));
}

static bool can_stay_virtual(const Escapes *escapes, const Candidate *candidate)
{
    const IrNode *node = candidate->node;
    bool meets_phi = candidate->feeds_phi || node->operation == IR_PHI;
    if (candidate->is_locked && meets_phi)
        return false;
    for (unsigned index = 0; node->operation == IR_PHI && index < node->input_count; index++) {
        const Candidate *input = candidate_of(escapes, node->inputs[index]);
        if (!is_virtual(input) || !are_alike(input->model, candidate->model))
            return false;
    }
    for (const Use *use = candidate->uses; use != NULL; use = use->next) {
        const IrNode *user = use->user;
        if (user->operation == IR_PHI) {
            if (!is_virtual(candidate_of(escapes, user)) || !hands_over(escapes, candidate, use))
                return false;
        } else if (is_heap_store(user) && use->input > 0) {
            if (meets_phi || !only_keeps(escapes, user))
                return false;
        } else if (!is_answerable(escapes, candidate, use)) {
            return false;
        }
    }
    return true;
}

static void spread_escapes(Escapes *escapes)
{
    for (bool again = true; again;) {
        again = false;
        for (size_t index = escapes->candidates.count; index-- > 0;) {
            Candidate *candidate = escapes->candidates.items[index];
            if (is_virtual(candidate) && !can_stay_virtual(escapes, candidate)) {
                candidate->fate = FATE_REAL;
                again = true;
            }
        }
    }
}

/* An allocation may run just before the node, and borrow its state. */
static bool lends_state(const IrNode *node)
{
    return (ir_has(node, IR_GUARD) || is_allocation(node) || node->operation == IR_BOX) &&
           node->state->resumption == RESUME_BEFORE && (node->flags & IR_WAS_BRANCH) == 0;
}

/* Returns the last node that dominates every use which needs the object. */
static IrNode *before_escapes(const Escapes *escapes, const Candidate *candidate)
{
    IrNode *before = NULL;
    for (const Use *use = candidate->uses; use != NULL; use = use->next) {
        if (is_answerable(escapes, candidate, use))
            continue;
        IrNode *place = place_of(use);
        if (before == NULL)
            before = place;
        while (!ir_dominates(before->block, place->block))
            before = before->block->dominator->last;
        if (before->block == place->block && escapes->positions[place->id] < escapes->positions[before->id])
            before = place;
    }
    return before;
}

static void consider_delay(const Escapes *escapes, Candidate *candidate)
{
    const IrBlock *home = candidate->node->block;
    /* A tool must see where each field of an object that escapes was written. */
    if (candidate->is_locked || candidate->node != candidate->model || probes.access != NULL)
        return;
    IrNode *place = before_escapes(escapes, candidate);
    while (place != NULL && place->block != home &&
           place->block->frequency <= DELAY_SHARE * home->frequency) {
        const IrLoop *loop = place->block->loop;
        if (lends_state(place) && (loop == NULL || ir_loop_contains(loop, home))) {
            candidate->fate = FATE_DELAYED;
            candidate->allocated_before = place;
            return;
        }
        place = place->previous != NULL ? place->previous : place->block->dominator->last;
    }
}

/* A delayed object must be known to be virtual or not at each use. An earlier place can be reached from its
 * allocation only by making another object first. */
static void note_use(const Escapes *escapes, Candidate *candidate, const IrNode *place)
{
    uint32_t position = escapes->positions[place->id];
    if (position > candidate->last_position) {
        candidate->last_position = position;
        candidate->last_block = place->block->index;
    }
    const IrNode *allocation = candidate->allocated_before;
    if (candidate->fate == FATE_DELAYED && position > escapes->positions[allocation->id] &&
        !ir_dominates(allocation->block, place->block))
        candidate->fate = FATE_REAL;
}

typedef struct StateLists {
    Escapes *escapes;
    uint32_t first_mark; /* A state's mark, less this, is the index of its list. */
    VECTOR(Named *) lists;
    Named *growing;
} StateLists;

static void add_name(IrNode **use, void *context)
{
    StateLists *lists = context;
    Candidate *candidate = candidate_of(lists->escapes, *use);
    if (candidate == NULL || candidate->fate == FATE_REAL)
        return;
    Named *named = scratch_array(&lists->escapes->graph->tables, Named, 1);
    *named = (Named){candidate, lists->growing};
    lists->growing = named;
}

static Named *named_by(StateLists *lists, FrameState *state)
{
    if (state == NULL)
        return NULL;
    if (state->mark - lists->first_mark < lists->lists.count)
        return lists->lists.items[state->mark - lists->first_mark];
    for (const Snapshot *snapshot = state->snapshots; snapshot != NULL; snapshot = snapshot->next) {
        if (candidate_of(lists->escapes, snapshot->allocated) != NULL)
            candidate_of(lists->escapes, snapshot->allocated)->fate = FATE_REAL;
    }
    lists->growing = named_by(lists, state->caller);
    ir_visit_frame(state, add_name, lists);
    state->mark = ++lists->escapes->graph->state_marks;
    vector_push(&lists->lists, lists->growing);
    return lists->growing;
}

static void note_all_uses(Escapes *escapes)
{
    IrGraph *graph = escapes->graph;
    StateLists lists = {.escapes = escapes, .first_mark = graph->state_marks + 1};
    escapes->named = scratch_array(&graph->tables, Named *, escapes->node_count);
    for (uint32_t index = escapes->candidates.items[0]->node->block->index; index < graph->block_count;
         index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            escapes->named[node->id] = named_by(&lists, node->state);
            for (const Named *named = escapes->named[node->id]; named != NULL; named = named->next)
                note_use(escapes, named->candidate, node);
        }
    }
    free(lists.lists.items);
    for (size_t index = 0; index < escapes->candidates.count; index++) {
        Candidate *candidate = escapes->candidates.items[index];
        note_use(escapes, candidate, candidate->node);
        for (const Use *use = candidate->uses; use != NULL; use = use->next)
            note_use(escapes, candidate, place_of(use));
    }
}

static bool any_unreal(const Escapes *escapes)
{
    for (size_t index = 0; index < escapes->candidates.count; index++) {
        if (escapes->candidates.items[index]->fate != FATE_REAL)
            return true;
    }
    return false;
}

bool analyze_escapes(Escapes *escapes)
{
    find_candidates(escapes);
    if (escapes->candidates.count == 0)
        return false;
    find_uses(escapes);
    spread_escapes(escapes);
    for (size_t index = 0; index < escapes->candidates.count; index++) {
        if (escapes->candidates.items[index]->fate == FATE_REAL)
            consider_delay(escapes, escapes->candidates.items[index]);
    }
    if (!any_unreal(escapes))
        return false;

    /* States cost more to look at, so only now. They may show that an object outlives its phi. */
    note_all_uses(escapes);
    spread_escapes(escapes);
    return any_unreal(escapes);
}
