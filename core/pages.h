/* core/pages.h: memory from the operating system, by the page. Each range starts at a page boundary.
 *
 * docs/porting.md lists what Linux adds to these calls, and what other systems do instead. */
#pragma once

#include "core/base.h"

/* The nearest page boundaries, which may be `address` itself. */
char *page_above(const char *address);
char *page_below(const char *address);

/* Returns zeroed pages that take no memory until they are touched, or NULL. munmap frees them. */
void *pages_reserve(size_t size);

/* The same, at `preferred` if that address is free. */
void *pages_reserve_near(void *preferred, size_t size);

/* Like pages_reserve_near, but inaccessible until mprotect opens them. */
void *pages_reserve_closed(void *preferred, size_t size);

/* Gives back the memory behind pages that pages_reserve returned, which are zero afterwards. Returns false if
 * the system refuses. */
bool pages_discard(void *start, size_t size);

/* The same for any pages, even those of a mapped file. It is slower. */
bool pages_replace(void *start, size_t size);

/* Takes the page faults of a first write now. The contents stay, so other threads may be using them. */
void pages_populate(void *start, size_t size);

/* A hint of whether the pages will be used so densely that huge ones would pay. */
void pages_advise_huge(void *start, size_t size, bool wanted);
