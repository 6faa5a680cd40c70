/* Classes, members and exceptions as native code sees them. */
#include "check.h"

JNIEXPORT void Java_jni_Classes_queries(JNIEnv *env, jclass klass, jobject module, jobject list)
{
    jclass object = JNI(FindClass, "java/lang/Object");
    jclass collection = JNI(FindClass, "java/util/Collection");
    jclass strings = JNI(FindClass, "[[Ljava/lang/String;");
    CHECK(JNI(IsSameObject, JNI(FindClass, "Ljava/lang/Object;"), object));
    CHECK(JNI(IsSameObject, JNI(GetSuperclass, strings), object));
    CHECK(JNI(GetSuperclass, object) == NULL && JNI(GetSuperclass, collection) == NULL);
    CHECK(JNI(IsAssignableFrom, collection, object) && !JNI(IsAssignableFrom, object, collection));
    CHECK(JNI(IsInstanceOf, list, collection) && JNI(IsInstanceOf, NULL, klass) &&
          !JNI(IsInstanceOf, list, klass));
    CHECK(JNI(IsSameObject, JNI(GetModule, klass), module));

    /* An interface's method, a default method through a class, and one of Object through an interface. */
    CHECK(JNI(CallIntMethod, list, JNI(GetMethodID, collection, "size", "()I")) == 2);
    jmethodID stream = JNI(GetMethodID, JNI(GetObjectClass, list), "stream", "()Ljava/util/stream/Stream;");
    CHECK(JNI(CallObjectMethod, list, stream) != NULL);
    CHECK(string_is(
        env, JNI(CallObjectMethod, list, JNI(GetMethodID, collection, "toString", "()Ljava/lang/String;")),
        "[1, 2]"));
    JNI(FindClass, "jni/Classes$Announced");
}

JNIEXPORT jobject Java_jni_Classes_sameMethod(JNIEnv *env, jclass klass, jobject method)
{
    return JNI(ToReflectedMethod, klass, JNI(FromReflectedMethod, method), JNI_FALSE);
}

JNIEXPORT jobject Java_jni_Classes_sameField(JNIEnv *env, jclass klass, jobject field)
{
    return JNI(ToReflectedField, klass, JNI(FromReflectedField, field), JNI_FALSE);
}

JNIEXPORT jclass Java_jni_Classes_define(JNIEnv *env, jclass klass, jobject loader, jobject bytes)
{
    return JNI(DefineClass, NULL, loader, JNI(GetDirectBufferAddress, bytes),
               JNI(GetDirectBufferCapacity, bytes));
}

#define TRY(label, ...) (JNI(__VA_ARGS__), show_exception(env, label))

JNIEXPORT void Java_jni_Classes_mistakes(JNIEnv *env, jclass klass)
{
    jint numbers[4];
    jchar chars[4];
    jintArray array = JNI(NewIntArray, 3);
    jobjectArray arrays = JNI(NewObjectArray, 1, JNI(FindClass, "[Ljava/lang/String;"), NULL);
    TRY("class", FindClass, "no/Such");
    TRY("dots", FindClass, "java.lang.String");
    TRY("array class", FindClass, "[X");
    TRY("initialiser", FindClass, "jni/Classes$Broken");
    TRY("method", GetMethodID, klass, "noSuchNameAnywhere", "()V");
    TRY("instance method", GetMethodID, klass, "mistakes", "()V");
    TRY("static method", GetStaticMethodID, klass, "fail", "()V");
    TRY("field", GetFieldID, klass, "count", "J");
    TRY("static field", GetStaticFieldID, klass, "count", "I");
    TRY("null receiver", CallVoidMethod, NULL, JNI(GetMethodID, klass, "fail", "()V"));
    TRY("callee", CallVoidMethod, JNI(AllocObject, klass), JNI(GetMethodID, klass, "fail", "()V"));
    TRY("abstract", AllocObject, JNI(FindClass, "java/lang/Number"));
    TRY("length", NewIntArray, -1);
    TRY("region", GetIntArrayRegion, array, 2, 2, numbers);
    TRY("huge region", SetIntArrayRegion, array, 2, 0x7fffffff, numbers);
    TRY("negative region", GetIntArrayRegion, array, 0, -1, numbers);
    TRY("empty region", GetIntArrayRegion, array, 3, 0, NULL);
    TRY("index", GetObjectArrayElement, arrays, 1);
    TRY("store", SetObjectArrayElement, arrays, 0, array);
    TRY("string region", GetStringRegion, JNI(NewStringUTF, "abc"), 2, 2, chars);
    TRY("monitor", MonitorEnter, NULL);
    TRY("module", GetModule, NULL);
    TRY("no message", ThrowNew, JNI(FindClass, "java/io/IOException"), NULL);
}

JNIEXPORT jobject Java_jni_Classes_rethrow(JNIEnv *env, jclass klass, jthrowable throwable)
{
    CHECK(!JNI(ExceptionCheck) && JNI(ExceptionOccurred) == NULL);
    CHECK(JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), "described") == JNI_OK && JNI(ExceptionCheck));
    JNI(ExceptionDescribe);
    CHECK(!JNI(ExceptionCheck) && JNI(Throw, throwable) == JNI_OK);

    /* Libraries carry on with an exception pending, and expect to find it there afterwards. */
    CHECK(JNI(FindClass, "java/util/BitSet") != NULL);
    CHECK(JNI(IsSameObject, JNI(ExceptionOccurred), throwable));
    return klass;
}

JNIEXPORT void Java_jni_Classes_abort(JNIEnv *env, jclass klass)
{
    JNI(FatalError, "gave up");
}
