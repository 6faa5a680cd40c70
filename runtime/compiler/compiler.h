/* runtime/compiler/compiler.h: the compiler, as the rest of the VM sees it. docs/compiler.md is its tour.
 *
 * The interpreter counts a method's calls and loop turns as its heat. A hot method is queued for the
 * compiler's thread, and is interpreted until its machine code is ready. */
#pragma once

#include "core/class.h"
#include "core/text.h"

/* ThreadSanitizer cannot see what machine code does, and would blame the C code around it. */
#if defined(HAVE_X86_64_ASSEMBLY) && !defined(__SANITIZE_THREAD__)
#define COMPILER_IS_BUILT true
#else
#define COMPILER_IS_BUILT false
#endif

/* The `heat` instruction takes its slow path from here up. */
extern HIDDEN int32_t compiler_heat_limit;

/* Whether translations should count heat. */
bool compiler_wants_heat(void);

/* Call it once the VM has started. Nothing more is set up until a method is hot. */
void compiler_enable(void);

/* The slow path of `heat`. Returns true if the frame went on in compiled code, and so the thread is somewhere
 * else by now. May GC. */
bool compiler_notice_heat(Thread *self);

/* The count that a block must reach before optimising its translation is better than waiting for the
 * compiler. */
uint32_t compiler_patience(void);

/* For the collector, with the world stopped. Compiled code holds objects weakly, because anchors keep them.
 */
void compiler_sweep(bool full, WeakResolver *resolve, void *context);
void compiler_class_unloading(const Class *klass);

typedef struct CompilerTotals {
    uint64_t compilations, deoptimizations, nanos;
    size_t code_bytes;
} CompilerTotals;

CompilerTotals compiler_totals(void);

/* Whether methods that become hot are compiled, as they are until the cache is full. */
bool compiler_is_enabled(void);

/* A line for each piece of code in the cache, in the form of HotSpot's Compiler.codelist. */
void compiler_list_code(Text *out);

/* Returns false, with errno set, if the file cannot be written. */
bool compiler_write_perf_map(void);
