/* core/atomics.h: accesses that other threads may race with, on any integer or pointer type.
 *
 * Note [Java memory model]. A plain Java access is a relaxed one: never torn, and unordered. A volatile
 * access is sequentially consistent. A new object is published by fence_store_store() after its header
 * and zeroes are written, and again when a constructor that wrote a final field ends; readers need no
 * fence, because they reach the fields through the address they loaded. */
#pragma once

#include "core/base.h"

#define load_relaxed(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define load_acquire(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define load_volatile(address) __atomic_load_n(address, __ATOMIC_SEQ_CST)
#define store_relaxed(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define store_release(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
#define store_volatile(address, value) __atomic_store_n(address, value, __ATOMIC_SEQ_CST)
#define fetch_add(address, amount) __atomic_fetch_add(address, amount, __ATOMIC_SEQ_CST)
#define fetch_or(address, bits) __atomic_fetch_or(address, bits, __ATOMIC_SEQ_CST)
#define fetch_and(address, bits) __atomic_fetch_and(address, bits, __ATOMIC_SEQ_CST)
#define exchange(address, value) __atomic_exchange_n(address, value, __ATOMIC_SEQ_CST)

/* On failure, `*expected` receives the value found. */
#define compare_and_swap(address, expected, desired) \
    __atomic_compare_exchange_n(address, expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

#define fence_acquire() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define fence_release() __atomic_thread_fence(__ATOMIC_RELEASE)
#define fence_store_store() __atomic_thread_fence(__ATOMIC_RELEASE)
#define fence_full() __atomic_thread_fence(__ATOMIC_SEQ_CST)
