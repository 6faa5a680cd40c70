/* loader/derive/arrays.c: the classes that have no class file: arrays (JVMS 5.3.3) and primitives.
 * An array class lives in the space and the package of its element type. */
#include "core/lock.h"
#include "core/probes.h"
#include "loader/derive/derive.h"

Class *primitive_class_create(Thread *self, JavaType type)
{
    Class draft = {
        .shape = SHAPE_PRIMITIVE,
        .element_type = type,
        .state = CLASS_INITIALIZED,
        .traits = CLASS_DEFINED,
        .name = symbol_of(type_name(type)),
        .access = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT,
        .package = LOADED_CLASS(Object)->package,
    };
    Class *klass = space_add_class(self, vm->boot_space, &draft);
    if (klass != NULL)
        klass->display[0] = klass->nest_host = klass;
    return klass;
}

/* Returns NULL if the name would be too long, or have too many dimensions. */
static const Symbol *array_name(const Class *component)
{
    Text text = {0};
    if (component->shape == SHAPE_PRIMITIVE)
        text_printf(&text, "[%c", type_letter(component->element_type));
    else
        text_printf(&text, class_is_array(component) ? "[%s" : "[L%s;", component->name->text);
    const Symbol *name = NULL;
    if (text.length <= UINT16_MAX && strspn(text.chars, "[") <= MOST_DIMENSIONS)
        name = symbol_intern(space_symbols(component->space), text.chars, text.length);
    text_release(&text);
    return name;
}

/* Arrays are covariant, so the display of T[] is Object followed by the arrays of T's display. */
static bool fill_display(Thread *self, Class *draft)
{
    Class *component = draft->component;
    draft->display[0] = LOADED_CLASS(Object);
    draft->display_index = MIN_OF(component->display_index + 1, CLASS_DISPLAY_SIZE);
    for (unsigned i = 0; i + 1 < CLASS_DISPLAY_SIZE; i++) {
        Class *super = component->display[i];
        if (super != NULL && super != component &&
            (draft->display[i + 1] = class_array_of(self, super)) == NULL)
            return false;
    }
    return true;
}

static Class draft_array(Class *component, const Symbol *name)
{
    Class *object = LOADED_CLASS(Object), **interfaces = vm->method_area->array_interfaces;
    JavaType type = component->shape == SHAPE_PRIMITIVE ? component->element_type : TYPE_REFERENCE;
    return (Class){
        .instance_size = ARRAY_DATA_OFFSET,
        .shape = type == TYPE_REFERENCE ? SHAPE_REFERENCE_ARRAY : SHAPE_PRIMITIVE_ARRAY,
        .element_type = type,
        .element_size_log2 = (uint8_t)type_size_log2(type),
        .state = CLASS_INITIALIZED,
        .traits = CLASS_CLONEABLE,
        .secondary_count = 2,
        .secondary_filter =
            (UINT64_C(1) << interfaces[0]->index % 64) | (UINT64_C(1) << interfaces[1]->index % 64),
        .secondary_supers = interfaces,
        .component = component,
        .name = name,
        .super = object,
        .interfaces = interfaces,
        .interface_count = 2,
        .access = (component->access & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT,
        .package = component->package,
        .vtable_length = object->vtable_length,
    };
}

/* Returns the array class that `component` has from now on. */
static Class *publish(Class *component, Class *candidate)
{
    lock_acquire(LOCK_METHOD_AREA);
    if (component->array_class == NULL) {
        candidate->traits |= CLASS_DEFINED;
        store_release(&component->array_class, candidate);
    }
    lock_release(LOCK_METHOD_AREA);
    return component->array_class;
}

static Class *array_class_create(Thread *self, Class *component)
{
    const Symbol *name = array_name(component);
    if (name == NULL) {
        throw_plain(self, ERROR_IllegalArgumentException);
        return NULL;
    }
    Class draft = draft_array(component, name);
    if (!fill_display(self, &draft))
        return NULL;
    Class *klass = space_add_class(self, component->space, &draft);
    if (klass == NULL)
        return NULL;
    klass->nest_host = klass;
    if (klass->display_index < CLASS_DISPLAY_SIZE)
        klass->display[klass->display_index] = klass;
    memcpy(klass->vtable, klass->super->vtable, klass->vtable_length * sizeof(Method *));
    return mirror_create(self, klass, NULL_HANDLE, roots_push(self, NULL)) ? publish(component, klass) : NULL;
}

static void create_lastingly(Thread *self, const LastingWork *work)
{
    class_array_of(self, work->klass);
}

Class *class_array_of(Thread *self, Class *component)
{
    if (unlikely(load_relaxed(&component->array_class) == NULL))
        PROBE(lasting_work, self, &(LastingWork){create_lastingly, .klass = component});
    Class *klass = load_acquire(&component->array_class);
    if (likely(klass != NULL))
        return klass;
    ROOT_SCOPE(self);
    roots_push(self, class_mirror(component));
    return array_class_create(self, component);
}
