/* natives/unsafe/unsafe.c: what Unsafe knows about classes and layouts, and the list of its other methods. */
#include "natives/unsafe/unsafe.h"

#include "gc/access.h"
#include "loader/loader.h"
#include "natives/jni/objects.h"
#include "natives/natives.h"
#include "natives/unsafe/field_places.h"
#include "natives/unsafe/memory.h"
#include "natives/vm/loading.h"
#include "runtime/initialize.h"
#include "runtime/strings.h"
#include "threads/error.h"

#include <stdlib.h>

static Class *class_argument(Slot *arguments, unsigned index)
{
    return mirror_class(object_argument(arguments, index));
}

static Slot named_field_offset(Thread *self, Slot *arguments)
{
    const Class *klass = class_argument(arguments, 1);
    Text text = {0};
    string_print(self, &text, object_argument(arguments, 2));
    const Symbol *name = symbol_find(text_chars(&text), text.length);
    text_release(&text);
    for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
        if (field->name == name && (field->traits & FIELD_INJECTED) == 0)
            return slot_of_long(field->offset);
    }
    throw_plain(self, ERROR_InternalError);
    return NO_VALUE;
}

static const Class *array_class_argument(Thread *self, Slot *arguments)
{
    const Class *klass = class_argument(arguments, 1);
    if (class_is_array(klass))
        return klass;
    throw_new(self, ERROR_IllegalArgumentException, "not an array class");
    return NULL;
}

static Slot array_base_offset(Thread *self, Slot *arguments)
{
    return array_class_argument(self, arguments) == NULL ? NO_VALUE : slot_of_int(ARRAY_DATA_OFFSET);
}

static Slot array_index_scale(Thread *self, Slot *arguments)
{
    const Class *klass = array_class_argument(self, arguments);
    return klass == NULL ? NO_VALUE : slot_of_int(1 << klass->element_size_log2);
}

static Slot should_be_initialized(Thread *self, Slot *arguments)
{
    return slot_of_int(!class_is_initialized(class_argument(arguments, 1)));
}

static Slot ensure_class_initialized(Thread *self, Slot *arguments)
{
    class_initialize(self, class_argument(arguments, 1));
    return NO_VALUE;
}

static Slot allocate(Thread *self, Slot *arguments)
{
    if (!check_not_null(self, object_argument(arguments, 1)))
        return NO_VALUE;
    return slot_of_object(allocate_instance(self, class_argument(arguments, 1)));
}

static Slot throw_exception(Thread *self, Slot *arguments)
{
    if (check_not_null(self, object_argument(arguments, 1)))
        throw_object(self, object_argument(arguments, 1));
    return NO_VALUE;
}

/* (name, bytes, offset, length, loader, protection domain) */
static Slot define_class(Thread *self, Slot *arguments)
{
    Loader *loader = loader_of_object(self, handle_argument(arguments, 5));
    if (loader == NULL)
        return NO_VALUE;
    const Object *array = object_argument(arguments, 2);
    int32_t offset = ARGUMENT(arguments, 3).i;
    int32_t length = ARGUMENT(arguments, 4).i;
    if (offset < 0 || length < 0 || offset > array_length(array) - length) {
        throw_plain(self, ERROR_ArrayIndexOutOfBoundsException);
        return NO_VALUE;
    }

    Text bytes = {0};
    Text name = {0};
    text_append(&bytes, (const char *)array_data(array) + offset, (size_t)length);
    const Object *name_string = object_argument(arguments, 1);
    if (name_string != NULL)
        print_name_with_slashes(self, &name, name_string);
    Class *klass = class_define(self, &(ClassDefinition){
                                          .loader = loader,
                                          .name = name_string == NULL ? NULL : text_chars(&name),
                                          .bytes = {(const uint8_t *)text_chars(&bytes), (uint32_t)length},
                                          .protection_domain = handle_argument(arguments, 6),
                                      });
    text_release(&bytes);
    text_release(&name);
    return klass == NULL ? NO_VALUE : slot_of_object(class_mirror(klass));
}

static Slot get_load_average(Thread *self, Slot *arguments)
{
    double averages[3];
    int count = getloadavg(averages, MIN_OF(ARGUMENT(arguments, 2).i, (int)COUNT_OF(averages)));
    for (int i = 0; i < count; i++)
        access_store(self, object_argument(arguments, 1), ARRAY_DATA_OFFSET + (size_t)i * sizeof(double),
                     TYPE_DOUBLE, ACCESS_PLAIN, slot_of_double(averages[i]));
    return slot_of_int(count);
}

static Slot no_vector_features(Thread *self, Slot *arguments)
{
    return slot_of_object(string_from_c(self, ""));
}

/* The Vector API then runs its plain Java code, on vectors of 64 bits unless the program names a size. */
static Slot no_vector_lanes(Thread *self, Slot *arguments)
{
    return slot_of_int(-1);
}

#define CLASS "Ljava/lang/Class;"
#define FIELD "Ljava/lang/reflect/Field;"
#define VECTOR_SUPPORT "jdk/internal/vm/vector/VectorSupport"

const VmMethod unsafe_methods[] = {
    UNSAFE_METHOD("registerNatives", "()V", natives_are_bound),
    UNSAFE_METHOD("allocateMemory0", "(J)J", unsafe_allocate_memory),
    UNSAFE_METHOD("reallocateMemory0", "(JJ)J", unsafe_reallocate_memory),
    UNSAFE_METHOD("freeMemory0", "(J)V", unsafe_free_memory),
    UNSAFE_METHOD("objectFieldOffset0", "(" FIELD ")J", field_place_object_offset),
    UNSAFE_METHOD("objectFieldOffset1", "(" CLASS "Ljava/lang/String;)J", named_field_offset),
    UNSAFE_METHOD("staticFieldOffset0", "(" FIELD ")J", field_place_static_offset),
    UNSAFE_METHOD("staticFieldBase0", "(" FIELD ")" OBJECT, field_place_static_base),
    UNSAFE_METHOD("arrayBaseOffset0", "(" CLASS ")I", array_base_offset),
    UNSAFE_METHOD("arrayIndexScale0", "(" CLASS ")I", array_index_scale),
    UNSAFE_METHOD("shouldBeInitialized0", "(" CLASS ")Z", should_be_initialized),
    UNSAFE_METHOD("ensureClassInitialized0", "(" CLASS ")V", ensure_class_initialized),
    UNSAFE_METHOD("allocateInstance", "(" CLASS ")" OBJECT, allocate),
    UNSAFE_METHOD("throwException", "(Ljava/lang/Throwable;)V", throw_exception),
    UNSAFE_METHOD("defineClass0",
                  "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)" CLASS,
                  define_class),
    UNSAFE_METHOD("getLoadAverage0", "([DI)I", get_load_average),
    {VECTOR_SUPPORT, "registerNatives", "()I", natives_are_bound, NULL},
    {VECTOR_SUPPORT, "getCPUFeatures", "()Ljava/lang/String;", no_vector_features, NULL},
    {VECTOR_SUPPORT, "getMaxLaneCount", "(" CLASS ")I", no_vector_lanes, NULL},
    {0},
};
