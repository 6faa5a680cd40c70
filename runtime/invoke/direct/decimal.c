/* runtime/invoke/direct/decimal.c: writing digits, two at a time. */
#include "runtime/invoke/direct/decimal.h"

#include <string.h>

const uint64_t powers_of_ten[MOST_DECIMAL_LENGTH] = {1U,
                                                     10U,
                                                     100U,
                                                     1000U,
                                                     10000U,
                                                     100000U,
                                                     1000000U,
                                                     10000000U,
                                                     100000000U,
                                                     1000000000U,
                                                     10000000000U,
                                                     100000000000U,
                                                     1000000000000U,
                                                     10000000000000U,
                                                     100000000000000U,
                                                     1000000000000000U,
                                                     10000000000000000U,
                                                     100000000000000000U,
                                                     1000000000000000000U,
                                                     10000000000000000000U};

#define TEN_PAIRS(tens) \
    tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"

static const char pairs[] = TEN_PAIRS("0") TEN_PAIRS("1") TEN_PAIRS("2") TEN_PAIRS("3") TEN_PAIRS("4")
    TEN_PAIRS("5") TEN_PAIRS("6") TEN_PAIRS("7") TEN_PAIRS("8") TEN_PAIRS("9");

void decimal_write_before(char *end, int64_t value)
{
    uint64_t rest = magnitude_of(value);
    for (; rest >= 100; rest /= 100)
        memcpy(end -= 2, pairs + 2 * (rest % 100), 2);
    if (rest >= 10)
        memcpy(end -= 2, pairs + 2 * rest, 2);
    else
        *--end = (char)('0' + rest);
    if (value < 0)
        end[-1] = '-';
}

ShortcutResult decimal_shortcut(Thread *self, Slot *arguments)
{
    decimal_write_before((char *)array_data(ref_decode_nonnull(ARGUMENT(arguments, 0).ref)) +
                             ARGUMENT(arguments, 1).i,
                         ARGUMENT(arguments, 2).j);
    return (ShortcutResult){.done = true};
}
