/* runtime/intrinsics/big_integer.c: the inner loops of BigInteger.
 *
 * The library keeps a magnitude as ints with the most significant first. The products here work on 64-bit
 * limbs with the least significant first, which takes a quarter of the multiplications. */
#include "core/scratch.h"
#include "core/vm.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "runtime/intrinsics/intrinsics.h"
#include "threads/error.h"
#include "threads/safepoint.h"

#include <stdlib.h>

typedef uint64_t Limb;
typedef unsigned __int128 DoubleLimb;

/* The library's limit for Montgomery's method. Longer numbers do not go on the C stack. */
#define MOST_LIMBS 256

/* A product of more limb pairs than this lets the world stop meanwhile. */
#define MOST_UNINTERRUPTED_PAIRS (1 << 18)

static size_t limbs_for(int64_t ints)
{
    return ((size_t)ints + 1) / 2;
}

ALWAYS_INLINE Limb load_limb(const uint32_t *pair)
{
    return (Limb)pair[0] << 32 | pair[1];
}

ALWAYS_INLINE void store_limb(uint32_t *pair, Limb limb)
{
    pair[0] = (uint32_t)(limb >> 32);
    pair[1] = (uint32_t)limb;
}

static void read_limbs(Limb *limbs, const uint32_t *ints, size_t count)
{
    for (; count >= 2; count -= 2)
        *limbs++ = load_limb(ints + count - 2);
    if (count == 1)
        *limbs = ints[0];
}

static void write_limbs(uint32_t *ints, const Limb *limbs, size_t count)
{
    for (; count >= 2; count -= 2)
        store_limb(ints + count - 2, *limbs++);
    if (count == 1)
        ints[0] = (uint32_t)*limbs;
}

/* A product is summed a column at a time, as on paper, so that the carries stay in three registers. */
typedef struct Column {
    DoubleLimb low;
    Limb high;
} Column;

ALWAYS_INLINE void column_add(Column *column, DoubleLimb value)
{
    column->low += value;
    column->high += column->low < value;
}

/* Adds a[i] * b[place - i], for each i from `first` and below `end`. */
ALWAYS_INLINE void column_add_products(Column *column, const Limb *a, const Limb *b, size_t place,
                                       size_t first, size_t end)
{
    _Pragma("GCC unroll 2") for (size_t i = first; i < end; i++)
        column_add(column, (DoubleLimb)a[i] * b[place - i]);
}

/* Returns the column's limb, and leaves the carry into the next. */
ALWAYS_INLINE Limb column_finish(Column *column)
{
    Limb limb = (Limb)column->low;
    *column = (Column){column->low >> 64 | (DoubleLimb)column->high << 64, 0};
    return limb;
}

/* The lowest limb of one factor that reaches a place, when the other has `length` limbs. */
ALWAYS_INLINE size_t first_reaching(size_t place, size_t length)
{
    return place < length ? 0 : place - length + 1;
}

static void multiply(Limb *product, const Limb *a, size_t a_length, const Limb *b, size_t b_length)
{
    Column column = {0};
    for (size_t place = 0; place < a_length + b_length; place++) {
        column_add_products(&column, a, b, place, first_reaching(place, b_length),
                            MIN_OF(place + 1, a_length));
        product[place] = column_finish(&column);
    }
}

/* Each product of two different limbs occurs twice, and is made once. */
static void square(Limb *product, const Limb *a, size_t length)
{
    Column column = {0};
    for (size_t place = 0; place < 2 * length; place++) {
        Column half = {0};
        column_add_products(&half, a, a, place, first_reaching(place, length), (place + 1) / 2);
        column.high += 2 * half.high;
        column_add(&column, half.low);
        column_add(&column, half.low);
        if (place % 2 == 0)
            column_add(&column, (DoubleLimb)a[place / 2] * a[place / 2]);
        product[place] = column_finish(&column);
    }
}

static bool is_below(const Limb *a, const Limb *b, size_t length)
{
    while (length > 1 && a[length - 1] == b[length - 1])
        length--;
    return a[length - 1] < b[length - 1];
}

/* Returns the borrow. */
static Limb subtract(Limb *a, const Limb *b, size_t length)
{
    Limb borrow = 0;
    for (size_t i = 0; i < length; i++) {
        DoubleLimb difference = (DoubleLimb)a[i] - b[i] - borrow;
        a[i] = (Limb)difference;
        borrow = (Limb)(difference >> 64) & 1;
    }
    return borrow;
}

/* Montgomery's reduction: adds the multiple of the modulus that clears the low half of `product`, and leaves
 * the remainder in the high half. `inverse` times the modulus is -1 in the lowest limb. */
static void reduce(Limb *product, const Limb *modulus, size_t length, Limb inverse)
{
    Column column = {0};
    for (size_t place = 0; place < length; place++) {
        column_add(&column, product[place]);
        column_add_products(&column, product, modulus, place, 0, place);
        product[place] = (Limb)column.low * inverse; /* The low half now holds the multiplier. */
        column_add(&column, (DoubleLimb)product[place] * modulus[0]);
        column_finish(&column);
    }
    for (size_t place = length; place < 2 * length; place++) {
        column_add(&column, product[place]);
        column_add_products(&column, product, modulus, place, first_reaching(place, length), length);
        product[place] = column_finish(&column);
    }
    /* The factors were below the modulus, so the sum is below twice the modulus. */
    if (column.low != 0 || !is_below(product + length, modulus, length))
        subtract(product + length, modulus, length);
}

static uint32_t *ints_argument(Slot *arguments, unsigned index, int64_t count)
{
    return ELEMENTS(uint32_t, object_argument(arguments, index), 0, count);
}

/* The arguments are one or two factors, and then (modulus, length, inverse, result). */
static ShortcutResult montgomery_product(Slot *arguments, unsigned factors)
{
    int32_t count = int_argument(arguments, factors + 1);
    const uint32_t *a = ints_argument(arguments, 0, count), *b = ints_argument(arguments, factors - 1, count),
                   *modulus = ints_argument(arguments, factors, count);
    uint32_t *result = ints_argument(arguments, factors + 4, count);
    size_t length = limbs_for(count);
    if (a == NULL || b == NULL || modulus == NULL || result == NULL || count % 2 != 0 || length == 0 ||
        length > MOST_LIMBS)
        return DECLINED;

    Limb one[MOST_LIMBS], other[MOST_LIMBS], product[2 * MOST_LIMBS];
    read_limbs(one, a, (size_t)count);
    if (factors == 1) {
        square(product, one, length);
    } else {
        read_limbs(other, b, (size_t)count);
        multiply(product, one, length, other, length);
    }
    read_limbs(other, modulus, (size_t)count);
    reduce(product, other, length, (Limb)ARGUMENT(arguments, factors + 2).j);
    write_limbs(result, product + length, (size_t)count);
    return (ShortcutResult){ARGUMENT(arguments, factors + 4), true};
}

static ShortcutResult montgomery_multiply(Thread *self, Slot *arguments)
{
    return montgomery_product(arguments, 2);
}

static ShortcutResult montgomery_square(Thread *self, Slot *arguments)
{
    return montgomery_product(arguments, 1);
}

/* implSquareToLen(x, its length, result, its length) */
static ShortcutResult square_to_length(Thread *self, Slot *arguments)
{
    int64_t count = int_argument(arguments, 1);
    const uint32_t *x = ints_argument(arguments, 0, count);
    uint32_t *result = ints_argument(arguments, 2, 2 * count);
    if (x == NULL || result == NULL || int_argument(arguments, 3) != 2 * count || count == 0 ||
        limbs_for(count) > MOST_LIMBS)
        return DECLINED;
    Limb factor[MOST_LIMBS], product[2 * MOST_LIMBS];
    read_limbs(factor, x, (size_t)count);
    square(product, factor, limbs_for(count));
    write_limbs(result, product, 2 * (size_t)count);
    return (ShortcutResult){ARGUMENT(arguments, 2), true};
}

/* implMultiplyToLen(x, its length, y, its length, result). It is no shortcut, since before JDK 25 it has to
 * make the result if that is null or too short. May GC. */
static Slot multiply_to_length(Thread *self, Slot *arguments)
{
    enum { X = 0, Y = 2, RESULT = 4 };
    int64_t x_count = int_argument(arguments, X + 1), y_count = int_argument(arguments, Y + 1),
            count = x_count + y_count;
    if (ints_argument(arguments, X, x_count) == NULL || ints_argument(arguments, Y, y_count) == NULL ||
        count > INT32_MAX) {
        throw_plain(self, ERROR_ArrayIndexOutOfBoundsException);
        return NO_VALUE;
    }
    size_t x_length = limbs_for(x_count), y_length = limbs_for(y_count), length = x_length + y_length;
    Limb on_stack[2 * MOST_LIMBS], *x = length <= MOST_LIMBS ? on_stack : malloc(2 * length * sizeof(Limb));
    if (x == NULL) {
        throw_plain(self, ERROR_OutOfMemoryError);
        return NO_VALUE;
    }
    Limb *y = x + x_length, *product = y + y_length;
    read_limbs(x, ints_argument(arguments, X, x_count), (size_t)x_count);
    read_limbs(y, ints_argument(arguments, Y, y_count), (size_t)y_count);

    bool is_long = x_length * y_length > MOST_UNINTERRUPTED_PAIRS;
    if (is_long)
        safe_state_enter(self);
    multiply(product, x, x_length, y, y_length);
    if (is_long)
        safe_state_leave(self);

    Object *result = ints_argument(arguments, RESULT, count) != NULL
                         ? object_argument(arguments, RESULT)
                         : array_new(self, vm->known.arrays[TYPE_INT], (int32_t)count);
    if (result != NULL) {
        access_probe_by_vm(self, result, ARRAY_DATA_OFFSET, (size_t)count * sizeof(uint32_t), true);
        write_limbs(array_data(result), product, (size_t)count);
    }
    if (x != on_stack)
        free(x);
    return slot_of_object(result);
}

/* implMulAdd(sum, factor, how many of the sum's lowest ints to pass over, the factor's length, multiplier).
 * It returns the carry. */
static ShortcutResult multiply_add(Thread *self, Slot *arguments)
{
    const Object *array = object_argument(arguments, 0);
    int64_t count = int_argument(arguments, 3);
    const uint32_t *factor = ints_argument(arguments, 1, count);
    if (array == NULL || factor == NULL || array == object_argument(arguments, 1))
        return DECLINED;
    uint32_t *sum =
        ELEMENTS(uint32_t, array, array_length(array) - count - int_argument(arguments, 2), count);
    if (sum == NULL)
        return DECLINED;

    Limb multiplier = (uint32_t)int_argument(arguments, 4), carry = 0;
    for (; count >= 2; count -= 2) {
        DoubleLimb total =
            (DoubleLimb)load_limb(factor + count - 2) * multiplier + load_limb(sum + count - 2) + carry;
        store_limb(sum + count - 2, (Limb)total);
        carry = (Limb)(total >> 64);
    }
    if (count == 1) {
        carry += factor[0] * multiplier + sum[0];
        sum[0] = (uint32_t)carry;
        carry >>= 32;
    }
    return int_result((int32_t)carry);
}

/* Both shifts take (to, from, an offset in `to`, distance, count), and make each int of two neighbours. They
 * may work in place, the left one going up the array and the right one down. */
typedef uint32_t Ints __attribute__((vector_size(16), aligned(4)));
#define INTS_AT_ONCE ((int64_t)(sizeof(Ints) / sizeof(uint32_t)))

static ShortcutResult shift_left(Thread *self, Slot *arguments)
{
    int32_t offset = int_argument(arguments, 2), distance = int_argument(arguments, 3);
    int64_t count = int_argument(arguments, 4), i = 0;
    uint32_t *to = ELEMENTS(uint32_t, object_argument(arguments, 0), offset, count);
    const uint32_t *from = ints_argument(arguments, 1, count + 1);
    if (to == NULL || from == NULL || distance < 1 || distance > 31 || (to - offset == from && offset != 0))
        return DECLINED;
    for (; i + INTS_AT_ONCE <= count; i += INTS_AT_ONCE)
        *(Ints *)(to + i) =
            *(const Ints *)(from + i) << distance | *(const Ints *)(from + i + 1) >> (32 - distance);
    for (; i < count; i++)
        to[i] = from[i] << distance | from[i + 1] >> (32 - distance);
    return DONE;
}

static ShortcutResult shift_right(Thread *self, Slot *arguments)
{
    int32_t offset = int_argument(arguments, 2), distance = int_argument(arguments, 3);
    int64_t i = int_argument(arguments, 4);
    uint32_t *to = ELEMENTS(uint32_t, object_argument(arguments, 0), offset, i);
    const uint32_t *from = ints_argument(arguments, 1, i + 1);
    if (to == NULL || from == NULL || distance < 1 || distance > 31 || offset > 1 || to == from)
        return DECLINED;
    while (i >= INTS_AT_ONCE) {
        i -= INTS_AT_ONCE;
        *(Ints *)(to + i) = *(const Ints *)(from + i + 1) >> distance | *(const Ints *)(from + i)
                                                                            << (32 - distance);
    }
    while (i-- > 0)
        to[i] = from[i + 1] >> distance | from[i] << (32 - distance);
    return DONE;
}

#define BIG_INTEGER "java/math/BigInteger"

const Binding big_integer_intrinsics[] = {
    {BIG_INTEGER, "implMultiplyToLen", "([II[II[I)[I", .function = multiply_to_length},
    {BIG_INTEGER, "implSquareToLen", "([II[II)[I", .shortcut = square_to_length},
    {BIG_INTEGER, "implMulAdd", "([I[IIII)I", .shortcut = multiply_add},
    {BIG_INTEGER, "implMontgomeryMultiply", "([I[I[IIJ[I)[I", .shortcut = montgomery_multiply},
    {BIG_INTEGER, "implMontgomerySquare", "([I[IIJ[I)[I", .shortcut = montgomery_square},
    {BIG_INTEGER, "shiftLeftImplWorker", "([I[IIII)V", .shortcut = shift_left},
    {BIG_INTEGER, "shiftRightImplWorker", "([I[IIII)V", .shortcut = shift_right},
    {0},
};
