/* Passes an extreme value of each type through every JNI function that has a form for each type. */
#include "check.h"

#include <stdint.h>

/* X(name, C type, descriptor, member of jvalue, value) */
#define TYPES(X)                           \
    X(Boolean, jboolean, "Z", z, JNI_TRUE) \
    X(Byte, jbyte, "B", b, INT8_MIN)       \
    X(Char, jchar, "C", c, UINT16_MAX)     \
    X(Short, jshort, "S", s, INT16_MIN)    \
    X(Int, jint, "I", i, INT32_MIN)        \
    X(Long, jlong, "J", j, INT64_MIN + 1)  \
    X(Float, jfloat, "F", f, -1.5F)        \
    X(Double, jdouble, "D", d, 1e300)

#define WITH_LIST(Type, function, call)                                                \
    static Type function(JNIEnv *env, jobject object, jclass klass, jmethodID id, ...) \
    {                                                                                  \
        va_list list;                                                                  \
        va_start(list, id);                                                            \
        Type result = call;                                                            \
        va_end(list);                                                                  \
        return result;                                                                 \
    }

#define LIST_FORMS(Name, Type, ...)                                                                 \
    WITH_LIST(Type, virtual_##Name, JNI(Call##Name##MethodV, object, id, list))                     \
    WITH_LIST(Type, nonvirtual_##Name, JNI(CallNonvirtual##Name##MethodV, object, klass, id, list)) \
    WITH_LIST(Type, static_##Name, JNI(CallStatic##Name##MethodV, klass, id, list))

TYPES(LIST_FORMS)
LIST_FORMS(Object, jobject, )
WITH_LIST(int, virtual_Void, (JNI(CallVoidMethodV, object, id, list), 0))
WITH_LIST(int, nonvirtual_Void, (JNI(CallNonvirtualVoidMethodV, object, klass, id, list), 0))
WITH_LIST(int, static_Void, (JNI(CallStaticVoidMethodV, klass, id, list), 0))
WITH_LIST(jobject, construct, JNI(NewObjectV, klass, id, list))

#define EQUAL(a, b) ((a) == (b))
#define SAME(a, b) JNI(IsSameObject, a, b)

/* Values.echo returns its argument; the override in `sub` returns zero. */
#define CHECK_CALLS_WITH(equal, Name, Type, T, member, value)                               \
    {                                                                                       \
        jvalue argument = {.member = (value)};                                              \
        jmethodID id = JNI(GetMethodID, klass, "echo", "(" T ")" T);                        \
        CHECK(equal(JNI(Call##Name##Method, base, id, value), value));                      \
        CHECK(equal(JNI(Call##Name##MethodA, base, id, &argument), value));                 \
        CHECK(equal(virtual_##Name(env, base, klass, id, value), value));                   \
        CHECK(equal(JNI(Call##Name##Method, sub, id, value), 0));                           \
        CHECK(equal(JNI(CallNonvirtual##Name##Method, sub, klass, id, value), value));      \
        CHECK(equal(JNI(CallNonvirtual##Name##MethodA, sub, klass, id, &argument), value)); \
        CHECK(equal(nonvirtual_##Name(env, sub, klass, id, value), value));                 \
        id = JNI(GetStaticMethodID, klass, "same", "(" T ")" T);                            \
        CHECK(equal(JNI(CallStatic##Name##Method, klass, id, value), value));               \
        CHECK(equal(JNI(CallStatic##Name##MethodA, klass, id, &argument), value));          \
        CHECK(equal(static_##Name(env, NULL, klass, id, value), value));                    \
    }
#define CHECK_CALLS(...) CHECK_CALLS_WITH(EQUAL, __VA_ARGS__)

JNIEXPORT void Java_jni_Values_calls(JNIEnv *env, jclass klass, jobject base, jobject sub)
{
    TYPES(CHECK_CALLS)
    CHECK_CALLS_WITH(SAME, Object, jobject, "Ljava/lang/Object;", l, klass)

    jmethodID id = JNI(GetMethodID, klass, "note", "(I)V");
    JNI(CallVoidMethod, sub, id, 1);
    JNI(CallVoidMethodA, sub, id, &(jvalue){.i = 2});
    virtual_Void(env, sub, klass, id, 3);
    JNI(CallNonvirtualVoidMethod, sub, klass, id, 4);
    JNI(CallNonvirtualVoidMethodA, sub, klass, id, &(jvalue){.i = 5});
    nonvirtual_Void(env, sub, klass, id, 6);
    id = JNI(GetStaticMethodID, klass, "record", "(I)V");
    JNI(CallStaticVoidMethod, klass, id, 7);
    JNI(CallStaticVoidMethodA, klass, id, &(jvalue){.i = 8});
    static_Void(env, NULL, klass, id, 9);
    id = JNI(GetMethodID, klass, "<init>", "(JFI)V");
    CHECK(JNI(IsInstanceOf, JNI(NewObject, klass, id, (jlong)1, 2.0F, 7), klass));
    CHECK(JNI(NewObjectA, klass, id, (jvalue[]){{.j = 2}, {.f = 2}, {.i = 7}}) != NULL);
    CHECK(construct(env, NULL, klass, id, (jlong)3, 2.0F, 7) != NULL);
    CHECK(JNI(AllocObject, klass) != NULL);
}

#define CHECK_FIELDS_WITH(equal, Name, Type, T, member, value)       \
    {                                                                \
        jfieldID id = JNI(GetFieldID, klass, #member, T);            \
        JNI(Set##Name##Field, object, id, value);                    \
        CHECK(equal(JNI(Get##Name##Field, object, id), value));      \
        id = JNI(GetStaticFieldID, klass, "s" #member, T);           \
        JNI(SetStatic##Name##Field, klass, id, value);               \
        CHECK(equal(JNI(GetStatic##Name##Field, klass, id), value)); \
    }
#define CHECK_FIELDS(...) CHECK_FIELDS_WITH(EQUAL, __VA_ARGS__)

JNIEXPORT void Java_jni_Values_fields(JNIEnv *env, jobject object)
{
    jclass klass = JNI(GetObjectClass, object);
    jstring text = JNI(NewStringUTF, "text");
    TYPES(CHECK_FIELDS)
    CHECK_FIELDS_WITH(SAME, Object, jobject, "Ljava/lang/Object;", l, text)
}

/* Leaves {0, value, value, 0} in a new array: the write to the last element is aborted. */
#define FILL_ARRAY(Name, Type, T, member, value)                                \
    {                                                                           \
        jarray array = JNI(New##Name##Array, 4);                                \
        Type one = (value);                                                     \
        Type two[2];                                                            \
        JNI(Set##Name##ArrayRegion, array, 1, 1, &one);                         \
        __typeof__(one) *elements = JNI(Get##Name##ArrayElements, array, NULL); \
        elements[2] = elements[1];                                              \
        JNI(Release##Name##ArrayElements, array, elements, JNI_COMMIT);         \
        elements[3] = one;                                                      \
        JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT);          \
        JNI(Get##Name##ArrayRegion, array, 2, 2, two);                          \
        CHECK(two[0] == one && two[1] == 0 && JNI(GetArrayLength, array) == 4); \
        JNI(SetObjectArrayElement, arrays, count++, array);                     \
    }

JNIEXPORT jobjectArray Java_jni_Values_arrays(JNIEnv *env, jclass klass)
{
    jobjectArray arrays = JNI(NewObjectArray, 9, JNI(FindClass, "java/lang/Object"), klass);
    jsize count = 0;
    TYPES(FILL_ARRAY)
    CHECK(SAME(JNI(GetObjectArrayElement, arrays, 8), klass));
    return arrays;
}

JNIEXPORT void Java_jni_Values_reverse(JNIEnv *env, jclass klass, jintArray from, jintArray to)
{
    jsize length = JNI(GetArrayLength, from);
    jint *source = JNI(GetPrimitiveArrayCritical, from, NULL);
    jint *target = JNI(GetPrimitiveArrayCritical, to, NULL);
    for (jsize i = 0; i < length; i++)
        target[length - 1 - i] = source[i];
    JNI(ReleasePrimitiveArrayCritical, to, target, 0);
    JNI(ReleasePrimitiveArrayCritical, from, source, JNI_ABORT);
}

/* The string is 'a', NUL, e acute, the euro sign and a surrogate pair. */
JNIEXPORT jstring Java_jni_Values_strings(JNIEnv *env, jclass klass, jstring string)
{
    static const char utf[] = "a\xc0\x80\xc3\xa9\xe2\x82\xac\xed\xa0\xbd\xed\xb8\x80";
    static const jchar units[] = {'a', 0, 0xe9, 0x20ac, 0xd83d, 0xde00};
    CHECK(JNI(GetStringLength, string) == 6 && JNI(GetStringUTFLength, string) == 14);
    CHECK(string_is(env, string, utf) && string_is(env, JNI(NewStringUTF, utf), utf));
    CHECK(JNI(NewStringUTF, NULL) == NULL && string_is(env, JNI(NewString, NULL, 0), ""));

    jstring latin1 = JNI(NewString, units, 2);
    CHECK(string_is(env, latin1, "a\xc0\x80") && string_is(env, JNI(NewString, units + 2, 1), "\xc3\xa9"));

    const jchar *chars = JNI(GetStringChars, string, NULL);
    CHECK(memcmp(chars, units, sizeof units) == 0);
    JNI(ReleaseStringChars, string, chars);
    chars = JNI(GetStringCritical, string, NULL);
    CHECK(memcmp(chars, units, sizeof units) == 0);
    JNI(ReleaseStringCritical, string, chars);

    jchar region[2];
    char utf_region[8] = "xxxxxxx";
    JNI(GetStringRegion, string, 2, 2, region);
    JNI(GetStringUTFRegion, string, 2, 2, utf_region);
    CHECK(region[0] == 0xe9 && region[1] == 0x20ac && strcmp(utf_region, "\xc3\xa9\xe2\x82\xac") == 0);
    return JNI(NewString, units, 6);
}

JNIEXPORT jobject Java_jni_Values_buffers(JNIEnv *env, jclass klass, jobject direct, jobject heap)
{
    static char memory[] = {1, 2, 3};
    CHECK(JNI(GetDirectBufferCapacity, direct) == 5 && *(char *)JNI(GetDirectBufferAddress, direct) == 42);
    CHECK(JNI(GetDirectBufferCapacity, heap) == -1 && JNI(GetDirectBufferAddress, heap) == NULL);
    CHECK(JNI(GetDirectBufferCapacity, klass) == -1 && JNI(GetDirectBufferAddress, klass) == NULL);
    return JNI(NewDirectByteBuffer, memory, sizeof memory);
}
