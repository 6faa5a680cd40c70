/* runtime/resolve.c: the run-time constant pool (JVMS 5.1, 5.4.3).
 *
 * Each entry has one word, which is zero until it is resolved. Resolving may run Java code, so it holds no
 * lock: racing threads each work out an answer, one compare-and-swap picks the winner, and all use that. */
#include "runtime/resolve.h"

#include "core/log.h"
#include "loader/anchors.h"
#include "loader/loader.h"
#include "runtime/exceptions.h"
#include "runtime/intern.h"
#include "runtime/invoke/linkage.h"
#include "runtime/linkage_errors.h"
#include "runtime/package_access.h"

/* The low bits of the word. A pointer is to a Class, a Field, a Method or the Slot of a primitive constant.
 * The other two carry an anchor, of the LinkageError or of the object. */
enum { HOLDS_POINTER, HOLDS_FAILURE, HOLDS_OBJECT, KIND_BITS = 2, KIND_MASK = 3 };

static uint32_t anchor_in(uintptr_t word)
{
    return (uint32_t)(word >> KIND_BITS);
}

static uintptr_t word_of(const Class *holder, unsigned index)
{
    return load_acquire(&holder->pool.resolved[index]);
}

uintptr_t resolution_failure(Thread *self, Class *holder)
{
    if (!exception_is(self, ERROR_LinkageError))
        return 0;
    ROOT_SCOPE(self);
    Handle error = roots_push(self, exception_take(self));
    uint32_t anchor = anchor_add(self, holder->space, error);
    if (anchor == 0)
        return 0;
    throw_object(self, handle_get(error));
    return (uintptr_t)anchor << KIND_BITS | HOLDS_FAILURE;
}

void resolution_rethrow(Thread *self, const Class *holder, uintptr_t failure)
{
    ROOT_SCOPE(self);
    error_clear(self);
    const Object *first = anchor_get(holder->space, anchor_in(failure));
    Object *cause = object_load_ref(self, first, KNOWN_OFFSET(Throwable, cause));
    exception_throw_new(
        self, object_class(first),
        roots_push(self, object_load_ref(self, first, KNOWN_OFFSET(Throwable, detailMessage))),
        roots_push(self, cause == first ? NULL : cause));
}

typedef uintptr_t Resolver(Thread *self, Class *holder, unsigned index);

/* `resolver` returns 0 with an exception pending, and so does this. A member's failure is not recorded,
 * because nothing that it depends on can change. */
static uintptr_t resolve_once(Thread *self, Class *holder, unsigned index, Resolver *resolver,
                              bool records_failure)
{
    uintptr_t winner = word_of(holder, index), ours = 0;
    if (winner == 0) {
        ours = resolver(self, holder, index);
        if (ours == 0 && records_failure)
            ours = resolution_failure(self, holder);
        if (ours == 0)
            return 0;
        if (compare_and_swap(&holder->pool.resolved[index], &winner, ours))
            winner = ours;
        else
            error_clear(self);
    }
    if ((winner & KIND_MASK) != HOLDS_FAILURE)
        return winner;
    if (winner != ours)
        resolution_rethrow(self, holder, winner);
    return 0;
}

static uintptr_t find_class(Thread *self, Class *holder, unsigned index)
{
    /* A hidden class is in no loader's table, but this one entry means it. */
    if (index == holder->this_index)
        return (uintptr_t)holder;
    Class *klass = class_load(self, holder->space->loader, pool_text(&holder->pool, index));
    if (klass == NULL || !package_access_check(self, holder, holder->space->loader, klass) ||
        !class_check_access(self, holder, klass))
        return 0;
    log_at(LOG_CLASS_RESOLVE, LEVEL_DEBUG, "%s %s", holder->name->text, klass->name->text);
    return (uintptr_t)klass;
}

Class *resolve_class(Thread *self, Class *holder, unsigned index)
{
    return (Class *)resolve_once(self, holder, index, find_class, true);
}

void resolve_class_as(Class *holder, unsigned index, Class *klass)
{
    store_release(&holder->pool.resolved[index], (uintptr_t)klass);
}

static uintptr_t find_member(Thread *self, Class *holder, unsigned index)
{
    const ConstantPool *pool = &holder->pool;
    Class *klass = resolve_class(self, holder, pool->entries[index].first);
    if (klass == NULL)
        return 0;
    const Symbol *name = pool_member_name(pool, index), *descriptor = pool_member_descriptor(pool, index);
    if (pool->tags[index] == CONSTANT_FIELDREF)
        return (uintptr_t)resolve_named_field(self, holder, klass, name, descriptor);
    if (class_is_interface(klass) == (pool->tags[index] == CONSTANT_INTERFACE_METHODREF))
        return (uintptr_t)resolve_named_method(self, holder, klass, name, descriptor);
    throw_wrong_class_kind(self, klass);
    return 0;
}

Field *resolve_field(Thread *self, Class *holder, unsigned index)
{
    return (Field *)resolve_once(self, holder, index, find_member, false);
}

Method *resolve_method(Thread *self, Class *holder, unsigned index)
{
    return (Method *)resolve_once(self, holder, index, find_member, false);
}

static uintptr_t keep_object(Thread *self, Class *holder, Object *object)
{
    if (error_pending(self))
        return 0;
    if (object == NULL)
        return HOLDS_OBJECT;
    ROOT_SCOPE(self);
    uint32_t anchor = anchor_add(self, holder->space, roots_push(self, object));
    return anchor == 0 ? 0 : (uintptr_t)anchor << KIND_BITS | HOLDS_OBJECT;
}

static uintptr_t find_constant(Thread *self, Class *holder, unsigned index)
{
    Slot value;
    switch (holder->pool.tags[index]) {
    case CONSTANT_STRING:
        return keep_object(self, holder, intern_symbol(self, pool_text(&holder->pool, index)));
    case CONSTANT_METHOD_TYPE:
        return keep_object(self, holder, invoke_link_method_type(self, holder, index));
    case CONSTANT_METHOD_HANDLE:
        return keep_object(self, holder, invoke_link_method_handle(self, holder, index));
    default:
        if (!invoke_link_dynamic_constant(self, holder, index, &value))
            return 0;
        if (type_of_letter(pool_member_descriptor(&holder->pool, index)->text[0]) == TYPE_REFERENCE)
            return keep_object(self, holder, slot_object(value));
        return (uintptr_t)arena_copy(&holder->space->state, &value, sizeof value);
    }
}

bool resolve_constant(Thread *self, Class *holder, unsigned index, Slot *value)
{
    ConstantTag tag = holder->pool.tags[index];
    if (tag <= CONSTANT_DOUBLE) {
        value->bits = holder->pool.entries[index].bits;
        return true;
    }
    uintptr_t word =
        resolve_once(self, holder, index, tag == CONSTANT_CLASS ? find_class : find_constant, true);
    if (word == 0)
        return false;
    if (tag == CONSTANT_CLASS)
        *value = slot_of_object(class_mirror((Class *)word));
    else if (!resolved_primitive(holder, index, value))
        *value = slot_of_object(anchor_in(word) == 0 ? NULL : anchor_get(holder->space, anchor_in(word)));
    return true;
}

Resolution resolution_state(const Class *holder, unsigned index)
{
    uintptr_t word = word_of(holder, index);
    if (word == 0)
        return RESOLUTION_PENDING;
    return (word & KIND_MASK) == HOLDS_FAILURE ? RESOLUTION_FAILED : RESOLUTION_DONE;
}

Class *resolved_class(const Class *holder, unsigned index)
{
    return (Class *)word_of(holder, index);
}

Field *resolved_field(const Class *holder, unsigned index)
{
    return (Field *)word_of(holder, index);
}

Method *resolved_method(const Class *holder, unsigned index)
{
    return (Method *)word_of(holder, index);
}

bool resolved_primitive(const Class *holder, unsigned index, Slot *value)
{
    uintptr_t word = word_of(holder, index);
    if ((word & KIND_MASK) != HOLDS_POINTER)
        return false;
    *value = *(const Slot *)word;
    return true;
}

uint32_t resolved_anchor(const Class *holder, unsigned index)
{
    return anchor_in(word_of(holder, index));
}
