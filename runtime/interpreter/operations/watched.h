/* runtime/interpreter/operations/watched.h: the accesses that report to a tool, unless its Stamps say that it
 * has seen the like already. Each is the plain operation with the probe after a read, or before a write. */
#pragma once

#include "runtime/interpreter/operations/objects.h"

ALWAYS_INLINE bool is_own_stamp(const Registers *r, const uint64_t *stamp)
{
    return (load_relaxed(stamp) ^ r->self->stamp) >> STAMP_SHIFT == 0;
}

ALWAYS_INLINE bool is_stamped(const Registers *r, Ref ref, uint32_t index, bool writes)
{
    const Stamps *stamps = probes.stamps == NULL ? NULL : load_acquire(&probes.stamps[ref]);
    return stamps != NULL &&
           (is_own_stamp(r, &stamps[index].write) || (!writes && is_own_stamp(r, &stamps[index].read)));
}

ALWAYS_INLINE void report_access(const Registers *r, Ref ref, size_t offset, size_t size, bool writes)
{
    publish_position(r);
    probes.access(r->self,
                  &(HeapAccess){object_at(r, ref), offset, size, ACCESS_PLAIN, !writes, writes, false});
}

ALWAYS_INLINE void announce_read(const Registers *r, Ref ref, size_t offset, size_t size)
{
    publish_position(r);
    probes.before_read(r->self,
                       &(HeapAccess){object_at(r, ref), offset, size, ACCESS_PLAIN, true, false, false});
}

#define WATCH_READ(name, size, index_operand, offset, can_happen) \
    DEFINE_OPERATION(watch_##name)                                \
    {                                                             \
        Ref ref = ref_b(r, source);                               \
        uint32_t index = (uint32_t)(index_operand);               \
        if (unlikely(!(can_happen)))                              \
            return SLOW;                                          \
        if (unlikely(probes.before_read != NULL)) {               \
            announce_read(r, ref, offset, size);                  \
            forget_accumulators(r);                               \
            op_##name(r, FROM_SLOTS);                             \
        } else {                                                  \
            op_##name(r, source);                                 \
        }                                                         \
        if (unlikely(!is_stamped(r, ref, index, false))) {        \
            report_access(r, ref, offset, size, false);           \
            set_accumulators(r, r->fp[r->pc->a]);                 \
        }                                                         \
        return NEXT;                                              \
    }

#define WATCH_WRITE(name, size, index_operand, offset, can_happen) \
    DEFINE_OPERATION(watch_##name)                                 \
    {                                                              \
        Ref ref = ref_a(r);                                        \
        uint32_t index = (uint32_t)(index_operand);                \
        if (unlikely(!(can_happen)))                               \
            return SLOW;                                           \
        if (likely(is_stamped(r, ref, index, true)))               \
            return op_##name(r, source);                           \
        report_access(r, ref, offset, size, true);                 \
        forget_accumulators(r);                                    \
        return op_##name(r, FROM_SLOTS);                           \
    }

#define WATCH_GET(name, size) WATCH_READ(name, size, r->pc->y, (size_t)r->pc->x, ref != 0)
#define WATCH_PUT(name, size) WATCH_WRITE(name, size, r->pc->y, (size_t)r->pc->x, ref != 0)
#define WATCH_LOAD(name, size) \
    WATCH_READ(name, size, IX, element_distance(0, index, size), has_element(r, ref, index))
#define WATCH_STORE(name, size) \
    WATCH_WRITE(name, size, IX, element_distance(0, index, size), has_element(r, ref, index))

WATCH_GET(get_32, 4)
WATCH_GET(get_64, 8)
WATCH_PUT(put_32, 4)
WATCH_PUT(put_64, 8)
WATCH_PUT(put_reference, 4)
WATCH_LOAD(load_8, 1)
WATCH_LOAD(load_short, 2)
WATCH_LOAD(load_char, 2)
WATCH_LOAD(load_32, 4)
WATCH_LOAD(load_64, 8)
WATCH_STORE(store_8, 1)
WATCH_STORE(store_16, 2)
WATCH_STORE(store_32, 4)
WATCH_STORE(store_64, 8)
WATCH_STORE(store_reference, 4)

DEFINE_OPERATION(watch_class)
{
    if (op_require_initialized(r, source) == SLOW)
        return SLOW;
    publish_position(r);
    probes.class_used(r->self, instruction_address(r->pc));
    return forget_accumulators(r);
}

DEFINE_OPERATION(watch_return)
{
    return SLOW;
}

DEFINE_OPERATION(step)
{
    return load_relaxed(&probes.skips_steps) ? NEXT : SLOW;
}
