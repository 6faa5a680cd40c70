/* natives/vm/cds.c: the library's questions about HotSpot's class data sharing.
 *
 * Heddle's boot image is a snapshot of the whole VM, which the library takes no part in. So sharing is never
 * on, no class has archived statics, and the library never makes the calls that would need an archive. */
#include "natives/jni_entry.h"
#include "threads/error.h"

static void refuse(JNIEnv *env, const char *function)
{
    ENTER_VM(env);
    throw_new(self, ERROR_UnsupportedOperationException, "%s: Heddle has no CDS archives", function);
}

JNIEXPORT jboolean JVM_IsSharingEnabled(JNIEnv *env)
{
    return JNI_FALSE;
}

JNIEXPORT jboolean JVM_IsCDSDumpingEnabled(JNIEnv *env)
{
    return JNI_FALSE;
}

JNIEXPORT jboolean JVM_IsDumpingClassList(JNIEnv *env)
{
    return JNI_FALSE;
}

/* The answers to the three questions above, as bits. */
JNIEXPORT jint JVM_GetCDSConfigStatus(void)
{
    return 0;
}

JNIEXPORT jboolean JVM_NeedsClassInitBarrierForCDS(JNIEnv *env, jclass klass)
{
    return JNI_FALSE;
}

/* Zero tells the library to draw a seed of its own. */
JNIEXPORT jlong JVM_GetRandomSeedForDumping(void)
{
    return 0;
}

/* The class finds its statics still null, and computes them. */
JNIEXPORT void JVM_InitializeFromArchive(JNIEnv *env, jclass klass)
{
}

JNIEXPORT void JVM_DefineArchivedModules(JNIEnv *env, jobject platform_loader, jobject system_loader)
{
    refuse(env, __func__);
}

JNIEXPORT void JVM_LogLambdaFormInvoker(JNIEnv *env, jstring line)
{
    refuse(env, __func__);
}

JNIEXPORT void JVM_DumpClassListToFile(JNIEnv *env, jstring path)
{
    refuse(env, __func__);
}

JNIEXPORT void JVM_DumpDynamicArchive(JNIEnv *env, jstring path)
{
    refuse(env, __func__);
}

JNIEXPORT void JVM_RegisterLambdaProxyClassForArchiving(JNIEnv *env, jclass caller, jstring name,
                                                        jobject factory_type, jobject interface_type,
                                                        jobject implementation, jobject dynamic_type,
                                                        jclass proxy)
{
    refuse(env, __func__);
}

JNIEXPORT jclass JVM_LookupLambdaProxyClassFromArchive(JNIEnv *env, jclass caller, jstring name,
                                                       jobject factory_type, jobject interface_type,
                                                       jobject implementation, jobject dynamic_type)
{
    return NULL;
}

/* Whether there was a recording to end. */
JNIEXPORT jboolean JVM_AOTEndRecording(JNIEnv *env)
{
    return JNI_FALSE;
}
