/* natives/vm/loading.c: defining and finding classes for ClassLoader, Class and Lookup. */
#include "natives/vm/loading.h"

#include "loader/loader.h"
#include "natives/jni_entry.h"
#include "runtime/calls.h"
#include "runtime/initialize.h"
#include "runtime/package_access.h"
#include "runtime/strings.h"
#include "threads/error.h"

/* As in MethodHandleNatives.Constants. */
enum { NESTMATE_CLASS = 1, HIDDEN_CLASS = 2, STRONG_LOADER_LINK = 4, ACCESS_VM_ANNOTATIONS = 8 };

static jclass class_result(Thread *self, Class *klass, bool initialize)
{
    if (klass == NULL)
        return NULL;
    jclass mirror = jni_local(self, class_mirror(klass));
    return !initialize || class_initialize(self, klass) ? mirror : NULL;
}

static Bytes bytes_of(const jbyte *bytes, jsize length)
{
    return length > 0 ? (Bytes){(const uint8_t *)bytes, (uint32_t)length} : (Bytes){(const uint8_t *)"", 0};
}

JNIEXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                           jsize length, jobject domain, const char *source)
{
    ENTER_VM(env);
    ClassDefinition definition = {
        .loader = loader_of_object(self, handle_of_jobject(loader)),
        .name = name,
        .bytes = bytes_of(bytes, length),
        .source = source != NULL ? source : "__JVM_DefineClass__",
        .protection_domain = handle_of_jobject(domain),
    };
    return definition.loader == NULL ? NULL : class_result(self, class_define(self, &definition), false);
}

JNIEXPORT jclass JVM_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                 jsize length, jobject domain)
{
    return JVM_DefineClassWithSource(env, name, loader, bytes, length, domain, NULL);
}

/* Lookup has checked the flags, and that the class is in its own package. */
JNIEXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes,
                                       jsize length, jobject domain, jboolean initialize, int flags,
                                       jobject class_data)
{
    ENTER_VM(env);
    Class *lookup_class = mirror_class(jobject_get(lookup));
    ClassDefinition definition = {
        .loader = lookup_class->space->loader,
        .name = name,
        .bytes = bytes_of(bytes, length),
        .protection_domain = handle_of_jobject(domain),
        .hidden = (flags & HIDDEN_CLASS) != 0,
        .strong = (flags & STRONG_LOADER_LINK) != 0,
        .privileged_annotations = (flags & ACCESS_VM_ANNOTATIONS) != 0,
        .lookup_class = lookup_class,
        .class_data = handle_of_jobject(class_data),
    };
    if ((flags & NESTMATE_CLASS) && (definition.nest_host = class_nest_host(self, lookup_class)) == NULL)
        return NULL;
    Class *klass = class_define(self, &definition);
    jclass mirror = class_result(self, klass, initialize);
    return mirror != NULL && class_link(self, klass) ? mirror : NULL;
}

JNIEXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name)
{
    ENTER_VM(env);
    return name == NULL ? NULL : class_result(self, class_load_boot_or_null(self, name), false);
}

JNIEXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject loader,
                                         jclass caller)
{
    ENTER_VM(env);
    Loader *record = loader_of_object(self, handle_of_jobject(loader));
    Class *klass = record == NULL ? NULL : class_load_by_name(self, record, name);
    if (klass != NULL && caller != NULL &&
        !package_access_check(self, mirror_class(jobject_get(caller)), record, klass))
        return NULL;
    return class_result(self, klass, initialize);
}

JNIEXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from)
{
    ENTER_VM(env);
    size_t length = strlen(name);
    if (length > UINT16_MAX) {
        throw_new(self, ERROR_NoClassDefFoundError, "%s", name);
        return NULL;
    }
    Loader *loader = from == NULL ? loader_boot() : mirror_class(jobject_get(from))->space->loader;
    SymbolSet holder = {0};
    Class *klass = class_load(self, loader, symbol_intern(&holder, name, length));
    symbol_set_release(&holder);
    return class_result(self, klass, initialize);
}

Loader *system_class_loader(Thread *self)
{
    Slot system = call_static_named(self, "java/lang/ClassLoader", "getSystemClassLoader",
                                    "()Ljava/lang/ClassLoader;", NULL);
    return error_pending(self) ? NULL : loader_of_object(self, roots_push(self, slot_object(system)));
}

void print_name_with_slashes(Thread *self, Text *out, const Object *name)
{
    size_t start = out->length;
    string_print(self, out, name);
    for (size_t i = start; i < out->length; i++) {
        if (out->chars[i] == '.')
            out->chars[i] = '/';
    }
}

JNIEXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject loader, jstring name)
{
    ENTER_VM(env);
    Loader *record = loader_of_object_or_null(jobject_get(loader));
    if (record == NULL || name == NULL)
        return NULL;
    Text text = {0};
    print_name_with_slashes(self, &text, jobject_get(name));
    const Symbol *symbol = symbol_find(text_chars(&text), text.length);
    text_release(&text);
    return symbol == NULL ? NULL : class_result(self, class_find_loaded(record, symbol), false);
}

JNIEXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name)
{
    ENTER_VM(env);
    for (JavaType type = TYPE_BOOLEAN; type < TYPE_LIMIT; type++) {
        if (type != TYPE_REFERENCE && strcmp(name, type_name(type)) == 0)
            return class_result(self, vm->known.primitives[type], false);
    }
    throw_new(self, ERROR_ClassNotFoundException, "%s", name);
    return NULL;
}
