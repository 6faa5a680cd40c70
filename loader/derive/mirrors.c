/* loader/derive/mirrors.c: the java.lang.Class object of each class, which also holds its static fields. */
#include "core/lock.h"
#include "loader/derive/derive.h"

static void fill_mirror(Thread *self, Class *klass, Object *mirror, Object *protection_domain)
{
    object_store_ref(self, mirror, KNOWN_OFFSET(Class, classLoader), class_loader_object(klass));
    object_store_ref(self, mirror, KNOWN_OFFSET(Class, protectionDomain), protection_domain);
    if (class_is_array(klass))
        object_store_ref(self, mirror, KNOWN_OFFSET(Class, componentType), class_mirror(klass->component));

    /* Under the lock, either the module has its object already or mirrors_set_boot_module finds this mirror.
     */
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
