/* natives/jni/functions.c: assembles the JNI function table. */
#include "natives/jni/functions.h"

#include "natives/natives.h"

#define JNI_VERSION_OF(release) ((release) << 16)

JniTable jni_table;

static JavaVM *the_java_vm;

bool jni_version_is_supported(jint version)
{
    switch (version) {
    case JNI_VERSION_1_1:
    case JNI_VERSION_1_2:
    case JNI_VERSION_1_4:
    case JNI_VERSION_1_6:
    case JNI_VERSION_1_8:
    case JNI_VERSION_9:
    case JNI_VERSION_10:
        return true;
    case JNI_VERSION_OF(19):
    case JNI_VERSION_OF(20):
    case JNI_VERSION_OF(21):
    case JNI_VERSION_OF(24):
        return version <= JDK_JNI_VERSION;
    default:
        return false;
    }
}

static jint get_version(JNIEnv *env)
{
    return JDK_JNI_VERSION;
}

JavaVM *jni_java_vm(void)
{
    return the_java_vm;
}

static jint get_java_vm(JNIEnv *env, JavaVM **java_vm)
{
    *java_vm = the_java_vm;
    return JNI_OK;
}

void jni_functions_install(JavaVM *java_vm)
{
    JniFunctions *table = &jni_table.declared;
    the_java_vm = java_vm;
    table->GetVersion = get_version;
    table->GetJavaVM = get_java_vm;
    jni_install_arrays(table);
    jni_install_binding(table);
    jni_install_classes(table);
    jni_install_exceptions(table);
    jni_install_fields(table);
    jni_install_globals(table);
    jni_install_locals(table);
    jni_install_methods(table);
    jni_install_objects(table);
    jni_install_strings(table);
}
