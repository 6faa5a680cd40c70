/* core/pages.c: core/pages.h on mmap, with Linux's madvise where configure found it. */
#include "core/pages.h"

#include "core/atomics.h"

#include <sys/mman.h>
#include <unistd.h>

/* Linux would otherwise count a reservation against the memory that it has promised, and refuse a
 * large one. */
#ifdef MAP_NORESERVE
#define UNTOUCHED_MEMORY (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)
#else
#define UNTOUCHED_MEMORY (MAP_PRIVATE | MAP_ANONYMOUS)
#endif

static void *map(void *address, size_t size, int protection, int more_flags)
{
    void *start = mmap(address, size, protection, UNTOUCHED_MEMORY | more_flags, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

char *page_above(const char *address)
{
    return (char *)align_up((uintptr_t)address, (size_t)getpagesize());
}

char *page_below(const char *address)
{
    return (char *)((uintptr_t)address & ~((uintptr_t)getpagesize() - 1));
}

void *pages_reserve(size_t size)
{
    return pages_reserve_near(NULL, size);
}

void *pages_reserve_near(void *preferred, size_t size)
{
    return map(preferred, size, PROT_READ | PROT_WRITE, 0);
}

void *pages_reserve_closed(void *preferred, size_t size)
{
    return map(preferred, size, PROT_NONE, 0);
}

bool pages_replace(void *start, size_t size)
{
    return size == 0 || map(start, size, PROT_READ | PROT_WRITE, MAP_FIXED) != NULL;
}

bool pages_discard(void *start, size_t size)
{
#ifdef HAVE_ZEROING_MADVISE
    return madvise(start, size, MADV_DONTNEED) == 0;
#else
    return pages_replace(start, size);
#endif
}

void pages_populate(void *start, size_t size)
{
#ifdef HAVE_MADV_POPULATE_WRITE
    madvise(start, size, MADV_POPULATE_WRITE);
#else
    for (size_t at = 0, page = (size_t)getpagesize(); at < size; at += page)
        fetch_or((volatile uint8_t *)start + at, 0);
#endif
}

void pages_advise_huge(void *start, size_t size, bool wanted)
{
#ifdef HAVE_MADV_HUGEPAGE
    madvise(start, size, wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#endif
}
