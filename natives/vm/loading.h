/* natives/vm/loading.h: the JVM_* functions for finding and defining classes, packages and modules. */
#pragma once

#include "loader/loader.h"

#include <jni.h>

/* Returns NULL with an exception pending. May GC. */
Loader *system_class_loader(Thread *self);

/* Appends a String that names a class or package, in the class file's form. No GC. */
void print_name_with_slashes(Thread *self, Text *out, const Object *name);

JNIEXPORT jclass JVM_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                 jsize length, jobject domain);
JNIEXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                           jsize length, jobject domain, const char *source);
JNIEXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes,
                                       jsize length, jobject domain, jboolean initialize, int flags,
                                       jobject class_data);
JNIEXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name);
JNIEXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject loader,
                                         jclass caller);
JNIEXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from);
JNIEXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject loader, jstring name);
JNIEXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name);

JNIEXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name);
JNIEXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env);
JNIEXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version,
                                jstring location, jobjectArray packages);
JNIEXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module);
JNIEXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to);
JNIEXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring package, jobject to);
JNIEXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring package);
JNIEXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring package);
