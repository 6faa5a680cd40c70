/* natives/vm/memory.h: the exports that libjava calls for Runtime, Reference and String.intern. */
#pragma once

#include <jni.h>

JNIEXPORT void JVM_GC(void);
JNIEXPORT jlong JVM_TotalMemory(void);
JNIEXPORT jlong JVM_FreeMemory(void);
JNIEXPORT jlong JVM_MaxMemory(void);
JNIEXPORT jlong JVM_MaxObjectInspectionAge(void);
JNIEXPORT jstring JVM_InternString(JNIEnv *env, jstring string);

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env);
JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env);
JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env);
JNIEXPORT jboolean JVM_ReferenceRefersTo(JNIEnv *env, jobject reference, jobject object);
JNIEXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv *env, jobject reference, jobject object);
JNIEXPORT void JVM_ReferenceClear(JNIEnv *env, jobject reference);
