/* loader/verifier/state.h: what the parts of the verifier share.
 *
 *     verifier.c         picks a method of verification, and finds the instructions and handlers
 *     type_checking.c    one pass, against the frames that stack_map.c reads (JVMS 4.10.1)
 *     type_inference.c   a data-flow analysis, for class files without them (JVMS 4.10.2)
 *     operands.c         what an instruction's own bytes may say (JVMS 4.9.1)
 *     instructions.c     what it does to the types in a frame; members.c has fields and calls
 *     refusal.c          the text of a VerifyError
 *
 * A function that returns bool returns false once the class is refused, or loading another has failed. */
#pragma once

#include "core/opcodes.h"
#include "loader/verifier/types.h"
#include "threads/error.h"

/* The types in a frame at one instruction. A long or double takes two slots. */
typedef struct TypeFrame {
    Type *locals, *stack;
    int32_t local_count; /* The locals from here on are top. */
    int32_t depth;
    int32_t bci;
    bool this_uninitialized; /* flagThisUninit */
} TypeFrame;

typedef struct Verifier {
    Types types;
    ErrorKind refusal; /* ERROR_NONE so far, or what to throw with `message`. */
    Text message;
    const Method *refused_method; /* The place of the first refusal. */
    int32_t refused_bci;

    /* The method being verified. */
    const Method *method;
    Type result;
    VECTOR(Bytecode) instructions;
    uint16_t *positions; /* By bci: the index in `instructions` plus one, or zero inside an instruction. */
    Type *caught;        /* By exception handler. */
    bool *opens_range;   /* By bci: whether a handler's range starts here. */
    Scratch memory;
    size_t saved_bytes; /* How much of it holds frames. */

    /* The instruction being verified. */
    TypeFrame frame;
    int32_t depth_before;
    bool locals_changed; /* Since the frame was last shown to the exception handlers. */
} Verifier;

/* ---- Refusals */

/* A type in a message, and where it was found. */
typedef enum Place { IMPLIED, IN_LOCAL, ON_STACK, IN_MAP_LOCAL, ON_MAP_STACK, IN_POOL, IN_SIGNATURE } Place;

typedef struct Located {
    Type type;
    Place place;
    int32_t index;
} Located;

typedef enum Cause {
    CAUSE_BYTECODE,
    CAUSE_WRONG_TYPE,   /* `found` is not assignable to `expected`. */
    CAUSE_INVALID_TYPE, /* `found` will not do. */
    CAUSE_POOL_INDEX,   /* The index is in `found`, here and in the next. */
    CAUSE_LOCAL_INDEX,
    CAUSE_FLAGS,
    CAUSE_STACK_SIZE,
    CAUSE_OVERFLOW,
    CAUSE_UNDERFLOW,
    CAUSE_MISSING_FRAME,
    CAUSE_BAD_FRAME,
} Cause;

typedef struct Fault {
    Cause cause;
    Located found, expected;
    const TypeFrame *current; /* NULL stands for the verifier's own frame. */
    const TypeFrame *target;  /* The frame that had to be matched, or NULL. */
} Fault;

#define BAD_BYTECODE (&(const Fault){.cause = CAUSE_BYTECODE})

/* Refuse the class with a VerifyError at `frame.bci`, or with a ClassFormatError. They return false. */
COLD bool verifier_refuse(Verifier *verifier, const Fault *fault, const char *format, ...) PRINTF_LIKE(3, 4);
COLD bool verifier_refuse_format(Verifier *verifier, const char *format, ...) PRINTF_LIKE(2, 3);
COLD bool verifier_refuse_type(Verifier *verifier, Located found, Located expected, const char *headline);

/* ---- The method's shape */

static inline bool is_instruction_start(const Verifier *verifier, int32_t bci)
{
    return bci >= 0 && bci < verifier->method->bytecode_length && verifier->positions[bci] != 0;
}

static inline const Bytecode *instruction_at(const Verifier *verifier, int32_t bci)
{
    return &verifier->instructions.items[verifier->positions[bci] - 1];
}

/* Checks the exception table, and fills in `caught` and `opens_range`. */
bool verifier_check_handlers(Verifier *verifier);

typedef bool TargetVisitor(Verifier *verifier, int32_t target, void *context);

/* Visits where a branch or a switch may jump, until `visit` returns false. */
bool verifier_visit_targets(Verifier *verifier, const Bytecode *instruction, TargetVisitor *visit,
                            void *context);

/* `thrown` is the current frame as the handler at `target` would find it. */
typedef bool HandlerVisitor(Verifier *verifier, const TypeFrame *thrown, int32_t target, void *context);

bool verifier_visit_every_handler(Verifier *verifier, bool this_uninitialized, HandlerVisitor *visit,
                                  void *context);

/* Visits the handlers that cover the current instruction, unless they have all seen these locals. */
static inline bool verifier_visit_handlers(Verifier *verifier, bool this_uninitialized, HandlerVisitor *visit,
                                           void *context)
{
    if (verifier->method->handler_count == 0 ||
        !(verifier->locals_changed || verifier->opens_range[verifier->frame.bci]))
        return true;
    return verifier_visit_every_handler(verifier, this_uninitialized, visit, context);
}

/* Returns a copy of `size` bytes with `room` more after it, or NULL with an OutOfMemoryError pending. */
void *verifier_save(Verifier *verifier, const void *source, size_t size, size_t room);

/* Copies `frame` into the verifier's own. */
void verifier_enter_frame(Verifier *verifier, const TypeFrame *frame);

/* ---- The rules of instructions */

bool verifier_check_operands(Verifier *verifier, const Bytecode *instruction);

/* Changes the verifier's frame as the instruction would. Its operands have been checked. */
bool verifier_execute(Verifier *verifier, const Bytecode *instruction);
bool verifier_access_field(Verifier *verifier, const Bytecode *instruction);
bool verifier_invoke(Verifier *verifier, const Bytecode *instruction);

/* Replaces every copy of `from` in the locals and on the stack. */
void verifier_replace_type(Verifier *verifier, Type from, Type to);

/* Returns the superclass, however distant, that `type` names; or NULL. It loads nothing. */
const Class *verifier_superclass_named(const Verifier *verifier, Type type);

static inline Type frame_local(const TypeFrame *frame, int32_t index)
{
    return index < frame->local_count ? frame->locals[index] : KIND_TOP;
}

/* The slot that was popped last. */
static inline Located popped(const Verifier *verifier)
{
    return (Located){verifier->frame.stack[verifier->frame.depth], ON_STACK, verifier->frame.depth};
}

bool verifier_pop_other(Verifier *verifier, Type expected);

ALWAYS_INLINE bool pop_slot(Verifier *verifier, Type expected)
{
    TypeFrame *frame = &verifier->frame;
    if (frame->depth == 0 || frame->stack[frame->depth - 1] != expected)
        return verifier_pop_other(verifier, expected);
    frame->depth--;
    return true;
}

ALWAYS_INLINE bool push_slot(Verifier *verifier, Type type)
{
    if (unlikely(verifier->frame.depth >= verifier->method->max_stack))
        return verifier_refuse(verifier, &(Fault){.cause = CAUSE_OVERFLOW}, "Operand stack overflow");
    verifier->frame.stack[verifier->frame.depth++] = type;
    return true;
}

static inline bool pop_value(Verifier *verifier, Type expected)
{
    return (!is_category_2(expected) || pop_slot(verifier, second_half_of(expected))) &&
           pop_slot(verifier, expected);
}

static inline bool push_value(Verifier *verifier, Type type)
{
    return push_slot(verifier, type) && (!is_category_2(type) || push_slot(verifier, second_half_of(type)));
}

/* ---- The two methods of verification, which start from the verifier's frame */

bool verifier_check_types(Verifier *verifier);
bool verifier_infer_types(Verifier *verifier);

/* Fills in `frames`, by position in `instructions`, from the StackMapTable. */
bool stack_map_read(Verifier *verifier, const TypeFrame **frames);

/* Appends the StackMapTable's entries as they are written, for a message. */
void stack_map_print(const Method *method, Text *out);
