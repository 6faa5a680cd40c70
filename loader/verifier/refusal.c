/* loader/verifier/refusal.c: the message that says why a class was refused, laid out as HotSpot's. */
#include "loader/verifier/state.h"

#define BYTES_PER_ROW 16

static void print_located(const Verifier *verifier, Text *out, Located located)
{
    static const char *const places[] = {
        [IMPLIED] = "",
        [IN_LOCAL] = " (current frame, locals[%d])",
        [ON_STACK] = " (current frame, stack[%d])",
        [IN_MAP_LOCAL] = " (stack map, locals[%d])",
        [ON_MAP_STACK] = " (stack map, stack[%d])",
        [IN_POOL] = " (constant pool %d)",
        [IN_SIGNATURE] = " (from method signature)",
    };
    types_print(&verifier->types, out, located.type);
    text_printf(out, places[located.place], located.index);
}

static void print_reason(const Verifier *verifier, Text *out, const Fault *fault)
{
    static const char *const reasons[] = {
        [CAUSE_BYTECODE] = "Error exists in the bytecode",
        [CAUSE_WRONG_TYPE] = "Type ",
        [CAUSE_INVALID_TYPE] = "Invalid type: ",
        [CAUSE_POOL_INDEX] = "Constant pool index %d is invalid",
        [CAUSE_LOCAL_INDEX] = "Local index %d is invalid",
        [CAUSE_FLAGS] = "Current frame's flags are not assignable to stack map frame's.",
        [CAUSE_STACK_SIZE] = "Current frame's stack size doesn't match stackmap.",
        [CAUSE_OVERFLOW] = "Exceeded max stack size.",
        [CAUSE_UNDERFLOW] = "Attempt to pop empty stack.",
        [CAUSE_MISSING_FRAME] = "Expected stackmap frame at this location.",
        [CAUSE_BAD_FRAME] = "Invalid stackmap specification.",
    };
    text_printf(out, "  Reason:\n    ");
    text_printf(out, reasons[fault->cause], fault->found.index);
    if (fault->cause == CAUSE_WRONG_TYPE || fault->cause == CAUSE_INVALID_TYPE)
        print_located(verifier, out, fault->found);
    if (fault->cause == CAUSE_WRONG_TYPE) {
        text_printf(out, " is not assignable to ");
        print_located(verifier, out, fault->expected);
    }
    text_printf(out, "\n");
}

static void print_slots(const Verifier *verifier, Text *out, const char *title, const Type *slots,
                        int32_t count)
{
    text_printf(out, "    %s: {", title);
    for (int32_t index = 0; index < count; index++) {
        text_printf(out, index == 0 ? " " : ", ");
        types_print(&verifier->types, out, slots[index]);
    }
    text_printf(out, " }\n");
}

static void print_frame(const Verifier *verifier, Text *out, const char *title, const TypeFrame *frame)
{
    text_printf(out, "  %s:\n    bci: @%d\n    flags: {%s }\n", title, frame->bci,
                frame->this_uninitialized ? " flagThisUninit" : "");
    print_slots(verifier, out, "locals", frame->locals, frame->local_count);

    /* The instruction's operands were popped, but are still there to show. */
    print_slots(verifier, out, "stack", frame->stack,
                frame == &verifier->frame ? verifier->depth_before : frame->depth);
}

static void print_frames(const Verifier *verifier, Text *out, const Fault *fault)
{
    bool concerns_types = fault->cause == CAUSE_WRONG_TYPE || fault->cause == CAUSE_INVALID_TYPE;
    bool in_frame = fault->found.place == IN_LOCAL || fault->found.place == ON_STACK;
    if (fault->current != NULL)
        print_frame(verifier, out, "Current Frame", fault->current);
    else if (concerns_types ? in_frame : fault->cause == CAUSE_OVERFLOW || fault->cause == CAUSE_UNDERFLOW)
        print_frame(verifier, out, "Current Frame", &verifier->frame);
    if (fault->target != NULL)
        print_frame(verifier, out, verifier->types.inferring ? "Merged Frame" : "Stackmap Frame",
                    fault->target);
}

static void print_location(Text *out, const Method *method, int32_t bci)
{
    const char *instruction = "<invalid>";
    if (bci < method->bytecode_length)
        instruction =
            method->bytecode[bci] < OPCODE_COUNT ? opcode_info[method->bytecode[bci]].name : "<illegal>";
    text_printf(out, "  Location:\n    %s.%s%s @%d: %s\n", method->holder->name->text, method->name->text,
                method->descriptor->text, bci, instruction);
}

static void print_code(Text *out, const Method *method)
{
    text_printf(out, "  Bytecode:\n");
    for (unsigned row = 0; row <= method->bytecode_length; row += BYTES_PER_ROW) {
        text_printf(out, "    %07x:", row);
        for (unsigned at = row; at < row + BYTES_PER_ROW; at++) {
            const char *gap = at % 2 == 0 ? " " : "";
            if (at < method->bytecode_length)
                text_printf(out, "%s%02x", gap, method->bytecode[at]);
            else
                text_printf(out, "%s  ", gap);
        }
        text_printf(out, "\n");
    }

    if (method->handler_count > 0)
        text_printf(out, "  Exception Handler Table:\n");
    for (unsigned index = 0; index < method->handler_count; index++) {
        const ExceptionHandler *handler = &method->handlers[index];
        text_printf(out, "    bci [%d, %d] => handler: %d\n", handler->start, handler->end, handler->handler);
    }
    stack_map_print(method, out);
}

/* Returns false if a class failed to load: that is then the real trouble, and its exception stays. */
static bool begin_message(Verifier *verifier, ErrorKind kind, const char *format, va_list arguments)
{
    if (error_pending(verifier->types.self))
        return false;
    verifier->refusal = kind;
    if (verifier->refused_method == NULL) {
        verifier->refused_method = verifier->method;
        verifier->refused_bci = verifier->frame.bci;
    }
    text_release(&verifier->message);
    verifier->message = (Text){0};
    text_vprintf(&verifier->message, format, arguments);
    return true;
}

bool verifier_refuse(Verifier *verifier, const Fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (begin_message(verifier, ERROR_VerifyError, format, arguments)) {
        Text *out = &verifier->message;
        text_printf(out, "\nException Details:\n");
        bool at_target =
            fault->target != NULL && fault->cause != CAUSE_STACK_SIZE && !verifier->types.inferring;
        print_location(out, verifier->method, at_target ? fault->target->bci : verifier->frame.bci);
        print_reason(verifier, out, fault);
        print_frames(verifier, out, fault);
        print_code(out, verifier->method);
    }
    va_end(arguments);
    return false;
}

bool verifier_refuse_type(Verifier *verifier, Located found, Located expected, const char *headline)
{
    return verifier_refuse(
        verifier, &(Fault){.cause = CAUSE_WRONG_TYPE, .found = found, .expected = expected}, "%s", headline);
}

bool verifier_refuse_format(Verifier *verifier, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (begin_message(verifier, ERROR_ClassFormatError, format, arguments)) {
        text_printf(&verifier->message, " in method '");
        method_print(&verifier->message, verifier->method);
        text_printf(&verifier->message, "'");
    }
    va_end(arguments);
    return false;
}
