/* runtime/compiler/optimize/escape/replace.c: scalar replacement and lock elision.
 *
 * One walk through the blocks follows the slots of each virtual object. Accesses become values, locking
 * goes, and each state that names such an object gets a Snapshot from which to build it. */
#include "runtime/compiler/optimize/effects.h"
#include "runtime/compiler/optimize/escape/escape.h"

#include <stdlib.h>

/* Its inputs are filled in last, when every way in has been walked. */
typedef struct SlotPhi {
    IrNode *phi;
    Candidate *candidate;
    uint32_t slot;
} SlotPhi;

typedef struct Replacer {
    Escapes escapes;
    IrGraph *graph;
    IrBlock *block;
    VECTOR(Candidate *) active; /* Those that are defined by now, and still have uses to come. */
    VECTOR(SlotPhi) phis;
} Replacer;

static Candidate *unreal(const Replacer *replacer, const IrNode *node)
{
    Candidate *candidate = candidate_of(&replacer->escapes, node);
    return candidate != NULL && candidate->fate != FATE_REAL ? candidate : NULL;
}

static void list_slots(IrGraph *graph, Candidate *candidate)
{
    const IrNode *model = candidate->model;
    if (model->operation == IR_NEW_ARRAY) {
        candidate->slot_count = (uint32_t)model->inputs[0]->bits;
        return;
    }
    const Class *klass = model->operation == IR_BOX ? model->field->holder : model->klass;
    candidate->fields =
        scratch_array(&graph->tables, const Field *, klass->instance_size - sizeof(Object) + 1);
    for (; klass != NULL; klass = klass->super) {
        for (uint32_t index = 0; index < klass->field_count; index++) {
            if ((klass->fields[index].access & ACC_STATIC) == 0)
                candidate->fields[candidate->slot_count++] = &klass->fields[index];
        }
    }
}

static uint32_t slot_of(const Candidate *candidate, const IrNode *access)
{
    if (candidate->fields == NULL)
        return (uint32_t)access->inputs[1]->bits;
    uint32_t slot = 0;
    while (candidate->fields[slot] != access->field)
        slot++;
    return slot;
}

static JavaType type_in_memory(const Candidate *candidate, uint32_t slot)
{
    return candidate->fields != NULL ? candidate->fields[slot]->type : candidate->model->klass->element_type;
}

static JavaType type_of_value(const Candidate *candidate, uint32_t slot)
{
    JavaType type = type_in_memory(candidate, slot);
    return type_is_real(type) || type == TYPE_LONG || type == TYPE_REFERENCE ? type : TYPE_INT;
}

static IrNode ***slots_at(const Candidate *candidate, const IrBlock *block)
{
    return &candidate->values[block->index - candidate->node->block->index];
}

static IrNode *value_at(IrGraph *graph, const Candidate *candidate, const IrBlock *block, uint32_t slot)
{
    IrNode *value = (*slots_at(candidate, block))[slot];
    return value != NULL ? ir_resolved(value) : ir_constant(graph, type_of_value(candidate, slot), 0);
}

/* A block shares its dominator's slots until it changes one. */
static void set_slot(Replacer *replacer, Candidate *candidate, uint32_t slot, IrNode *value)
{
    IrBlock *block = replacer->block;
    IrNode ***slots = slots_at(candidate, block);
    if (block != candidate->node->block && *slots == *slots_at(candidate, block->dominator)) {
        size_t size = sizeof(IrNode *) * candidate->slot_count;
        *slots = memcpy(scratch_allocate(&replacer->graph->tables, size), *slots, size);
    }
    (*slots)[slot] = value;
}

static void make_slot_phi(Replacer *replacer, Candidate *candidate, uint32_t slot)
{
    IrNode *phi = ir_phi_new(replacer->graph, replacer->block, type_of_value(candidate, slot));
    vector_push(&replacer->phis, (SlotPhi){phi, candidate, slot});
    set_slot(replacer, candidate, slot, phi);
}

static void fill_slot_phi(Replacer *replacer, SlotPhi pending)
{
    const IrBlock *block = pending.phi->block;
    const IrNode *object = pending.candidate->node;
    for (uint32_t edge = 0; edge < block->predecessor_count; edge++) {
        const Candidate *source =
            object->block == block ? unreal(replacer, object->inputs[edge]) : pending.candidate;
        pending.phi->inputs[edge] =
            value_at(replacer->graph, source, block->predecessors[edge], pending.slot);
    }
}

static void enter_loop(Replacer *replacer, Candidate *candidate)
{
    const IrBlock *header = replacer->block;
    for (const Use *use = candidate->uses; use != NULL; use = use->next) {
        const IrNode *store = use->user;
        if (!is_heap_store(store) || use->input != 0 || ir_is_invariant(header->loop, store))
            continue;
        uint32_t slot = slot_of(candidate, store);
        if ((*slots_at(candidate, header))[slot] == (*slots_at(candidate, header->dominator))[slot])
            make_slot_phi(replacer, candidate, slot);
    }
}

static void enter_merge(Replacer *replacer, Candidate *candidate)
{
    const IrBlock *merge = replacer->block;
    IrNode **above = *slots_at(candidate, merge->dominator);
    for (uint32_t edge = 0; edge < merge->predecessor_count; edge++) {
        IrNode **incoming = *slots_at(candidate, merge->predecessors[edge]);
        for (uint32_t slot = 0; incoming != above && slot < candidate->slot_count; slot++) {
            if (incoming[slot] != above[slot] && (*slots_at(candidate, merge))[slot] == above[slot])
                make_slot_phi(replacer, candidate, slot);
        }
    }
}

static bool is_allocated_in(const Candidate *candidate, const IrBlock *block)
{
    return candidate->allocated != NULL && ir_dominates(candidate->allocated->block, block);
}

static void enter_block(Replacer *replacer, IrBlock *block)
{
    replacer->block = block;
    size_t kept = 0;
    for (size_t index = 0; index < replacer->active.count; index++) {
        Candidate *candidate = replacer->active.items[index];
        if (candidate->last_block < block->index)
            continue;
        replacer->active.items[kept++] = candidate;
        if (!ir_dominates(candidate->node->block, block))
            continue;
        *slots_at(candidate, block) = *slots_at(candidate, block->dominator);
        if (is_allocated_in(candidate, block))
            continue;
        if (ir_is_loop_header(block))
            enter_loop(replacer, candidate);
        else if (block->predecessor_count > 1)
            enter_merge(replacer, candidate);
    }
    replacer->active.count = kept;
}

static void define(Replacer *replacer, Candidate *candidate)
{
    IrGraph *graph = replacer->graph;
    const IrNode *node = candidate->node, *model = candidate->model;
    candidate->virtual = ir_node_new(graph, IR_VIRTUAL, TYPE_REFERENCE, 0, NULL);
    candidate->virtual->klass = model->operation == IR_BOX ? model->field->holder : model->klass;
    candidate->virtual->flags = IR_NONNULL | IR_EXACT;
    list_slots(graph, candidate);
    candidate->values =
        scratch_array(&graph->tables, IrNode **, candidate->last_block - node->block->index + 1);
    candidate->values[0] = scratch_array(&graph->tables, IrNode *, candidate->slot_count + 1);
    vector_push(&replacer->active, candidate);
    if (node->operation == IR_BOX)
        set_slot(replacer, candidate, slot_of(candidate, node), node->inputs[0]);
    for (uint32_t slot = 0; node->operation == IR_PHI && slot < candidate->slot_count; slot++)
        make_slot_phi(replacer, candidate, slot);
}

static void add_snapshot(Replacer *replacer, IrNode *user, Candidate *candidate)
{
    if (candidate == NULL || candidate->snapshot_for == user)
        return;
    candidate->snapshot_for = user;
    Scratch *scratch = &replacer->graph->scratch;
    Snapshot *snapshot = scratch_array(scratch, Snapshot, 1);
    *snapshot = (Snapshot){.object = candidate->virtual, .next = user->state->snapshots};
    user->state->snapshots = snapshot;
    if (is_allocated_in(candidate, replacer->block)) {
        snapshot->allocated = candidate->allocated;
        return;
    }
    if (candidate->model->operation == IR_BOX)
        snapshot->box_cache = candidate->model->inputs[1];
    if (candidate->fields == NULL)
        snapshot->length = (int32_t)candidate->slot_count;
    snapshot->fields = scratch_array(scratch, struct SnapshotField, candidate->slot_count);
    IrNode **values = *slots_at(candidate, replacer->block);
    for (uint32_t slot = 0; slot < candidate->slot_count; slot++) {
        if (values[slot] == NULL)
            continue;
        JavaType type = type_in_memory(candidate, slot);
        uint32_t offset = candidate->fields != NULL ? candidate->fields[slot]->offset
                                                    : ARRAY_DATA_OFFSET + (slot << type_size_log2(type));
        snapshot->fields[snapshot->field_count++] =
            (struct SnapshotField){values[slot], offset, (uint8_t)type};
        add_snapshot(replacer, user, unreal(replacer, values[slot]));
    }
}

static void describe_objects(Replacer *replacer, IrNode *user, const Named *named)
{
    const FrameState *shared = user->state;
    for (; named != NULL; named = named->next) {
        if (named->candidate->fate == FATE_REAL)
            continue;
        if (user->state == shared)
            user->state = ir_state_copy(replacer->graph, shared);
        add_snapshot(replacer, user, named->candidate);
    }
}

static void store_slot(IrGraph *graph, const Candidate *candidate, uint32_t slot, IrNode *value,
                       IrNode *place)
{
    IrNode *store;
    if (candidate->fields != NULL) {
        store = ir_emit(graph, place, IR_STORE, TYPE_VOID, candidate->allocated, value);
        store->field = candidate->fields[slot];
        store->bits = store->field->offset;
    } else {
        store = ir_emit(graph, place, IR_STORE_ELEMENT, TYPE_VOID, candidate->allocated,
                        ir_constant(graph, TYPE_INT, slot));
        ir_add_input(graph, store, value);
    }
    store->detail = (uint8_t)type_in_memory(candidate, slot);
}

static void allocate(Replacer *replacer, Candidate *candidate, IrNode *place)
{
    IrNode *object = ir_node_copy(replacer->graph, candidate->node);
    object->origin = place->origin;
    object->state = place->state;
    ir_insert_before(place, object);
    describe_objects(replacer, object, replacer->escapes.named[place->id]);
    candidate->allocated = object;

    IrNode **values = *slots_at(candidate, place->block);
    for (uint32_t slot = 0; object->operation != IR_BOX && slot < candidate->slot_count; slot++) {
        if (values[slot] != NULL)
            store_slot(replacer->graph, candidate, slot, values[slot], place);
    }

    /* The users that came earlier have been dealt with, and no longer have it as an input that matters. */
    const uint32_t *positions = replacer->escapes.positions;
    for (const Use *use = candidate->uses; use != NULL; use = use->next) {
        if (use->user->operation == IR_PHI || positions[use->user->id] >= positions[place->id])
            use->user->inputs[use->input] = object;
    }
}

/* A virtual object is no other object, unless it is a box from the cache. */
static void answer_test(Replacer *replacer, IrNode *test)
{
    IrGraph *graph = replacer->graph;
    const Candidate *left = unreal(replacer, test->inputs[0]), *right = unreal(replacer, test->inputs[1]);
    const Candidate *only = left == NULL ? right : right == NULL ? left : NULL;
    if (left == NULL && right == NULL)
        return;
    if (only != NULL && is_box(only)) {
        IrNode *value = value_at(graph, only, test->block, slot_of(only, only->model));
        compare_with_unmade_box(graph, test, test->inputs[only == left], only->model, value);
        return;
    }
    bool are_same = test->inputs[0] == test->inputs[1];
    test->inputs[0] = ir_constant(graph, TYPE_INT, are_same);
    test->inputs[1] = ir_constant(graph, TYPE_INT, 1);
}

/* Returns whether the node has gone. */
static bool answer_use(Replacer *replacer, IrNode *node)
{
    IrGraph *graph = replacer->graph;
    if (node->operation == IR_BRANCH || node->operation == IR_CHECK || node->operation == IR_SELECT) {
        answer_test(replacer, node);
        return false;
    }
    Candidate *candidate = node->input_count > 0 ? unreal(replacer, node->inputs[0]) : NULL;
    if (candidate == NULL || node->operation == IR_PHI)
        return false;
    IrNode *value = no_guard(graph);
    if (is_heap_store(node))
        set_slot(replacer, candidate, slot_of(candidate, node), value_as_stored(graph, node));
    else if (is_heap_load(node))
        value = with_facts_of(graph, value_at(graph, candidate, node->block, slot_of(candidate, node)), node,
                              node);
    else if (node->operation == IR_ARRAY_LENGTH)
        value = candidate->model->inputs[0];
    ir_replace(node, value);
    return true;
}

static void visit_node(Replacer *replacer, IrNode *node)
{
    for (size_t index = 0; node->state != NULL && index < replacer->active.count; index++) {
        Candidate *candidate = replacer->active.items[index];
        if (candidate->allocated_before == node)
            allocate(replacer, candidate, node);
    }
    if (unreal(replacer, node) != NULL)
        define(replacer, unreal(replacer, node));
    else if (!answer_use(replacer, node))
        describe_objects(replacer, node, replacer->escapes.named[node->id]);
}

/* An object is needed for as long as one that holds it, and through the whole of a loop that uses it. */
static void extend_lives(Replacer *replacer)
{
    for (bool again = true; again;) {
        again = false;
        for (size_t index = replacer->escapes.candidates.count; index-- > 0;) {
            Candidate *candidate = replacer->escapes.candidates.items[index];
            uint32_t last = candidate->last_block;
            for (const Use *use = candidate->uses; use != NULL; use = use->next) {
                const Candidate *holder =
                    is_heap_store(use->user) ? unreal(replacer, use->user->inputs[0]) : NULL;
                last = holder != NULL ? MAX_OF(last, holder->last_block) : last;
            }
            const IrLoop *loop = replacer->graph->blocks[last]->loop;
            for (; loop != NULL && ir_is_invariant(loop, candidate->node); loop = loop->outer)
                last = loop->end - 1;
            again |= last != candidate->last_block;
            candidate->last_block = last;
        }
    }
}

static void replace(Replacer *replacer)
{
    IrGraph *graph = replacer->graph;
    const Escapes *escapes = &replacer->escapes;
    extend_lives(replacer);
    for (uint32_t index = escapes->candidates.items[0]->node->block->index; index < graph->block_count;
         index++) {
        enter_block(replacer, graph->blocks[index]);
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (node->id < escapes->node_count)
                visit_node(replacer, node);
        }
    }
    for (size_t index = 0; index < replacer->phis.count; index++)
        fill_slot_phi(replacer, replacer->phis.items[index]);
    for (size_t index = 0; index < escapes->candidates.count; index++) {
        const Candidate *candidate = escapes->candidates.items[index];
        if (candidate->fate != FATE_REAL)
            ir_replace(candidate->node, candidate->virtual);
    }
    clean_up(graph);
}

bool replace_objects(IrGraph *graph)
{
    Replacer replacer = {.escapes = {.graph = graph}, .graph = graph};
    bool changed = analyze_escapes(&replacer.escapes);
    if (changed)
        replace(&replacer);
    free(replacer.escapes.candidates.items);
    free(replacer.active.items);
    free(replacer.phis.items);
    return changed;
}
