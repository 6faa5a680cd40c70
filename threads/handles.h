/* threads/handles.h: references that survive a collection. */
#pragma once

#include "threads/thread.h"

/* The address of a root. A jobject is the same thing. */
typedef struct Handle {
    Ref *cell;
} Handle;

#define NULL_HANDLE ((Handle){NULL})

typedef struct RootMark {
    Ref *top;
} RootMark;

ALWAYS_INLINE RootMark roots_mark(Thread *self)
{
    return (RootMark){self->roots_top};
}

ALWAYS_INLINE void roots_release(Thread *self, RootMark mark)
{
    self->roots_top = mark.top;
}

/* `object` may be NULL. The handle lasts until an earlier mark is released. No GC. */
ALWAYS_INLINE Handle roots_push(Thread *self, Object *object)
{
    vm_check(self->roots_top < self->roots_end);
    *self->roots_top = ref_encode(object);
    return (Handle){self->roots_top++};
}

ALWAYS_INLINE Object *handle_get(Handle handle)
{
    return handle.cell == NULL ? NULL : ref_decode(*handle.cell);
}

ALWAYS_INLINE void handle_set(Handle handle, Object *object)
{
    *handle.cell = ref_encode(object);
}

/* A reference in a frame is already a root. */
ALWAYS_INLINE Handle handle_of_slot(Slot *slot)
{
    return (Handle){&slot->ref};
}

/* So is a mirror, for as long as its class is loaded. */
#define handle_of_mirror(klass) ((Handle){&(klass)->mirror})

typedef struct RootScope {
    Thread *self;
    RootMark mark;
} RootScope;

ALWAYS_INLINE void root_scope_end(RootScope *scope)
{
    roots_release(scope->self, scope->mark);
}

/* Releases the handles pushed after it when the enclosing block ends. */
#define ROOT_SCOPE(self) \
    __attribute__((cleanup(root_scope_end), unused)) RootScope root_scope = {self, roots_mark(self)}
