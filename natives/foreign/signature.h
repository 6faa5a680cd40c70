/* natives/foreign/signature.h: a C function's signature as the processor sees it.
 *
 * The class library knows the calling convention. It takes structs apart, and tells the VM only which
 * register or stack slot each piece travels in. So any function can be called, or played, as one that takes
 * some 64-bit integers, some doubles and some more integers, which overflow to the stack. libffi is told just
 * that. */
#pragma once

#include "core/base.h"

#include <ffi.h>

#define FOREIGN_ABI "jdk/internal/foreign/abi/"

/* The numbers are those of the library's VMStorage. */
#if defined(__aarch64__)
#define INTEGER_REGISTERS 8
#define RESULT_REAL_REGISTERS 4
#define STORAGE_STACK 2
#define SPECIAL_REGISTER 8 /* x8, the address for a large result. */
#define SPECIAL_IS_RESULT_ADDRESS true
#else
#define INTEGER_REGISTERS 6
#define RESULT_REAL_REGISTERS 2
#define STORAGE_STACK 3
#define SPECIAL_REGISTER                                                               \
    0 /* rax, the number of a variadic call's doubles, which any C call passes anyway. \
       */
#define SPECIAL_IS_RESULT_ADDRESS false
#endif

#define REAL_REGISTERS 8

/* A method has at most 255 parameters, and each piece is one. */
#define MOST_PIECES 255

/* A call's values lie in an array of words, at these places. */
typedef enum Place {
    PLACE_INTEGERS = 0,
    PLACE_REALS = PLACE_INTEGERS + INTEGER_REGISTERS,

    /* These three are for the VM itself, and in the order of the library's StubLocations. */
    PLACE_FUNCTION = PLACE_REALS + REAL_REGISTERS,
    PLACE_RESULT_BUFFER,
    PLACE_ERRNO,

    PLACE_SPECIAL,
    PLACE_STACK,
    PLACE_LIMIT = PLACE_STACK + MOST_PIECES,

    /* The offset that goes with the array in the piece before. */
    PLACE_NONE,
} Place;

/* A float is in the low half of its word. */
typedef union Word {
    int64_t integer;
    double real;
    void *address;
} Word;

/* The registers that a function returns: the integers first. */
typedef struct Results {
    Word words[RESULT_REAL_REGISTERS];
} Results;

typedef struct Signature {
    unsigned piece_count;
    uint16_t *places; /* Of each piece, which is a parameter on the Java side. */

    /* With more than one result, the Java side has them in a buffer. */
    unsigned result_count, integer_results;
    struct {
        uint8_t word, buffer_offset;
    } results[RESULT_REAL_REGISTERS];
    bool has_result_address;
    bool fits_registers;

    /* For libffi. */
    ffi_cif interface;
    uint16_t *argument_places;
    ffi_type result_type, *result_members[RESULT_REAL_REGISTERS + 1];
} Signature;

/* Fills in a zeroed signature from two arrays of VMStorage. It must not move afterwards. No GC. */
void signature_create(Thread *self, Signature *signature, const Object *pieces, const Object *results);
void signature_release(Signature *signature);
