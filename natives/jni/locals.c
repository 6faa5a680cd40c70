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
    free(locals->frames.items);
    free(locals);
}

void jni_visit_locals(Thread *thread, RefVisitor *visit, void *context)
{
    if (thread->jni.locals != NULL)
        cells_visit(&thread->jni.locals->cells, visit, context);
}

void local_frame_begin(Thread *self)
{
    JniLocals *locals = self->jni.locals;
    Cells *cells = &locals->cells;
    vector_push(&locals->frames, (LocalFrame){cells->top, cells->chunk, cells->deleted_floor,
                                              self->jni.locals_owner, self->jni.critical_depth});
    cells->deleted_floor = cells->deleted.count;
    self->jni.locals_owner = self->frame;
}

ALWAYS_INLINE const LocalFrame *end_newest_frame(Thread *self)
{
    JniLocals *locals = self->jni.locals;
    Cells *cells = &locals->cells;
    const LocalFrame *frame = &locals->frames.items[--locals->frames.count];
    if (unlikely(cells->chunk != frame->chunk))
        cells_shrink(cells, frame->chunk);
    cells->top = frame->top;
    cells->deleted.count = cells->deleted_floor;
    cells->deleted_floor = frame->outer_deleted_floor;
    self->jni.locals_owner = frame->outer_owner;
    return frame;
}

void local_frames_end(Thread *self)
{
    while (self->jni.locals_owner == self->frame && self->jni.locals->frames.count > 0)
        self->jni.critical_depth = end_newest_frame(self)->outer_critical_depth;
}

/* An argument is in its slot of the Java stack, or among the handles, which lie just above that. */
bool is_local_reference(const Thread *self, const Ref *cell)
{
    return cells_contain(&self->jni.locals->cells, cell) ||
           ((uintptr_t)cell >= (uintptr_t)self->stack_low - STACK_RESERVE &&
            (uintptr_t)cell < (uintptr_t)self->roots_top);
}

jobject jni_local(Thread *self, Object *object)
{
    if (object == NULL)
        return NULL;
    local_frame_ensure(self);
    return (jobject)cells_add(&self->jni.locals->cells, ref_encode(object));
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
    local_frame_ensure(self);
    local_frame_begin(self);
    return JNI_OK;
}

static jobject pop_local_frame(JNIEnv *env, jobject result)
{
    ENTER_VM_WITH_EXCEPTION(env);
    JniLocals *locals = self->jni.locals;
    Object *kept = jobject_get(result);
    if (locals->frames.count > 0 && locals->frames.items[locals->frames.count - 1].outer_owner == self->frame)
        end_newest_frame(self);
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
