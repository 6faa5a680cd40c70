/* natives/jni/globals.c: global and weak global references. They belong to the process, not to Metaspace.
 *
 * Lock: LOCK_GLOBAL_REFERENCES to add or delete one. Using one takes no lock. */
#include "natives/jni/globals.h"

#include "core/lock.h"
#include "natives/jni/functions.h"
#include "natives/jni/locals.h"

typedef struct GlobalTable {
    Cells cells;
    size_t count;
} GlobalTable;

static GlobalTable strong_globals, weak_globals;

static Ref *add_cell(GlobalTable *table, const Object *object)
{
    lock_acquire(LOCK_GLOBAL_REFERENCES);
    Ref *cell = cells_add(&table->cells, ref_encode(object));
    table->count++;
    lock_release(LOCK_GLOBAL_REFERENCES);
    return cell;
}

static void delete_cell(GlobalTable *table, Ref *cell)
{
    lock_acquire(LOCK_GLOBAL_REFERENCES);
    /* A null strong cell was deleted before; a null weak one has only lost its object. */
    if (cells_contain(&table->cells, cell) && (*cell != 0 || table == &weak_globals)) {
        cells_delete(&table->cells, cell);
        table->count--;
    }
    lock_release(LOCK_GLOBAL_REFERENCES);
}

Handle jni_global_new(const Object *object)
{
    return (Handle){add_cell(&strong_globals, object)};
}

void jni_global_delete(Handle global)
{
    delete_cell(&strong_globals, global.cell);
}

static jobject add_global(JNIEnv *env, GlobalTable *table, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Object *object = jobject_get(reference);
    return object == NULL ? NULL : (jobject)add_cell(table, object);
}

static void delete_global(JNIEnv *env, GlobalTable *table, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    delete_cell(table, (Ref *)reference);
}

static jobject new_global_ref(JNIEnv *env, jobject reference)
{
    return add_global(env, &strong_globals, reference);
}

static jweak new_weak_global_ref(JNIEnv *env, jobject reference)
{
    return add_global(env, &weak_globals, reference);
}

static void delete_global_ref(JNIEnv *env, jobject reference)
{
    delete_global(env, &strong_globals, reference);
}

static void delete_weak_global_ref(JNIEnv *env, jweak reference)
{
    delete_global(env, &weak_globals, reference);
}

static jobjectRefType get_object_ref_type(JNIEnv *env, jobject reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    const Ref *cell = (Ref *)reference;
    if (is_local_reference(self, cell))
        return JNILocalRefType;

    jobjectRefType type = JNIInvalidRefType;
    lock_acquire(LOCK_GLOBAL_REFERENCES);
    if (cells_contain(&strong_globals.cells, cell) && *cell != 0)
        type = JNIGlobalRefType;
    else if (cells_contain(&weak_globals.cells, cell))
        type = JNIWeakGlobalRefType;
    lock_release(LOCK_GLOBAL_REFERENCES);
    return type;
}

size_t jni_global_count(bool weak)
{
    return weak ? weak_globals.count : strong_globals.count;
}

void jni_visit_globals(RefVisitor *visit, void *context)
{
    cells_visit(&strong_globals.cells, visit, context);
}

typedef struct Sweep {
    WeakResolver *resolve;
    void *context;
} Sweep;

static void sweep_cell(Ref *cell, void *context)
{
    const Sweep *sweep = context;
    *cell = sweep->resolve(*cell, sweep->context);
}

void jni_sweep_weak_globals(WeakResolver *resolve, void *context)
{
    cells_visit(&weak_globals.cells, sweep_cell, &(Sweep){resolve, context});
}

void jni_install_globals(JniFunctions *table)
{
    table->NewGlobalRef = new_global_ref;
    table->DeleteGlobalRef = delete_global_ref;
    table->NewWeakGlobalRef = new_weak_global_ref;
    table->DeleteWeakGlobalRef = delete_weak_global_ref;
    table->GetObjectRefType = get_object_ref_type;
}
