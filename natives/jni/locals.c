/* natives/jni/locals.c: local references and their frames. There is no limit to their number. */
#include "natives/jni/locals.h"

#include "natives/jni/functions.h"

#include <stdlib.h>

/* The largest request that succeeds, as with HotSpot's MaxJNILocalCapacity. */
#define CAPACITY_LIMIT 65536

void jni_thread_begin(Thread *self)
{
    JniLocals *locals = native_allocate(sizeof(JniLocals));
    cells_grow(&locals->cells); /* Outside any frame, so that calls do not free it. */
    self->jni.functions = &jni_table;
    self->jni.locals = locals;
}

void jni_thread_end(Thread *self)
{
    JniLocals *locals = self->jni.locals;
    self->jni.locals = NULL;
    cells_shrink(&locals->cells, NULL);
    free(locals->cells.deleted.items);
    free(locals->pushed.items);
    free(locals);
}

void jni_visit_locals(Thread *thread, RefVisitor *visit, void *context)
{
    if (thread->jni.locals != NULL)
        cells_visit(&thread->jni.locals->cells, visit, context);
}

jobject jni_local(Thread *self, Object *object)
{
    return object == NULL ? NULL : (jobject)cells_add(&self->jni.locals->cells, ref_encode(object));
}

static jobject new_local_ref(JNIEnv *env, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    return jni_local(self, jobject_get(reference));
}

static void delete_local_ref(JNIEnv *env, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    Cells *cells = &self->jni.locals->cells;
    Ref *cell = (Ref *)reference;
    /* Libraries delete references twice, and after their frame has ended. Neither may free a cell again. */
    if (cells_contain(cells, cell) && *cell != 0)
        cells_delete(cells, cell);
}

static jint ensure_local_capacity(JNIEnv *env, jint capacity)
{
    return capacity >= 0 && capacity <= CAPACITY_LIMIT ? JNI_OK : JNI_ERR;
}

static jint push_local_frame(JNIEnv *env, jint capacity)
{
    if (ensure_local_capacity(env, capacity) != JNI_OK)
        return JNI_ERR;
    ENTER_VM_WITH_EXCEPTION(env);
    JniLocals *locals = self->jni.locals;
    vector_push(&locals->pushed, local_frame_begin(&locals->cells));
    return JNI_OK;
}

static jobject pop_local_frame(JNIEnv *env, jobject result)
{
    ENTER_VM_WITH_EXCEPTION(env);
    JniLocals *locals = self->jni.locals;
    Object *kept = jobject_get(result);
    if (locals->pushed.count > locals->pushed_floor)
        local_frame_end(&locals->cells, locals->pushed.items[--locals->pushed.count]);
    return jni_local(self, kept);
}

void jni_install_locals(JniFunctions *table)
{
    table->NewLocalRef = new_local_ref;
    table->DeleteLocalRef = delete_local_ref;
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
}
