/* gc/sizing.c: the heap's sizing policy.
 *
 * The young generation starts small enough to stay in the processor's cache, and doubles while its
 * collections take too much of the run. The old generation's capacity is the point at which it is collected:
 * a multiple of what the last full collection left, so that the work stays in proportion to the allocation.
 * That point is put off while nearly all objects survive, since a collection would then find little to free.
 * When the two would exceed -Xmx, the young generation gives way.
 *
 * Invariant: between collections, the capacities add up to no more than MaxHeapSize plus OVERDRAFT. */
#include "gc/sizing.h"

#include "core/options.h"
#include "core/output.h"
#include "gc/prefault.h"
#include "gc/spaces.h"
#include "gc/statistics.h"

#define SMALLEST_HEAP (2 * MIB)
#define SMALLEST_YOUNG (192 * KIB)
#define DEFAULT_INITIAL_HEAP (42 * MIB)
#define DEFAULT_YOUNG (10 * MIB)

/* A Ref reaches 32 GiB, which must hold the ranges of all the spaces. */
#define LARGEST_SPAN (32 * GIB - 64 * MIB)
#define LARGEST_HEAP (31 * GIB)

/* By this much, objects that the program is owed may exceed the old generation's capacity, and -Xmx. */
#define OVERDRAFT (256 * KIB)

/* The young generation may grow to this, or to half of the old objects. */
#define YOUNG_ALLOWANCE (40 * MIB)

/* After this much allocation, up to that much of the old generation may be mapped for the first promotion. */
#define FIRST_SIGN_OF_GROWTH (4 * MIB)
#define LARGEST_FIRST_PREFAULT (32 * MIB)

/* Doubling Eden saves half of the pauses, so it waits until they have cost twice what the OS may take to
 * supply the memory. */
#define PAUSED_NANOS_PER_FRESH_MIB 1200000

/* The shares of the run that collections may take. */
#define YOUNG_SHARE_TO_GROW 0.03
#define YOUNG_SHARE_TO_SHRINK 0.003
#define FULL_SHARE_TO_GROW 0.10
#define COLLECTIONS_TO_SHRINK 32

/* A program is building up its data while collections free less than this fraction of what they examine.
 * Its old generation may then grow by that factor, or to the allowance, without being collected. */
#define BUILDING_GARBAGE_FRACTION 4
#define BUILDING_GROWTH 6
#define BUILDING_ALLOWANCE (192 * MIB)
#define OLD_PER_YOUNG_WHILE_BUILDING 64

/* The cost of one kind of collection, with recent ones weighing most. */
typedef struct Cost {
    double paused, elapsed;
    int64_t last_end;
} Cost;

static struct {
    size_t young_wanted, young_least, young_most;
    size_t old_wanted, old_least;
    size_t old_ceiling; /* How far `old_wanted` may rise before the next full collection, or 0. */
    size_t expected_promotion;
    Cost young_cost, full_cost;
    unsigned cheap_collections;
    int64_t paused_at_this_size;

    /* Held back until the first OutOfMemoryError, so that there is room to throw and to handle it. */
    size_t reserve;
    bool reserve_released;
    size_t initial[SPACE_COUNT];
} policy;

static size_t clamp(size_t size, size_t least, size_t most)
{
    return MIN_OF(MAX_OF(size, least), most);
}

static size_t whole_grains(size_t size)
{
    return size / SPACE_GRAIN * SPACE_GRAIN;
}

static size_t survivor_part(size_t young)
{
    return whole_grains(young / (options.SurvivorRatio + (size_t)2));
}

static size_t eden_part(size_t young)
{
    return whole_grains(young - 2 * survivor_part(young));
}

/* What the heap has left beside the old generation's objects and `request` more bytes. */
static size_t room_beside(size_t request)
{
    return options.MaxHeapSize - MIN_OF(space_used(OLD) + request, options.MaxHeapSize);
}

static size_t room_beside_young(void)
{
    return options.MaxHeapSize - MIN_OF(young_capacity(), options.MaxHeapSize);
}

/* Gives every space its capacity, with `old_request` bytes free in the old generation. */
static void resize_spaces(size_t old_request)
{
    /* The young generation leaves room for its own promotion; or if the user sized it, for mirrors. */
    size_t room = room_beside(old_request);
    size_t young = MIN_OF(policy.young_wanted, options.NewSize != 0 ? room - room / 16 : room / 2);
    space_resize(EDEN, eden_part(young));
    space_resize(heap.from, survivor_part(young));
    space_resize(heap.to, survivor_part(young));

    size_t old = align_up(MAX_OF(policy.old_wanted, space_used(OLD) + old_request), SPACE_GRAIN);
    space_resize(OLD, MIN_OF(old, room_beside_young()));
}

static bool settle_heap_sizes(Text *problem)
{
    if (options.MaxHeapSize < SMALLEST_HEAP) {
        text_printf(problem, "Too small maximum heap");
        return false;
    }
    if (options.InitialHeapSize > options.MaxHeapSize) {
        text_printf(problem, "Initial heap size set to a larger value than the maximum heap size");
        return false;
    }
    if (options.InitialHeapSize != 0 && options.InitialHeapSize < MIB) {
        text_printf(problem, "Too small initial heap");
        return false;
    }
    if (options.MaxHeapSize > LARGEST_HEAP)
        vm_warning("The heap is limited to %zu GiB, which 32-bit references can reach", LARGEST_HEAP / GIB);
    options.MaxHeapSize = align_up(MIN_OF(options.MaxHeapSize, LARGEST_HEAP), HUGE_PAGE);
    options.InitialHeapSize = align_up(MIN_OF(options.InitialHeapSize, options.MaxHeapSize), SPACE_GRAIN);
    return true;
}

static size_t ceiling_while_building(size_t live)
{
    return options.MaxHeapFreeRatio == 100 ? MAX_OF(BUILDING_GROWTH * live, BUILDING_ALLOWANCE) : 0;
}

static void settle_generations(void)
{
    size_t maximum = options.MaxHeapSize, parts = options.NewRatio + (size_t)1;
    size_t most = options.MaxNewSize != 0 ? options.MaxNewSize : MAX_OF(maximum / parts, options.NewSize);
    most = MIN_OF(most, MIN_OF(maximum - maximum / 16, (LARGEST_SPAN - maximum) / 3 * 2));
    options.MaxNewSize = policy.young_most = MAX_OF(whole_grains(most), SMALLEST_YOUNG);

    size_t first = options.InitialHeapSize != 0 ? options.InitialHeapSize / parts : DEFAULT_YOUNG;
    first = options.NewSize != 0 ? options.NewSize : first;
    policy.young_wanted = policy.young_least = clamp(whole_grains(first), SMALLEST_YOUNG, policy.young_most);

    if (options.InitialHeapSize == 0)
        options.InitialHeapSize = MIN_OF(DEFAULT_INITIAL_HEAP - DEFAULT_YOUNG + policy.young_least, maximum);
    policy.old_wanted = policy.old_least =
        MAX_OF(options.InitialHeapSize, policy.young_least + MIB / 2) - policy.young_least;
    policy.old_ceiling = ceiling_while_building(0);
    policy.reserve = MIN_OF(maximum / 64, MIB);
}

bool sizing_begin(Text *problem)
{
    options.SurvivorRatio = MAX_OF(options.SurvivorRatio, 1);
    if (!settle_heap_sizes(problem))
        return false;
    settle_generations();

    /* Promotion leaves gaps between the workers' buffers, so the old range is larger than the heap. */
    size_t old_limit = options.MaxHeapSize + policy.young_most / 2 + 2 * HUGE_PAGE;
    size_t eden_limit = eden_part(policy.young_most) + 2 * SPACE_GRAIN;
    if (!spaces_reserve(old_limit, eden_limit, survivor_part(policy.young_most) + SPACE_GRAIN)) {
        text_printf(problem, "Could not reserve enough space for %zuKB object heap",
                    options.MaxHeapSize / KIB);
        return false;
    }
    resize_spaces(0);
    for (int space = 0; space < SPACE_COUNT; space++)
        policy.initial[space] = space_capacity(&heap.spaces[space]);
    return true;
}

char *sizing_overdraft_end(void)
{
    /* The capacity rises to hold what was overdrawn, so it cannot be the only bound. */
    return OLD->base + MIN_OF(space_capacity(OLD), room_beside_young()) + OVERDRAFT;
}

size_t sizing_limit(int space)
{
    if (space == SPACE_OLD)
        return options.MaxHeapSize - (options.NewSize != 0 ? policy.young_least : 0);
    return space == SPACE_EDEN ? eden_part(policy.young_most) : survivor_part(policy.young_most);
}

size_t sizing_initial(int space)
{
    return policy.initial[space];
}

bool sizing_is_for_old(size_t size)
{
    return size > space_capacity(EDEN) / 2 ||
           (options.PretenureSizeThreshold != 0 && size >= options.PretenureSizeThreshold);
}

bool sizing_promotion_is_safe(void)
{
    return space_free(OLD) >= MIN_OF(young_used(), policy.expected_promotion);
}

/* Returns the share of the recent run that went into this kind of collection. */
static double add_pause(Cost *cost, int64_t pause_nanos)
{
    int64_t now = heap_age_nanos();
    cost->paused = cost->paused / 2 + (double)pause_nanos;
    cost->elapsed = cost->elapsed / 2 + (double)(now - cost->last_end);
    cost->last_end = now;
    return cost->paused / (cost->elapsed + 1);
}

static size_t young_allowed(void)
{
    return clamp(MAX_OF(YOUNG_ALLOWANCE, space_used(OLD) / 2), policy.young_least, policy.young_most);
}

static void want_young(size_t size)
{
    policy.young_wanted = clamp(size, policy.young_least, young_allowed());
    policy.cheap_collections = 0;
    policy.paused_at_this_size = 0;
}

/* An average, with a margin for error. */
static void expect_promotion(size_t promoted)
{
    policy.expected_promotion = (policy.expected_promotion + promoted + promoted / 4) / 2;
}

void sizing_before_first(size_t used, size_t size)
{
    /* A program that has filled half of Eden will probably fill the rest. */
    size_t eden = space_capacity(EDEN), middle = eden / 2;
    if (used <= middle && middle < used + size)
        prefault_request(eden, space_capacity(heap.to), 0);

    /* One that was given a large -Xms is expected to keep much, and starts by building that up. */
    if (used <= FIRST_SIGN_OF_GROWTH && FIRST_SIGN_OF_GROWTH < used + size &&
        policy.old_least > DEFAULT_INITIAL_HEAP)
        prefault_request(0, 0, MIN_OF(eden, LARGEST_FIRST_PREFAULT));
}

static bool is_building(size_t examined, size_t survived)
{
    return survived > examined - examined / BUILDING_GARBAGE_FRACTION;
}

/* Copying costs the same for each byte in an Eden of any size, so while nearly all bytes are copied a larger
 * one would only leave the cache. It still keeps pace with the card table, which every collection reads. */
static void adapt_young(int64_t pause_nanos, bool building)
{
    double share = add_pause(&policy.young_cost, pause_nanos);
    size_t size = policy.young_wanted;
    policy.paused_at_this_size += pause_nanos;
    bool growth_pays = building
                           ? size < space_used(OLD) / OLD_PER_YOUNG_WHILE_BUILDING
                           : policy.paused_at_this_size > (int64_t)(size / MIB) * PAUSED_NANOS_PER_FRESH_MIB;
    if (share > YOUNG_SHARE_TO_GROW && growth_pays && options.stress_gc_interval == 0)
        want_young(2 * size);
    else if (share > YOUNG_SHARE_TO_SHRINK)
        policy.cheap_collections = 0;
    else if (++policy.cheap_collections == COLLECTIONS_TO_SHRINK)
        want_young(size / 2);
}

void sizing_after_young(size_t examined, size_t promoted, int64_t pause_nanos)
{
    expect_promotion(promoted);
    size_t survivors = space_used(heap.from), young = policy.young_wanted, old = policy.old_wanted;
    bool building = policy.old_ceiling != 0 && is_building(examined, promoted + survivors);
    adapt_young(pause_nanos, building);

    /* As if a full collection had just found everything alive. */
    if (building)
        policy.old_wanted =
            MAX_OF(old, MIN_OF(2 * (space_used(OLD) + policy.young_wanted), policy.old_ceiling));
    if (policy.young_wanted != young || policy.old_wanted != old)
        resize_spaces(0);

    /* The next collection may also promote all that is now in From. */
    size_t promotion = survivors + 2 * MAX_OF(promoted, policy.expected_promotion);
    prefault_request(SIZE_MAX, 2 * survivors, MIN_OF(promotion, young_capacity()));
}

/* The capacity of which `live` bytes leave `percent` free. */
static size_t capacity_leaving_free(size_t live, unsigned percent)
{
    return percent == 100 ? options.MaxHeapSize : live * 100 / (100 - percent);
}

bool sizing_after_full(size_t request, size_t examined, size_t promoted, int64_t pause_nanos)
{
    size_t room = room_beside(0);
    if (room >= 2 * policy.reserve)
        policy.reserve_released = false;
    bool fits = request + (policy.reserve_released ? 0 : policy.reserve) <= room;
    size_t live = space_used(OLD) + (fits ? request : 0);

    /* A collection that no allocation forced is a sign that the program wants to be small. */
    want_young(request == 0 ? policy.young_wanted / 2 : policy.young_wanted);

    /* If large arrays are what forces these collections, Eden becomes large enough for them to die in. */
    bool costly = add_pause(&policy.full_cost, pause_nanos) > FULL_SHARE_TO_GROW;
    if (costly && 3 * request > policy.young_wanted && 3 * request <= young_allowed())
        want_young(3 * request);

    size_t factor = costly ? 3 : 2;
    size_t old = clamp(MAX_OF(live * factor, live + policy.young_wanted),
                       capacity_leaving_free(live, options.MinHeapFreeRatio),
                       capacity_leaving_free(live, options.MaxHeapFreeRatio));
    policy.old_wanted = MAX_OF(policy.old_least, old);
    policy.old_ceiling = is_building(examined, space_used(OLD)) ? ceiling_while_building(live) : 0;

    /* A young collection would have kept some of these in To. */
    expect_promotion(promoted - MIN_OF(promoted, space_capacity(heap.to)));
    resize_spaces(fits ? request : 0);
    if (request != 0)
        prefault_request(SIZE_MAX, 0, 2 * policy.expected_promotion);
    return fits;
}

void sizing_release_reserve(size_t request)
{
    if (request <= room_beside(0))
        policy.reserve_released = true;
}
