/* Natives found by their mangled names, natives that are registered, and each shape of signature. */
#include "check.h"

static jclass found_on_load;

#if defined(JNI_VERSION_24)
#define NEWEST_JNI_VERSION JNI_VERSION_24
#elif defined(JNI_VERSION_21)
#define NEWEST_JNI_VERSION JNI_VERSION_21
#else
#define NEWEST_JNI_VERSION JNI_VERSION_10
#endif

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved)
{
    JNIEnv *env;
    JavaVM *same;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
    CHECK(JNI(GetVersion) == NEWEST_JNI_VERSION && JNI(GetJavaVM, &same) == JNI_OK && same == vm);
    found_on_load = JNI(NewGlobalRef, JNI(FindClass, "jni/Binding"));
    return JNI_VERSION_1_8;
}

JNIEXPORT jint Java_jni_Binding_overloaded__(JNIEnv *env, jclass klass)
{
    return JNI(IsSameObject, klass, found_on_load);
}

JNIEXPORT jint Java_jni_Binding_overloaded___3_3ILjava_lang_String_2(JNIEnv *env, jclass klass, jobject a,
                                                                     jobject b)
{
    return a != NULL && b == NULL ? 2 : 0;
}

JNIEXPORT jint Java_jni_Binding_00024Inner_caf_000e9_1au_1lait(JNIEnv *env, jobject inner)
{
    return 3;
}

/* Each digit of the results below is one argument. */
JNIEXPORT jlong Java_jni_Binding_ten(JNIEnv *env, jclass klass, jbyte a, jshort b, jchar c, jboolean d,
                                     jlong e, jint f, jintArray g, jbyte h, jlong i, jshort j)
{
    jlong digits[] = {-a, -b, 0x10000 - c + 2, d + 3, e >> 40, -f, JNI(GetArrayLength, g), -h, i, -j};
    jlong result = 0;
    for (int k = 0; k < 10; k++)
        result = result * 10 + digits[k];
    return result;
}

JNIEXPORT jlong Java_jni_Binding_twelve(JNIEnv *env, jclass klass, jint a, jint b, jint c, jint d, jint e,
                                        jint f, jint g, jint h, jint i, jint j, jlong k, jbyte l)
{
    jlong digits[] = {a, b, c, d, e, f, g, h, i, j, k, -l};
    jlong result = 0;
    for (int n = 0; n < 12; n++)
        result = result * 10 + digits[n];
    return result;
}

JNIEXPORT jdouble Java_jni_Binding_mixed(JNIEnv *env, jobject self, jfloat a, jbyte b, jdouble c, jlong d,
                                         jfloat e)
{
    return (((a * 10 - b) * 10 + c) * 10 + d) * 10 + e;
}

JNIEXPORT jfloat Java_jni_Binding_half(JNIEnv *env, jclass klass, jint n)
{
    return n / 2.0F;
}

/* These return a whole int where Java expects less: only the low bits count. */
static jint wide(JNIEnv *env, jclass klass, jint value)
{
    return value;
}

JNIEXPORT void Java_jni_Binding_register(JNIEnv *env, jclass klass, jclass target)
{
    JNINativeMethod methods[] = {
        {"asBoolean", "(I)Z", wide},
        {"asByte", "(I)B", wide},
        {"asChar", "(I)C", wide},
        {"asShort", "(I)S", wide},
    };
    CHECK(JNI(RegisterNatives, target, methods, 4) == JNI_OK);
    CHECK(JNI(RegisterNatives, target, &(JNINativeMethod){"asByte", "()V", wide}, 1) < 0);
    show_exception(env, "other descriptor");
    CHECK(JNI(RegisterNatives, target, &(JNINativeMethod){"noSuchNameAnywhere", "()V", wide}, 1) < 0);
    show_exception(env, "other name");
    CHECK(JNI(RegisterNatives, target, &(JNINativeMethod){"plain", "()V", wide}, 1) < 0);
    show_exception(env, "not native");
}

JNIEXPORT void Java_jni_Binding_unregister(JNIEnv *env, jclass klass, jclass target)
{
    CHECK(JNI(UnregisterNatives, target) == JNI_OK);
}

JNIEXPORT void Java_jni_Binding_recurse(JNIEnv *env, jclass klass)
{
    volatile char buffer[32 * 1024];
    buffer[0] = 1;
    JNI(CallStaticVoidMethod, klass, JNI(GetStaticMethodID, klass, "recurse", "()V"));
    CHECK(buffer[0] == 1 && JNI(ExceptionCheck));
}
