/* natives/jni/objects.c: JNI's functions on plain objects, their monitors, and direct buffers. */
#include "natives/jni/objects.h"

#include "gc/access.h"
#include "loader/loader.h"
#include "natives/jni/functions.h"
#include "runtime/calls.h"
#include "threads/monitor.h"

Object *allocate_instance(Thread *self, Class *klass)
{
    if (klass->shape == SHAPE_PRIMITIVE) {
        throw_plain(self, ERROR_InstantiationException);
        return NULL;
    }
    bool is_mirror = klass->shape == SHAPE_MIRROR;
    if (is_mirror || class_is_array(klass) || (klass->access & (ACC_ABSTRACT | ACC_INTERFACE)) != 0) {
        Text name = {0};
        class_print_name(&name, klass);
        throw_new(self, is_mirror ? ERROR_IllegalAccessException : ERROR_InstantiationException, "%s",
                  text_chars(&name));
        text_release(&name);
        return NULL;
    }
    return instance_new(self, klass);
}

static jobject alloc_object(JNIEnv *env, jclass klass)
{
    ENTER_VM(env);
    return jni_local(self, allocate_instance(self, class_of_jclass(klass)));
}

static jboolean is_same_object(JNIEnv *env, jobject a, jobject b)
{
    ENTER_VM_WITH_EXCEPTION(env);
    return jobject_get(a) == jobject_get(b);
}

static jint enter_monitor(JNIEnv *env, jobject reference)
{
    ENTER_VM(env);
    Object *object = jobject_get(reference);
    if (!check_not_null(self, object))
        return JNI_ERR;
    /* A weak reference would not keep the object while this thread waits. */
    monitor_enter(self, roots_push(self, object), 0);
    return JNI_OK;
}

static jint exit_monitor(JNIEnv *env, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    Object *object = jobject_get(reference);
    return check_not_null(self, object) && monitor_exit(self, object) ? JNI_OK : JNI_ERR;
}

Object *direct_buffer_new(Thread *self, const void *address, int64_t capacity)
{
    Class *klass = class_load_by_name(self, loader_boot(), "java/nio/DirectByteBuffer");
    if (klass == NULL)
        return NULL;
    if (JDK_CHECKS_BUFFER_CAPACITY)
        return instance_construct(self, klass, "(JJ)V",
                                  (Argument[]){{0}, {.j = (intptr_t)address}, {.j = capacity}});
    if (capacity > INT32_MAX) {
        throw_new(self, ERROR_IllegalArgumentException, "capacity %lld is too large for a buffer",
                  (long long)capacity);
        return NULL;
    }
    Argument arguments[] = {{0}, {.j = (intptr_t)address}, {.i = (int32_t)MAX_OF(capacity, INT32_MIN)}};
    return instance_construct(self, klass, "(JI)V", arguments);
}

static jobject new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity)
{
    ENTER_VM(env);
    return jni_local(self, direct_buffer_new(self, address, capacity));
}

/* No GC. */
static bool is_direct_buffer(const Object *object)
{
    const Symbol *name = jni_find_symbol("sun/nio/ch/DirectBuffer");
    const Class *direct_buffer = name == NULL ? NULL : class_find_loaded(loader_boot(), name);
    return object != NULL && direct_buffer != NULL && class_is_subtype(object_class(object), direct_buffer);
}

static void *get_direct_buffer_address(JNIEnv *env, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *buffer = jobject_get(reference);
    return is_direct_buffer(buffer) ? object_load_pointer(self, buffer, KNOWN_OFFSET(Buffer, address)) : NULL;
}

static jlong get_direct_buffer_capacity(JNIEnv *env, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *buffer = jobject_get(reference);
    return is_direct_buffer(buffer) ? object_load_int(self, buffer, KNOWN_OFFSET(Buffer, capacity)) : -1;
}

static jboolean is_virtual_thread(JNIEnv *env, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *object = jobject_get(reference);
    const Class *base = LOADED_CLASS(BaseVirtualThread);
    return object != NULL && base != NULL && class_is_subtype(object_class(object), base);
}

void jni_install_objects(JniFunctions *table)
{
    jni_table.IsVirtualThread = is_virtual_thread;
    table->AllocObject = alloc_object;
    table->IsSameObject = is_same_object;
    table->MonitorEnter = enter_monitor;
    table->MonitorExit = exit_monitor;
    table->NewDirectByteBuffer = new_direct_byte_buffer;
    table->GetDirectBufferAddress = get_direct_buffer_address;
    table->GetDirectBufferCapacity = get_direct_buffer_capacity;
}
