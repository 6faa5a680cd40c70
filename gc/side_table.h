/* gc/side_table.h: tables that lie beside the heap and describe it, with an entry for each card or word. */
#pragma once

#include "core/base.h"

/* A zeroed table that takes memory only where it is used. */
void *side_table_create(size_t size);

/* The same, at `preferred` if that address is free. */
void *side_table_create_near(void *preferred, size_t size);

/* Zeroes part of a space or a side table. If it is large, its pages go back to the OS. */
void memory_clear(void *start, size_t size);
