/* test/tap.h: the Test Anything Protocol, for unit tests written in C.
 *
 * A test calls tap_ok or tap_equal once for each claim, from one thread, and returns tap_done()
 * from main. */
#ifndef HEDDLE_TEST_TAP_H
#define HEDDLE_TEST_TAP_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

static int tap_count;
static int tap_failures;

/* Reports one claim, named by a printf format. Returns `passed`. */
__attribute__((format(printf, 2, 3))) static inline bool tap_ok(bool passed, const char *format, ...)
{
    printf("%s %d - ", passed ? "ok" : "not ok", ++tap_count);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout); /* A later crash must not take this line with it. */
    tap_failures += !passed;
    return passed;
}

/* Reports the claim that two integers are equal, showing both if they are not. */
static inline bool tap_equal(long long actual, long long expected, const char *name)
{
    if (tap_ok(actual == expected, "%s", name))
        return true;
    printf("# expected %lld, got %lld\n", expected, actual);
    return false;
}

/* Prints the plan, and returns the test's exit status. */
static inline int tap_done(void)
{
    printf("1..%d\n", tap_count);
    return tap_failures > 0;
}

#endif
