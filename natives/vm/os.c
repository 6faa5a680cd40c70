/* natives/vm/os.c: what the JDK's libraries ask the VM about the operating system: shared libraries,
 * processors, paths and formatted output. These run in the safe state. */
#include "core/log.h"
#include "core/options.h"
#include "core/output.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"

#include <dlfcn.h>

JNIEXPORT void *JVM_LoadLibrary(const char *path, jboolean throw_on_failure)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (library != NULL) {
        log_at(LOG_LIBRARY, LEVEL_INFO, "Loaded library %s, handle %p", path, library);
        return library;
    }
    const char *reason = dlerror();
    if (throw_on_failure) {
        ENTER_VM_WITH_EXCEPTION(env_of_thread(thread_of_this_os_thread()));
        throw_new(self, ERROR_UnsatisfiedLinkError, "%s: %s", path, reason);
    }
    return NULL;
}

/* libjimage asks for it when it meets a compressed resource. */
JNIEXPORT void *JVM_LoadZipLibrary(void)
{
    Text path = {0};
    text_printf(&path, "%s/lib/libzip.so", options.java_home);
    void *library = JVM_LoadLibrary(text_chars(&path), JNI_FALSE);
    text_release(&path);
    return library;
}

JNIEXPORT void JVM_UnloadLibrary(void *library)
{
    log_at(LOG_LIBRARY, LEVEL_INFO, "Unloaded library with handle %p", library);
    dlclose(library);
}

JNIEXPORT void *JVM_FindLibraryEntry(void *library, const char *name)
{
    return dlsym(library, name);
}

JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version)
{
    return jni_version_is_supported(version);
}

JNIEXPORT jint JVM_ActiveProcessorCount(void)
{
    return (jint)options.ActiveProcessorCount;
}

/* Only Windows has paths to convert. */
JNIEXPORT char *JVM_NativePath(char *path)
{
    return path;
}

/* Where tools look for a VM's attach socket, whatever java.io.tmpdir is. */
JNIEXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env)
{
    return (*env)->NewStringUTF(env, "/tmp");
}

/* Like vsnprintf, but returns -1 if the text was cut short. */
JNIEXPORT int jio_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
    if ((ptrdiff_t)size <= 0)
        return -1;
    int length = vsnprintf(buffer, size, format, arguments);
    return length >= 0 && (size_t)length < size ? length : -1;
}

JNIEXPORT int jio_snprintf(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

JNIEXPORT int jio_vfprintf(FILE *stream, const char *format, va_list arguments)
{
    return output_vprintf(stream, format, arguments);
}

JNIEXPORT int jio_fprintf(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = output_vprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}
