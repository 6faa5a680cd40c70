/* lab/explore/machine/natives.c: native methods while exploring. See natives.def. */
#include "lab/explore/machine/natives.h"

#include "core/system.h"
#include "core/vm.h"
#include "gc/access.h"
#include "lab/explore/machine/order.h"
#include "lab/lab.h"
#include "loader/loader.h"
#include "natives/jni/binding.h"
#include "natives/jni/native_call.h"
#include "natives/unsafe/memory.h"
#include "natives/unsafe/unsafe.h"
#include "natives/vm/loading.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"
#include "threads/error.h"
#include "threads/monitor.h"

#include <stdlib.h>
#include <string.h>

/* What salts the order of Set.of and Map.of, in place of the time of start-up. */
#define COLLECTION_SEED INT64_C(0x2545f4914f6cdd1d)

#define HIDDEN_CLASS_FLAG 2 /* Of MethodHandleNatives.Constants. */
#define MOST_METHOD_LISTS 32

static void bind(Thread *self, const LastingWork *work)
{
    jni_binding_link(self, work->subject);
}

void native_bind_lastingly(Thread *self, Method *method)
{
    if (jni_binding_of(method) == NULL)
        hoisting_lasting_work(self, &(LastingWork){bind, .klass = method->holder, .subject = method});
}

Slot native_call_through(Thread *self, Method *method, Slot *arguments)
{
    Actor *actor = machine.actor;
    if (actor == NULL)
        return jni_call_native(self, method, arguments);
    native_bind_lastingly(self, method);
    actor->native_depth++;
    Slot result = jni_call_native(self, method, arguments);
    actor->native_depth--;
    return result;
}

/* Hoisted work runs once, so it may do anything. */
Slot native_refuse(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL)
        return native_call_through(self, method, arguments);
    cached_calls_hoist(self);
    Text *message = &machine.run.message;
    class_print_name(message, method->holder);
    text_printf(message, ".%s cannot be rewound", method->name->text);
    for (StackWalk walk = stack_walk_begin(self); stack_walk_next(&walk);) {
        const Class *holder = walk.method->holder;
        if (walk.method != method && !lab_is_jdk_class(holder) && holder->source_file != NULL)
            scheduler_end(VERDICT_UNSUPPORTED, "; it is reached from %s:%d", holder->source_file->text,
                          method_line_number(walk.method, walk.bci));
    }
    scheduler_end(VERDICT_UNSUPPORTED, "%s", "");
}

static Slot do_nothing(Thread *self, Method *method, Slot *arguments)
{
    return NO_VALUE;
}

/* A loop that waits for the collector would end on another VM, so it must not count as a livelock. */
static Slot ignore_collection(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor != NULL)
        machine_note_outside_use(machine.actor);
    return NO_VALUE;
}

static Slot halt(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL)
        return native_call_through(self, method, arguments);
    actors_exit(machine.actor, ARGUMENT(arguments, 0).i);
}

/* ---- Threads */

static Slot start_thread(Thread *self, Method *method, Slot *arguments)
{
    actors_start(self, object_argument(arguments, 0));
    return NO_VALUE;
}

static Slot is_alive(Thread *self, Method *method, Slot *arguments)
{
    Slot runner = access_load(self, object_argument(arguments, 0), KNOWN_OFFSET(Thread, eetop), TYPE_LONG,
                              ACCESS_VOLATILE);
    return slot_of_int(runner.j != 0);
}

/* The threads of this run that are alive, for the groups that do not list their own. */
static Slot list_threads(Thread *self, Method *method, Slot *arguments)
{
    if (machine.actor == NULL)
        return native_call_through(self, method, arguments);
    ROOT_SCOPE(self);
    const Ref *first = self->roots_top;
    for (unsigned i = 0; i < machine.run.thread_count; i++) {
        Object *thread = ref_decode(machine.run.threads[i].object);
        if (access_load(self, thread, KNOWN_OFFSET(Thread, eetop), TYPE_LONG, ACCESS_VOLATILE).j != 0)
            roots_push(self, thread);
    }
    int32_t count = (int32_t)(self->roots_top - first);
    Object *threads = known_array_new(self, KNOWN_Thread, count);
    for (int32_t i = 0; threads != NULL && i < count; i++)
        array_store_ref(self, threads, i, ref_decode(first[i]));
    return slot_of_object(threads);
}

/* The library's loop over a monitor would be several steps, with spurious wake-ups of their own. */
static Slot join(Thread *self, Slot *arguments)
{
    Object *target = object_argument(arguments, 0);
    if (machine.actor != NULL && !monitor_is_held(self, target))
        waiting_join(machine.actor, target);
    else
        call_virtual_named(self, "join", "(J)V",
                           (Argument[]){{.l = handle_argument(arguments, 0)}, {.j = 0}});
    return NO_VALUE;
}

/* ---- Native memory. The undo log may name any block, so one lasts as long as its run, or else for good. */

static VECTOR(void *) blocks;

static Slot allocate_block(size_t size)
{
    void *block = calloc(1, size);
    if (machine.actor != NULL)
        vector_push(&blocks, block);
    return slot_of_long((intptr_t)block);
}

static Slot allocate_memory(Thread *self, Slot *arguments)
{
    return machine.driver == NULL ? unsafe_allocate_memory(self, arguments)
                                  : allocate_block((size_t)ARGUMENT(arguments, 1).j);
}

static Slot reallocate_memory(Thread *self, Slot *arguments)
{
    if (machine.driver == NULL)
        return unsafe_reallocate_memory(self, arguments);
    void *old = (void *)(intptr_t)ARGUMENT(arguments, 1).j;
    size_t size = (size_t)ARGUMENT(arguments, 3).j;
    size_t old_size = system_malloc_size(old);
    if (old_size == 0 && machine.actor == NULL)
        return unsafe_reallocate_memory(self, arguments);
    if (old_size == 0)
        scheduler_end(VERDICT_UNSUPPORTED, "Unsafe.reallocateMemory cannot be rewound on this system");
    Slot block = allocate_block(size);
    if (block.j != 0)
        memcpy((void *)(intptr_t)block.j, old, MIN_OF(size, old_size));
    return block; /* NOLINT(clang-analyzer-unix.Malloc): Java code holds the address as a long. */
}

static Slot free_memory(Thread *self, Slot *arguments)
{
    return machine.driver == NULL ? unsafe_free_memory(self, arguments) : NO_VALUE;
}

void natives_reset(void)
{
    native_io_reset();
    while (blocks.count > 0)
        free(blocks.items[--blocks.count]);
}

/* ---- Classes */

static void load(Thread *self, const LastingWork *work)
{
    class_load(self, work->loader, work->name);
}

/* A loader asks this before it defines a class, so hoisting the load here spares the run the definition. */
static Slot find_loaded_class(Thread *self, Method *method, Slot *arguments)
{
    Loader *loader = loader_of_object_or_null(object_argument(arguments, 0));
    const Object *string = object_argument(arguments, 1);
    if (machine.actor != NULL && loader != NULL && string != NULL &&
        string_length(self, string) < UINT16_MAX / 3) {
        Text name = {0};
        print_name_with_slashes(self, &name, string);
        const Symbol *symbol = symbol_of(text_chars(&name));
        text_release(&name);
        if (class_find_loaded(loader, symbol) == NULL)
            hoisting_lasting_work(self, &(LastingWork){load, "loaded", .loader = loader, .name = symbol});
    }
    return native_call_through(self, method, arguments);
}

/* Each run may define its own hidden classes, and any in a loader that it made. An older loader would still
 * have the class in the next run. */
static Slot define_class(Thread *self, Method *method, Slot *arguments)
{
    enum { LOADER = 0, FLAGS_OF_DEFINE_CLASS_0 = 8 };
    Ref loader = ARGUMENT(arguments, LOADER).ref;
    bool is_hidden = symbol_is(method->name, "defineClass0") &&
                     (ARGUMENT(arguments, FLAGS_OF_DEFINE_CLASS_0).i & HIDDEN_CLASS_FLAG) != 0;
    bool is_own = machine.actor != NULL && loader != 0 && run_object_is_new(loader);
    return (is_hidden || is_own ? native_call_through : native_refuse)(self, method, arguments);
}

/* ---- Choosing */

static const struct NativeRule {
    const char *holder, *name;
    NativeBody *body;
} rules[] = {
#define NATIVE(holder, name, body) {holder, name, body},
#include "lab/explore/machine/natives.def"
    {"*", "*", native_refuse},
};

static bool matches(const char *pattern, const Symbol *name)
{
    size_t length = strcspn(pattern, "*");
    return pattern[length] == '*' ? strncmp(pattern, name->text, length) == 0 : symbol_is(name, pattern);
}

static Slot call_native(Thread *self, Method *method, Slot *arguments)
{
    if (machine.driver == NULL) {
        if (symbol_is(method->name, "getRandomSeedForDumping") && lab_is_jdk_class(method->holder))
            return slot_of_long(COLLECTION_SEED);
        return jni_call_native(self, method, arguments);
    }
    uint32_t *rule = method_note(method);
    if (*rule == 0 && !lab_is_jdk_class(method->holder))
        *rule = COUNT_OF(rules);
    for (uint32_t i = 0; *rule == 0; i++) {
        if (matches(rules[i].holder, method->holder->name) && matches(rules[i].name, method->name))
            *rule = i + 1;
    }
    return rules[*rule - 1].body(self, method, arguments);
}

void natives_adapt(NativeHooks *hooks)
{
    static const VmMethod own_methods[] = {
        {"java/lang/Thread", "join", "()V", join, NULL},
        UNSAFE_METHOD("allocateMemory0", "(J)J", allocate_memory),
        UNSAFE_METHOD("reallocateMemory0", "(JJ)J", reallocate_memory),
        UNSAFE_METHOD("freeMemory0", "(J)V", free_memory),
        {0},
    };
    static const VmMethod *lists[MOST_METHOD_LISTS] = {own_methods};
    for (size_t i = 0; hooks->vm_methods[i] != NULL; i++) {
        vm_check(i + 2 < COUNT_OF(lists));
        lists[i + 1] = hooks->vm_methods[i];
    }
    *hooks = (NativeHooks){.vm_methods = lists, .call_jni = call_native};
}
