/* runtime/invoke/direct/conversions.c: adapting a lambda's arguments and result. */
#include "runtime/invoke/direct/conversions.h"

#include "core/vm.h"
#include "loader/loader.h"
#include "runtime/boxing.h"

#include <stdio.h>

static const Class *wrapper_of(JavaType type)
{
    return vm->known.classes[box_class_of(type)];
}

bool conversions_prepare(Thread *self)
{
    for (JavaType type = TYPE_BOOLEAN; type <= TYPE_LONG; type++) {
        if (known_class(self, box_class_of(type)) == NULL)
            return false;
    }
    return true;
}

static bool widens(JavaType from, JavaType to)
{
    return from != TYPE_REFERENCE && widen_value(from, to, &NO_VALUE);
}

bool argument_is_adaptable(const Class *from, const Class *to)
{
    JavaType from_type = variable_type_of(from), to_type = variable_type_of(to);
    if (to_type == TYPE_REFERENCE)
        return class_is_subtype(from_type == TYPE_REFERENCE ? from : wrapper_of(from_type), to);
    return widens(from_type == TYPE_REFERENCE ? box_type_of(from) : from_type, to_type);
}

bool result_is_adaptable(const Class *from, const Class *to)
{
    JavaType from_type = variable_type_of(from), to_type = variable_type_of(to);
    if (from_type == TYPE_VOID || to_type == TYPE_VOID)
        return to_type == TYPE_VOID;
    if (from_type == TYPE_REFERENCE && (to_type == TYPE_REFERENCE || box_type_of(from) == TYPE_REFERENCE))
        return true;
    return argument_is_adaptable(from, to);
}

static void emit_cast(ClassWriter *writer, const Class *from, const Class *to)
{
    if (!class_is_subtype(from, to))
        emit_class(writer, BC_checkcast, to->name->text);
}

static void emit_widening(ClassWriter *writer, JavaType from, JavaType to)
{
    if (from == to)
        return;
    if (to == TYPE_LONG)
        emit(writer, BC_i2l);
    else if (to == TYPE_FLOAT)
        emit(writer, from == TYPE_LONG ? BC_l2f : BC_i2f);
    else if (to == TYPE_DOUBLE)
        emit(writer, from == TYPE_LONG ? BC_l2d : from == TYPE_FLOAT ? BC_f2d : BC_i2d);
}

void emit_boxing(ClassWriter *writer, JavaType type)
{
    if (type == TYPE_REFERENCE)
        return;
    const char *wrapper = wrapper_of(type)->name->text;
    char descriptor[32];
    snprintf(descriptor, sizeof(descriptor), "(%c)L%s;", type_letter(type), wrapper);
    emit_member(writer, BC_invokestatic, wrapper, "valueOf", descriptor);
}

/* Calls intValue() or the like. */
static void emit_value_call(ClassWriter *writer, const Class *holder, JavaType type)
{
    char name[16];
    snprintf(name, sizeof(name), "%sValue", type_name(type));
    emit_member(writer, BC_invokevirtual, holder->name->text, name,
                (char[]){'(', ')', type_letter(type), '\0'});
}

static bool is_number(JavaType type)
{
    return type != TYPE_BOOLEAN && type != TYPE_CHAR;
}

static void emit_unboxing(ClassWriter *writer, const Class *from, JavaType to)
{
    JavaType wrapped = box_type_of(from);
    if (wrapped == TYPE_REFERENCE) {
        const Class *holder = is_number(to) ? wrapper_of(to)->super : wrapper_of(to);
        emit_cast(writer, from, holder);
        emit_value_call(writer, holder, to);
    } else if (is_number(wrapped)) {
        emit_value_call(writer, from, to);
    } else {
        emit_value_call(writer, from, wrapped);
        emit_widening(writer, wrapped, to);
    }
}

void emit_conversion(ClassWriter *writer, const Class *from, const Class *checked, const Class *to)
{
    JavaType from_type = variable_type_of(from), to_type = variable_type_of(to);
    if (from_type == TYPE_VOID || to_type == TYPE_VOID)
        return;

    if (from_type != TYPE_REFERENCE && to_type != TYPE_REFERENCE) {
        emit_widening(writer, from_type, to_type);
    } else if (from_type != TYPE_REFERENCE) {
        JavaType boxed = widens(from_type, box_type_of(to)) ? box_type_of(to) : from_type;
        emit_widening(writer, from_type, boxed);
        emit_boxing(writer, boxed);
        emit_cast(writer, wrapper_of(boxed), to);
    } else {
        if (variable_type_of(checked) == TYPE_REFERENCE) {
            emit_cast(writer, from, checked);
            from = checked;
        }
        if (to_type == TYPE_REFERENCE)
            emit_cast(writer, from, to);
        else
            emit_unboxing(writer, from, to_type);
    }
}
