/* runtime/compiler/build/intrinsics/intrinsics.h: the library's methods that become a few nodes. */
#pragma once

#include "runtime/compiler/build/builder.h"

typedef struct Intrinsic Intrinsic;

/* Returns NOT_EXPANDED, the result, or NULL for void. */
typedef IrNode *Expansion(Builder *b, const Call *call, const Intrinsic *intrinsic);

extern HIDDEN IrNode not_expanded;
#define NOT_EXPANDED (&not_expanded)

struct Intrinsic {
    const char *holder, *name;
    const char *parameters; /* How its descriptor begins. */
    Expansion *expand;
    uint8_t operation, detail;
    void (*function)(void);
};

/* Most rows of the tables need only the first few fields. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

/* Each list ends with a zeroed row. */
extern HIDDEN const Intrinsic class_expansions[], copy_expansions[], number_expansions[], object_expansions[],
    thread_expansions[];

/* Makes the one node that the row describes. */
Expansion as_operation;

#define IN_C(name) .operation = IR_CALL_PURE, .function = (void (*)(void))(name)
#define UNSAFE "jdk/internal/misc/Unsafe"

static inline IrNode *boolean_of(Builder *b, IrTest test)
{
    return emit_select(b, test, int_constant(b, 1), int_constant(b, 0));
}

static inline IrNode *load_word(Builder *b, IrNode *object, size_t offset, JavaType type)
{
    return emit_raw_load(b, object, long_constant(b, (int64_t)offset), type, ACCESS_PLAIN);
}

/* For a value that the method's VmFunction works out once, and that is zero until then. `cached` is what the
 * object holds now. */
IrNode *unless_zero(Builder *b, const Call *call, IrNode *object, IrNode *cached, int32_t mask);
