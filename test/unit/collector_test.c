/* test/unit/collector_test.c: random object graphs, changed and collected at random, against a model.
 *
 * Each object's identity hash is its index in the model. Run it with a number to try another seed. */
#include "core/options.h"
#include "core/vm.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "gc/inspect.h"
#include "gc/statistics.h"
#include "test/tap.h"
#include "threads/error.h"
#include "threads/safepoint.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROOTS = 64, STATICS = 3, STEPS = 300000, STEPS_PER_CHECK = 25000, STEPS_PER_FULL = 150000 };
enum { NODE = 1, WIDE, WEAK, PHANTOM, MIRROR, ARRAY, BYTES, CLASS_COUNT };

/* Every instance has a number beside its references, which is made to look like one. */
enum { NUMBER = 16, REFERENT = 20, DISCOVERED = 24, NEXT = 28, MIRROR_STATICS = 24 };
static const uint32_t node_cells[] = {8, 12, 20}, wide_cells[] = {8, 252, 396};
static const uint32_t reference_cells[] = {8, DISCOVERED, NEXT};

static Class classes[CLASS_COUNT] = {
    [NODE] = {.instance_size = 24, .reference_offsets = node_cells, .reference_count = 3},
    [WIDE] = {.instance_size = 400, .reference_offsets = wide_cells, .reference_count = 3},
    [WEAK] = {.instance_size = 32,
              .shape = SHAPE_REFERENCE,
              .strength = STRENGTH_WEAK,
              .reference_offsets = reference_cells,
              .reference_count = 3},
    [PHANTOM] = {.instance_size = 32,
                 .shape = SHAPE_REFERENCE,
                 .strength = STRENGTH_PHANTOM,
                 .reference_offsets = reference_cells,
                 .reference_count = 3},
    [MIRROR] = {.shape = SHAPE_MIRROR,
                .mirror_size = 40,
                .static_references_offset = MIRROR_STATICS,
                .static_reference_count = STATICS},
    [ARRAY] = {.shape = SHAPE_REFERENCE_ARRAY, .element_size_log2 = 2},
    [BYTES] = {.shape = SHAPE_PRIMITIVE_ARRAY},
};

typedef struct Model {
    int kind;
    int32_t length, number;
    uint32_t *edges, edge_count, referent;
    uint32_t visit;
    Object *place; /* As of that visit. */
} Model;

static Model models[STEPS + 1];
static uint32_t model_count, model_roots[ROOTS], visit_number;
static Ref roots[ROOTS];
static Thread *self;
static uint64_t random_state;

static uint32_t below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random_state >> 33) % limit;
}

static uint32_t id_of(const Object *object)
{
    return object == NULL ? 0 : (uint32_t)(object->header >> HEADER_HASH_SHIFT);
}

static size_t edge_offset(const Model *model, uint32_t edge)
{
    if (model->kind == ARRAY || model->kind == MIRROR)
        return (model->kind == ARRAY ? ARRAY_DATA_OFFSET : MIRROR_STATICS) + edge * sizeof(Ref);
    return classes[model->kind].reference_offsets[edge];
}

/* ---- Changing the graph */

static Object *random_object(void)
{
    Object *object = ref_decode(roots[below(ROOTS)]);
    for (uint32_t hops = below(6); hops > 0 && object != NULL && models[id_of(object)].edge_count != 0;
         hops--) {
        const Model *model = &models[id_of(object)];
        Object *next = object_load_ref(self, object, edge_offset(model, below(model->edge_count)));
        object = next != NULL ? next : object;
    }
    return object;
}

/* Returns the object that `target` displaces. */
static Object *link_from(Object *holder, Object *target)
{
    Model *model = &models[id_of(holder)];
    if (model->edge_count == 0)
        return NULL;
    uint32_t edge = below(model->edge_count);
    Object *displaced = object_load_ref(self, holder, edge_offset(model, edge));
    model->edges[edge] = id_of(target);
    object_store_ref(self, holder, edge_offset(model, edge), target);
    return displaced;
}

/* The middle range spans the length up to which an array is copied like a small instance. */
static int32_t random_length(int kind)
{
    uint32_t rarity = below(100);
    if (rarity == 0)
        return (int32_t)below(kind == ARRAY ? 3000 : 200000);
    return (int32_t)below(rarity >= 10 ? 20 : kind == ARRAY ? 70 : 280);
}

static Object *allocate(Model *model)
{
    static const int kinds[] = {NODE, NODE, NODE, NODE, NODE, NODE, WIDE, WEAK, PHANTOM, ARRAY, ARRAY, BYTES};
    model->kind = below(200) == 0 ? MIRROR : kinds[below(COUNT_OF(kinds))];
    model->length = random_length(model->kind);
    switch (model->kind) {
    case ARRAY:
        model->edge_count = (uint32_t)model->length;
        return (below(50) == 0 ? array_new_old : array_new)(self, &classes[ARRAY], model->length);
    case BYTES:
        return array_new(self, &classes[BYTES], model->length);
    case MIRROR:
        model->edge_count = STATICS;
        return mirror_new(self, &classes[MIRROR]);
    default:
        model->edge_count = classes[model->kind].shape == SHAPE_REFERENCE ? 1 : 3;
        return object_new(self, &classes[model->kind]);
    }
}

static void add_object(void)
{
    Model *model = &models[++model_count];
    Object *object = allocate(model);
    vm_check(object != NULL);
    for (size_t at = model->kind >= MIRROR ? ARRAY_DATA_OFFSET : sizeof(Object), size = object_size(object);
         at < size; at += 4)
        vm_check(object_load_int(self, object, at) == 0);
    object->header |= (uint64_t)model_count << HEADER_HASH_SHIFT;
    model->edges = calloc(model->edge_count + 1, sizeof(uint32_t));

    if (model->kind == BYTES)
        memset(array_data(object), (int)model_count, (size_t)model->length);
    if (model->kind < ARRAY)
        object_store_int(self, object, NUMBER, model->number = (int32_t)ref_encode(object));
    if (classes[model->kind].shape == SHAPE_REFERENCE) {
        Object *referent = random_object();
        model->referent = id_of(referent);
        object_store_ref(self, object, REFERENT, referent);
    }
    link_from(object, random_object());

    uint32_t root = below(ROOTS);
    if (roots[root] == 0 || (model->edge_count != 0 && below(40) == 0)) {
        link_from(object, ref_decode(roots[root]));
        roots[root] = ref_encode(object);
        model_roots[root] = model_count;
    } else if (model->edge_count != 0 || below(20) == 0) {
        link_from(object, link_from(random_object(), object));
    }
}

static void shift_elements(Object *array)
{
    Model *model = &models[id_of(array)];
    if (model->kind != ARRAY || model->length == 0)
        return;
    uint32_t from = below(model->edge_count), to = below(model->edge_count);
    uint32_t count = below(model->edge_count - MAX_OF(from, to) + 1);
    memmove(model->edges + to, model->edges + from, count * sizeof(uint32_t));
    access_copy_elements(self, array, (int32_t)from, array, (int32_t)to, (int32_t)count);
}

/* ---- Comparing it with the model */

static VECTOR(uint32_t) reached;

static void expect(Object *object, uint32_t id)
{
    vm_check(id_of(object) == id);
    if (id != 0 && models[id].visit != visit_number) {
        models[id].visit = visit_number;
        models[id].place = object;
        vector_push(&reached, id);
    }
    vm_check(id == 0 || models[id].place == object);
}

static void compare_object(uint32_t id)
{
    const Model *model = &models[id];
    vm_check(object_class(model->place) == &classes[model->kind]);
    if (model->kind < ARRAY)
        vm_check(object_load_int(self, model->place, NUMBER) == model->number);
    else
        vm_check(array_length(model->place) == model->length);
    for (int32_t i = 0; model->kind == BYTES && i < model->length; i += 1 + i / 64)
        vm_check(((uint8_t *)array_data(model->place))[i] == (uint8_t)id);
    for (uint32_t edge = 0; edge < model->edge_count; edge++)
        expect(object_load_ref(self, model->place, edge_offset(model, edge)), model->edges[edge]);
}

/* With `exact`, a full collection has just run, so nothing that is dead may be left. */
static void compare_with_model(bool exact)
{
    visit_number++;
    reached.count = 0;
    for (int root = 0; root < ROOTS; root++)
        expect(ref_decode(roots[root]), model_roots[root]);
    size_t live_bytes = 0;
    for (size_t i = 0; i < reached.count; i++) {
        compare_object(reached.items[i]);
        live_bytes += object_size(models[reached.items[i]].place);
    }
    for (size_t i = 0; i < reached.count; i++) {
        const Model *model = &models[reached.items[i]];
        if (model->referent == 0)
            continue;
        Object *referent = object_load_ref(self, model->place, REFERENT);
        if (models[model->referent].visit == visit_number)
            vm_check(referent == models[model->referent].place);
        else
            vm_check(referent == NULL || (!exact && id_of(referent) == model->referent));
    }
    vm_check(!exact || options.stress_gc_interval != 0 || heap_used() == live_bytes);
}

/* ---- The VM around the heap */

static void visit_frames(Thread *thread, bool full, RefVisitor *visit, void *context)
{
}

static void visit_global_roots(bool full, RefVisitor *visit, void *context)
{
    for (int root = 0; root < ROOTS; root++)
        visit(&roots[root], context);
}

static void sweep_weak_roots(bool full, WeakResolver *resolve, void *context)
{
}

static void release_dead_classes(void)
{
}

/* Does what the Reference Handler thread does. */
static void handle_pending_references(void)
{
    for (Object *reference = heap_take_pending_references(self), *next; reference != NULL; reference = next) {
        vm_check(object_load_ref(self, reference, REFERENT) == NULL);
        next = object_load_ref(self, reference, DISCOVERED);
        object_store_ref(self, reference, DISCOVERED, NULL);
    }
}

static void start_vm(void)
{
    static Class *by_index[CLASS_COUNT];
    vm_check(metaspace_create());
    classes_by_index = by_index;
    for (uint32_t index = NODE; index < CLASS_COUNT; index++) {
        classes[index].index = index;
        classes[index].name = symbol_of("Toy");
        by_index[index] = &classes[index];
    }
    LOADED_CLASS(Class) = &classes[MIRROR];
    KNOWN_OFFSET(Reference, referent) = REFERENT;
    KNOWN_OFFSET(Reference, discovered) = DISCOVERED;
    KNOWN_OFFSET(Reference, next) = NEXT;

    Text problem = {0};
    vm_check(heap_create(
        &(HeapHooks){visit_frames, visit_global_roots, sweep_weak_roots, release_dead_classes}, &problem));
    self = thread_create(0);
    thread_attach(self);
}

static void run_random_program(void)
{
    start_vm();
    for (int step = 1; step <= STEPS; step++) {
        add_object();
        if (below(20) == 0)
            link_from(random_object(), below(4) == 0 ? NULL : random_object());
        if (below(100) == 0)
            shift_elements(random_object());
        handle_pending_references();
        if (step % STEPS_PER_CHECK != 0)
            continue;
        bool full = step % STEPS_PER_FULL == 0;
        if (full)
            heap_collect(self, "Test", false);
        compare_with_model(full);
        world_stop(self, "Test");
        heap_verify();
        world_resume(self);
    }
    vm_check(heap_collector_statistics(COLLECTOR_YOUNG).count > 0);
    vm_check(heap_committed() <= heap_maximum());
}

typedef struct Setting {
    const char *name;
    size_t heap, young, pretenure;
    unsigned workers, tenuring;
    uint64_t stress;
    AllocationMode allocation;
} Setting;

static const Setting settings[] = {
    {"one worker", 64 * MIB, 1 * MIB, 0, 1, 15, 0, ALLOCATE_TLAB},
    {"four workers", 64 * MIB, 8 * MIB, 0, 4, 15, 0, ALLOCATE_TLAB},
    {"default sizes", 256 * MIB, 0, 0, 2, 15, 0, ALLOCATE_TLAB},
    {"promotion at once", 64 * MIB, 4 * MIB, 0, 3, 0, 0, ALLOCATE_ATOMIC_BUMP},
    {"pretenuring", 64 * MIB, 1 * MIB, 300, 2, 2, 0, ALLOCATE_LOCKED},
    {"a tight heap", 26 * MIB, 12 * MIB, 0, 2, 15, 0, ALLOCATE_TLAB},
    {"stress", 64 * MIB, 0, 0, 2, 15, 50, ALLOCATE_TLAB},
};

/* A heap is created once per process, so each setting gets its own. */
static bool passes(const Setting *setting, uint64_t seed)
{
    pid_t child = fork();
    if (child == 0) {
        options.MaxHeapSize = setting->heap;
        options.NewSize = options.MaxNewSize = setting->young;
        options.PretenureSizeThreshold = setting->pretenure;
        options.ActiveProcessorCount = options.ParallelGCThreads = setting->workers;
        options.MaxTenuringThreshold = setting->tenuring;
        options.stress_gc_interval = setting->stress;
        options.Allocation = setting->allocation;
        random_state = seed;
        run_random_program();
        _exit(0);
    }
    int status;
    return waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv)
{
    uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        tap_ok(passes(&settings[i], seed * COUNT_OF(settings) + i), "the heap matches its model: %s",
               settings[i].name);
    return tap_done();
}
