/* natives/unsafe/memory.h: Unsafe's blocks of C memory, and its bulk operations. No GC. */
#pragma once

#include "runtime/native_methods.h"

VmFunction unsafe_allocate_memory, unsafe_reallocate_memory, unsafe_free_memory;
VmFunction unsafe_set_memory, unsafe_copy_memory, unsafe_copy_swap_memory;

typedef struct BlockUsage {
    size_t bytes, count;
} BlockUsage;

/* The blocks in use, direct buffers among them. */
BlockUsage unsafe_block_usage(void);
