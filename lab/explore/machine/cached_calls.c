/* lab/explore/machine/cached_calls.c: hoisting whole calls of the JDK that make something once and cache it.
 *
 * A reset would empty the cache but leave a generated class defined. So the driver makes the same call on the
 * checkpoint's state, and the run begins again. */
#include "core/vm.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "lab/explore/machine/checkpoint.h"
#include "lab/explore/machine/lessons.h"
#include "runtime/calls.h"
#include "runtime/stack_walk.h"
#include "runtime/strings.h"

#define MOST_ARGUMENTS 3

/* They take only references, and never assign to their parameters. */
static const struct {
    const char *holder, *name;
} cached_calls[] = {
    {"java/lang/reflect/Proxy", "getProxyConstructor"},
    {"java/lang/invoke/ClassSpecializer", "findSpecies"},
    {"java/util/logging/LogManager", "ensureLogManagerInitialized"}, /* It is only slow. */
};

static struct {
    Method *method;
    Object *arguments[MOST_ARGUMENTS];
} call;

static bool is_cached_call(const Method *method)
{
    for (size_t i = 0; i < COUNT_OF(cached_calls); i++) {
        if (symbol_is(method->holder->name, cached_calls[i].holder) &&
            symbol_is(method->name, cached_calls[i].name))
            return method->argument_slots <= MOST_ARGUMENTS;
    }
    return false;
}

static bool is_of_checkpoint(const Object *object)
{
    return object == NULL ||
           (object_class(object)->shape == SHAPE_MIRROR ? !checkpoint_class_is_new(mirror_class(object))
                                                        : !run_object_is_new(ref_encode(object)));
}

/* Returns false unless the driver can have this argument, or a copy of it. */
static bool hash_argument(const Object *object, uint64_t *hash)
{
    if (is_of_checkpoint(object)) {
        *hash = hash_mix(*hash, ref_encode(object));
        return true;
    }
    if (object_class(object) == LOADED_CLASS(String)) {
        StringValue text = string_value(NULL, object);
        *hash = hash_bytes(*hash, text.bytes, text.size);
        return true;
    }
    bool is_usable = object_class(object)->shape == SHAPE_REFERENCE_ARRAY;
    for (int32_t i = 0; is_usable && i < array_length(object); i++) {
        Ref element = ((const Ref *)array_data(object))[i];
        is_usable = is_of_checkpoint(ref_decode(element));
        *hash = hash_mix(*hash, element);
    }
    return is_usable;
}

static Object *copy_for_driver(Thread *driver, Object *object)
{
    if (is_of_checkpoint(object))
        return object;
    if (class_is_array(object_class(object)))
        return object_clone(driver, roots_push(driver, object));
    Text text = {0};
    string_print(driver, &text, object);
    Object *copy = string_from_utf8(driver, text_chars(&text), text.length);
    text_release(&text);
    return copy;
}

static void repeat_call(Thread *driver, const LastingWork *work)
{
    ROOT_SCOPE(driver);
    Argument arguments[MOST_ARGUMENTS];
    for (unsigned i = 0; i < call.method->argument_slots; i++)
        arguments[i].l = roots_push(driver, copy_for_driver(driver, call.arguments[i]));
    call_method(driver, call.method, arguments);
}

void cached_calls_hoist(Thread *self)
{
    StackWalk walk = stack_walk_begin(self);
    do {
        if (!stack_walk_next(&walk))
            return;
    } while (!is_cached_call(walk.method));

    uint64_t hash = 0;
    call.method = walk.method;
    for (unsigned i = 0; i < walk.method->argument_slots; i++) {
        call.arguments[i] = slot_object(*stack_walk_local(&walk, i));
        if (!hash_argument(call.arguments[i], &hash))
            return;
    }
    size_t notes_before = lesson_notes.length; /* It grows if the call changed the checkpoint. */
    hoisting_lasting_work(self, &(LastingWork){repeat_call, "filled a cache of", .klass = walk.method->holder,
                                               .subject = (void *)(uintptr_t)hash});
    if (lesson_notes.length != notes_before)
        scheduler_end(VERDICT_RESTARTED, "%s", "");
}
