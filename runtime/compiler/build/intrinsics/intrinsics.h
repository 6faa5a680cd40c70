/* runtime/compiler/build/intrinsics/intrinsics.h: the library's methods that become a few nodes. */
#pragma once

#include "runtime/bindings.h"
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
extern HIDDEN const Intrinsic accessor_expansions[], class_expansions[], copy_expansions[],
    number_expansions[], object_expansions[], thread_expansions[];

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

/* Calls the method's VmFunction after all, for a rare case. `result` is not void. */
IrNode *call_bound_function(Builder *b, const Call *call, JavaType result);

/* These go on where the test holds, and the other path arrives at `failed`. A null `mirror` has no instances.
 */
void require_or(Builder *b, Join *failed, IrTest test);
void require_instance(Builder *b, Join *failed, IrNode *mirror, IrNode *object);
void require_instance_or_null(Builder *b, Join *failed, IrNode *mirror, IrNode *value);

/* For a value that the method's VmFunction works out once, and that is zero until then. `cached` is what the
 * object holds now. */
IrNode *unless_zero(Builder *b, const Call *call, IrNode *cached, int32_t mask);

const Field *field_named(const Class *klass, const char *name);

/* Calls a shortcut whose arguments are known to be in range, so that it does not decline. */
void emit_sure_shortcut(Builder *b, Shortcut *shortcut, unsigned count, IrNode *const *arguments);

/* Copies at most MOST_BYTES_IN_WORDS bytes between arrays. `source` and `target` are offsets in them. */
#define MOST_BYTES_IN_WORDS 32
void copy_words(Builder *b, IrNode *from, IrNode *source, IrNode *to, IrNode *target, int64_t size);

/* For a call of runtime/invoke/direct/concatenate.h. */
IrNode *expand_concatenation(Builder *b, const Call *call);

/* At a `new`, which may begin `new StringBuilder().append(...)...toString()`. If it returns true it has
 * pushed the String, and the bytecode's `next` is after the whole chain. */
bool try_builder_chain(Builder *b);
