/* runtime/invoke/direct/adapters.c: writing the class of a hot reflective call. */
#include "runtime/invoke/direct/adapters.h"

#include "core/vm.h"
#include "loader/loader.h"
#include "runtime/boxing.h"
#include "runtime/invoke/direct/conversions.h"
#include "runtime/resolve.h"

/* For a new object and its copy, and for an array and an index. */
#define EXTRA_STACK 4

enum { ACCESSOR, RECEIVER };

static void emit_value(ClassWriter *writer, const ReflectiveCall *call, unsigned index)
{
    emit_load(writer, TYPE_REFERENCE, call->invoke_impl->argument_slots - 1U);
    emit_int(writer, (int32_t)index);
    emit(writer, BC_aaload);
}

static const Class *class_of_value(const Class *parameter)
{
    JavaType type = variable_type_of(parameter);
    return type == TYPE_REFERENCE ? parameter : vm->known.classes[box_class_of(type)];
}

/* Returns the branch that is taken if the value does not fit. */
static size_t emit_check(ClassWriter *writer, const ReflectiveCall *call, unsigned index)
{
    const Class *parameter = call->parameters[index];
    bool may_be_null = variable_type_of(parameter) == TYPE_REFERENCE;
    size_t is_null = 0;
    if (may_be_null) {
        emit_value(writer, call, index);
        is_null = emit_branch(writer, BC_ifnull);
    }
    emit_value(writer, call, index);
    emit_class(writer, BC_instanceof, class_of_value(parameter)->name->text);
    size_t misfit = emit_branch(writer, BC_ifeq);
    if (may_be_null)
        emit_target(writer, is_null);
    return misfit;
}

static void emit_target_call(ClassWriter *writer, const ReflectiveCall *call)
{
    const Method *target = call->target;
    Opcode opcode = BC_invokestatic;
    if (call->instantiated != NULL) {
        opcode = BC_invokespecial;
        emit_class(writer, BC_new, call->instantiated->name->text);
        emit(writer, BC_dup);
    } else if ((target->access & ACC_STATIC) == 0) {
        opcode = class_is_interface(target->holder) ? BC_invokeinterface : BC_invokevirtual;
        emit_load(writer, TYPE_REFERENCE, RECEIVER);
        emit_class(writer, BC_checkcast, target->holder->name->text);
    }
    for (unsigned index = 0; index < call->parameter_count; index++) {
        const Class *parameter = call->parameters[index];
        emit_value(writer, call, index);
        emit_conversion(writer, LOADED_CLASS(Object), class_of_value(parameter), parameter);
    }
    emit_call(writer, opcode, target->holder, target);
    if (target->result_type != TYPE_VOID)
        emit_boxing(writer, target->result_type);
    else if (call->instantiated == NULL)
        emit(writer, BC_aconst_null);
    emit_return(writer, TYPE_REFERENCE);
}

static void write_invoke(ClassWriter *writer, const ReflectiveCall *call)
{
    const Method *invoke_impl = call->invoke_impl;
    size_t misfits[UINT8_MAX];
    unsigned checks = 0;
    for (unsigned index = 0; index < call->parameter_count; index++) {
        if (call->parameters[index] != LOADED_CLASS(Object))
            misfits[checks++] = emit_check(writer, call, index);
    }
    emit_target_call(writer, call);
    if (checks != 0) {
        while (checks > 0)
            emit_target(writer, misfits[--checks]);
        for (unsigned slot = ACCESSOR; slot < invoke_impl->argument_slots; slot++)
            emit_load(writer, TYPE_REFERENCE, slot);
        emit_call(writer, BC_invokevirtual, invoke_impl->holder, invoke_impl);
        emit_return(writer, TYPE_REFERENCE);
    }

    Text descriptor = {0};
    text_printf(&descriptor, "(Ljava/lang/Object;%s", invoke_impl->descriptor->text + 1);
    writer_add_method(writer, ACC_PRIVATE | ACC_STATIC, "invoke", text_chars(&descriptor),
                      call->target->argument_slots + EXTRA_STACK);
    text_release(&descriptor);
}

static Class *class_named(const ReflectiveCall *call, const Symbol *name)
{
    if (call->instantiated != NULL && call->instantiated->name == name)
        return call->instantiated;
    if (call->target->holder->name == name)
        return call->target->holder;
    for (unsigned index = 0; index < call->parameter_count; index++) {
        if (call->parameters[index]->name == name)
            return call->parameters[index];
    }
    return class_find_loaded(loader_boot(), name);
}

/* The program's loader is asked for nothing, and need not be able to see the library's accessor. */
static void resolve_classes(Class *adapter, const ReflectiveCall *call)
{
    for (unsigned index = 1; index < adapter->pool.count; index++) {
        if (adapter->pool.tags[index] == CONSTANT_CLASS && index != adapter->this_index)
            resolve_class_as(adapter, index, class_named(call, pool_text(&adapter->pool, index)));
    }
}

Method *adapter_define(Thread *self, const ReflectiveCall *call)
{
    if (!conversions_prepare(self))
        return NULL;
    Class *host = call->instantiated != NULL ? call->instantiated : call->target->holder;
    ClassWriter writer;
    writer_begin(&writer, host->name->text, "$$Adapter");
    writer.is_accessor = true;
    write_invoke(&writer, call);
    Class *adapter = writer_define(self, &writer, host);
    if (adapter == NULL)
        return NULL;
    resolve_classes(adapter, call);
    return &adapter->methods[0];
}
