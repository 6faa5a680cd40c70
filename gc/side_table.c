/* gc/side_table.c: reserving and clearing the tables beside the heap. */
#include "gc/side_table.h"

#include "core/fatal.h"
#include "core/pages.h"

#include <string.h>

/* From this size it is cheaper to drop pages than to write them. */
#define CLEAR_BY_RELEASE (256 * KIB)

void *side_table_create_near(void *preferred, size_t size)
{
    void *table = pages_reserve_near(preferred, size);
    if (table == NULL)
        fatal_out_of_memory("address space for the collector's tables", size);
    return table;
}

void *side_table_create(size_t size)
{
    return side_table_create_near(NULL, size);
}

void memory_clear(void *start, size_t size)
{
    char *end = (char *)start + size, *first_page = page_above(start), *last_page = page_below(end);
    if (size >= CLEAR_BY_RELEASE && pages_discard(first_page, (size_t)(last_page - first_page))) {
        memset(start, 0, (size_t)(first_page - (char *)start));
        memset(last_page, 0, (size_t)(end - last_page));
    } else {
        memset(start, 0, size);
    }
}
