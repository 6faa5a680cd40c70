/* natives/vm/features.c: the library's questions about what this VM, and this run of it, can do. They are
 * answered in the safe state. */
#include "core/options.h"

#include <jni.h>

JNIEXPORT jboolean JVM_IsPreviewEnabled(void)
{
    return options.enable_preview;
}

JNIEXPORT jboolean JVM_IsFinalizationEnabled(JNIEnv *env)
{
    return !options.finalization_disabled;
}

JNIEXPORT jboolean JVM_IsUseContainerSupport(void)
{
    return options.UseContainerSupport;
}

/* Whether the library should report the limits of the control group as the system's. */
JNIEXPORT jboolean JVM_IsContainerized(void)
{
    return options.in_limited_container;
}

/* Whether this run uses them is for ContinuationSupport.isSupported to say. */
JNIEXPORT jboolean JVM_IsContinuationsSupported(void)
{
    return JNI_TRUE;
}

JNIEXPORT jboolean JVM_IsStaticallyLinked(void)
{
    return JNI_FALSE;
}

/* Whether a long can be compared and swapped without a lock. */
JNIEXPORT jboolean JVM_SupportsCX8(void)
{
    return __atomic_always_lock_free(sizeof(jlong), 0);
}
