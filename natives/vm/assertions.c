/* natives/vm/assertions.c: what -ea, -da, -esa and -dsa mean for a class (JLS 14.10). */
#include "natives/vm/assertions.h"

#include "core/options.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "loader/modules.h"
#include "natives/jni_entry.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/strings.h"
#include "threads/error.h"

#include <string.h>

/* Returns how closely `rule` fits the class, or 0 if it does not. */
static size_t closeness(const AssertionRule *rule, const char *class_name)
{
    size_t length = strlen(rule->name);
    if (!rule->is_package)
        return strcmp(rule->name, class_name) == 0 ? SIZE_MAX : 0;
    if (length == 0)
        return strchr(class_name, '.') == NULL;
    return strncmp(rule->name, class_name, length) == 0 && class_name[length] == '.' ? length : 0;
}

bool assertions_are_wanted(const char *class_name, bool is_system)
{
    bool enabled = is_system ? options.system_assertions : options.user_assertions;
    size_t best = 1;
    for (size_t i = 0; i < options.assertion_rules.count; i++) {
        size_t fit = closeness(&options.assertion_rules.items[i], class_name);
        if (fit >= best) {
            best = fit;
            enabled = options.assertion_rules.items[i].enabled;
        }
    }
    return enabled;
}

JNIEXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, jclass unused, jclass mirror)
{
    ENTER_VM(env);
    const Class *klass = mirror_class(jobject_get(mirror));
    if (klass->shape == SHAPE_PRIMITIVE || class_is_array(klass))
        return JNI_FALSE;
    Text name = {0};
    class_print_name(&name, klass);
    bool enabled = assertions_are_wanted(text_chars(&name), class_loader_object(klass) == NULL);
    text_release(&name);
    return enabled;
}

/* Stores the rules of one kind as two parallel arrays. Returns false with an exception pending. May GC. */
static bool store_rules(Thread *self, Handle directives, bool packages, size_t names_offset,
                        size_t enabled_offset)
{
    int32_t count = 0;
    for (size_t i = 0; i < options.assertion_rules.count; i++)
        count += options.assertion_rules.items[i].is_package == packages;

    Handle names = roots_push(self, known_array_new(self, KNOWN_String, count));
    if (error_pending(self))
        return false;
    Handle enabled = roots_push(self, array_new(self, vm->known.arrays[TYPE_BOOLEAN], count));
    if (error_pending(self))
        return false;

    const AssertionRule *rule = options.assertion_rules.items;
    for (int32_t index = 0; index < count; rule++) {
        if (rule->is_package != packages)
            continue;
        Object *name = string_from_c(self, rule->name);
        if (name == NULL)
            return false;
        array_store_ref(self, handle_get(names), index, name);
        ((uint8_t *)array_data(handle_get(enabled)))[index++] = rule->enabled;
    }
    object_store_ref(self, handle_get(directives), names_offset, handle_get(names));
    object_store_ref(self, handle_get(directives), enabled_offset, handle_get(enabled));
    return true;
}

#define DIRECTIVE(field) KNOWN_OFFSET(AssertionStatusDirectives, field)

/* A class loader asks for the rules when a program first changes its assertion status. */
JNIEXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, jclass unused)
{
    ENTER_VM(env);
    Object *object = known_instance_new(self, KNOWN_AssertionStatusDirectives);
    if (object == NULL)
        return NULL;
    object_store_boolean(self, object, DIRECTIVE(deflt), options.user_assertions);

    Handle directives = roots_push(self, object);
    if (!store_rules(self, directives, false, DIRECTIVE(classes), DIRECTIVE(classEnabled)) ||
        !store_rules(self, directives, true, DIRECTIVE(packages), DIRECTIVE(packageEnabled)))
        return NULL;
    return jni_local(self, handle_get(directives));
}
