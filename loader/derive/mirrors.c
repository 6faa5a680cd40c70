/* loader/derive/mirrors.c: the java.lang.Class object of each class, which also holds its static fields. */
#include "core/lock.h"
#include "loader/derive/derive.h"

#define ACCESS_BITS (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)
#define INNER_CLASS_ENTRY_SIZE 8

/* A nested class has the flags of its source code in its own entry of InnerClasses (JVMS 4.7.6). */
static uint16_t source_access(const Class *klass)
{
    Bytes table = class_attribute(klass, klass->attributes, "InnerClasses");
    for (uint32_t at = 2; at + INNER_CLASS_ENTRY_SIZE <= table.length; at += INNER_CLASS_ENTRY_SIZE) {
        unsigned inner = read_u2(table.data + at);
        if (inner == klass->this_index || (inner != 0 && pool_text(&klass->pool, inner) == klass->name))
            return read_u2(table.data + at + 6);
    }
    return klass->access;
}

uint16_t class_modifiers(const Class *klass)
{
    if (klass->shape == SHAPE_PRIMITIVE)
        return ACC_PUBLIC | ACC_ABSTRACT | ACC_FINAL;
    if (class_is_array(klass))
        return (class_modifiers(klass->component) & ACCESS_BITS) | ACC_ABSTRACT | ACC_FINAL;
    return source_access(klass) & CLASS_FLAG_BITS & ~ACC_SUPER;
}

static void fill_mirror(Thread *self, Class *klass, Object *mirror, Object *protection_domain)
{
    object_store_ref(self, mirror, KNOWN_OFFSET(Class, classLoader), class_loader_object(klass));
    object_store_ref(self, mirror, KNOWN_OFFSET(Class, protectionDomain), protection_domain);
    if (JDK_CLASS_DESCRIBES_ITSELF) {
        *(uint16_t *)access_address(mirror, KNOWN_OFFSET(Class, modifiers)) = class_modifiers(klass);
        object_store_boolean(self, mirror, KNOWN_OFFSET(Class, primitive), klass->shape == SHAPE_PRIMITIVE);
    }
    if (class_is_array(klass))
        object_store_ref(self, mirror, KNOWN_OFFSET(Class, componentType), class_mirror(klass->component));

    /* Under the lock, either the module has its object already or mirrors_set_boot_module finds this
     * mirror. */
    lock_acquire(LOCK_METHOD_AREA);
    object_store_ref(self, mirror, KNOWN_OFFSET(Class, module), module_object(self, klass->package->module));
    klass->mirror = ref_encode(mirror);
    lock_release(LOCK_METHOD_AREA);
}

bool mirror_create(Thread *self, Class *klass, Handle protection_domain, Handle mirror)
{
    if (LOADED_CLASS(Class) == NULL)
        return true;
    layout_statics(klass);
    handle_set(mirror, mirror_new(self, klass));
    if (handle_get(mirror) == NULL)
        return false;
    fill_mirror(self, klass, handle_get(mirror), handle_get(protection_domain));

    ClassSpace *space = klass->space;
    if (space->permanent)
        return true;
    if (anchor_get(space, OWNER_ANCHOR) != NULL)
        return anchor_add(self, space, mirror) != 0;
    space_set_owner(self, space, handle_get(mirror));
    return true;
}

void mirrors_set_boot_module(Thread *self, Module *module, uint32_t anchor)
{
    lock_acquire(LOCK_METHOD_AREA);
    store_release(&module->anchor, anchor);
    for (ClassSpace *space = vm->method_area->spaces; space != NULL; space = space->next) {
        for (Class *klass = space->classes; klass != NULL; klass = klass->next_in_space) {
            if (klass->mirror != 0 && klass->package->module == module)
                object_store_ref(self, class_mirror(klass), KNOWN_OFFSET(Class, module),
                                 module_object(self, module));
        }
    }
    lock_release(LOCK_METHOD_AREA);
}
