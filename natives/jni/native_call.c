/* natives/jni/native_call.c: calling a native method's C function, on the thread's C stack. Compiled code
 * does the same by itself: see runtime/native_call.h. */
#include "natives/jni/native_call.h"

#include "natives/foreign/downcall.h"
#include "natives/jni/binding.h"
#include "natives/jni/direct_call.h"
#include "natives/jni/functions.h"
#include "natives/jni/locals.h"

/* Each value is at the start of its word, where libffi looks: Heddle runs on little-endian machines. */
static NOINLINE void call_through_libffi(JniBinding *binding, Word *words, Results *results)
{
    void *addresses[2 + MOST_PIECES] = {&words[PLACE_INTEGERS]};
    for (unsigned i = 0; i < binding->call.piece_count; i++)
        addresses[1 + i] = &words[binding->call.places[i]];
    ffi_call(&binding->interface, FFI_FN(words[PLACE_FUNCTION].address), results, addresses);
}

/* The slot of a reference is a root already, so native code is given its address. */
ALWAYS_INLINE void place_arguments(Thread *self, const JniBinding *binding, Slot *arguments, Word *words)
{
    const Method *method = binding->method;
    unsigned slot = 0;
    words[PLACE_INTEGERS].address = (void *)env_of_thread(self);
    words[PLACE_INTEGERS + 1].address = (method->access & ACC_STATIC) != 0
                                            ? roots_push(self, class_mirror(method->holder)).cell
                                            : &ARGUMENT(arguments, slot++).ref;
    for (unsigned i = 0; i < binding->parameter_count; i++) {
        JavaType type = binding->parameter_types[i];
        Slot *value = &ARGUMENT(arguments, slot);
        Word *word = &words[binding->call.places[1 + i]];
        if (type == TYPE_REFERENCE)
            word->address = value->ref == 0 ? NULL : &value->ref;
        else
            word->integer = type_slots(type) == 2 ? value->j : value->i;
        slot += type_slots(type);
    }
}

Slot native_call_finish(Thread *self, Slot result)
{
    native_code_leave(self);
    if (self->jni.locals_owner == self->frame)
        local_frames_end(self);
    return result;
}

Slot native_call_finish_with_reference(Thread *self, Slot result)
{
    native_code_leave(self);
    result = error_pending(self) ? NO_VALUE : slot_of_object(jobject_get((jobject)(intptr_t)result.j));
    if (self->jni.locals_owner == self->frame)
        local_frames_end(self);
    return result;
}

Slot jni_call_native(Thread *self, Method *method, Slot *arguments)
{
    if (!c_stack_has_room(self))
        return NO_VALUE;
    if ((method->traits & METHOD_SIGNATURE_POLYMORPHIC) != 0)
        return foreign_downcall(self, method, arguments);
    JniBinding *binding = jni_binding_of(method);
    void *function = binding == NULL ? NULL : load_acquire(&binding->function);
    if (unlikely(function == NULL)) {
        function = jni_binding_link(self, method);
        if (function == NULL)
            return NO_VALUE;
        binding = jni_binding_of(method);
    }

    ROOT_SCOPE(self);
    Word words[PLACE_LIMIT];
    clear_spare_words(&binding->call, words);
    place_arguments(self, binding, arguments, words);
    words[PLACE_FUNCTION].address = function;

    Results results = {0};
    native_state_enter(self);
    if (likely(can_call_directly(&binding->call)))
        call_directly(&binding->call, words, &results);
    else
        call_through_libffi(binding, words, &results);
    jvalue value = {.j = results.words[0].integer};
    if (method->result_type == TYPE_REFERENCE)
        return native_call_finish_with_reference(self, slot_of_long(value.j));
    return native_call_finish(self, slot_of_jvalue(method->result_type, value));
}

const NativeCall *native_call_describe(Thread *self, const Method *method, const Object *entry_point)
{
    if (entry_point != NULL)
        return foreign_describe(self, entry_point);
    const JniBinding *binding = jni_binding_of(method);
    return binding == NULL || load_acquire(&binding->function) == NULL ? NULL : &binding->call;
}
