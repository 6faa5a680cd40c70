/* runtime/resolve.h: turning symbolic references into direct ones (JVMS 5.4.3).
 * Unless it says otherwise, a function here May GC, and returns NULL or false with an exception pending. */
#pragma once

#include "core/class.h"
#include "core/frame.h"

/* An entry of `holder`'s pool. The first racer's outcome, even a LinkageError, is everyone's from then on. */
Class *resolve_class(Thread *self, Class *holder, unsigned index);
Field *resolve_field(Thread *self, Class *holder, unsigned index);
Method *resolve_method(Thread *self, Class *holder, unsigned index);

/* Any loadable constant (JVMS 4.4). The reference in `*value` is not a root. */
bool resolve_constant(Thread *self, Class *holder, unsigned index, Slot *value);

typedef enum Resolution { RESOLUTION_PENDING, RESOLUTION_DONE, RESOLUTION_FAILED } Resolution;
Resolution resolution_state(const Class *holder, unsigned index); /* No GC. */

/* For a class that the VM has written and that has yet to run: says what an entry means. No GC. */
void resolve_class_as(Class *holder, unsigned index, Class *klass);

/* What an entry that is known to be resolved stands for. No GC. */
Class *resolved_class(const Class *holder, unsigned index);
Field *resolved_field(const Class *holder, unsigned index);
Method *resolved_method(const Class *holder, unsigned index);
bool resolved_primitive(const Class *holder, unsigned index, Slot *value); /* False for a reference. */
uint32_t resolved_anchor(const Class *holder, unsigned index);             /* 0 for null. */

/* If the pending exception is a LinkageError, returns a record of it that lasts as long as `holder`; else 0.
 * It stays pending. */
uintptr_t resolution_failure(Thread *self, Class *holder);

/* Throws a new exception with the class, message and cause of a recorded one. */
void resolution_rethrow(Thread *self, const Class *holder, uintptr_t failure);

/* The searches alone (JVMS 5.4.3.2 to 5.4.3.4), which return NULL on a miss. No GC. */
Field *lookup_field(const Class *klass, const Symbol *name, const Symbol *descriptor);
Method *lookup_method(const Class *klass, const Symbol *name, const Symbol *descriptor);

/* A member as if `accessor`'s pool named it: the search, the access check and the loader constraints. A NULL
 * `accessor` skips the checks. A signature polymorphic method is found for any descriptor. */
Field *resolve_named_field(Thread *self, Class *accessor, Class *klass, const Symbol *name,
                           const Symbol *descriptor);
Method *resolve_named_method(Thread *self, Class *accessor, Class *klass, const Symbol *name,
                             const Symbol *descriptor);
