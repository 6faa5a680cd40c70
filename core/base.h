/* core/base.h: the vocabulary that every folder shares. */
#pragma once

#include "core/jdk/release.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))
#define HIDDEN __attribute__((visibility("hidden"))) /* On an extern variable, it saves a GOT load. */
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

#define NANOS_PER_MILLI INT64_C(1000000)
#define NANOS_PER_SECOND INT64_C(1000000000)

typedef struct Class Class;
typedef struct ClassSpace ClassSpace;
typedef struct Code Code;
typedef struct Field Field;
typedef struct Method Method;
typedef struct Object Object;
typedef struct Symbol Symbol;
typedef struct Thread Thread;

/* `alignment` is a power of two. */
static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}

/* Reports a broken invariant of the VM, with the Java and C stacks, and aborts. Bad input never
 * comes here. */
__attribute__((noreturn, cold)) void vm_fatal(const char *format, ...) PRINTF_LIKE(1, 2);

#define vm_check(condition) \
    (likely(condition) ? (void)0 : vm_fatal("%s:%d: %s is false", __FILE__, __LINE__, #condition))

#ifdef HEDDLE_DEBUG
#define vm_assert(condition) vm_check(condition)
#else
#define vm_assert(condition) ((void)sizeof(!(condition)))
#endif
