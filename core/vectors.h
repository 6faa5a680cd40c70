/* core/vectors.h: choosing instructions by what the processor has.
 *
 * The C library asked the processor when the process began. The C compiler's own function multiversioning
 * would ask again at every start, which under a hypervisor takes longer than many a whole program's loops. */
#pragma once

#include "core/atomics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include <sys/platform/x86.h>

#define USING(extensions) __attribute__((target(extensions)))

/* As in PROCESSOR_HAS(AVX2). */
#define PROCESSOR_HAS(feature) PROCESSOR_HAS_BOTH(feature, feature)
#define PROCESSOR_HAS_BOTH(one, other)                                                                     \
    __extension__({                                                                                        \
        static int8_t answer;                                                                              \
        int8_t known = load_relaxed(&answer);                                                              \
        if (unlikely(known == 0))                                                                          \
            store_relaxed(&answer, known = CPU_FEATURE_ACTIVE(one) && CPU_FEATURE_ACTIVE(other) ? 1 : -1); \
        known > 0;                                                                                         \
    })

/* The first processors with vectors of 512 bits slow their clock to use them. Those that have VBMI2
 * do not. */
#define AVX512 "avx512f,avx512bw,avx512vl,avx512vbmi,bmi,bmi2"
#define PROCESSOR_HAS_AVX512 PROCESSOR_HAS_BOTH(AVX512_VBMI2, AVX512BW)

/* Begins a function that is compiled three times, and uses the wider vectors when its parameter `count` is
 * large. */
#define VECTOR_FUNCTION(Result, name, parameters, arguments)                        \
    ALWAYS_INLINE Result name##_body parameters;                                    \
    USING(AVX512) NOINLINE static Result name##_avx512 parameters                   \
    {                                                                               \
        return name##_body arguments;                                               \
    }                                                                               \
    USING("avx2") NOINLINE static Result name##_avx2 parameters                     \
    {                                                                               \
        return name##_body arguments;                                               \
    }                                                                               \
    NOINLINE static Result name##_sse2 parameters                                   \
    {                                                                               \
        return name##_body arguments;                                               \
    }                                                                               \
    ALWAYS_INLINE Result name parameters                                            \
    {                                                                               \
        if (count <= VECTOR_BLOCK / 2)                                              \
            return name##_body arguments;                                           \
        if (count >= 4 * VECTOR_BLOCK && PROCESSOR_HAS_AVX512)                      \
            return name##_avx512 arguments;                                         \
        return PROCESSOR_HAS(AVX2) ? name##_avx2 arguments : name##_sse2 arguments; \
    }                                                                               \
    ALWAYS_INLINE Result name##_body parameters
#else
#define VECTOR_FUNCTION(Result, name, parameters, arguments) ALWAYS_INLINE Result name parameters
#endif

/* At -O2 a C compiler makes vector code only of a loop whose count is a constant. So these functions go
 * through their elements in blocks of this many, then of eight, and then singly. */
#define VECTOR_BLOCK 64

#define IN_BLOCKS(...)                               \
    do {                                             \
        ONE_SIZE_OF_BLOCK(VECTOR_BLOCK, __VA_ARGS__) \
        ONE_SIZE_OF_BLOCK(8, __VA_ARGS__)            \
        ONE_SIZE_OF_BLOCK(1, __VA_ARGS__)            \
    } while (0)

/* The statements see `block` elements from `index`, and may break to go on with smaller blocks. */
#define ONE_SIZE_OF_BLOCK(size, ...)                                            \
    for (const size_t block = (size); index + block <= count; index += block) { \
        __VA_ARGS__                                                             \
    }
