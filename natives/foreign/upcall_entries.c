/* natives/foreign/upcall_entries.c: a stock of C functions for upcalls whose arguments fit in registers.
 *
 * A closure of libffi sorts its arguments anew at each call, which takes longer than the rest of an upcall.
 * Each of these functions simply takes every argument register, and differs from the others only by its
 * number. */
#include "natives/foreign/upcall.h"

#if INTEGER_REGISTERS == 8
#define EACH_INTEGER(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(h)
#else
#define EACH_INTEGER(X) X(a), X(b), X(c), X(d), X(e), X(f)
#endif
#define EACH_REAL(X) X(s), X(t), X(u), X(v), X(w), X(x), X(y), X(z)

#define INTEGER_PARAMETER(name) int64_t name
#define REAL_PARAMETER(name) double name
#define PARAMETERS EACH_INTEGER(INTEGER_PARAMETER), EACH_REAL(REAL_PARAMETER)
#define NAME(name) name
#define INTEGER_WORD(name) \
    {                      \
        .integer = (name)  \
    }
#define REAL_WORD(name) \
    {                   \
        .real = (name)  \
    }

/* Only on x86-64 does the second half of an IntegerAndReal come back where a double does. */
#ifdef __x86_64__
#define CAN_RETURN_REAL true
#else
#define CAN_RETURN_REAL false
#endif

#define EIGHT(X, high) X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7)
#define EACH_OCTAL_NUMBER(X) \
    EIGHT(X, 00) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) EIGHT(X, 04) EIGHT(X, 05) EIGHT(X, 06) EIGHT(X, 07)
#define ENTRY_COUNT 64

static const Upcall *owners[ENTRY_COUNT];

static NOINLINE IntegerAndReal enter(PARAMETERS, unsigned number)
{
    Word words[] = {EACH_INTEGER(INTEGER_WORD), EACH_REAL(REAL_WORD)};
    Slot result = upcall_run(owners[number], words);
    return (IntegerAndReal){result.j, result.d};
}

#define DEFINE_ENTRY(number)                                       \
    static IntegerAndReal entry_##number(PARAMETERS)               \
    {                                                              \
        return enter(EACH_INTEGER(NAME), EACH_REAL(NAME), number); \
    }
EACH_OCTAL_NUMBER(DEFINE_ENTRY)

#define LIST_ENTRY(number) entry_##number,
static IntegerAndReal (*const entries[ENTRY_COUNT])(PARAMETERS) = {EACH_OCTAL_NUMBER(LIST_ENTRY)};

void *upcall_entry_take(const Upcall *upcall, const Signature *signature)
{
    const NativeCall *call = &signature->call;
    if (call->stack_words != 0 || signature->has_result_address || call->result_count > 1 ||
        (call->result_count > call->integer_results && !CAN_RETURN_REAL))
        return NULL;
    for (unsigned number = 0; number < ENTRY_COUNT; number++) {
        if (owners[number] == NULL) {
            owners[number] = upcall;
            return (void *)entries[number];
        }
    }
    return NULL;
}

void upcall_entry_give_back(const Upcall *upcall)
{
    for (unsigned number = 0; number < ENTRY_COUNT; number++) {
        if (owners[number] == upcall)
            owners[number] = NULL;
    }
}
