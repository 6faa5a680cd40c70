/* test/unit/symbol_test.c: equal text gives one symbol, however threads race, until nothing holds it. */
#include "core/symbol.h"

#include "core/arena.h"
#include "test/tap.h"

#include <pthread.h>

enum { THREADS = 3, NAMES = 100000 }; /* Enough names for the table to grow under its readers. */

typedef struct Racer {
    SymbolSet holder;
    const Symbol *symbols[NAMES];
} Racer;

static Racer racers[THREADS];

static size_t spell(char *text, int number)
{
    return (size_t)sprintf(text, "%.*s%d", number % 20, "package/of/the/class", number);
}

static void *intern_all(void *argument)
{
    Racer *racer = argument;
    char text[32];
    for (int number = 0; number < NAMES; number++)
        racer->symbols[number] = symbol_intern(&racer->holder, text, spell(text, number));
    return NULL;
}

static int count_found(void)
{
    char text[32];
    int found = 0;
    for (int number = 0; number < NAMES; number++) {
        const Symbol *symbol = symbol_find(text, spell(text, number));
        found += symbol == racers[0].symbols[number] && symbol_is(symbol, text);
    }
    return found;
}

int main(void)
{
    vm_check(metaspace_create());
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        vm_check(pthread_create(&threads[i], NULL, intern_all, &racers[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 1; i < THREADS; i++)
        tap_ok(memcmp(racers[i].symbols, racers[0].symbols, sizeof racers[0].symbols) == 0, "racer %d agrees",
               i);

    for (int i = 1; i < THREADS; i++)
        symbol_set_release(&racers[i].holder);
    symbol_table_sweep();
    tap_equal(count_found(), NAMES, "one holder is enough");

    symbol_of("p1");
    size_t used = metaspace_used();
    symbol_set_release(&racers[0].holder);
    symbol_table_sweep();
    tap_equal(count_found(), 1, "without a holder, only the one made permanent stays");
    tap_ok(metaspace_used() < used / 4, "their memory is given back");
    return tap_done();
}
