/* natives/vm/modules.c: how java.lang.Module and BootLoader keep the VM's modules and packages. */
#include "loader/modules.h"

#include "core/scratch.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "natives/jni_entry.h"
#include "natives/vm/loading.h"
#include "runtime/fill.h"
#include "runtime/strings.h"
#include "threads/error.h"

#include <stdlib.h>

JNIEXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name)
{
    ENTER_VM(env);
    Text text = {0};
    print_name_with_slashes(self, &text, jobject_get(name));
    const Symbol *location = boot_package_location(text_chars(&text));
    text_release(&text);
    return location == NULL ? NULL
                            : jni_local(self, string_from_utf8(self, location->text, location->length));
}

JNIEXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env)
{
    ENTER_VM(env);
    size_t count;
    const Symbol **names = boot_package_names(&count);
    Object *array = string_array_new(self, names, (int32_t)count);
    free(names);
    return jni_local(self, array);
}

/* Returns NULL for a null string. */
static const char *copy_string(Thread *self, Scratch *scratch, const Object *string, bool with_slashes)
{
    if (string == NULL)
        return NULL;
    Text text = {0};
    (with_slashes ? print_name_with_slashes : string_print)(self, &text, string);
    char *copy = memcpy(scratch_allocate(scratch, text.length + 1), text_chars(&text), text.length);
    text_release(&text);
    return copy;
}

/* Only Module's constructor calls this, with a descriptor that the library has checked. */
JNIEXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version,
                                jstring location, jobjectArray packages)
{
    ENTER_VM(env);
    Scratch scratch = {0};
    int32_t count = packages == NULL ? 0 : array_length(jobject_get(packages));
    const char **names = scratch_array(&scratch, const char *, count);
    for (int32_t i = 0; i < count; i++)
        names[i] = copy_string(self, &scratch, array_load_ref(self, jobject_get(packages), i), true);
    const Object *name = object_load_ref(self, jobject_get(module), KNOWN_OFFSET(Module, name));
    module_define(self, &(ModuleDefinition){
                            .object = handle_of_jobject(module),
                            .name = copy_string(self, &scratch, name, false),
                            .version = copy_string(self, &scratch, jobject_get(version), false),
                            .location = copy_string(self, &scratch, jobject_get(location), false),
                            .packages = names,
                            .package_count = (size_t)count,
                            .open = is_open,
                        });
    scratch_release(&scratch);
}

JNIEXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module)
{
    ENTER_VM(env);
    module_set_boot_unnamed(self, handle_of_jobject(module));
}

JNIEXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to)
{
    ENTER_VM(env);
    module_add_reads(self, handle_of_jobject(from), handle_of_jobject(to));
}

static void add_exports(JNIEnv *env, jobject from, jstring package, ExportTarget target, jobject to)
{
    ENTER_VM(env);
    if (package == NULL || (target == EXPORT_TO_MODULE && to == NULL)) {
        throw_new(self, ERROR_NullPointerException, "%s is null", package == NULL ? "package" : "to_module");
        return;
    }
    Text name = {0};
    print_name_with_slashes(self, &name, jobject_get(package));
    module_add_exports(self, handle_of_jobject(from), text_chars(&name), target, handle_of_jobject(to));
    text_release(&name);
}

JNIEXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring package, jobject to)
{
    add_exports(env, from, package, EXPORT_TO_MODULE, to);
}

JNIEXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring package)
{
    add_exports(env, from, package, EXPORT_TO_ALL, NULL);
}

JNIEXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring package)
{
    add_exports(env, from, package, EXPORT_TO_ALL_UNNAMED, NULL);
}
