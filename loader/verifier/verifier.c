/* loader/verifier/verifier.c: verifying a class, method by method. state.h is the map of this folder. */
#include "loader/verifier/verifier.h"

#include "core/log.h"
#include "core/probes.h"
#include "loader/verifier/state.h"

#include <stdlib.h>

/* Class files of this version should have stack maps, and later ones must (JVMS 4.10). */
#define STACK_MAP_VERSION 50

/* Frames take the product of a method's locals and its joins, which a small class file can make vast. */
#define MOST_SAVED_BYTES (256 * MIB)

static bool find_instructions(Verifier *verifier)
{
    const Method *method = verifier->method;
    verifier->positions = scratch_array(&verifier->memory, uint16_t, method->bytecode_length);
    verifier->instructions.count = 0;
    for (int32_t bci = 0; bci < method->bytecode_length;) {
        vector_push(&verifier->instructions, (Bytecode){0});
        Bytecode *instruction = &verifier->instructions.items[verifier->instructions.count - 1];
        if (!bytecode_decode(method, bci, instruction)) {
            verifier->frame.bci = bci;
            return verifier_refuse(verifier, BAD_BYTECODE, "Bad instruction");
        }
        verifier->positions[bci] = (uint16_t)verifier->instructions.count;
        bci = instruction->next;
    }
    return true;
}

static bool check_handler(Verifier *verifier, const ExceptionHandler *handler, Type *caught)
{
    if (!is_instruction_start(verifier, handler->start))
        return verifier_refuse_format(verifier, "Illegal exception table start_pc %d", handler->start);
    if (handler->end != verifier->method->bytecode_length && !is_instruction_start(verifier, handler->end))
        return verifier_refuse_format(verifier, "Illegal exception table end_pc %d", handler->end);
    if (!is_instruction_start(verifier, handler->handler) ||
        (verifier->types.inferring && handler->handler == 0))
        return verifier_refuse_format(verifier, "Illegal exception table handler_pc %d", handler->handler);

    Types *types = &verifier->types;
    *caught = handler->catch_type == 0 ? types->throwable : types_pool_class(types, handler->catch_type);

    /* Any other type is loaded by the check below. So no handler needs its loader once memory has run out. */
    if (handler->catch_type != 0 && *caught == types->throwable && !types->inferring)
        return types_load(types, *caught) != NULL;
    if (types_assignable(types, *caught, types->throwable))
        return true;
    verifier->frame.bci = handler->handler;
    Fault fault = {.cause = CAUSE_WRONG_TYPE,
                   .found = {*caught, IN_POOL, handler->catch_type},
                   .expected = {.type = types->throwable}};
    return verifier_refuse(verifier, &fault,
                           "Catch type is not a subclass of Throwable in exception handler %d",
                           handler->handler);
}

bool verifier_check_handlers(Verifier *verifier)
{
    const Method *method = verifier->method;
    if (method->handler_count == 0)
        return true;
    verifier->caught = scratch_array(&verifier->memory, Type, method->handler_count);
    verifier->opens_range = scratch_array(&verifier->memory, bool, method->bytecode_length);
    for (unsigned index = 0; index < method->handler_count; index++) {
        if (!check_handler(verifier, &method->handlers[index], &verifier->caught[index]))
            return false;
        verifier->opens_range[method->handlers[index].start] = true;
    }
    return true;
}

/* JVMS 4.10.1.6. The parser has seen that the arguments fit in the locals. */
static void make_first_frame(Verifier *verifier)
{
    const Method *method = verifier->method;
    TypeFrame *frame = &verifier->frame;
    *frame = (TypeFrame){
        .locals = scratch_array(&verifier->memory, Type, method->max_locals + method->max_stack + 1)};
    frame->stack = frame->locals + method->max_locals;

    if ((method->access & ACC_STATIC) == 0) {
        frame->this_uninitialized =
            (method->traits & METHOD_CONSTRUCTOR) != 0 && method->holder->super != NULL;
        frame->locals[frame->local_count++] =
            frame->this_uninitialized ? KIND_UNINITIALIZED_THIS : verifier->types.this_type;
    }
    const Signature *signature = types_parse_signature(&verifier->types, method->descriptor);
    for (unsigned index = 0; index < signature->parameter_count; index++) {
        Type type = signature->parameters[index];
        frame->locals[frame->local_count++] = type;
        if (is_category_2(type))
            frame->locals[frame->local_count++] = second_half_of(type);
    }
    verifier->result = signature->result;
    verifier->depth_before = 0;
    verifier->locals_changed = true;
}

void *verifier_save(Verifier *verifier, const void *source, size_t size, size_t room)
{
    verifier->saved_bytes += size + room;
    if (verifier->saved_bytes > MOST_SAVED_BYTES) {
        throw_new(verifier->types.self, ERROR_OutOfMemoryError, "Method %s.%s is too complex to verify",
                  verifier->types.klass->name->text, verifier->method->name->text);
        return NULL;
    }
    void *copy = scratch_allocate(&verifier->memory, size + room);
    return size == 0 ? copy : memcpy(copy, source, size);
}

void verifier_enter_frame(Verifier *verifier, const TypeFrame *frame)
{
    TypeFrame *own = &verifier->frame;
    for (int32_t index = 0; index < frame->local_count; index++)
        own->locals[index] = frame->locals[index];
    for (int32_t index = 0; index < frame->depth; index++)
        own->stack[index] = frame->stack[index];
    own->local_count = frame->local_count;
    own->depth = frame->depth;
    own->this_uninitialized = frame->this_uninitialized;
    verifier->locals_changed = true;
}

bool verifier_visit_targets(Verifier *verifier, const Bytecode *instruction, TargetVisitor *visit,
                            void *context)
{
    if (bytecode_is_branch(instruction))
        return visit(verifier, instruction->operand, context);
    if (!bytecode_is_switch(instruction))
        return true;
    bool visited = visit(verifier, instruction->operand, context);
    for (int32_t index = 0; visited && index < instruction->extra; index++)
        visited = visit(verifier, bytecode_switch_case(verifier->method, instruction, index).target, context);
    return visited;
}

bool verifier_visit_every_handler(Verifier *verifier, bool this_uninitialized, HandlerVisitor *visit,
                                  void *context)
{
    const Method *method = verifier->method;
    TypeFrame thrown = verifier->frame;
    thrown.depth = 1;
    thrown.this_uninitialized = this_uninitialized;
    for (unsigned index = 0; index < method->handler_count; index++) {
        const ExceptionHandler *handler = &method->handlers[index];
        if (thrown.bci < handler->start || thrown.bci >= handler->end)
            continue;
        if (method->max_stack == 0)
            return verifier_refuse(verifier, &(Fault){.cause = CAUSE_OVERFLOW}, "Operand stack overflow");
        thrown.stack = &verifier->caught[index];
        if (!visit(verifier, &thrown, handler->handler, context))
            return false;
    }
    verifier->locals_changed = false;
    return true;
}

static void log_class(const char *before, const Class *klass, const char *after)
{
    if (!log_enabled(LOG_VERIFICATION, LEVEL_INFO))
        return;
    Text name = {0};
    class_print_name(&name, klass);
    log_write(LOG_VERIFICATION, LEVEL_INFO, "%s%s%s", before, text_chars(&name), after);
    text_release(&name);
}

static void log_method(const Method *method)
{
    if (!log_enabled(LOG_VERIFICATION, LEVEL_INFO))
        return;
    Text name = {0};
    class_print_name(&name, method->holder);
    log_write(LOG_VERIFICATION, LEVEL_INFO, "Verifying method %s.%s%s", text_chars(&name), method->name->text,
              method->descriptor->text);
    text_release(&name);
}

static bool verify_method(Verifier *verifier, const Method *method)
{
    log_method(method);
    verifier->method = method;
    verifier->saved_bytes = 0;
    make_first_frame(verifier);
    bool verified =
        find_instructions(verifier) &&
        (verifier->types.inferring ? verifier_infer_types(verifier) : verifier_check_types(verifier));
    scratch_release(&verifier->memory);
    return verified;
}

static bool verify_methods(Verifier *verifier, bool inferring)
{
    const Class *klass = verifier->types.klass;
    log_class("Verifying class ", klass, inferring ? " with old format" : " with new format");
    verifier->types.inferring = inferring;
    verifier->refusal = ERROR_NONE;
    for (unsigned index = 0; index < klass->method_count; index++) {
        if (klass->methods[index].bytecode != NULL && !verify_method(verifier, &klass->methods[index]))
            return false;
    }
    return true;
}

bool verify_class(Thread *self, Class *klass)
{
    log_class("Start class verification for: ", klass, "");
    Verifier verifier = {0};
    types_create(&verifier.types, self, klass);

    bool verified = verify_methods(&verifier, klass->major_version < STACK_MAP_VERSION);
    if (verifier.refusal != ERROR_NONE && klass->major_version == STACK_MAP_VERSION) {
        log_class("Fail over class verification to old verifier for: ", klass, "");
        Text first_message = verifier.message; /* It is the one that HotSpot shows. */
        verifier.message = (Text){0};
        verified = verify_methods(&verifier, true);
        text_release(&verifier.message);
        verifier.message = first_message;
    }
    if (verifier.refusal != ERROR_NONE) {
        log_class("Verification for ", klass, " failed");
        log_at(LOG_VERIFICATION, LEVEL_INFO, "%s", text_chars(&verifier.message));
        PROBE(code_refused, verifier.refused_method, verifier.refused_bci, text_chars(&verifier.message));
        throw_new(self, verifier.refusal, "%s", text_chars(&verifier.message));
    }
    log_class("End class verification for: ", klass, "");

    text_release(&verifier.message);
    free(verifier.instructions.items);
    types_release(&verifier.types);
    return verified;
}
