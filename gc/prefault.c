/* gc/prefault.c: a thread that maps pages ahead of the program and the collector. It never reads or changes
 * their contents, so it needs no safepoint, and it does no harm if it is late. */
#include "gc/prefault.h"

#include "core/options.h"
#include "core/pages.h"
#include "gc/spaces.h"
#include "threads/os.h"

#define THREAD_STACK_SIZE (256 * KIB)

/* Less than this is not worth waking the thread. More is not mapped in one call, since any mmap in the
 * process, such as one for a worker's stack, waits until that call returns. */
#define PIECE_SIZE (256 * KIB)

typedef struct Range {
    char *start, *end;
} Range;

static struct {
    OsMutex lock; /* Guards the other fields, and is never held across a system call. */
    Range wanted[SPACE_COUNT];
    uint32_t requests;
    bool started;
} queue;

/* Young spaces come first, since the program is about to fill Eden. An empty range means there is none. */
static Range take_piece(void)
{
    static const int order[] = {SPACE_EDEN, SPACE_SURVIVOR_0, SPACE_SURVIVOR_1, SPACE_OLD};
    Range piece = {NULL, NULL};
    os_mutex_lock(&queue.lock);
    for (size_t i = 0; i < COUNT_OF(order) && piece.start == piece.end; i++) {
        Range *range = &queue.wanted[order[i]];

        /* The space may have shrunk since the request. */
        char *end = page_below(load_relaxed(&heap.spaces[order[i]].end));
        range->end = MAX_OF(range->start, MIN_OF(range->end, end));
        piece = (Range){range->start,
                        MIN_OF(range->end, (char *)align_up((uintptr_t)range->start + 1, PIECE_SIZE))};
        range->start = piece.end;
    }
    os_mutex_unlock(&queue.lock);
    return piece;
}

static void *serve(void *unused)
{
    os_thread_set_name("GC Prefault");
    for (;;) {
        uint32_t requests = load_acquire(&queue.requests);
        for (Range piece = take_piece(); piece.start != piece.end; piece = take_piece())
            pages_populate(piece.start, (size_t)(piece.end - piece.start));
        os_wait(&queue.requests, requests, WAIT_FOREVER);
    }
    return NULL;
}

/* Returns false if the pages are there already, or nearly so. */
static bool want(Space *space, size_t above_top)
{
    char *top = load_relaxed(&space->top);
    char *start = page_below(MAX_OF(MAX_OF(top, space->untouched), space->prefaulted));
    char *end = page_below(top + MIN_OF(above_top, space_free(space)));
    if (start + PIECE_SIZE > end)
        return false;
    Range *range = &queue.wanted[space - heap.spaces];
    *range = (Range){range->start != range->end ? MIN_OF(range->start, start) : start, end};
    space->prefaulted = end;
    return true;
}

void prefault_request(size_t allocation, size_t survivors, size_t promotion)
{
    if (options.ActiveProcessorCount == 1 || options.stress_gc_interval != 0)
        return;
    os_mutex_lock(&queue.lock);
    int wanted = want(EDEN, allocation) + want(heap.to, survivors) + want(OLD, promotion);
    bool must_start = wanted != 0 && !queue.started;
    queue.started |= must_start;
    os_mutex_unlock(&queue.lock);

    if (must_start) {
        os_thread_start(serve, NULL, THREAD_STACK_SIZE);
    } else if (wanted != 0) {
        fetch_add(&queue.requests, 1);
        os_wake_one(&queue.requests);
    }
}

void prefault_beyond_promotion(char *start, size_t size)
{
    /* One piece lies between, so that other workers have mapped pages to go on with. */
    char *boundary = (char *)((uintptr_t)(start + size) & ~(PIECE_SIZE - 1));
    Range piece = {boundary + PIECE_SIZE, boundary + 2 * PIECE_SIZE};
    if (boundary <= start || piece.end > OLD->end)
        return;
    os_mutex_lock(&queue.lock);
    bool is_fresh = piece.end > MAX_OF(OLD->prefaulted, OLD->untouched);
    if (is_fresh)
        OLD->prefaulted = piece.end;
    os_mutex_unlock(&queue.lock);
    if (is_fresh)
        pages_populate(piece.start, PIECE_SIZE);
}

void prefault_cancel(void)
{
    os_mutex_lock(&queue.lock);
    for (int space = 0; space < SPACE_COUNT; space++) {
        Range *range = &queue.wanted[space];
        if (range->start != range->end)
            heap.spaces[space].prefaulted = MIN_OF(heap.spaces[space].prefaulted, range->start);
        range->end = range->start;
    }
    os_mutex_unlock(&queue.lock);
}
