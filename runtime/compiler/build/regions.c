/* runtime/compiler/build/regions.c: choosing the blocks to compile, ordering them, and finding their loops.
 */
#include "runtime/compiler/build/analysis.h"
#include "runtime/compiler/compiled.h"

/* A block that had run no more often when its counts were settled has been counted since. */
#define FEW_RUNS 4

#define MOST_SPANS 64
#define MOST_COPIES 8U /* Of each block, on average. */
#define EVERYWHERE (-1)
#define LEAST_TURNS 1.15F
#define MOST_TURNS 200.0F

typedef struct Span {
    int32_t first, last;
} Span;

typedef struct Finder {
    const Analysis *analysis;
    Scratch *scratch;
    bool keeps_cold;
    Span spans[MOST_SPANS]; /* The loops that may be entered in the middle, by their start. */
    uint32_t span_count;
    Region **by_ordinal;
    Region **postorder;
    uint32_t count, made, most_copies;
} Finder;

enum { UNVISITED, VISITING, VISITED };

static const Block *block_at(const Analysis *analysis, int32_t bci)
{
    return analysis->flow.subroutines[0].blocks[analysis->flow.ordinal_at[bci] - 1];
}

static bool has_run(const Analysis *analysis, int32_t bci)
{
    return load_relaxed(&analysis->method->profile->block_counts[analysis->flow.ordinal_at[bci] - 1]) != 0;
}

float block_weight(const Analysis *analysis, const Block *from, int32_t bci)
{
    const MethodProfile *profile = analysis->method->profile;
    const uint32_t *counts = profile_settled_counts(profile);
    if (load_relaxed(&counts[from->ordinal]) <= FEW_RUNS)
        counts = profile->block_counts;
    return MAX_OF((float)load_relaxed(&counts[analysis->flow.ordinal_at[bci] - 1]), 0.5F);
}

static void note_jump(int32_t *last_jump_to, int32_t from, int32_t to)
{
    if (to < from)
        last_jump_to[to] = from;
}

/* Lists the loops around `inside`, or all of them. This only shapes the graph, so it may go by the order of
 * the bytecode. */
static void find_spans(Finder *finder, int32_t inside)
{
    const Method *method = finder->analysis->method;
    int32_t *last_jump_to = scratch_array(finder->scratch, int32_t, method->bytecode_length);
    Bytecode bytecode;
    for (int32_t bci = MAX_OF(inside, 0); bci < method->bytecode_length; bci = bytecode.next) {
        bytecode_decode(method, bci, &bytecode);
        if (bytecode_is_branch(&bytecode) || bytecode_is_switch(&bytecode))
            note_jump(last_jump_to, bci, bytecode.operand);
        for (int32_t index = 0; bytecode_is_switch(&bytecode) && index < bytecode.extra; index++)
            note_jump(last_jump_to, bci, bytecode_switch_case(method, &bytecode, index).target);
    }
    int32_t end = inside == EVERYWHERE ? method->bytecode_length : inside;
    for (int32_t bci = 0; bci < end && finder->span_count < MOST_SPANS; bci++) {
        if (last_jump_to[bci] != 0)
            finder->spans[finder->span_count++] = (Span){bci, last_jump_to[bci]};
    }

    /* Of two that overlap, the first is made to contain the second. */
    for (Span *span = finder->spans; span != finder->spans + finder->span_count; span++) {
        for (const Span *later = span;
             later != finder->spans + finder->span_count && later->first <= span->last; later++)
            span->last = MAX_OF(span->last, later->last);
    }
}

/* A first turn begins with a jump into the middle of a loop, and ends when control leaves the loop or comes
 * to its start. `from` is NULL for the entry. */
static uint64_t first_turns_at(const Finder *finder, const Region *from, int32_t bci)
{
    uint64_t first_turns = 0;
    for (uint32_t index = 0; index < finder->span_count; index++) {
        Span span = finder->spans[index];
        bool was_outside = from == NULL || from->block->start < span.first || from->block->start > span.last;
        if (bci > span.first && bci <= span.last && (was_outside || (from->first_turns >> index & 1) != 0))
            first_turns |= UINT64_C(1) << index;
    }
    return first_turns;
}

static Region *region_for(Finder *finder, const Region *from, int32_t bci)
{
    const Block *block = block_at(finder->analysis, bci);
    /* With no room for more copies, the loop keeps its second way in and the method is refused. */
    uint64_t first_turns = finder->made < finder->most_copies ? first_turns_at(finder, from, bci) : 0;
    Region **place = &finder->by_ordinal[block->ordinal];
    while (*place != NULL && (*place)->first_turns != first_turns)
        place = &(*place)->next_copy;
    if (*place == NULL) {
        *place = scratch_array(finder->scratch, Region, 1);
        **place = (Region){.block = block, .first_turns = first_turns};
        finder->made++;
    }
    return *place;
}

const Region *region_successor(const Region *region, int32_t bci)
{
    for (uint32_t index = 0; index < region->successor_count; index++) {
        if (region->successors[index]->block->start == bci)
            return region->successors[index];
    }
    return NULL;
}

static void link_to(Finder *finder, Region *region, int32_t bci, bool even_if_cold)
{
    if ((even_if_cold || has_run(finder->analysis, bci)) && region_successor(region, bci) == NULL) {
        Region *successor = region_for(finder, region, bci);
        region->successors[region->successor_count++] = successor;
        successor->predecessor_count++;
    }
}

static void find_successors(Finder *finder, Region *region)
{
    const Analysis *analysis = finder->analysis;
    const Method *method = analysis->method;
    const Block *block = region->block;
    Bytecode last = {.next = block->start};
    bool may_throw = finder->keeps_cold;
    while (last.next < block->end) {
        bytecode_decode(method, last.next, &last);
        may_throw |= (last.opcode >= BC_invokevirtual && last.opcode <= BC_athrow) ||
                     (method->handler_count != 0 && method_has_trapped(method, last.bci));
    }
    int32_t cases = bytecode_is_switch(&last) ? last.extra : 0;
    region->successors = scratch_array(finder->scratch, Region *, 2 + cases + method->handler_count);

    if (bytecode_is_switch(&last)) {
        link_to(finder, region, last.operand, finder->keeps_cold);
        for (int32_t index = 0; index < cases; index++)
            link_to(finder, region, bytecode_switch_case(method, &last, index).target, finder->keeps_cold);
    } else if (bytecode_is_branch(&last) && bytecode_falls_through(&last)) {
        bool keeps_both = finder->keeps_cold || method_has_trapped(method, last.bci) ||
                          (!has_run(analysis, last.operand) && !has_run(analysis, last.next));
        link_to(finder, region, last.operand, keeps_both);
        link_to(finder, region, last.next, keeps_both);
    } else if (bytecode_is_branch(&last) || bytecode_falls_through(&last)) {
        link_to(finder, region, bytecode_is_branch(&last) ? last.operand : last.next, true);
    }
    for (const ExceptionHandler *row = method->handlers; row != method->handlers + method->handler_count;
         row++) {
        if (may_throw && handler_covers(row, block) && row->handler != block->start)
            link_to(finder, region, row->handler, false);
    }
}

static void visit(Finder *finder, Region *region)
{
    region->visit = VISITING;
    find_successors(finder, region);
    for (uint32_t index = 0; index < region->successor_count; index++) {
        Region *successor = region->successors[index];
        successor->is_header |= successor->visit == VISITING;
        if (successor->visit == UNVISITED)
            visit(finder, successor);
    }
    region->visit = VISITED;
    finder->postorder[finder->count++] = region;
}

static void list_predecessors(const Regions *regions, Scratch *scratch)
{
    for (uint32_t index = 0; index < regions->count; index++) {
        Region *region = regions->order[index];
        region->predecessors = scratch_array(scratch, Region *, region->predecessor_count);
        region->predecessor_count = 0;
    }
    for (uint32_t index = 0; index < regions->count; index++) {
        Region *region = regions->order[index];
        for (Region **next = region->successors; next != region->successors + region->successor_count; next++)
            (*next)->predecessors[(*next)->predecessor_count++] = region;
    }
}

bool region_is_in_loop(const Region *region, const Region *header)
{
    const Region *loop = region->loop;
    while (loop != NULL && loop != header)
        loop = loop->outer;
    return loop != NULL;
}

static void note_writes(const Analysis *analysis, const Block *block, uint64_t *written)
{
    Bytecode bytecode;
    for (int32_t bci = block->start; bci < block->end; bci = bytecode.next) {
        bytecode_decode(analysis->method, bci, &bytecode);
        if ((bytecode.opcode >= BC_istore && bytecode.opcode <= BC_astore) || bytecode.opcode == BC_iinc)
            written[bytecode.operand / 64] |= UINT64_C(1) << (bytecode.operand % 64);
    }
}

/* Walks back from `region` to the header. The loops inside have been found, and each is passed in one step.
 * Returns false if the walk gets round the header. */
static bool gather_loop(const Analysis *analysis, Region *header, Region *region)
{
    while (region->loop != NULL && region->loop != header &&
           (region->loop != region || region->outer != NULL))
        region = region->loop != region ? region->loop : region->outer;
    if (region->loop == header)
        return true;
    if (region->index < header->index)
        return false;
    if (region->loop == NULL) {
        region->loop = header;
        note_writes(analysis, region->block, header->written);
    } else {
        region->outer = header;
        for (uint32_t word = 0; word < analysis->live_words; word++)
            header->written[word] |= region->written[word];
    }
    for (uint32_t index = 0; index < region->predecessor_count; index++) {
        if (!gather_loop(analysis, header, region->predecessors[index]))
            return false;
    }
    return true;
}

static bool find_loop(const Analysis *analysis, Region *header, Scratch *scratch)
{
    header->loop = header;
    header->written = scratch_array(scratch, uint64_t, analysis->live_words);
    note_writes(analysis, header->block, header->written);
    float entries = 0;
    for (uint32_t index = 0; index < header->predecessor_count; index++) {
        Region *predecessor = header->predecessors[index];
        if (predecessor->index < header->index)
            entries += block_weight(analysis, header->block, predecessor->block->start);
        else if (!gather_loop(analysis, header, predecessor))
            return false;
    }

    /* Nothing counts the entries of a loop that starts its method, but the turns that went round say the
     * same. */
    float runs = block_weight(analysis, header->block, header->block->start);
    if (entries == 0) {
        entries = runs;
        for (uint32_t index = 0; index < header->predecessor_count; index++)
            entries -= block_weight(analysis, header->block, header->predecessors[index]->block->start);
    }
    header->turns = MAX_OF(LEAST_TURNS, MIN_OF(runs / MAX_OF(entries, 1), MOST_TURNS));
    return true;
}

static Regions *order_regions(Finder finder, int32_t start)
{
    const Analysis *analysis = finder.analysis;
    uint32_t blocks = analysis->flow.block_count;
    finder.most_copies = finder.span_count == 0 ? 0 : MOST_COPIES * blocks;
    finder.by_ordinal = scratch_array(finder.scratch, Region *, blocks);
    finder.postorder = scratch_array(finder.scratch, Region *, finder.most_copies + blocks);
    visit(&finder, region_for(&finder, NULL, start));

    Regions *regions = scratch_array(finder.scratch, Regions, 1);
    *regions = (Regions){scratch_array(finder.scratch, Region *, finder.count), finder.count};
    for (uint32_t index = 0; index < finder.count; index++) {
        regions->order[index] = finder.postorder[finder.count - 1 - index];
        regions->order[index]->index = index;
    }
    list_predecessors(regions, finder.scratch);
    for (uint32_t index = 0; index < finder.count; index++) {
        if (finder.postorder[index]->is_header &&
            !find_loop(analysis, finder.postorder[index], finder.scratch))
            return NULL;
    }
    return regions;
}

Regions *find_regions(const Analysis *analysis, int32_t start, bool keeps_cold, Scratch *scratch)
{
    Finder finder = {.analysis = analysis, .scratch = scratch, .keeps_cold = keeps_cold};
    if (start != 0)
        find_spans(&finder, start);
    Regions *regions = order_regions(finder, start);
    if (regions != NULL)
        return regions;

    /* Some loop has two ways in, as where a coroutine resumes. */
    finder.span_count = 0;
    find_spans(&finder, EVERYWHERE);
    return order_regions(finder, start);
}
