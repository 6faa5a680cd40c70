/* test/unit/code_cache_test.c: the code cache is bounded, and reuses what it is given back. */
#include "runtime/compiler/x86/cache.h"
#include "runtime/compiler/x86/host.h"
#include "test/tap.h"

#define CACHE_BYTES (64 * KIB)
#define PIECE 1000 /* With its header, it takes 1 KiB. */

int main(void)
{
    if (!host_runs_machine_code()) {
        printf("1..0 # SKIP this system runs no machine code\n");
        return 0;
    }
    if (!tap_ok(cache_create(CACHE_BYTES, KIB), "a cache can be made"))
        return tap_done();

    const uint8_t *pieces[CACHE_BYTES / KIB + 1];
    size_t count = 0;
    while (count < COUNT_OF(pieces) && (pieces[count] = cache_take_code(PIECE)) != NULL)
        count++;
    tap_ok(count == CACHE_BYTES / KIB - 2, "it fills up, less what is reserved");
    if (count != CACHE_BYTES / KIB - 2)
        return tap_done();
    tap_ok(machine_cache_used() == count * KIB, "it counts what is used");

    uint8_t *writable = cache_writable(pieces[3]);
    ((CodeHeader *)writable)[-1].size = PIECE;
    writable[0] = 42;
    tap_ok(writable != pieces[3] && pieces[3][0] == 42, "code is written at another address");
    tap_ok(cache_code_at((uintptr_t)pieces[3] + PIECE - 1) == pieces[3], "an address leads to its code");
    tap_ok(cache_code_at((uintptr_t)pieces[3] + PIECE) == NULL, "but not one beyond it");

    cache_give_code(pieces[5], PIECE);
    cache_give_code(pieces[7], PIECE);
    tap_ok(cache_take_code(2 * PIECE) == NULL, "gaps that are apart stay apart");
    cache_give_code(pieces[6], PIECE);
    tap_ok(cache_take_code(3 * PIECE) == pieces[5], "those that touch are joined");

    Ref *cells = cache_take_cells(3);
    cells[1] = 7;
    cache_give_cells(cells, 3);
    tap_ok(cache_take_cells(2) == cells && cells[1] == 0, "cells are reused, and null again");
    return tap_done();
}
