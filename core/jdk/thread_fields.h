/* core/jdk/thread_fields.h: where a platform thread keeps `group`, `priority`, `daemon`, `stackSize` and
 * `threadStatus`. In 17 they are fields of the Thread. Later they are in its FieldHolder, so that a virtual
 * thread need not pay for them. */
#pragma once

#include "core/object.h"
#include "core/vm.h"

/* The object with those fields. It is NULL for a virtual thread, and until Thread's constructor has made it.
 * No GC. */
static inline Object *thread_fields(const Object *thread_object)
{
    if (!JDK_HAS_VIRTUAL_THREADS)
        return (Object *)thread_object;
    return ref_decode(*(const Ref *)((const char *)thread_object + KNOWN_OFFSET(Thread, holder)));
}

/* The offset of one of them in that object. */
#define THREAD_FIELD(name) \
    (JDK_HAS_VIRTUAL_THREADS ? KNOWN_OFFSET(FieldHolder, name) : KNOWN_OFFSET(Thread, name))
#define THREAD_FIELDS_CLASS (JDK_HAS_VIRTUAL_THREADS ? LOADED_CLASS(FieldHolder) : LOADED_CLASS(Thread))
