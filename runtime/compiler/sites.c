/* runtime/compiler/sites.c: storing sites compactly, and finding one by its address. */
#include "runtime/compiler/sites.h"

#include "runtime/compiler/compiled.h"

#include <stdlib.h>

typedef struct PendingSite {
    uint32_t offset;
    SiteDetail detail;
    InstructionInfo info;
} PendingSite;

#define RECENT_RECORDS 512

struct Sites {
    IrGraph *graph;
    VECTOR(PendingSite) sites;
    VECTOR(uint16_t) words;
    VECTOR(uint32_t) large_maps;
    VECTOR(StoredConstant) constants;
    uint16_t *constant_numbers; /* By node, plus one. */
    uint32_t node_count;
    uint32_t recent[RECENT_RECORDS]; /* Records of `words`, by their hash. */
    bool overflowed;
};

Sites *sites_new(IrGraph *graph)
{
    Sites *sites = scratch_array(&graph->scratch, Sites, 1);
    sites->graph = graph;
    sites->node_count = graph->node_count;
    sites->constant_numbers = scratch_array(&graph->scratch, uint16_t, graph->node_count);
    vector_push(&sites->words, 0); /* So that no record has the index 0. */
    return sites;
}

void sites_free(Sites *sites)
{
    free(sites->sites.items);
    free(sites->words.items);
    free(sites->large_maps.items);
    free(sites->constants.items);
}

bool sites_overflowed(const Sites *sites)
{
    return sites->overflowed;
}

static StoredValue tagged(Sites *sites, unsigned tag, size_t index)
{
    sites->overflowed |= index > STORED_INDEX;
    return (StoredValue)(tag | (index & STORED_INDEX));
}

static StoredValue store_constant(Sites *sites, const IrNode *constant)
{
    vm_check(constant->id < sites->node_count);
    uint16_t *number = &sites->constant_numbers[constant->id];
    if (*number == 0) {
        bool is_cell = constant->type == TYPE_REFERENCE;
        vector_push(&sites->constants, (StoredConstant){constant->bits - is_cell, is_cell});
        *number = (uint16_t)sites->constants.count;
    }
    return tagged(sites, STORED_CONSTANT, *number - 1U);
}

static StoredValue store_value(Sites *sites, const SiteReport *report, const IrNode *value)
{
    if (value == NULL || (ir_is_constant(value) && value->bits == 0))
        return STORED_NOTHING;
    if (ir_is_constant(value))
        return store_constant(sites, value);
    if (value->operation != IR_VIRTUAL) {
        uint32_t position = report->position_of(value, report->context);
        return value->type == TYPE_REFERENCE ? tagged(sites, STORED_REFERENCE, position)
                                             : tagged(sites, STORED_NUMBER, position + 1);
    }
    size_t index = 0;
    const Snapshot *snapshot = report->node->state->snapshots;
    for (; snapshot->object != value; snapshot = snapshot->next)
        index += snapshot->allocated == NULL;
    return snapshot->allocated != NULL ? store_value(sites, report, snapshot->allocated)
                                       : tagged(sites, STORED_OBJECT, index);
}

static void *add_words(Sites *sites, size_t bytes)
{
    size_t start = sites->words.count;
    sites->words.count += bytes / sizeof(uint16_t);
    while (sites->words.count > sites->words.capacity)
        sites->words.items = vector_grow(sites->words.items, &sites->words.capacity, sizeof(uint16_t));
    return sites->words.items + start;
}

/* Drops the words from `start` on if an earlier record has the same. Callers' frames mostly do. */
static uint32_t share_record(Sites *sites, size_t start)
{
    const uint16_t *words = sites->words.items;
    size_t length = sites->words.count - start;
    uint32_t hash = 0;
    for (size_t index = start; index < sites->words.count; index++)
        hash = hash * 31 + words[index];
    uint32_t *recent = &sites->recent[(hash * 0x9e3779b1U >> 16) % RECENT_RECORDS];
    if (*recent != 0 && *recent + length <= start &&
        memcmp(words + *recent, words + start, length * sizeof(uint16_t)) == 0)
        sites->words.count = start;
    else
        *recent = (uint32_t)start;
    return *recent;
}

static uint32_t store_frame(Sites *sites, const SiteReport *report, const FrameState *state)
{
    uint32_t caller = state->caller == NULL ? 0 : store_frame(sites, report, state->caller);
    size_t start = sites->words.count;
    StoredFrame *frame = add_words(sites, sizeof(StoredFrame) + sizeof(StoredValue) * ir_state_size(state));
    *frame =
        (StoredFrame){caller, state->origin, state->resumption, state->locals, state->operands, state->locks};
    for (uint32_t index = 0; index < ir_state_size(state); index++)
        frame->values[index] = store_value(sites, report, state->values[index]);
    return share_record(sites, start);
}

static uint32_t store_objects(Sites *sites, const SiteReport *report)
{
    size_t start = sites->words.count;
    vector_push(&sites->words, 0);
    for (const Snapshot *snapshot = report->node->state->snapshots; snapshot != NULL;
         snapshot = snapshot->next) {
        if (snapshot->allocated != NULL)
            continue;
        sites->words.items[start]++;
        StoredObject *object =
            add_words(sites, sizeof(StoredObject) + sizeof(StoredField) * snapshot->field_count);
        *object =
            (StoredObject){metadata_offset(snapshot->object->klass), snapshot->length,
                           store_value(sites, report, snapshot->box_cache), (uint16_t)snapshot->field_count};
        for (uint32_t index = 0; index < snapshot->field_count; index++) {
            const struct SnapshotField *field = &snapshot->fields[index];
            object->fields[index] =
                (StoredField){field->offset, field->type, store_value(sites, report, field->value)};
        }
    }
    return share_record(sites, start);
}

static bool is_inside_try(const IrGraph *graph, const FrameState *state)
{
    for (; state != NULL; state = state->caller) {
        const Method *method = graph->scopes.items[state->origin.scope].method;
        for (unsigned row = 0; row < method->handler_count; row++) {
            if (state->origin.bci >= method->handlers[row].start &&
                state->origin.bci < method->handlers[row].end)
                return true;
        }
    }
    return false;
}

static RootMap store_roots(Sites *sites, const uint32_t *words, uint32_t count)
{
    while (count > 0 && words[count - 1] == 0)
        count--;
    if (count == 0 || (count == 1 && (words[0] & ROOT_MAP_IS_LARGE) == 0))
        return count == 0 ? 0 : words[0];
    RootMap map = ROOT_MAP_IS_LARGE | (uint32_t)sites->large_maps.count;
    vector_push(&sites->large_maps, count);
    for (uint32_t word = 0; word < count; word++)
        vector_push(&sites->large_maps, words[word]);
    return map;
}

void sites_add(Sites *sites, const SiteReport *report)
{
    const IrNode *node = report->node;
    PendingSite site = {report->offset,
                        {.landing = report->landing, .kind = report->kind},
                        {.roots = store_roots(sites, report->root_words, report->root_word_count),
                         .bci = node->origin.bci,
                         .scope = node->origin.scope}};
    if (node->state != NULL) {
        site.detail.frame = store_frame(sites, report, node->state);
        site.detail.objects = node->state->snapshots == NULL ? 0 : store_objects(sites, report);
        site.detail.has_handlers = ir_has(node, IR_IS_CALL) && is_inside_try(sites->graph, node->state);
    }
    vector_push(&sites->sites, site);
}

static int compare_sites(const void *a, const void *b)
{
    return (int)((const PendingSite *)a)->offset - (int)((const PendingSite *)b)->offset;
}

static void *keep(Arena *arena, const void *items, size_t bytes, size_t *total)
{
    *total += bytes;
    if (bytes == 0)
        return NULL;
    return items == NULL ? arena_allocate(arena, bytes) : arena_copy(arena, items, bytes);
}

size_t sites_keep(Sites *sites, Arena *arena, Code *code, SiteTable *table)
{
    size_t count = sites->sites.count, total = 0;
    if (count > 1)
        qsort(sites->sites.items, count, sizeof(PendingSite), compare_sites);
    uint32_t *offsets = keep(arena, NULL, sizeof(uint32_t) * count, &total);
    SiteDetail *details = keep(arena, NULL, sizeof(SiteDetail) * count, &total);
    code->info = keep(arena, NULL, sizeof(InstructionInfo) * count, &total);
    for (size_t index = 0; index < count; index++) {
        offsets[index] = sites->sites.items[index].offset;
        details[index] = sites->sites.items[index].detail;
        code->info[index] = sites->sites.items[index].info;
    }
    code->large_maps =
        keep(arena, sites->large_maps.items, sizeof(uint32_t) * sites->large_maps.count, &total);
    *table = (SiteTable){
        (uint32_t)count, offsets, details,
        keep(arena, sites->words.items, sizeof(uint16_t) * sites->words.count, &total),
        keep(arena, sites->constants.items, sizeof(StoredConstant) * sites->constants.count, &total)};
    return total;
}

/* The last site that is not beyond `pc`. There is at least one. */
static NOINLINE uint32_t search_sites(const Compiled *compiled, const void *pc)
{
    uint32_t offset = (uint32_t)((const uint8_t *)pc - compiled->machine.start);
    const uint32_t *first = compiled->sites.offsets;
    for (uint32_t count = compiled->sites.count; count > 1; count -= count / 2)
        first += first[count / 2] <= offset ? count / 2 : 0;
    return (uint32_t)(first - compiled->sites.offsets);
}

/* Stack walks and exceptions come to the same few sites again and again. A hint is checked before it is used.
 */
static uint16_t hints[4096];

ALWAYS_INLINE uint32_t site_number(const Compiled *compiled, const void *pc)
{
    uint16_t *hint = &hints[(uintptr_t)pc % COUNT_OF(hints)];
    uint32_t site = load_relaxed(hint);
    if (unlikely(site >= compiled->sites.count ||
                 compiled->machine.start + compiled->sites.offsets[site] != pc)) {
        site = search_sites(compiled, pc);
        store_relaxed(hint, (uint16_t)site);
    }
    return site;
}

const SiteDetail *site_at(const Code *code, const void *pc)
{
    return &code->compiled->sites.details[site_number(code->compiled, pc)];
}

/* Counts `*older` down through the locks that are really held, outermost frame first. */
static const StoredFrame *find_locker(const uint16_t *words, uint32_t at, unsigned *older)
{
    if (at == 0)
        return NULL;
    const StoredFrame *frame = (const StoredFrame *)(words + at),
                      *found = find_locker(words, frame->caller, older);
    for (unsigned lock = 0; found == NULL && lock < frame->locks; lock++) {
        if (frame->values[frame->locals + frame->operands + lock] == STORED_NOTHING && (*older)-- == 0)
            found = frame;
    }
    return found;
}

unsigned site_scope_of_lock(const Code *code, const void *pc, unsigned older)
{
    const StoredFrame *locker = find_locker(code->compiled->sites.words, site_at(code, pc)->frame, &older);
    if (locker != NULL)
        return locker->origin.scope;

    /* A synchronized native method has no state of its own. */
    unsigned scope = code_info_of_machine(code, pc)->scope;
    return (code->scopes[scope].method->access & ACC_NATIVE) != 0 ? scope : 0;
}

Ref site_local_reference(const Frame *frame, const void *pc, unsigned scope, unsigned local)
{
    const Code *code = frame_code(frame);
    const SiteTable *sites = &code->compiled->sites;
    const StoredFrame *stored = (const StoredFrame *)(sites->words + site_at(code, pc)->frame);
    while (stored->origin.scope != scope && stored->caller != 0)
        stored = (const StoredFrame *)(sites->words + stored->caller);
    vm_check(stored->origin.scope == scope);
    StoredValue value = local < stored->locals ? stored->values[local] : STORED_NOTHING;
    int index = value & STORED_INDEX;
    if (value - index == STORED_CONSTANT)
        return code->compiled->machine.cells[sites->constants[index].bits];
    if (value - index == STORED_REFERENCE)
        return ((const Slot *)frame)[slot_at_position(index, 0)].ref;
    vm_check(value == STORED_NOTHING);
    return 0;
}

static bool may_name_guest(const Code *code, const StoredFrame *frame)
{
    const Compiled *compiled = code->compiled;
    for (unsigned index = 0; index < (unsigned)frame->locals + frame->operands + frame->locks; index++) {
        StoredValue value = frame->values[index];
        if ((value & ~STORED_INDEX) == STORED_CONSTANT &&
            compiled->sites.constants[value & STORED_INDEX].is_cell)
            return true;
    }
    return (code->scopes[frame->origin.scope].method->holder->traits & CLASS_UNLOADABLE) != 0 ||
           (frame->caller != 0 &&
            may_name_guest(code, (const StoredFrame *)(compiled->sites.words + frame->caller)));
}

bool site_needs_no_guest(const Code *code, const void *pc)
{
    const SiteDetail *site = site_at(code, pc);
    return site->kind <= SITE_VM_CALL && site->objects == 0 &&
           (code->scopes[code_info(code, pc)->scope].method->holder->traits & CLASS_UNLOADABLE) == 0 &&
           !may_name_guest(code, (const StoredFrame *)(code->compiled->sites.words + site->frame));
}

InstructionInfo *code_info_of_machine(const Code *code, const void *pc)
{
    if (code->tier == TIER_COMPILED)
        return &code->info[site_number(code->compiled, pc)];

    /* A bridge that has called compiled code is at an address in a stub, and like its last instruction. */
    size_t index = ((uintptr_t)pc - (uintptr_t)code->instructions) / sizeof(Instruction);
    return &code->info[MIN_OF(index, code->count - 1)];
}

bool site_is_raw_access(uint32_t code_offset, const void *pc)
{
    const Compiled *compiled = ((const Code *)metadata_at(code_offset))->compiled;
    if (compiled == NULL || compiled->sites.count == 0)
        return false;
    uint32_t site = site_number(compiled, pc);
    return compiled->machine.start + compiled->sites.offsets[site] == pc &&
           compiled->sites.details[site].kind == SITE_RAW_ACCESS;
}
