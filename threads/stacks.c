/* threads/stacks.c: the memory behind a thread's stacks (JVMS 2.5.2, 2.5.6).
 *
 *     | signal stack | reserve |   <- Java stack | handles ->   |
 *                              ^ stack_low       ^ stack_base
 *
 * It is one mapping that is reserved and not touched. The Java stack and the handles grow apart from the
 * middle of one page, so a shallow thread costs that page alone. The C stack is the OS thread's own. */
#include "core/options.h"
#include "core/pages.h"
#include "threads/internal.h"

#include <sys/mman.h>

#define DEFAULT_STACK_SIZE MIB
#define SMALLEST_STACK (64 * KIB)
#define LARGEST_STACK GIB /* HeldLock.frame must span it. */
#define SIGNAL_STACK_SIZE (64 * KIB)
/* For compiled frames that do not check, and signals that arrive in them. */
#define MACHINE_SLACK (32 * KIB)
#define HANDLE_BYTES MIB
#define GRANULE (64 * KIB) /* A multiple of any page size. */
#define BASE_BELOW_GRANULE 512

/* The C stack below `c_stack_low`, which JNI code and the VM may use without a check. */
#define C_STACK_SLACK (128 * KIB)
#define SMALLEST_SLACK (96 * KIB) /* libnet has frames of 64 KiB. */
#define SMALLEST_C_STACK (512 * KIB)

/* Mappings of the default size that ended threads left behind. Guarded by LOCK_THREAD_LIST. */
static char *spare_mappings[32];
static unsigned spare_count;

static size_t default_stack_size(void)
{
    return options.ThreadStackSize == 0 ? DEFAULT_STACK_SIZE : options.ThreadStackSize * KIB;
}

static size_t java_stack_size(const Thread *thread)
{
    return align_up(MAX_OF(MIN_OF(thread->stack_size, LARGEST_STACK), SMALLEST_STACK), sizeof(Slot));
}

static size_t size_below_handles(const Thread *thread)
{
    return align_up(SIGNAL_STACK_SIZE + MACHINE_SLACK + STACK_RESERVE + java_stack_size(thread) +
                        BASE_BELOW_GRANULE,
                    GRANULE);
}

static char *mapping_of(const Thread *thread)
{
    return thread->stack_base + BASE_BELOW_GRANULE - size_below_handles(thread);
}

static char *take_spare_mapping(void)
{
    lock_acquire(LOCK_THREAD_LIST);
    char *mapping = spare_count > 0 ? spare_mappings[--spare_count] : NULL;
    lock_release(LOCK_THREAD_LIST);
    return mapping;
}

static bool keep_spare_mapping(char *mapping)
{
    lock_acquire(LOCK_THREAD_LIST);
    bool has_room = spare_count < COUNT_OF(spare_mappings);
    if (has_room)
        spare_mappings[spare_count++] = mapping;
    lock_release(LOCK_THREAD_LIST);
    return has_room;
}

bool stacks_create(Thread *thread, size_t stack_size)
{
    thread->stack_size = stack_size == 0 ? default_stack_size() : stack_size;
    size_t below = size_below_handles(thread);
    char *mapping = thread->stack_size == default_stack_size() ? take_spare_mapping() : NULL;
    if (mapping == NULL) {
        mapping = pages_reserve(below + HANDLE_BYTES);
        if (mapping == NULL)
            return false;
        pages_advise_huge(mapping, below + HANDLE_BYTES, false);
    }
    thread->stack_base = mapping + below - BASE_BELOW_GRANULE;
    thread->stack_low = thread->stack_base - java_stack_size(thread);
    thread->stack_limit = (uintptr_t)thread->stack_low;
    thread->roots = thread->roots_top = (Ref *)thread->stack_base;
    thread->roots_end = (Ref *)(mapping + below + HANDLE_BYTES);
    return true;
}

void stacks_release(Thread *thread)
{
    char *mapping = mapping_of(thread);
    size_t below = size_below_handles(thread);
    if (thread->stack_size == default_stack_size()) {
        pages_discard(mapping, below - GRANULE); /* A deep stack must not stay resident. */
        if (keep_spare_mapping(mapping))
            return;
    }
    munmap(mapping, below + HANDLE_BYTES);
}

size_t stacks_c_size(const Thread *thread)
{
    return align_up(MAX_OF(thread->stack_size, SMALLEST_C_STACK) + C_STACK_SLACK, GRANULE);
}

char *stacks_guess_c_end(const Thread *self)
{
    /* The C library may keep its own data at the top of the stack, and a guard at the bottom. */
    return (char *)((uintptr_t)__builtin_frame_address(0) - stacks_c_size(self) + GRANULE);
}

void stacks_begin_use(Thread *self, char *c_stack_end)
{
    char *here = __builtin_frame_address(0);
    if (c_stack_end == NULL || c_stack_end >= here)
        c_stack_end = here - 2 * C_STACK_SLACK;

    /* A thread that attaches may have little stack in all. */
    self->c_stack_low =
        c_stack_end + ((size_t)(here - c_stack_end) > 2 * C_STACK_SLACK ? C_STACK_SLACK : SMALLEST_SLACK);
    os_thread_begin(&self->os, mapping_of(self), SIGNAL_STACK_SIZE);
}
