/* The natives of HotCalls.java. */
#include "check.h"

#include <sched.h>

/* The high bits of the register are set, which a caller must ignore. */
JNIEXPORT jlong Java_jni_HotCalls_raw(JNIEnv *env, jclass klass, jlong bits)
{
    return bits;
}

JNIEXPORT void Java_jni_HotCalls_bind(JNIEnv *env, jclass klass)
{
    void *raw = (void *)Java_jni_HotCalls_raw;
    JNINativeMethod methods[] = {{"asBoolean", "(J)Z", raw},
                                 {"asByte", "(J)B", raw},
                                 {"asChar", "(J)C", raw},
                                 {"asShort", "(J)S", raw},
                                 {"asInt", "(J)I", raw}};
    JNI(RegisterNatives, klass, methods, sizeof methods / sizeof *methods);
}

JNIEXPORT jfloat Java_jni_HotCalls_half(JNIEnv *env, jclass klass, jfloat value)
{
    return value / 2;
}

/* More of both kinds than there are registers, each weighed differently. */
JNIEXPORT jdouble Java_jni_HotCalls_weigh(JNIEnv *env, jobject self, jbyte a, jdouble b, jlong c, jfloat d,
                                          jstring e, jdouble f, jshort g, jdouble h, jchar i, jfloat j,
                                          jstring k, jdouble l, jdouble m, jdouble n, jint o, jfloat p,
                                          jstring q, jdouble r)
{
    double values[] = {a, b, (double)c, d, JNI(GetStringLength, e), f, g, h, i, j, k == NULL, l,
                       m, n, o,         p, JNI(GetStringLength, q), r};
    double sum = 0;
    for (unsigned place = 0; place < sizeof values / sizeof *values; place++)
        sum += values[place] * (place + 1);
    return sum;
}

JNIEXPORT jobject Java_jni_HotCalls_same(JNIEnv *env, jclass klass, jobject object)
{
    return object;
}

/* Runs `task`, during which the argument may move, and then returns that in a reference of its own. */
JNIEXPORT jobject Java_jni_HotCalls_after(JNIEnv *env, jclass klass, jobject task, jobject object)
{
    CHECK(JNI(GetObjectRefType, klass) == JNILocalRefType && JNI(GetObjectRefType, task) == JNILocalRefType);
    jobject copy = JNI(NewLocalRef, object);
    JNI(CallVoidMethod, task, JNI(GetMethodID, JNI(GetObjectClass, task), "run", "()V"));
    if (JNI(ExceptionCheck))
        return object;
    CHECK(JNI(IsSameObject, copy, object));
    JNI(PushLocalFrame, 1);
    return JNI(PopLocalFrame, JNI(NewLocalRef, copy));
}

static int is_waiting, may_go;

JNIEXPORT jobject Java_jni_HotCalls_spin(JNIEnv *env, jclass klass, jboolean waits, jobject object)
{
    __atomic_store_n(&is_waiting, waits, __ATOMIC_SEQ_CST);
    while (waits && !__atomic_load_n(&may_go, __ATOMIC_SEQ_CST))
        sched_yield();
    return object;
}

JNIEXPORT jboolean Java_jni_HotCalls_isSpinning(JNIEnv *env, jclass klass)
{
    return (jboolean)__atomic_load_n(&is_waiting, __ATOMIC_SEQ_CST);
}

JNIEXPORT void Java_jni_HotCalls_release(JNIEnv *env, jclass klass)
{
    __atomic_store_n(&may_go, 1, __ATOMIC_SEQ_CST);
}

JNIEXPORT jint Java_jni_HotCalls_version(JNIEnv *env, jclass klass)
{
    return 1;
}

static jint second_version(JNIEnv *env, jclass klass)
{
    return 2;
}

JNIEXPORT void Java_jni_HotCalls_rebind(JNIEnv *env, jclass klass, jboolean forgets)
{
    if (forgets)
        JNI(UnregisterNatives, klass);
    else
        JNI(RegisterNatives, klass, &(JNINativeMethod){"version", "()I", (void *)second_version}, 1);
}

JNIEXPORT jobject Java_jni_HotCalls_locked(JNIEnv *env, jobject self, jobject task, jobject object)
{
    return Java_jni_HotCalls_after(env, self, task, object);
}
