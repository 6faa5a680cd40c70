/* natives/jni/native_call.c: calling a native method's C function, on the thread's C stack. Compiled code
 * does the same by itself: see runtime/native_call.h. */
#include "natives/jni/native_call.h"

#include "natives/foreign/downcall.h"
#include "natives/jni/binding.h"
#include "natives/jni/functions.h"
#include "natives/jni/locals.h"

/* These calling conventions pass every integer and pointer as one word, and let the caller pass more of them
 * than the function reads. So most calls need no libffi, which takes several times as long as all the rest.
 */
#if defined(__x86_64__) || defined(__aarch64__)
#define FEW_WORDS 6
#define MANY_WORDS 12
#else
#define FEW_WORDS 0
#define MANY_WORDS 0
#endif

#define WORD_LIMIT (2 + UINT8_MAX)

typedef jlong FewWords(jlong, jlong, jlong, jlong, jlong, jlong);
typedef jlong ManyWords(jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong);

/* Each value is at the start of its word, where libffi looks: Heddle runs on little-endian machines. */
static NOINLINE jvalue call_through_libffi(JniBinding *binding, void *function, jlong *words)
{
    void *addresses[WORD_LIMIT];
    for (unsigned i = 0; i < binding->interface.nargs; i++)
        addresses[i] = &words[i];
    jvalue result = {.j = 0};
    ffi_call(&binding->interface, FFI_FN(function), &result, addresses);
    return result;
}

ALWAYS_INLINE jvalue call_function(JniBinding *binding, void *function, jlong *w)
{
    unsigned count = 2U + binding->parameter_count;
    if (!binding->in_words || count > MANY_WORDS)
        return call_through_libffi(binding, function, w);
    if (count <= FEW_WORDS)
        return (jvalue){.j = ((FewWords *)function)(w[0], w[1], w[2], w[3], w[4], w[5])};
    return (jvalue){.j = ((ManyWords *)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                                                 w[10], w[11])};
}

/* A direct call reads more words than there are arguments. Two small clearings are faster than one large. */
ALWAYS_INLINE void clear_spare_words(const JniBinding *binding, jlong *words)
{
    memset(words, 0, FEW_WORDS * sizeof(jlong));
    if (2U + binding->parameter_count > FEW_WORDS)
        memset(words + FEW_WORDS, 0, (MANY_WORDS - FEW_WORDS) * sizeof(jlong));
}

/* An argument's slot is a root already. */
ALWAYS_INLINE jlong reference_word(const Ref *cell)
{
    return *cell == 0 ? 0 : (intptr_t)cell;
}

ALWAYS_INLINE void convert_arguments(Thread *self, const JniBinding *binding, const Slot *arguments,
                                     jlong *words)
{
    const Method *method = binding->method;
    unsigned slot = 0;
    *words++ = (intptr_t)env_of_thread(self);
    *words++ =
        (intptr_t)((method->access & ACC_STATIC) != 0 ? roots_push(self, class_mirror(method->holder)).cell
                                                      : &ARGUMENT(arguments, slot++).ref);
    for (unsigned i = 0; i < binding->parameter_count; i++) {
        JavaType type = binding->parameter_types[i];
        const Slot *value = &ARGUMENT(arguments, slot);
        if (type == TYPE_REFERENCE)
            words[i] = reference_word(&value->ref);
        else
            words[i] = type_slots(type) == 2 ? value->j : value->i;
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
    if (unlikely((char *)__builtin_frame_address(0) < self->c_stack_low)) {
        throw_plain(self, ERROR_StackOverflowError);
        return NO_VALUE;
    }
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
    jlong words[WORD_LIMIT];
    clear_spare_words(binding, words);
    convert_arguments(self, binding, arguments, words);

    native_state_enter(self);
    jvalue value = call_function(binding, function, words);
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
