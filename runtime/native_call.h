/* runtime/native_call.h: a call of a C function outside the VM, as the processor sees it.
 *
 * natives/ describes native methods and foreign functions alike in this way, so that compiled code can call
 * either directly. */
#pragma once

#include "core/class.h"
#include "core/frame.h"

/* Elsewhere only libffi makes calls, and places are no more than indices. */
#if defined(__x86_64__) || defined(__aarch64__)
#define KNOWS_CALLING_CONVENTION true
#else
#define KNOWS_CALLING_CONVENTION false
#endif

#if defined(__aarch64__)
#define INTEGER_REGISTERS 8
#define RESULT_REAL_REGISTERS 4
#else
#define INTEGER_REGISTERS 6
#define RESULT_REAL_REGISTERS 2
#endif

#define REAL_REGISTERS 8

/* A method has at most 255 parameters, and each piece is one. */
#define MOST_PIECES 255

/* Where an argument goes. */
typedef enum ArgumentPlace {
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
} ArgumentPlace;

typedef struct NativeCall {
    /* For JNI, where the function is kept; that holds NULL while it is unregistered. The first integer
     * register then takes the JNIEnv, the first piece is the receiver or class, and a reference is passed as
     * the address of a root. A foreign function is one of the pieces. */
    void *const *jni_function;

    unsigned piece_count, stack_words;
    uint16_t *places; /* Of each piece, which is an argument on the Java side. */
    bool is_critical; /* The thread stays in the Java state, so no array moves meanwhile. */
    bool captures_errno;

    /* The registers that come back, counting the integers first. More than one go to a buffer. */
    unsigned result_count, integer_results;
    struct {
        uint8_t word, buffer_offset;
    } results[RESULT_REAL_REGISTERS];
    JavaType result_type; /* TYPE_VOID unless the function returns just that type of JNI's. */

    /* Does all that follows the function's return, from native_code_leave() on. Compiled code skips it if
     * there is no stop to wait for, no exception, and no frame of local references. A reference comes in as
     * the address of its root. May GC. */
    Slot (*finish)(Thread *self, Slot result);
} NativeCall;
