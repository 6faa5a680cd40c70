/* loader/spaces.c: the life of a ClassSpace, from its first class to its unloading (JLS 12.7).
 *
 * Unloading is ordinary marking. An instance marks its class's mirror, a mirror holds its loader, the loader
 * holds its space's anchors, and those hold every mirror in the space. So the whole space is reachable or
 * none of it is, and the fate of its anchors tells which.
 *
 * Invariant: a Class is freed only after a full collection, even if it was never defined, because a dead
 *            mirror is still measured by it. */
#include "core/lock.h"
#include "core/log.h"
#include "core/options.h"
#include "loader/records.h"

#define LEAST_GROWTH (16 * MIB)
#define EMPTY_SPACE_SIZE KIB /* With the first chunks of its arenas. */

/* Chunks are rounded up and translated code needs room too, so classes get only a part of the 2 GiB. */
#define MOST_FOR_CLASSES (3 * GIB / 2)

static bool has_collected; /* In this process: the method area's own figures may come from a boot image. */

/* Dead loaders fill Metaspace long before they fill the heap, so its growth must cause collections too.
 * Letting it double in between keeps their cost in proportion to the classes loaded. */
static bool collection_is_due(size_t unloadable_size)
{
    MethodArea *area = vm->method_area;
    size_t growth = fetch_add(&area->unloadable_growth, unloadable_size) + unloadable_size;
    if (growth <= options.MetaspaceSize)
        return false;
    if (options.MetaspaceSize != 0 && !load_relaxed(&has_collected))
        return true;
    return growth > MAX_OF(load_relaxed(&area->used_after_collection), LEAST_GROWTH);
}

static bool fits(size_t size)
{
    size_t charged = metaspace_charged();
    return charged == 0 || charged + size <= MIN_OF(options.MaxMetaspaceSize, MOST_FOR_CLASSES);
}

bool metaspace_make_room(Thread *self, size_t size, bool unloadable)
{
    if (!(unloadable && collection_is_due(size)) && fits(size))
        return true;
    heap_collect(self, "Metadata GC Threshold", false);
    if (!fits(size))
        heap_collect(self, "Metadata GC Clear Soft References", true);
    if (fits(size))
        return true;
    throw_new(self, ERROR_OutOfMemoryError, "Metaspace");
    return false;
}

ClassSpace *space_create(Thread *self, bool permanent, Handle anchors)
{
    if (!metaspace_make_room(self, EMPTY_SPACE_SIZE, !permanent))
        return NULL;
    ClassSpace *space = metaspace_allocate(sizeof(ClassSpace));
    space->permanent = permanent;
    handle_set(anchors, anchors_create(self, space));
    if (handle_get(anchors) == NULL) {
        metaspace_free(space, sizeof(ClassSpace));
        return NULL;
    }
    space->anchor_count = OWNER_ANCHOR + 1;
    lock_acquire(LOCK_METHOD_AREA);
    space->next = vm->method_area->spaces;
    vm->method_area->spaces = space;
    lock_release(LOCK_METHOD_AREA);
    return space;
}

static bool give_index(Class *klass)
{
    MethodArea *area = vm->method_area;
    while (area->lowest_free_index < CLASS_INDEX_LIMIT && classes_by_index[area->lowest_free_index] != NULL)
        area->lowest_free_index++;
    if (area->lowest_free_index == CLASS_INDEX_LIMIT)
        return false;
    klass->index = area->lowest_free_index;
    store_release(&classes_by_index[klass->index], klass);
    return true;
}

Class *space_add_class(Thread *self, ClassSpace *space, const Class *draft)
{
    Class *klass =
        arena_allocate(&space->definitions, sizeof(Class) + draft->vtable_length * sizeof(Method *));
    *klass = *draft;
    klass->space = space;
    if (!space->permanent)
        klass->traits |= CLASS_UNLOADABLE;

    lock_acquire(LOCK_METHOD_AREA);
    bool indexed = give_index(klass);
    if (indexed) {
        klass->next_in_space = space->classes;
        space->classes = klass;
    }
    lock_release(LOCK_METHOD_AREA);
    if (indexed)
        return klass;
    throw_new(self, ERROR_OutOfMemoryError, "Compressed class space");
    return NULL;
}

size_t class_footprint(const Class *klass)
{
    size_t size = sizeof(Class) + klass->vtable_length * sizeof(Method *) +
                  klass->field_count * sizeof(Field) +
                  klass->pool.count * (1 + sizeof(Constant) + sizeof(uintptr_t));
    for (unsigned i = 0; i < klass->method_count; i++)
        size += sizeof(Method) + klass->methods[i].bytecode_length;
    return size;
}

void classes_each(void (*visit)(Class *klass, void *context), void *context)
{
    for (ClassSpace *space = vm->method_area->spaces; space != NULL; space = space->next) {
        for (Class *klass = space->classes; klass != NULL; klass = klass->next_in_space) {
            if (klass->traits & CLASS_DEFINED)
                visit(klass, context);
        }
    }
}

ClassCounts class_counts(void)
{
    lock_acquire(LOCK_METHOD_AREA);
    ClassCounts counts = vm->method_area->counts;
    lock_release(LOCK_METHOD_AREA);
    return counts;
}

void method_area_visit_roots(RefVisitor *visit, void *context)
{
    for (ClassSpace *space = vm->method_area->spaces; space != NULL; space = space->next) {
        if (!space->permanent)
            continue;
        visit(&space->anchors, context);
        for (Class *klass = space->classes; klass != NULL; klass = klass->next_in_space)
            visit(&klass->mirror, context);
    }
}

void method_area_sweep(WeakResolver *resolve, void *context)
{
    MethodArea *area = vm->method_area;
    for (ClassSpace **link = &area->spaces, *space; (space = *link) != NULL;) {
        if (!space->permanent) {
            space->anchors = resolve(space->anchors, context);
            for (Class *klass = space->classes; klass != NULL; klass = klass->next_in_space)
                klass->mirror = resolve(klass->mirror, context);
        }
        if (space_is_dead(space)) {
            *link = space->next;
            space->next = area->dead_spaces;
            area->dead_spaces = space;
        } else {
            link = &space->next;
        }
    }
}

static void announce_unloading(Class *klass)
{
    if (!(klass->traits & CLASS_DEFINED))
        return;
    loader_upcalls.class_unloading(klass);
    if (class_is_array(klass))
        return;
    vm->method_area->counts.unloaded++;
    vm->method_area->counts.unloaded_bytes += class_footprint(klass);
    if (log_enabled(LOG_CLASS_UNLOAD, LEVEL_INFO)) {
        Text name = {0};
        class_print_name(&name, klass);
        log_write(LOG_CLASS_UNLOAD, LEVEL_INFO, "unloading class %s 0x%016zx", text_chars(&name),
                  (size_t)klass);
        text_release(&name);
    }
}

/* The loader whose record lives in `space`, or NULL if that is a hidden class's. */
static Loader *own_loader(const ClassSpace *space)
{
    return space->loader != NULL && space->loader->space == space ? space->loader : NULL;
}

static void space_release(ClassSpace *space)
{
    MethodArea *area = vm->method_area;
    for (Class *klass = space->classes; klass != NULL; klass = klass->next_in_space) {
        classes_by_index[klass->index] = NULL;
        area->lowest_free_index = MIN_OF(area->lowest_free_index, klass->index);
    }
    symbol_set_release(&space->symbols);
    arena_release(&space->definitions);
    arena_release(&space->state);
    metaspace_free(space, sizeof(ClassSpace));
}

/* Dead spaces point into each other, so none is released until all have been looked at. */
void method_area_release_dead(void)
{
    MethodArea *area = vm->method_area;
    bool loaders_died = false;
    for (ClassSpace *space = area->dead_spaces; space != NULL; space = space->next) {
        for (Class *klass = space->classes; klass != NULL; klass = klass->next_in_space)
            announce_unloading(klass);
        if (own_loader(space) != NULL) {
            constraints_release(space->loader);
            modules_release(space->loader);
            loaders_died = true;
        }
    }
    for (ClassSpace *space = area->spaces; loaders_died && space != NULL; space = space->next) {
        if (own_loader(space) != NULL) {
            constraints_forget_dead(space->loader);
            modules_forget_dead(space->loader);
        }
    }
    while (area->dead_spaces != NULL) {
        ClassSpace *space = area->dead_spaces;
        area->dead_spaces = space->next;
        space_release(space);
    }
    symbol_table_sweep();
    store_relaxed(&has_collected, true);
    store_relaxed(&area->unloadable_growth, 0);
    store_relaxed(&area->used_after_collection, metaspace_used());
}
