/* Local, global and weak references, across collections and threads. */
#include "check.h"

#include <pthread.h>

#define MANY 20000

static int is_cleared(JNIEnv *env, jweak weak)
{
    collect(env);
    return JNI(IsSameObject, weak, NULL);
}

JNIEXPORT void Java_jni_References_kinds(JNIEnv *env, jclass klass, jobject argument)
{
    jobject local = JNI(NewStringUTF, "kept");
    jobject global = JNI(NewGlobalRef, local);
    jweak weak = JNI(NewWeakGlobalRef, local);
    CHECK(JNI(GetObjectRefType, local) == JNILocalRefType &&
          JNI(GetObjectRefType, argument) == JNILocalRefType);
    CHECK(JNI(GetObjectRefType, global) == JNIGlobalRefType &&
          JNI(GetObjectRefType, weak) == JNIWeakGlobalRefType);
    CHECK(JNI(GetObjectRefType, NULL) == JNIInvalidRefType && JNI(NewGlobalRef, NULL) == NULL);

    JNI(DeleteLocalRef, local);
    CHECK(!is_cleared(env, weak) && string_is(env, weak, "kept") && JNI(IsSameObject, weak, global));
    JNI(DeleteGlobalRef, global);
    CHECK(is_cleared(env, weak) && JNI(NewLocalRef, weak) == NULL && JNI(NewGlobalRef, weak) == NULL);
    JNI(DeleteWeakGlobalRef, weak);

    JNI(DeleteLocalRef, argument);
    JNI(DeleteLocalRef, klass);
    JNI(DeleteLocalRef, NULL);
    JNI(DeleteGlobalRef, NULL);
    JNI(DeleteWeakGlobalRef, NULL);
}

JNIEXPORT jobject Java_jni_References_frames(JNIEnv *env, jclass klass)
{
    CHECK(JNI(EnsureLocalCapacity, 1000) == JNI_OK && JNI(PushLocalFrame, -1) < 0);
    jobject outer = JNI(NewStringUTF, "outer");
    CHECK(JNI(PushLocalFrame, 2) == JNI_OK);
    jweak dropped = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "dropped"));
    for (int i = 0; i < 1000; i++)
        JNI(NewLocalRef, outer);
    jobject result = JNI(PopLocalFrame, JNI(NewStringUTF, "result"));
    CHECK(is_cleared(env, dropped) && string_is(env, outer, "outer") && string_is(env, result, "result"));
    JNI(DeleteWeakGlobalRef, dropped);

    /* A frame that is left open ends with the method. */
    JNI(PushLocalFrame, 2);
    return JNI(NewLocalRef, result);
}

JNIEXPORT void Java_jni_References_many(JNIEnv *env, jclass klass)
{
    static jobject locals[MANY], globals[MANY];
    for (int i = 0; i < MANY; i++) {
        locals[i] = JNI(NewByteArray, i % 50);
        globals[i] = JNI(NewGlobalRef, locals[i]);
    }
    for (int i = 0; i < MANY; i += 2) {
        JNI(DeleteLocalRef, locals[i]);
        JNI(DeleteGlobalRef, globals[i + 1]);
    }
    collect(env);
    for (int i = 0; i < MANY; i += 2) {
        locals[i] = JNI(NewLocalRef, globals[i]);
        globals[i + 1] = JNI(NewGlobalRef, locals[i + 1]);
    }
    collect(env);
    for (int i = 0; i < MANY; i++) {
        CHECK(JNI(GetArrayLength, locals[i]) == i % 50 && JNI(IsSameObject, locals[i], globals[i]));
        JNI(DeleteGlobalRef, globals[i]);
    }

    /* Together these are larger than the heap. */
    for (int i = 0; i < 200; i++)
        JNI(DeleteLocalRef, JNI(NewByteArray, 1 << 20));
}

/* Counts up in every element, while another thread collects. */
JNIEXPORT void Java_jni_References_increment(JNIEnv *env, jclass klass, jintArray array)
{
    jsize length = JNI(GetArrayLength, array);
    jint *elements = JNI(GetPrimitiveArrayCritical, array, NULL);
    for (jsize i = 0; i < length; i++)
        elements[i]++;
    JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}

static JavaVM *java_vm;

static void *run_attached(void *task)
{
    JNIEnv *env;
    CHECK((*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_1_8) == JNI_EDETACHED);
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, "from C", NULL};
    CHECK((*java_vm)->AttachCurrentThread(java_vm, (void **)&env, &arguments) == JNI_OK);
    CHECK(JNI(FindClass, "jni/References") != NULL);
    JNI(MonitorEnter, task); /* Detaching exits it. */
    JNI(CallVoidMethod, task, JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V"));
    CHECK((*java_vm)->DetachCurrentThread(java_vm) == JNI_OK);
    return NULL;
}

JNIEXPORT void Java_jni_References_runOnNativeThread(JNIEnv *env, jclass klass, jobject task)
{
    pthread_t thread;
    jobject shared = JNI(NewGlobalRef, task);
    JNI(GetJavaVM, &java_vm);
    pthread_create(&thread, NULL, run_attached, shared);
    pthread_join(thread, NULL);
    JNI(DeleteGlobalRef, shared);
}

JNIEXPORT jint Java_jni_References_enter(JNIEnv *env, jclass klass, jobject object)
{
    return JNI(MonitorEnter, object);
}

JNIEXPORT jint Java_jni_References_exit(JNIEnv *env, jclass klass, jobject object)
{
    return JNI(MonitorExit, object);
}
