/* natives/foreign/downcall.c: calling C through a downcall handle.
 *
 * The handle ends in MethodHandle.linkToNative, with a NativeEntryPoint. Where HotSpot keeps the address of
 * generated code in that object, Heddle keeps the address of a Downcall. */
#include "natives/foreign/downcall.h"

#include "core/scratch.h"
#include "core/vm.h"
#include "gc/access.h"
#include "natives/foreign/signature.h"
#include "natives/jni/native_call.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "runtime/boxing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY_POINT FOREIGN_ABI "NativeEntryPoint"

/* Owner: its NativeEntryPoint, whose cleaner frees it. */
typedef struct Downcall {
    Signature signature;
    uint8_t types[]; /* The JavaType of each piece. */
} Downcall;

/* ---- Calling */

static NOINLINE void call_through_libffi(Signature *signature, Word *words, Results *results)
{
    void *addresses[PLACE_LIMIT];
    for (unsigned i = 0; i < signature->interface.nargs; i++)
        addresses[i] = &words[signature->argument_places[i]];
    ffi_call(&signature->interface, FFI_FN(words[PLACE_FUNCTION].address),
             signature->has_result_address ? words[PLACE_SPECIAL].address : results, addresses);
}

/* No GC, and in a call that passes arrays, none until the function has returned. */
ALWAYS_INLINE void place_arguments(const Downcall *downcall, const Slot *argument, Word *words)
{
    const Signature *signature = &downcall->signature;
    for (unsigned i = 0; i < signature->call.piece_count; i++) {
        Word *word = &words[signature->call.places[i]];
        switch (downcall->types[i]) {
        case TYPE_LONG:
        case TYPE_DOUBLE:
            word->integer = argument->j;
            argument -= 2;
            break;
        case TYPE_REFERENCE: /* An array or null, and the offset from it. */
            word->address = access_address(slot_object(*argument), (size_t)ARGUMENT(argument, 1).j);
            argument -= 3;
            i++;
            break;
        default:
            word->integer = argument->i;
            argument--;
        }
    }
}

ALWAYS_INLINE Slot take_results(const Signature *signature, const Results *results, const Word *words,
                                JavaType type)
{
    if (likely(signature->call.result_count <= 1)) {
        int64_t value = results->words[0].integer;
        return type_slots(type) == 2 ? slot_of_long(value) : slot_of_int((int32_t)value);
    }
    char *buffer = words[PLACE_RESULT_BUFFER].address;
    for (unsigned i = 0; i < signature->call.result_count; i++)
        memcpy(buffer + signature->call.results[i].buffer_offset,
               &results->words[signature->call.results[i].word], sizeof(Word));
    return NO_VALUE;
}

ALWAYS_INLINE Downcall *downcall_of(Thread *self, const Object *entry_point)
{
    return object_load_pointer(self, entry_point, KNOWN_OFFSET(NativeEntryPoint, downcallStubAddress));
}

Slot foreign_downcall(Thread *self, const Method *method, Slot *arguments)
{
    Downcall *downcall = downcall_of(self, object_argument(arguments, method->argument_slots - 1U));
    Signature *signature = &downcall->signature;
    Word words[PLACE_LIMIT];
    clear_spare_words(&signature->call, words);
    place_arguments(downcall, arguments, words);

    Results results = {0};
    if (!signature->call.is_critical)
        native_state_enter(self);
    if (likely(can_call_directly(&signature->call) && !signature->has_result_address))
        call_directly(&signature->call, words, &results);
    else
        call_through_libffi(signature, words, &results);
    if (signature->call.captures_errno)
        memcpy(words[PLACE_ERRNO].address, &errno, sizeof(int));
    Slot result = take_results(signature, &results, words, method->result_type);
    return signature->call.is_critical ? result : native_call_finish(self, result);
}

const NativeCall *foreign_describe(Thread *self, const Object *entry_point)
{
    return &downcall_of(self, entry_point)->signature.call;
}

/* ---- NativeEntryPoint */

static Slot make_downcall(Thread *self, Slot *arguments)
{
    enum { TYPE, ABI, PIECES, RESULTS, HAS_RESULT_BUFFER, CAPTURED_STATE, LEAVES_JAVA_STATE };
    const Object *types =
        object_load_ref(self, object_argument(arguments, TYPE), KNOWN_OFFSET(MethodType, ptypes));
    Downcall *downcall = native_allocate(sizeof(Downcall) + (size_t)array_length(types));
    for (int32_t i = 0; i < array_length(types); i++)
        downcall->types[i] = variable_type_of(mirror_class(array_load_ref(self, types, i)));
    NativeCall *call = &downcall->signature.call;
    call->finish = native_call_finish;
    call->captures_errno = ARGUMENT(arguments, CAPTURED_STATE).i != 0;
    call->is_critical = ARGUMENT(arguments, LEAVES_JAVA_STATE).i == 0;
    signature_create(self, &downcall->signature, object_argument(arguments, PIECES),
                     object_argument(arguments, RESULTS));
    return slot_of_long((intptr_t)downcall);
}

static Slot free_downcall(Thread *self, Slot *arguments)
{
    Downcall *downcall = (Downcall *)(intptr_t)ARGUMENT(arguments, 0).j;
    signature_release(&downcall->signature);
    free(downcall);
    return slot_of_int(true);
}

const VmMethod downcall_methods[] = {
    {ENTRY_POINT, "registerNatives", "()V", natives_are_bound, NULL},
    {ENTRY_POINT, "makeDowncallStub",
     "(Ljava/lang/invoke/MethodType;L" FOREIGN_ABI "ABIDescriptor;[L" FOREIGN_ABI "VMStorage;[L" FOREIGN_ABI
     "VMStorage;ZIZ)J",
     make_downcall, NULL},
    {ENTRY_POINT, "freeDowncallStub0", "(J)Z", free_downcall, NULL},
    {0},
};
