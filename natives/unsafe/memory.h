/* natives/unsafe/memory.h: Unsafe's blocks of C memory. No GC. */
#pragma once

#include "runtime/native_methods.h"

VmFunction unsafe_allocate_memory, unsafe_reallocate_memory, unsafe_free_memory;

typedef struct BlockUsage {
    size_t bytes, count;
} BlockUsage;

/* The blocks in use, direct buffers among them. */
BlockUsage unsafe_block_usage(void);
