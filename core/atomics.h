/* core/atomics.h: accesses that other threads may race with, on any integer or pointer type.
 *
 * Note [Java memory model]. A plain Java access is a relaxed one: never torn, and unordered. A volatile
 * access is sequentially consistent. Storing a reference in the heap releases, whether the program or the VM
 * does it, so whoever loads the reference sees the object's header, its final fields (JLS 17.5) and whatever
 * the VM filled in. Readers need no fence, because they reach all that through the address they loaded.
 * Allocation ends with fence_store_store(), so that the header is safe however the reference travels. */
#pragma once

#include "core/base.h"

#if defined(__SANITIZE_THREAD__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wtsan" /* It objects to every fence. */
#endif

#include <atomic_ops.h>

/* ThreadSanitizer does not know loads that are ordered by their address, so it is told that they acquire. */
#if defined(__SANITIZE_THREAD__) || defined(AO_THREAD_SANITIZER)
#define RELAXED_LOAD_ORDER __ATOMIC_ACQUIRE
#else
#define RELAXED_LOAD_ORDER __ATOMIC_RELAXED
#endif

/* libatomic_ops has no type-generic forms, so these are the compiler's, on which it is built too. */
#define load_relaxed(address) __atomic_load_n(address, RELAXED_LOAD_ORDER)
#define load_acquire(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define load_volatile(address) __atomic_load_n(address, __ATOMIC_SEQ_CST)
#define store_relaxed(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define store_plain_reference(address, ref) __atomic_store_n(address, ref, __ATOMIC_RELEASE)
#define store_release(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
#define store_volatile(address, value) __atomic_store_n(address, value, __ATOMIC_SEQ_CST)
#define fetch_add(address, amount) __atomic_fetch_add(address, amount, __ATOMIC_SEQ_CST)
#define fetch_or(address, bits) __atomic_fetch_or(address, bits, __ATOMIC_SEQ_CST)
#define fetch_and(address, bits) __atomic_fetch_and(address, bits, __ATOMIC_SEQ_CST)
#define exchange(address, value) __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST)

/* On failure, `*expected` receives the value found. */
#define compare_and_swap(address, expected, desired) \
    __atomic_compare_exchange_n(address, expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

/* For counters, which order nothing. Returns the old value. */
ALWAYS_INLINE size_t counter_add(size_t *counter, size_t amount)
{
    return AO_fetch_and_add((volatile AO_t *)counter, amount);
}

/* Replaces a word that is still `expected`, with a full barrier. */
ALWAYS_INLINE bool word_replace(uintptr_t *word, uintptr_t expected, uintptr_t desired)
{
    return AO_compare_and_swap_full((volatile AO_t *)word, expected, desired);
}

#define fence_acquire() AO_nop_read()
#define fence_release() __atomic_thread_fence(__ATOMIC_RELEASE)
#define fence_store_store() AO_nop_write()
#define fence_full() AO_nop_full()

/* One turn of a busy wait. */
ALWAYS_INLINE void spin_pause(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb" ::: "memory"); /* `yield` takes no time on most cores. */
#else
    AO_compiler_barrier();
#endif
}

#define CACHE_LINE 64
