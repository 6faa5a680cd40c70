/* The C side of the foreign function tests. */
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))

/* Each of these travels in its own way, on x86-64 or on aarch64. */
typedef struct {
    int8_t a, b, c;
} Bytes;

typedef struct {
    int64_t a, b;
} Longs;

typedef struct {
    double a, b;
} Doubles;

typedef struct {
    float a, b, c;
} Floats;

typedef struct {
    double a, b, c, d;
} FourDoubles;

typedef struct {
    int64_t a;
    double b;
} LongAndDouble;

typedef struct {
    double a;
    int32_t b;
} DoubleAndInt;

typedef struct {
    int64_t a, b, c, d, e;
} Large;

/* Passes `value` through `change`, between arguments that would show a shift of registers. */
#define THROUGH(Type)                                                    \
    EXPORT Type through_##Type(int32_t before, Type value, double after, \
                               Type (*change)(int32_t, Type, double))    \
    {                                                                    \
        value.a += 1;                                                    \
        Type changed = change(before, value, after);                     \
        changed.b += 100;                                                \
        return changed;                                                  \
    }

THROUGH(Bytes)
THROUGH(Longs)
THROUGH(Doubles)
THROUGH(Floats)
THROUGH(FourDoubles)
THROUGH(LongAndDouble)
THROUGH(DoubleAndInt)
THROUGH(Large)

#define ECHO(name, Type)                                    \
    EXPORT Type echo_##name(Type value, Type (*echo)(Type)) \
    {                                                       \
        return echo(value);                                 \
    }

ECHO(boolean, bool)
ECHO(byte, int8_t)
ECHO(char, uint16_t)
ECHO(short, int16_t)
ECHO(int, int32_t)
ECHO(long, int64_t)
ECHO(float, float)
ECHO(double, double)

/* More of both kinds than there are registers. */
#define PAIRS(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(h), X(i), X(j)
#define PARAMETERS(name) int32_t name, float name##_real
#define NEGATED(name) -(name), -name##_real

EXPORT double negate_many(PAIRS(PARAMETERS), double (*receive)(PAIRS(PARAMETERS)))
{
    return receive(PAIRS(NEGATED));
}

EXPORT double sum_doubles(int count, ...)
{
    va_list values;
    va_start(values, count);
    double sum = 0;
    while (count-- > 0)
        sum += va_arg(values, double);
    va_end(values);
    return sum;
}

EXPORT void square_all(int32_t *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] *= values[i];
    errno = count;
}

static void *call_twice(void *task)
{
    ((void (*)(void))task)();
    ((void (*)(void))task)();
    return NULL;
}

EXPORT void call_on_new_thread(void (*task)(void))
{
    pthread_t thread;
    pthread_create(&thread, NULL, call_twice, (void *)task);
    pthread_join(thread, NULL);
}
