/* What the JNI tests' libraries share. They print to standard output, between the lines that Java prints. */
#pragma once

#include <jni.h>
#include <stdio.h>
#include <string.h>

/* In two steps, so that calls can nest. */
#define JNI(...) JNI_CALL(__VA_ARGS__)
#define JNI_CALL(function, ...) (*env)->function(env, ##__VA_ARGS__)

/* Prints nothing if the condition holds, so a failure departs from the expected output. */
#define CHECK(condition) check(condition, #condition, __LINE__)

static inline void check(int holds, const char *condition, int line)
{
    if (!holds)
        printf("line %d: %s is false\n", line, condition);
    fflush(stdout);
}

/* Prints the pending exception after a label, and clears it. */
static inline void show_exception(JNIEnv *env, const char *label)
{
    jthrowable pending = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    if (pending == NULL) {
        printf("%s: no exception\n", label);
    } else {
        jmethodID to_string =
            JNI(GetMethodID, JNI(GetObjectClass, pending), "toString", "()Ljava/lang/String;");
        jstring string = JNI(CallObjectMethod, pending, to_string);
        const char *text = JNI(GetStringUTFChars, string, NULL);
        printf("%s: %s\n", label, text);
        JNI(ReleaseStringUTFChars, string, text);
    }
    fflush(stdout);
}

static inline void collect(JNIEnv *env)
{
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

static inline int string_is(JNIEnv *env, jstring string, const char *expected)
{
    const char *text = JNI(GetStringUTFChars, string, NULL);
    int equal = strcmp(text, expected) == 0;
    JNI(ReleaseStringUTFChars, string, text);
    return equal;
}
