/* natives/foreign/signature.c: from the library's list of registers to a Signature. */
#include "natives/foreign/signature.h"

#include "core/scratch.h"
#include "core/vm.h"
#include "gc/access.h"

#include <jni.h>
#include <stdlib.h>

enum { STORAGE_INTEGER = 0, STORAGE_VECTOR = 1, STORAGE_PLACEHOLDER = STORAGE_STACK + 1 };

/* The library's buffer for results has room for a whole vector register. */
#define VECTOR_BYTES 16

typedef struct Counts {
    unsigned integers, reals, stack_words;
} Counts;

/* Otherwise the library throws UnsupportedOperationException for Linker.nativeLinker(). */
JNIEXPORT jboolean JVM_IsForeignLinkerSupported(void)
{
    return KNOWS_CALLING_CONVENTION;
}

static int storage_kind(Thread *self, const Object *storage)
{
    return object_load_byte(self, storage, KNOWN_OFFSET(VMStorage, type));
}

/* Registers of one kind are handed out in order, so counting them is enough. */
static unsigned place_of(Thread *self, Signature *signature, const Object *storage, Counts *counts)
{
    if (storage == NULL)
        return PLACE_NONE;
    unsigned index = (unsigned)object_load_int(self, storage, KNOWN_OFFSET(VMStorage, indexOrOffset));
    switch (storage_kind(self, storage)) {
    case STORAGE_INTEGER:
        if (index != SPECIAL_REGISTER)
            return PLACE_INTEGERS + counts->integers++;
        signature->has_result_address = SPECIAL_IS_RESULT_ADDRESS;
        return PLACE_SPECIAL;
    case STORAGE_VECTOR:
        return PLACE_REALS + counts->reals++;
    case STORAGE_PLACEHOLDER:
        return PLACE_FUNCTION + index;
    default:
        vm_check(index % sizeof(Word) == 0 && index / sizeof(Word) < MOST_PIECES);
        counts->stack_words = MAX_OF(counts->stack_words, index / sizeof(Word) + 1);
        return PLACE_STACK + index / sizeof(Word);
    }
}

static void place_results(Thread *self, Signature *signature, const Object *results)
{
    signature->call.result_count = (unsigned)array_length(results);
    vm_check(signature->call.result_count <= RESULT_REAL_REGISTERS);
    for (int32_t i = 0; i < array_length(results); i++)
        signature->call.integer_results +=
            storage_kind(self, array_load_ref(self, results, i)) == STORAGE_INTEGER;

    unsigned next_integer = 0, next_real = signature->call.integer_results, offset = 0;
    for (int32_t i = 0; i < array_length(results); i++) {
        bool is_integer = storage_kind(self, array_load_ref(self, results, i)) == STORAGE_INTEGER;
        signature->call.results[i].word = is_integer ? next_integer++ : next_real++;
        signature->call.results[i].buffer_offset = offset;
        offset += is_integer ? sizeof(Word) : VECTOR_BYTES;
    }
}

/* A type that comes back in the same registers. Three integers are enough to come back in memory. */
static ffi_type *result_type(Signature *signature)
{
    unsigned count = signature->has_result_address ? 3 : signature->call.result_count;
    for (unsigned i = 0; i < count; i++) {
        bool is_integer = signature->has_result_address || i < signature->call.integer_results;
        signature->result_members[i] = is_integer ? &ffi_type_sint64 : &ffi_type_double;
    }
    signature->result_type = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = signature->result_members};
    return count == 0 ? &ffi_type_void : count == 1 ? signature->result_members[0] : &signature->result_type;
}

static void describe_to_libffi(Signature *signature, Counts counts)
{
    /* Integers reach the stack only after every register for them is taken. */
    unsigned integers = counts.stack_words == 0 ? counts.integers : INTEGER_REGISTERS,
             in_registers = integers + counts.reals, count = in_registers + counts.stack_words;
    ffi_type **types = (ffi_type **)native_allocate((count + 1) * sizeof(ffi_type *));
    signature->argument_places = native_allocate((count + 1) * sizeof(uint16_t));
    for (unsigned i = 0; i < count; i++) {
        bool is_real = i >= integers && i < in_registers;
        types[i] = is_real ? &ffi_type_double : &ffi_type_sint64;
        signature->argument_places[i] = is_real        ? PLACE_REALS + i - integers
                                        : i < integers ? PLACE_INTEGERS + i
                                                       : PLACE_STACK + i - in_registers;
    }
    ffi_status status =
        ffi_prep_cif(&signature->interface, FFI_DEFAULT_ABI, count, result_type(signature), types);
    vm_check(status == FFI_OK);
}

void signature_create(Thread *self, Signature *signature, const Object *pieces, const Object *results)
{
    Counts counts = {0};
    signature->call.piece_count = (unsigned)array_length(pieces);
    signature->call.places = native_allocate((signature->call.piece_count + 1) * sizeof(uint16_t));
    for (int32_t i = 0; i < array_length(pieces); i++)
        signature->call.places[i] = place_of(self, signature, array_load_ref(self, pieces, i), &counts);
    vm_check(counts.integers <= INTEGER_REGISTERS && counts.reals <= REAL_REGISTERS);
    signature->call.stack_words = counts.stack_words;
    signature->call.result_type = TYPE_VOID;
    place_results(self, signature, results);
    describe_to_libffi(signature, counts);
}

void signature_release(Signature *signature)
{
    free(signature->call.places);
    free(signature->argument_places);
    free((void *)signature->interface.arg_types);
}
