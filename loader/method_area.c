/* loader/method_area.c: starting the method area from nothing.
 *
 * A mirror is an instance of java.lang.Class, which has supertypes that need mirrors themselves. So the first
 * classes are defined without one, and catch up once the size of a mirror is known. */
#include "loader/derive/derive.h"
#include "loader/sources/boot_path.h"

LoaderHooks loader_upcalls;

static void create_records(void)
{
    vm->classes_by_index = metaspace_reserve(CLASS_INDEX_LIMIT * sizeof(Class *));
    classes_by_index = vm->classes_by_index;
    MethodArea *area = vm->method_area = arena_allocate(&vm->arena, sizeof(MethodArea));
    Loader *loader = &area->boot_loader;
    ClassSpace *space = vm->boot_space = arena_allocate(&vm->arena, sizeof(ClassSpace));
    *space = (ClassSpace){.permanent = true, .loader = loader};
    *loader = (Loader){
        .space = space, .parallel_capable = true, .resolves_in = loader, .unnamed_module.loader = loader};
    area->spaces = space;
    area->built_in_loaders[LOADER_BOOT] = loader;
    area->java_base = (Module){.name = symbol_of("java.base"), .loader = loader};
    area->lowest_free_index = 1;
    known_names_create();
}

static bool create_primitives(Thread *self)
{
    for (JavaType type = TYPE_BOOLEAN; type < TYPE_LIMIT; type++) {
        if (type != TYPE_REFERENCE &&
            (vm->known.primitives[type] = primitive_class_create(self, type)) == NULL)
            return false;
    }
    return true;
}

static bool create_first_mirrors(Thread *self)
{
    vm_check(KNOWN_OFFSET(Class, vmClass) == MIRROR_CLASS_OFFSET);
    ROOT_SCOPE(self);
    Handle mirror = roots_push(self, NULL);
    Class *klass = vm->boot_space->classes;
    while (klass != NULL && mirror_create(self, klass, NULL_HANDLE, mirror))
        klass = klass->next_in_space;
    return klass == NULL;
}

static bool create_arrays(Thread *self)
{
    Class **interfaces = vm->method_area->array_interfaces;
    if ((interfaces[0] = known_class(self, KNOWN_Cloneable)) == NULL ||
        (interfaces[1] = known_class(self, KNOWN_Serializable)) == NULL)
        return false;
    for (JavaType type = TYPE_BOOLEAN; type <= TYPE_REFERENCE; type++) {
        Class *component = type == TYPE_REFERENCE ? LOADED_CLASS(Object) : vm->known.primitives[type];
        if ((vm->known.arrays[type] = class_array_of(self, component)) == NULL)
            return false;
    }
    return true;
}

bool method_area_reopen(const LoaderHooks *hooks, Text *problem)
{
    loader_upcalls = *hooks;
    classes_by_index = vm->classes_by_index;
    return boot_path_open(problem);
}

bool method_area_create(Thread *self, const LoaderHooks *hooks, Text *problem)
{
    if (!method_area_reopen(hooks, problem))
        return false;
    create_records();
    if (known_class(self, KNOWN_Object) != NULL && known_class(self, KNOWN_Class) != NULL &&
        create_primitives(self) && create_first_mirrors(self) && create_arrays(self) &&
        anchors_create(self, vm->boot_space) != NULL && known_class(self, KNOWN_String) != NULL)
        return true;
    text_printf(problem, "Cannot load the JDK's first classes: %s",
                self->error_message != NULL ? self->error_message : "");
    return false;
}
