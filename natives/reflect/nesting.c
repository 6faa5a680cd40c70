/* natives/reflect/nesting.c: how classes relate in source code: inner classes (JVMS 4.7.6, 4.7.7), nests
 * (JVMS 4.7.29) and sealed hierarchies (JVMS 4.7.31). */
#include "core/scratch.h"
#include "natives/jni_entry.h"
#include "natives/reflect/attributes.h"
#include "natives/reflect/classes.h"
#include "runtime/exceptions.h"
#include "runtime/fill.h"
#include "runtime/intern.h"
#include "runtime/resolve.h"

#include <stdlib.h>

#define ENCLOSING_METHOD_VERSION 49
#define NEST_VERSION 55
#define SEALED_VERSION 61

/* The items of an InnerClasses entry. */
enum { INNER_CLASS, INNER_OUTER, INNER_NAME, INNER_ACCESS, INNER_WIDTH };

typedef VECTOR(Class *) Classes;

static AttributeList inner_classes(const Class *klass)
{
    return attribute_list(klass, klass->attributes, "InnerClasses", INNER_WIDTH);
}

/* Whether entry `index` of `holder`'s pool, which may be 0, names `klass`. */
static bool names_class(const Class *holder, unsigned index, const Class *klass)
{
    if (holder == klass && index == klass->this_index)
        return true;
    return index != 0 && pool_text(&holder->pool, index) == klass->name;
}

/* An item of the entry that describes `klass` itself, or `otherwise` if it is a top-level class. */
static unsigned own_item(const Class *klass, unsigned item, unsigned otherwise)
{
    AttributeList list = inner_classes(klass);
    for (unsigned i = 0; i < list.count; i++) {
        if (names_class(klass, attribute_item(list, i, INNER_CLASS), klass))
            return attribute_item(list, i, item);
    }
    return otherwise;
}

/* An inner class may claim any outer one, so the outer one must confirm it. May GC. */
static bool check_membership(Thread *self, Class *outer, const Class *inner)
{
    AttributeList list = inner_classes(outer);
    for (unsigned i = 0; i < list.count; i++) {
        unsigned index = attribute_item(list, i, INNER_CLASS);
        if (!names_class(outer, index, inner) ||
            !names_class(outer, attribute_item(list, i, INNER_OUTER), outer))
            continue;
        const Class *named = resolve_class(self, outer, index);
        if (named == NULL || named == inner)
            return named != NULL;
    }
    Text message = {0};
    class_print_name(&message, outer);
    text_printf(&message, " and ");
    class_print_name(&message, inner);
    throw_new(self, ERROR_IncompatibleClassChangeError, "%s disagree on InnerClasses attribute",
              text_chars(&message));
    text_release(&message);
    return false;
}

/* Frees `classes`, and returns them as a Class[] unless an exception is pending. May GC. */
static jobjectArray finish_classes(Thread *self, Classes *classes)
{
    Object *array =
        error_pending(self) ? NULL : mirror_array_new(self, classes->items, (int32_t)classes->count);
    free(classes->items);
    return jni_local(self, array);
}

JNIEXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    Class *klass = mirror_class(jobject_get(mirror));
    AttributeList list = inner_classes(klass);
    Classes members = {0};
    for (unsigned i = 0; i < list.count && !error_pending(self); i++) {
        if (names_class(klass, attribute_item(list, i, INNER_OUTER), klass))
            vector_push(&members, resolve_class(self, klass, attribute_item(list, i, INNER_CLASS)));
    }
    return finish_classes(self, &members);
}

JNIEXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    Class *klass = mirror_class(jobject_get(mirror));
    unsigned index = own_item(klass, INNER_OUTER, 0);
    Class *outer = index == 0 ? NULL : resolve_class(self, klass, index);
    if (outer == NULL || !check_membership(self, outer, klass))
        return NULL;
    return jni_local(self, class_mirror(outer));
}

JNIEXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    unsigned index = own_item(klass, INNER_NAME, 0);
    return index == 0 ? NULL : jni_local(self, intern_symbol(self, pool_utf8(&klass->pool, index)));
}

/* Returns {class, name, descriptor}; the last two are null in an initialiser. */
JNIEXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    Class *klass = mirror_class(jobject_get(mirror));
    Bytes body = class_attribute(klass, klass->attributes, "EnclosingMethod");
    if (body.data == NULL || klass->major_version < ENCLOSING_METHOD_VERSION)
        return NULL;

    Handle info = roots_push(self, known_array_new(self, KNOWN_Object, 3));
    if (error_pending(self) ||
        !fill_element(self, info, 0, mirror_or_null(resolve_class(self, klass, read_u2(body.data)))))
        return NULL;
    unsigned method_index = read_u2(body.data + 2);
    if (method_index != 0) {
        Constant method = klass->pool.entries[method_index];
        if (!fill_element(self, info, 1, intern_symbol(self, pool_utf8(&klass->pool, method.first))) ||
            !fill_element(self, info, 2, intern_symbol(self, pool_utf8(&klass->pool, method.second))))
            return NULL;
    }
    return jni_local(self, handle_get(info));
}

/* Appends the classes of `list` that can be loaded. Only running out of memory or stack fails. May GC. */
static void resolve_available(Thread *self, Class *holder, AttributeList list, Classes *out)
{
    for (unsigned i = 0; i < list.count; i++) {
        Class *klass = resolve_class(self, holder, attribute_item(list, i, 0));
        if (klass == NULL &&
            (exception_is(self, ERROR_OutOfMemoryError) || exception_is(self, ERROR_StackOverflowError)))
            return;
        error_clear(self);
        if (klass != NULL && !class_is_array(klass))
            vector_push(out, klass);
    }
}

JNIEXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    return jni_local(self, mirror_or_null(class_nest_host(self, mirror_class(jobject_get(mirror)))));
}

JNIEXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass first, jclass second)
{
    ENTER_VM(env);
    const Class *host = class_nest_host(self, mirror_class(jobject_get(first)));
    return host != NULL && host == class_nest_host(self, mirror_class(jobject_get(second)));
}

JNIEXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    Class *host = class_nest_host(self, mirror_class(jobject_get(mirror)));
    if (host == NULL)
        return NULL;

    Classes nest = {0};
    vector_push(&nest, host);
    if (host->major_version >= NEST_VERSION)
        resolve_available(self, host, attribute_list(host, host->attributes, "NestMembers", 1), &nest);
    size_t confirmed = 1;
    for (size_t i = 1; i < nest.count && !error_pending(self); i++) {
        if (class_nest_host(self, nest.items[i]) == host)
            nest.items[confirmed++] = nest.items[i];
    }
    nest.count = confirmed;
    return finish_classes(self, &nest);
}

JNIEXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass mirror)
{
    ENTER_VM(env);
    Class *klass = mirror_class(jobject_get(mirror));
    if (klass->major_version < SEALED_VERSION)
        return NULL;
    AttributeList list = attribute_list(klass, klass->attributes, "PermittedSubclasses", 1);
    if (list.entries == NULL)
        return NULL;
    Classes permitted = {0};
    resolve_available(self, klass, list, &permitted);
    return finish_classes(self, &permitted);
}
