/* natives/jni/classes.c: JNI's functions on classes and modules. */
#include "loader/modules.h"
#include "natives/jni/functions.h"
#include "natives/vm/loading.h"
#include "runtime/calls.h"
#include "runtime/initialize.h"
#include "runtime/stack_walk.h"

#define NATIVE_LIBRARIES "jdk/internal/loader/NativeLibraries"

static jclass local_class(Thread *self, const Class *klass)
{
    return klass == NULL ? NULL : jni_local(self, class_mirror(klass));
}

/* The loader that FindClass uses: that of the running native method, of the class whose library is in
 * JNI_OnLoad or JNI_OnUnload, or with no Java frame the system loader. May GC. */
static Loader *context_loader(Thread *self)
{
    StackWalk walk = stack_walk_begin(self);
    if (!stack_walk_next(&walk))
        return system_class_loader(self);
    const Class *caller = walk.method->holder;
    if (symbol_is(caller->name, NATIVE_LIBRARIES)) {
        Slot from = call_static_named(self, NATIVE_LIBRARIES, "getFromClass", "()Ljava/lang/Class;", NULL);
        if (error_pending(self))
            return NULL;
        if (from.ref != 0)
            caller = mirror_class(slot_object(from));
    }
    return caller->space->loader;
}

static Class *load_named_class(Thread *self, Loader *loader, const char *name)
{
    const Symbol *symbol = jni_find_symbol(name);
    Class *klass = symbol == NULL ? NULL : class_find_loaded(loader, symbol);
    if (klass != NULL)
        return klass;

    /* Libraries that pass a descriptor, "La/B;", work on HotSpot. */
    size_t length = strlen(name);
    bool is_descriptor = length > 2 && name[0] == 'L' && name[length - 1] == ';';
    Text bare = {0};
    text_append(&bare, is_descriptor ? name + 1 : name, is_descriptor ? length - 2 : length);
    klass = class_load_by_name(self, loader, text_chars(&bare));
    text_release(&bare);
    if (klass == NULL && exception_is(self, ERROR_ClassNotFoundException))
        exception_wrap(self, ERROR_NoClassDefFoundError, name);
    return klass;
}

static jclass find_class(JNIEnv *env, const char *name)
{
    ENTER_VM(env);
    if (name == NULL) {
        throw_new(self, ERROR_NoClassDefFoundError, "No class name given");
        return NULL;
    }
    Loader *loader = context_loader(self);
    Class *klass = loader == NULL ? NULL : load_named_class(self, loader, name);
    return klass != NULL && class_initialize(self, klass) ? local_class(self, klass) : NULL;
}

static jclass define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length)
{
    ENTER_VM(env);
    ClassDefinition definition = {
        .loader = loader_of_object(self, handle_of_jobject(loader)),
        .name = name,
        .bytes = {(const uint8_t *)bytes, (uint32_t)MAX_OF(length, 0)},
    };
    return definition.loader == NULL ? NULL : local_class(self, class_define(self, &definition));
}

static jclass get_superclass(JNIEnv *env, jclass class_reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Class *klass = class_of_jclass(class_reference);
    return class_is_interface(klass) ? NULL : local_class(self, klass->super);
}

static jboolean is_assignable_from(JNIEnv *env, jclass sub, jclass super)
{
    ENTER_VM_WITH_EXCEPTION(env);
    return class_is_subtype(class_of_jclass(sub), class_of_jclass(super));
}

static jclass get_object_class(JNIEnv *env, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *object = jobject_get(reference);
    return object == NULL ? NULL : local_class(self, object_class(object));
}

static jboolean is_instance_of(JNIEnv *env, jobject reference, jclass klass)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *object = jobject_get(reference);
    return object == NULL || class_is_subtype(object_class(object), class_of_jclass(klass));
}

static jobject get_module(JNIEnv *env, jclass klass)
{
    ENTER_VM(env);
    const Object *mirror = jobject_get(klass);
    if (mirror == NULL) {
        throw_new(self, ERROR_NullPointerException, "class is null");
        return NULL;
    }
    if (object_class(mirror) != LOADED_CLASS(Class)) {
        throw_new(self, ERROR_IllegalArgumentException, "Invalid class");
        return NULL;
    }
    return jni_local(self, class_module_object(self, mirror_class(mirror)));
}

void jni_install_classes(JniFunctions *table)
{
    table->FindClass = find_class;
    table->DefineClass = define_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetObjectClass = get_object_class;
    table->IsInstanceOf = is_instance_of;
    table->GetModule = get_module;
}
