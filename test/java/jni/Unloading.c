/* A library that goes away with the class loader that loaded it. */
#include "check.h"

JNIEXPORT jint Java_jni_Unloading_00024Plugin_twice(JNIEnv *env, jclass klass, jint value)
{
    CHECK(JNI(IsSameObject, JNI(FindClass, "jni/Unloading$Plugin"), klass));
    return 2 * value;
}
