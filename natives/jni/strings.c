/* natives/jni/strings.c: strings for native code, which always gets a copy. */
#include "runtime/strings.h"
#include "core/utf8.h"
#include "natives/jni/functions.h"

#include <stdlib.h>

#define PIECE_LENGTH 256

static jstring new_string(JNIEnv *env, const jchar *chars, jsize length)
{
    ENTER_VM(env);
    if (length < 0) {
        throw_new(self, ERROR_NegativeArraySizeException, "%d", length);
        return NULL;
    }
    return jni_local(self, string_from_utf16(self, chars, length));
}

static jstring new_string_utf(JNIEnv *env, const char *text)
{
    if (text == NULL)
        return NULL;
    ENTER_VM(env);
    return jni_local(self, string_from_c(self, text));
}

static jsize get_string_length(JNIEnv *env, jstring string)
{
    ENTER_VM_WITH_EXCEPTION(env);
    return string_length(self, jobject_get(string));
}

/* Writes a region as modified UTF-8 (JVMS 4.4.7) with a NUL after it, unless `out` is NULL. Returns its size
 * without the NUL. No GC. */
static size_t encode_region(Thread *self, const Object *string, int32_t start, int32_t count, char *out)
{
    StringValue value = string_value(self, string);
    const char *latin1 = (const char *)value.bytes + start;
    size_t size = (size_t)count;
    if (value.coder == CODER_LATIN1 && text_is_ascii(latin1, size) && memchr(latin1, '\0', size) == NULL) {
        if (out != NULL) {
            memcpy(out, latin1, size);
            out[size] = '\0';
        }
        return size;
    }

    size = 0;
    jchar piece[PIECE_LENGTH];
    while (count > 0) {
        int32_t length = MIN_OF(count, PIECE_LENGTH);
        string_copy_utf16(self, string, start, length, piece);
        for (int32_t i = 0; i < length; i++) {
            char unused[3];
            size += utf8_encode(piece[i], out == NULL ? unused : out + size);
        }
        start += length;
        count -= length;
    }
    if (out != NULL)
        out[size] = '\0';
    return size;
}

static jlong get_string_utf_length_as_long(JNIEnv *env, jstring reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *string = jobject_get(reference);
    return (jlong)encode_region(self, string, 0, string_length(self, string), NULL);
}

static jsize get_string_utf_length(JNIEnv *env, jstring reference)
{
    jlong size = get_string_utf_length_as_long(env, reference);
    return (jsize)MIN_OF(size, INT32_MAX - 1);
}

static const jchar *get_string_chars(JNIEnv *env, jstring reference, jboolean *is_copy)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *string = jobject_get(reference);
    if (string == NULL)
        return NULL;
    int32_t length = string_length(self, string);
    jchar *chars = jni_allocate_copy(self, ((size_t)length + 1) * sizeof(jchar), is_copy);
    if (chars != NULL) {
        string_copy_utf16(self, string, 0, length, chars);
        chars[length] = 0;
    }
    return chars;
}

static const char *get_string_utf_chars(JNIEnv *env, jstring reference, jboolean *is_copy)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *string = jobject_get(reference);
    if (string == NULL)
        return NULL;
    int32_t length = string_length(self, string);
    char *text = jni_allocate_copy(self, encode_region(self, string, 0, length, NULL) + 1, is_copy);
    if (text != NULL)
        encode_region(self, string, 0, length, text);
    return text;
}

static void release_string_chars(JNIEnv *env, jstring string, const jchar *chars)
{
    free((void *)chars);
}

static void release_string_utf_chars(JNIEnv *env, jstring string, const char *text)
{
    free((void *)text);
}

static bool check_region(Thread *self, const Object *string, jsize start, jsize count)
{
    if (start >= 0 && count >= 0 && start <= string_length(self, string) - count)
        return true;
    throw_plain(self, ERROR_StringIndexOutOfBoundsException);
    return false;
}

static void get_string_region(JNIEnv *env, jstring reference, jsize start, jsize count, jchar *out)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *string = jobject_get(reference);
    if (check_region(self, string, start, count) && count > 0)
        string_copy_utf16(self, string, start, count, out);
}

static void get_string_utf_region(JNIEnv *env, jstring reference, jsize start, jsize count, char *out)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *string = jobject_get(reference);
    if (check_region(self, string, start, count))
        encode_region(self, string, start, count, out);
}

void jni_install_strings(JniFunctions *table)
{
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringUTFLength = get_string_utf_length;
    jni_table.GetStringUTFLengthAsLong = get_string_utf_length_as_long;
    table->GetStringChars = table->GetStringCritical = get_string_chars;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_string_chars;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
    table->GetStringRegion = get_string_region;
    table->GetStringUTFRegion = get_string_utf_region;
}
