/* natives/foreign/signature.h: a C function's signature as the processor sees it.
 *
 * The class library knows the calling convention. It takes structs apart, and tells the VM only which
 * register or stack slot each piece travels in. So any function can be called, or played, as one that takes
 * some 64-bit integers, some doubles and some more integers, which overflow to the stack. libffi is told just
 * that. */
#pragma once

#include "natives/jni/direct_call.h"

#include <ffi.h>

#define FOREIGN_ABI "jdk/internal/foreign/abi/"

/* The numbers are those of the library's VMStorage. */
#if defined(__aarch64__)
#define STORAGE_STACK 2
#define SPECIAL_REGISTER 8 /* x8, the address for a large result. */
#define SPECIAL_IS_RESULT_ADDRESS true
#else
#define STORAGE_STACK 3
#define SPECIAL_REGISTER 0 /* rax, a variadic call's number of doubles, which any C call passes. */
#define SPECIAL_IS_RESULT_ADDRESS false
#endif

typedef struct Signature {
    NativeCall call;
    bool has_result_address;

    /* For libffi. */
    ffi_cif interface;
    uint16_t *argument_places;
    ffi_type result_type, *result_members[RESULT_REAL_REGISTERS + 1];
} Signature;

/* Fills in a zeroed signature from two arrays of VMStorage. It must not move afterwards. No GC. */
void signature_create(Thread *self, Signature *signature, const Object *pieces, const Object *results);
void signature_release(Signature *signature);
