/* natives/vm/thread.h: the JVM_* functions behind java.lang.Thread, and the locks that libzip asks for. */
#pragma once

#include <jni.h>

JNIEXPORT jobject JVM_CurrentThread(JNIEnv *env, jclass thread_class);
JNIEXPORT void JVM_StartThread(JNIEnv *env, jobject thread);
JNIEXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject thread);
JNIEXPORT void JVM_Sleep(JNIEnv *env, jclass thread_class, jlong time);
JNIEXPORT void JVM_SleepNanos(JNIEnv *env, jclass thread_class, jlong nanos);
JNIEXPORT jlong JVM_GetNextThreadIdOffset(JNIEnv *env, jclass thread_class);
JNIEXPORT void JVM_EnsureMaterializedForStackWalk_func(JNIEnv *env, jclass thread_class, jobject value);
JNIEXPORT void JVM_Yield(JNIEnv *env, jclass thread_class);
JNIEXPORT void JVM_Interrupt(JNIEnv *env, jobject thread);
JNIEXPORT jboolean JVM_HoldsLock(JNIEnv *env, jclass thread_class, jobject object);
JNIEXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject thread, jint priority);
JNIEXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject thread, jstring name);
JNIEXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, jclass thread_class);
JNIEXPORT void JVM_SuspendThread(JNIEnv *env, jobject thread);
JNIEXPORT void JVM_ResumeThread(JNIEnv *env, jobject thread);
JNIEXPORT void JVM_StopThread(JNIEnv *env, jobject thread, jobject throwable);

JNIEXPORT void JVM_MonitorWait(JNIEnv *env, jobject object, jlong millis);
JNIEXPORT void JVM_MonitorNotify(JNIEnv *env, jobject object);
JNIEXPORT void JVM_MonitorNotifyAll(JNIEnv *env, jobject object);

/* These run in the safe state. */
JNIEXPORT void *JVM_RawMonitorCreate(void);
JNIEXPORT void JVM_RawMonitorDestroy(void *monitor);
JNIEXPORT jint JVM_RawMonitorEnter(void *monitor);
JNIEXPORT void JVM_RawMonitorExit(void *monitor);
