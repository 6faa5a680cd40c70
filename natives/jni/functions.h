/* natives/jni/functions.h: the JNI function table, which each file of this folder fills in for its subject.
 *
 * A jmethodID is a Method *, a jfieldID is a Field *, and a jobject is the address of a root. */
#pragma once

#include "natives/jni_entry.h"

typedef struct JNINativeInterface_ JniFunctions;

/* The jni.h of an older JDK ends before the newest functions, so those are placed by position. */
typedef union JniTable {
    JniFunctions declared;
    struct {
        void *of_17[offsetof(JniFunctions, GetModule) / sizeof(void *) + 1];
        jboolean (*IsVirtualThread)(JNIEnv *env, jobject object);
        jlong (*GetStringUTFLengthAsLong)(JNIEnv *env, jstring string);
    };
} JniTable;

extern HIDDEN JniTable jni_table;

/* Fills in the whole table. GetJavaVM will return `java_vm`. */
void jni_functions_install(JavaVM *java_vm);
JavaVM *jni_java_vm(void);

void jni_install_arrays(JniFunctions *table);
void jni_install_binding(JniFunctions *table);
void jni_install_classes(JniFunctions *table);
void jni_install_exceptions(JniFunctions *table);
void jni_install_fields(JniFunctions *table);
void jni_install_globals(JniFunctions *table);
void jni_install_locals(JniFunctions *table);
void jni_install_methods(JniFunctions *table);
void jni_install_objects(JniFunctions *table);
void jni_install_strings(JniFunctions *table);

/* X(name in JNI's functions, C type, JavaType, member of jvalue) */
#define JNI_PRIMITIVE_TYPES(X)            \
    X(Boolean, jboolean, TYPE_BOOLEAN, z) \
    X(Byte, jbyte, TYPE_BYTE, b)          \
    X(Char, jchar, TYPE_CHAR, c)          \
    X(Short, jshort, TYPE_SHORT, s)       \
    X(Int, jint, TYPE_INT, i)             \
    X(Long, jlong, TYPE_LONG, j)          \
    X(Float, jfloat, TYPE_FLOAT, f)       \
    X(Double, jdouble, TYPE_DOUBLE, d)

#define JNI_VALUE_TYPES(X) X(Object, jobject, TYPE_REFERENCE, l) JNI_PRIMITIVE_TYPES(X)

/* A reference becomes a local one. No GC. */
ALWAYS_INLINE jvalue jvalue_of_slot(Thread *self, JavaType type, Slot slot)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return (jvalue){.z = (jboolean)slot.i};
    case TYPE_BYTE:
        return (jvalue){.b = (jbyte)slot.i};
    case TYPE_CHAR:
        return (jvalue){.c = (jchar)slot.i};
    case TYPE_SHORT:
        return (jvalue){.s = (jshort)slot.i};
    case TYPE_REFERENCE:
        return (jvalue){.l = jni_local(self, slot_object(slot))};
    default:
        return (jvalue){.j = slot.j};
    }
}

/* Any non-zero jboolean is true. No GC. */
ALWAYS_INLINE Slot slot_of_jvalue(JavaType type, jvalue value)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return slot_of_int(value.z != 0);
    case TYPE_BYTE:
        return slot_of_int(value.b);
    case TYPE_CHAR:
        return slot_of_int(value.c);
    case TYPE_SHORT:
        return slot_of_int(value.s);
    case TYPE_INT:
    case TYPE_FLOAT:
        return slot_of_int(value.i);
    case TYPE_REFERENCE:
        return slot_of_object(jobject_get(value.l));
    case TYPE_VOID:
        return NO_VALUE;
    default:
        return slot_of_long(value.j);
    }
}

/* Returns NULL for a null text too, or one that names nothing. Valid until the next collection. */
static inline const Symbol *jni_find_symbol(const char *text)
{
    return text == NULL ? NULL : symbol_find(text, strlen(text));
}

/* Memory for the copy of an array or string, which free() releases. `is_copy` may be NULL. Returns NULL with
 * an exception pending. No GC. */
void *jni_allocate_copy(Thread *self, size_t size, jboolean *is_copy);
