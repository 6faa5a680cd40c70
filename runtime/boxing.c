/* runtime/boxing.c: primitive values to and from their wrapper objects. */
#include "runtime/boxing.h"

#include "core/options.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/initialize.h"
#include "runtime/invoke/method_type.h"
#include "runtime/invoke/state.h"

typedef struct Wrapper {
    KnownClass id;
    size_t value_at; /* Where in Known the offset of its `value` field is. */
} Wrapper;

#define WRAPPER(name)                               \
    {                                               \
        KNOWN_##name, offsetof(Known, name##_value) \
    }

static const Wrapper wrappers[TYPE_LONG + 1] = {
    [TYPE_BOOLEAN] = WRAPPER(Boolean), [TYPE_CHAR] = WRAPPER(Character), [TYPE_FLOAT] = WRAPPER(Float),
    [TYPE_DOUBLE] = WRAPPER(Double),   [TYPE_BYTE] = WRAPPER(Byte),      [TYPE_SHORT] = WRAPPER(Short),
    [TYPE_INT] = WRAPPER(Integer),     [TYPE_LONG] = WRAPPER(Long),
};

static uint32_t value_offset(JavaType type)
{
    return *(const uint32_t *)((const char *)&vm->known + wrappers[type].value_at);
}

KnownClass box_class_of(JavaType type)
{
    return wrappers[type].id;
}

JavaType box_type_of(const Class *klass)
{
    for (JavaType type = TYPE_LONG; type >= TYPE_BOOLEAN; type--) {
        if (vm->known.classes[wrappers[type].id] == klass)
            return type;
    }
    return TYPE_REFERENCE;
}

JavaType variable_type_of(const Class *klass)
{
    return klass->shape == SHAPE_PRIMITIVE ? klass->element_type : TYPE_REFERENCE;
}

Object *box_value(Thread *self, JavaType type, Slot value)
{
    if (type == TYPE_VOID)
        return NULL;
    if (type == TYPE_REFERENCE)
        return slot_object(value);
    Object *box = known_instance_new(self, wrappers[type].id);
    if (box != NULL)
        access_store(self, box, value_offset(type), type, ACCESS_PLAIN, value);
    return box;
}

static Method *value_of_method(const Class *klass, JavaType type)
{
    Method *const *known = invoke_cache_find(klass, vm->known.primitives[type]);
    if (known != NULL)
        return *known;
    Text descriptor = {0};
    text_printf(&descriptor, "(");
    class_print_descriptor(&descriptor, vm->known.primitives[type], false);
    text_printf(&descriptor, ")L%s;", klass->name->text);
    Method *method = class_declared_method(klass, symbol_of("valueOf"), symbol_of(text_chars(&descriptor)));
    text_release(&descriptor);
    invoke_cache_record(klass, vm->known.primitives[type], (const void *)&method, sizeof(Method *));
    return method;
}

Object *box_value_cached(Thread *self, JavaType type, Slot value)
{
    int64_t whole = type == TYPE_LONG ? value.j : value.i;
    int64_t highest = type == TYPE_INT ? MAX_OF((int64_t)options.AutoBoxCacheMax, INT8_MAX) : INT8_MAX;
    if (type == TYPE_VOID || type == TYPE_REFERENCE || type == TYPE_FLOAT || type == TYPE_DOUBLE ||
        whole < INT8_MIN || whole > highest)
        return box_value(self, type, value);
    Class *klass = known_class(self, wrappers[type].id);
    if (klass == NULL || !class_initialize(self, klass))
        return NULL;
    return slot_object(call_method(self, value_of_method(klass, type), &(Argument){.j = value.j}));
}

JavaType unbox_value(Thread *self, const Object *object, Slot *value)
{
    JavaType type = object == NULL ? TYPE_REFERENCE : box_type_of(object_class(object));
    if (type != TYPE_REFERENCE)
        *value = access_load(self, object, value_offset(type), type, ACCESS_PLAIN);
    return type;
}

bool widen_value(JavaType from, JavaType to, Slot *value)
{
    /* A type widens to those of a higher rank, except that nothing widens to char. */
    static const uint8_t rank[TYPE_LIMIT] = {
        [TYPE_BYTE] = 1, [TYPE_SHORT] = 2, [TYPE_CHAR] = 2,  [TYPE_INT] = 3,
        [TYPE_LONG] = 4, [TYPE_FLOAT] = 5, [TYPE_DOUBLE] = 6};

    if (from == to)
        return true;
    if (rank[from] == 0 || rank[from] >= rank[to] || to == TYPE_CHAR)
        return false;

    int64_t whole = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_LONG)
        *value = slot_of_long(whole);
    else if (to == TYPE_FLOAT)
        *value = slot_of_float((float)whole);
    else if (to == TYPE_DOUBLE)
        *value = slot_of_double(from == TYPE_FLOAT ? (double)value->f : (double)whole);
    return true;
}
