/* gc/tlab.h: taking bytes from Eden, through a thread-local allocation buffer or without. Private to gc/. */
#pragma once

#include "core/base.h"

/* Returns `size` zeroed bytes, or NULL if Eden is full. No GC. */
char *eden_allocate(Thread *self, size_t size);

/* Counts an object that was allocated in some other way. */
void tlab_count_direct(Thread *self, size_t size);

/* The world must be stopped. */
void tlabs_retire_all(void);

/* Where the TLAB of a thread that has one begins. */
char *tlab_start(const Thread *thread);
