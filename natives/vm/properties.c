/* natives/vm/properties.c: what the library may ask about the options that the VM was started with.
 *
 * Options are bytes in the platform's encoding, which only libjava can read. So these functions stay outside
 * the VM, and work through JNI. */
#include "core/options.h"
#include "core/prefix.h"
#include "core/probes.h"
#include "natives/jni_entry.h"
#include "runtime/stack_walk.h"

#include <dlfcn.h>
#include <jni.h>
#include <string.h>

#define SOURCE_LAUNCHER_PACKAGE "com/sun/tools/javac/launcher/"

static jstring decode(JNIEnv *env, const char *text)
{
    const char *end = text;
    while (*end != '\0' && (unsigned char)*end < 0x80)
        end++;
    if (*end == '\0')
        return (*env)->NewStringUTF(env, text);

    Text path = {0};
    text_printf(&path, "%s/lib/libjava.so", options.java_home);
    jstring (*new_platform_string)(JNIEnv *, const char *) =
        dlsym(dlopen(text_chars(&path), RTLD_LAZY | RTLD_NOLOAD), "JNU_NewStringPlatform");
    text_release(&path);
    vm_check(new_platform_string != NULL);
    return new_platform_string(env, text);
}

static jobjectArray new_strings(JNIEnv *env, size_t length)
{
    jclass string_class = (*env)->FindClass(env, "java/lang/String");
    return string_class == NULL ? NULL : (*env)->NewObjectArray(env, (jsize)length, string_class, NULL);
}

static bool store_decoded(JNIEnv *env, jobjectArray strings, size_t index, const char *text)
{
    jstring string = decode(env, text);
    if (string == NULL)
        return false;
    (*env)->SetObjectArrayElement(env, strings, (jsize)index, string);
    (*env)->DeleteLocalRef(env, string);
    return true;
}

/* Returns keys and values in turn. */
JNIEXPORT jobjectArray JVM_GetProperties(JNIEnv *env)
{
    jobjectArray strings = new_strings(env, 2 * options.properties.count);
    for (size_t i = 0; strings != NULL && i < options.properties.count; i++) {
        const Property *property = &options.properties.items[i];
        if (!store_decoded(env, strings, 2 * i, property->key) ||
            !store_decoded(env, strings, 2 * i + 1, property->value))
            return NULL;
    }
    return strings;
}

/* The newest frame is the native method's own. */
static bool is_called_by_source_launcher(JNIEnv *env)
{
    StackWalk walk = stack_walk_begin(thread_of_env(env));
    stack_walk_next(&walk);
    return stack_walk_next(&walk) && starts_with(walk.method->holder->name->text, SOURCE_LAUNCHER_PACKAGE);
}

/* The source launcher takes no options for javac, but compiles with -g if it sees a debugger's option. So it
 * alone is shown one while a tool wants the names of locals. */
JNIEXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env)
{
    size_t given = options.arguments.count;
    size_t count = given + (probes.wants_local_names && is_called_by_source_launcher(env));
    jobjectArray strings = new_strings(env, count);
    for (size_t i = 0; strings != NULL && i < count; i++)
        if (!store_decoded(env, strings, i, i < given ? options.arguments.items[i] : "-agentlib:jdwp="))
            return NULL;
    return strings;
}

static bool put(JNIEnv *env, jobject properties, const char *key, const char *value)
{
    jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, properties), "put",
                                           "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");
    jstring key_string = method == NULL ? NULL : decode(env, key);
    jstring value_string = key_string == NULL ? NULL : decode(env, value);
    if (value_string != NULL)
        (*env)->CallObjectMethod(env, properties, method, key_string, value_string);
    return !(*env)->ExceptionCheck(env);
}

/* What a tool that attaches learns of the command line. */
JNIEXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties)
{
    Text flags = {0}, arguments = {0};
    for (size_t i = 0; i < options.arguments.count; i++) {
        const char *argument = options.arguments.items[i];
        Text *list = i < options.flags_file_count ? &flags : &arguments;
        text_printf(list, "%s%s", list->length == 0 ? "" : " ", argument);
    }
    bool filled = put(env, properties, "sun.java.command", options_property("sun.java.command") ?: "") &&
                  put(env, properties, "sun.jvm.flags", text_chars(&flags)) &&
                  put(env, properties, "sun.jvm.args", text_chars(&arguments));
    text_release(&flags);
    text_release(&arguments);
    return filled ? properties : NULL;
}
