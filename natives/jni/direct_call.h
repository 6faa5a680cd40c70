/* natives/jni/direct_call.h: calling a C function without libffi, which takes several times as long.
 *
 * On x86-64 and AArch64, a function ignores the registers and stack words that it does not need, and a
 * variadic call passes them as any other does. So one type of call serves nearly all functions. */
#pragma once

#include "runtime/native_call.h"

#include <string.h>

#define DIRECT_STACK_WORDS 6

/* A call's values lie in an array of these, each at its ArgumentPlace. A float is in the low half. */
typedef union Word {
    int64_t integer;
    double real;
    void *address;
} Word;

/* The registers that a function returns: the integers first. */
typedef struct Results {
    Word words[RESULT_REAL_REGISTERS];
} Results;

typedef struct Integers {
    int64_t first, second;
} Integers;

typedef struct IntegerAndReal {
    int64_t integer;
    double real;
} IntegerAndReal;

typedef struct Reals {
    double values[RESULT_REAL_REGISTERS];
} Reals;

ALWAYS_INLINE bool can_call_directly(const NativeCall *call)
{
    return KNOWS_CALLING_CONVENTION && call->stack_words <= DIRECT_STACK_WORDS;
}

/* A call reads more words than it has arguments. Small clearings are much faster than one large. */
ALWAYS_INLINE void clear_spare_words(const NativeCall *call, Word *words)
{
    memset(words + PLACE_INTEGERS, 0, INTEGER_REGISTERS * sizeof(Word));
    memset(words + PLACE_REALS, 0, REAL_REGISTERS * sizeof(Word));
    if (call->stack_words != 0)
        memset(words + PLACE_STACK, 0, DIRECT_STACK_WORDS * sizeof(Word));
}

#define TWO_WORDS(words, member) (words)[0].member, (words)[1].member
#define SIX_WORDS(words, member) \
    TWO_WORDS(words, member), TWO_WORDS((words) + 2, member), TWO_WORDS((words) + 4, member)
#define EIGHT_WORDS(words, member) SIX_WORDS(words, member), TWO_WORDS((words) + 6, member)

#if INTEGER_REGISTERS == 8
#define IN_REGISTERS(words) EIGHT_WORDS(words, integer), EIGHT_WORDS((words) + PLACE_REALS, real)
#else
#define IN_REGISTERS(words) SIX_WORDS(words, integer), EIGHT_WORDS((words) + PLACE_REALS, real)
#endif

#define FUNCTION_OF(Result, words) ((Result(*)(int64_t, ...))(words)[PLACE_FUNCTION].address)
#define CALL_DIRECTLY(Result, call, words)                 \
    (likely((call)->stack_words == 0)                      \
         ? FUNCTION_OF(Result, words)(IN_REGISTERS(words)) \
         : FUNCTION_OF(Result, words)(IN_REGISTERS(words), SIX_WORDS((words) + PLACE_STACK, integer)))

ALWAYS_INLINE void call_directly(const NativeCall *call, const Word *words, Results *results)
{
    if (likely(call->integer_results == call->result_count)) {
        Integers returned = CALL_DIRECTLY(Integers, call, words);
        results->words[0].integer = returned.first;
        results->words[1].integer = returned.second;
    } else if (call->integer_results == 0) {
        Reals returned = CALL_DIRECTLY(Reals, call, words);
        memcpy(results, &returned, sizeof returned);
    } else {
        IntegerAndReal returned = CALL_DIRECTLY(IntegerAndReal, call, words);
        memcpy(results, &returned, sizeof returned);
    }
}
