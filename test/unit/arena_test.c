/* test/unit/arena_test.c: Metaspace hands out zeroed, separate memory, and takes it back. */
#include "core/arena.h"
#include "test/tap.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_filled(const uint8_t *bytes, size_t size, uint8_t value)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != value)
            return false;
    }
    return true;
}

static void test_blocks(void)
{
    struct {
        uint8_t *bytes;
        size_t size;
    } blocks[200] = {0};
    unsigned seed = 1;
    bool zeroed = true, intact = true;
    for (int i = 0; i < 5000; i++) {
        size_t slot = (size_t)rand_r(&seed) % COUNT_OF(blocks);
        intact &= is_filled(blocks[slot].bytes, blocks[slot].size, (uint8_t)(slot + 1));
        metaspace_free(blocks[slot].bytes, blocks[slot].size);
        size_t size = blocks[slot].size = (size_t)rand_r(&seed) % ((size_t)8 << rand_r(&seed) % 15);
        blocks[slot].bytes = metaspace_allocate(size);
        zeroed &= is_filled(blocks[slot].bytes, size, 0);
        memset(blocks[slot].bytes, (int)slot + 1, size);
    }
    tap_ok(zeroed, "reused blocks are zeroed");
    tap_ok(intact, "blocks do not overlap");
}

static void test_release(void)
{
    static Arena arenas[4096];
    size_t before = metaspace_committed();
    char *last = NULL;
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        last = arena_copy(&arenas[i], "tiny", 5);
    tap_equal((long long)(metaspace_committed() - before), 256 * COUNT_OF(arenas),
              "a tiny arena takes 256 bytes");

    size_t page = (size_t)getpagesize();
    char *large = memset(arena_allocate(&arenas[0], 4 * MIB), 1, 4 * MIB);
    tap_ok(strcmp(last, "tiny") == 0, "a copy holds its source");
    for (size_t i = 0; i < COUNT_OF(arenas); i++)
        arena_release(&arenas[i]);
    tap_equal((long long)metaspace_committed(), (long long)before, "releasing gives everything back");

    unsigned char resident = 1;
    mincore((void *)align_up((size_t)large + MIB, page), page, &resident);
    tap_equal(resident & 1, 0, "released pages go back to the OS");

    bool reused = true;
    for (int i = 0; i < 1000; i++) { /* In all, more than Metaspace holds. */
        reused &= *(char *)arena_allocate(&arenas[0], 4 * MIB) == 0;
        arena_release(&arenas[0]);
    }
    tap_ok(reused, "released memory is reused");
}

static Arena shared;

static void *fill_shared_arena(void *mark)
{
    enum { COUNT = 20000, SIZE = 24 };
    uint8_t **blocks = (uint8_t **)malloc(COUNT * sizeof *blocks);
    for (int i = 0; i < COUNT; i++)
        blocks[i] = memset(arena_allocate(&shared, SIZE), *(uint8_t *)mark, SIZE);
    bool intact = true;
    for (int i = 0; i < COUNT; i++)
        intact &= is_filled(blocks[i], SIZE, *(uint8_t *)mark);
    free((void *)blocks);
    return intact ? mark : NULL;
}

static void test_racing_threads(void)
{
    uint8_t marks[] = {1, 2, 3, 4};
    pthread_t threads[COUNT_OF(marks)];
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        pthread_create(&threads[i], NULL, fill_shared_arena, &marks[i]);
    bool intact = true;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        void *result;
        pthread_join(threads[i], &result);
        intact &= result != NULL;
    }
    tap_ok(intact, "threads that share an arena get separate memory");
}

int main(void)
{
    tap_ok(metaspace_create(), "Metaspace is reserved");
    test_blocks();
    test_release();
    test_racing_threads();
    return tap_done();
}
