/* runtime/invoke/direct/lambda_class.c: the class of a lambda. It has the members that the library would give
 * it, since programs look at them by reflection, and a static factory that reflection does not show:
 *
 *     final class Caller$$Lambda$1 implements Function {
 *         private final int arg$1;
 *         private Caller$$Lambda$1(int captured) { arg$1 = captured; }
 *         public Object apply(Object x) { return Caller.lambda$main$0(arg$1, (String) x); }
 *         static Function get$Lambda(int captured) { return new Caller$$Lambda$1(captured); }
 *     } */
#include "gc/heap.h"
#include "runtime/boxing.h"
#include "runtime/invoke/direct/conversions.h"
#include "runtime/invoke/direct/lambda.h"
#include "runtime/invoke/state.h"

#include <stdio.h>

#define SERIALIZED_LAMBDA "java/lang/invoke/SerializedLambda"
#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"

/* For a new object and its copy, and for a value that is two slots wide until it is boxed. */
#define EXTRA_STACK 3
#define WRITE_REPLACE_STACK 16

typedef struct Capture {
    char name[16];
    Text descriptor;
} Capture;

/* The field for captured value `index`. The caller releases its descriptor. */
static Capture capture_of(const Lambda *lambda, int32_t index)
{
    Capture capture = {0};
    snprintf(capture.name, sizeof(capture.name), "arg$%d", index + 1);
    class_print_descriptor(&capture.descriptor, lambda->factory.parameters[index], false);
    return capture;
}

static void emit_capture_access(ClassWriter *writer, Opcode opcode, const Lambda *lambda, int32_t index)
{
    Capture capture = capture_of(lambda, index);
    emit_member(writer, opcode, text_chars(&writer->name), capture.name, text_chars(&capture.descriptor));
    text_release(&capture.descriptor);
}

static void emit_captured_value(ClassWriter *writer, const Lambda *lambda, int32_t index)
{
    emit_load(writer, TYPE_REFERENCE, 0);
    emit_capture_access(writer, BC_getfield, lambda, index);
}

/* Returns the slot of the next parameter. */
static unsigned emit_parameter(ClassWriter *writer, const Class *type, unsigned slot)
{
    emit_load(writer, variable_type_of(type), slot);
    return slot + type_slots(variable_type_of(type));
}

static void write_fields(ClassWriter *writer, const Lambda *lambda)
{
    for (int32_t i = 0; i < lambda->factory.count; i++) {
        Capture capture = capture_of(lambda, i);
        writer_add_field(writer, ACC_PRIVATE | ACC_FINAL, capture.name, text_chars(&capture.descriptor));
        text_release(&capture.descriptor);
    }
}

static void write_constructor(ClassWriter *writer, const Lambda *lambda, const char *descriptor)
{
    emit_load(writer, TYPE_REFERENCE, 0);
    emit_member(writer, BC_invokespecial, "java/lang/Object", "<init>", "()V");
    unsigned slot = 1;
    for (int32_t i = 0; i < lambda->factory.count; i++) {
        emit_load(writer, TYPE_REFERENCE, 0);
        slot = emit_parameter(writer, lambda->factory.parameters[i], slot);
        emit_capture_access(writer, BC_putfield, lambda, i);
    }
    emit_return(writer, TYPE_VOID);
    writer_add_method(writer, ACC_PRIVATE, "<init>", descriptor, EXTRA_STACK);
}

/* A lambda that captures nothing has one instance, which arrives as the appendix. */
static void write_factory(ClassWriter *writer, const Lambda *lambda, const char *constructor)
{
    unsigned slot = 0;
    if (lambda->factory.count == 0) {
        emit_load(writer, TYPE_REFERENCE, 0);
    } else {
        emit_class(writer, BC_new, text_chars(&writer->name));
        emit(writer, BC_dup);
        for (int32_t i = 0; i < lambda->factory.count; i++)
            slot = emit_parameter(writer, lambda->factory.parameters[i], slot);
        emit_member(writer, BC_invokespecial, text_chars(&writer->name), "<init>", constructor);
    }
    emit_return(writer, TYPE_REFERENCE);
    const char *descriptor =
        lambda->factory.count == 0 ? "(" OBJECT ")" OBJECT : lambda->site->descriptor->text;
    writer_add_method(writer, ACC_PRIVATE | ACC_STATIC, "get$Lambda", descriptor, slot + EXTRA_STACK);
}

static Opcode call_opcode(const Lambda *lambda)
{
    if (lambda->kind == REF_INVOKE_STATIC)
        return BC_invokestatic;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL)
        return BC_invokespecial;
    return class_is_interface(lambda->named) ? BC_invokeinterface : BC_invokevirtual;
}

static void write_forwarder(ClassWriter *writer, const Lambda *lambda, const Signature *method)
{
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) {
        emit_class(writer, BC_new, lambda->named->name->text);
        emit(writer, BC_dup);
    }
    for (int32_t i = 0; i < lambda->factory.count; i++)
        emit_captured_value(writer, lambda, i);
    unsigned slot = 1;
    for (int32_t i = 0; i < method->types.count; i++) {
        slot = emit_parameter(writer, method->types.parameters[i], slot);
        emit_conversion(writer, method->types.parameters[i], lambda->dynamic.types.parameters[i],
                        lambda->handle.parameters[lambda->factory.count + i]);
    }
    emit_call(writer, call_opcode(lambda), lambda->named, lambda->implementation);
    emit_conversion(writer, lambda->handle.result, method->types.result, method->types.result);
    emit_return(writer, variable_type_of(method->types.result));
    writer_add_method(writer, ACC_PUBLIC, lambda->site->name->text, method->descriptor->text,
                      lambda->implementation->argument_slots + EXTRA_STACK);
}

/* The implementation as MethodHandleInfo reports it, which $deserializeLambda$ compares with. */
static void emit_implementation_info(ClassWriter *writer, const Lambda *lambda)
{
    const Method *method = lambda->implementation;
    bool is_inherited_default = class_is_interface(method->holder) && !class_is_interface(lambda->named);
    const Class *declaring = is_inherited_default ? lambda->named : method->holder;
    ReferenceKind kind = lambda->kind;
    if (kind == REF_INVOKE_INTERFACE && !class_is_interface(declaring))
        kind = REF_INVOKE_VIRTUAL;
    emit_int(writer, (int32_t)kind);
    emit_string(writer, declaring->name->text);
    emit_string(writer, method->name->text);
    emit_string(writer, method->descriptor->text);
}

static void write_replacement(ClassWriter *writer, const Lambda *lambda)
{
    emit_class(writer, BC_new, SERIALIZED_LAMBDA);
    emit(writer, BC_dup);
    emit_class(writer, BC_ldc_w, lambda->site->holder->name->text);
    emit_string(writer, lambda->factory.result->name->text);
    emit_string(writer, lambda->site->name->text);
    emit_string(writer, lambda->methods[0].descriptor->text);
    emit_implementation_info(writer, lambda);
    emit_string(writer, lambda->dynamic.descriptor->text);

    emit_int(writer, lambda->factory.count);
    emit_class(writer, BC_anewarray, "java/lang/Object");
    for (int32_t i = 0; i < lambda->factory.count; i++) {
        emit(writer, BC_dup);
        emit_int(writer, i);
        emit_captured_value(writer, lambda, i);
        emit_boxing(writer, variable_type_of(lambda->factory.parameters[i]));
        emit(writer, BC_aastore);
    }
    emit_member(writer, BC_invokespecial, SERIALIZED_LAMBDA, "<init>",
                "(Ljava/lang/Class;" STRING STRING STRING "I" STRING STRING STRING STRING "[" OBJECT ")V");
    emit_return(writer, TYPE_REFERENCE);
    writer_add_method(writer, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()" OBJECT, WRITE_REPLACE_STACK);
}

Method *lambda_class_define(Thread *self, const Lambda *lambda, Handle appendix)
{
    const char *factory = lambda->site->descriptor->text;
    Text constructor = {0};
    text_printf(&constructor, "%.*sV", (int)(descriptor_result(factory) - factory), factory);
    char suffix[32] = "$$Lambda";
    if (JDK_NUMBERS_LAMBDAS)
        snprintf(suffix, sizeof(suffix), "$$Lambda$%u", invoke_next_lambda_number());

    ClassWriter writer;
    writer_begin(&writer, lambda->site->holder->name->text, suffix);
    for (unsigned i = 0; i < lambda->interface_count; i++)
        writer_add_interface(&writer, lambda->interfaces[i]);
    write_fields(&writer, lambda);
    write_factory(&writer, lambda, text_chars(&constructor));
    write_constructor(&writer, lambda, text_chars(&constructor));
    for (unsigned i = 0; i < lambda->method_count; i++)
        write_forwarder(&writer, lambda, &lambda->methods[i]);
    if (lambda->serializable)
        write_replacement(&writer, lambda);
    text_release(&constructor);

    Class *klass = writer_define(self, &writer, lambda->site->holder);
    if (klass == NULL)
        return NULL;
    if (lambda->factory.count == 0) {
        handle_set(appendix, object_new(self, klass)); /* Its constructor has nothing to do. */
        if (handle_get(appendix) == NULL)
            return NULL;
    }
    return &klass->methods[0];
}
