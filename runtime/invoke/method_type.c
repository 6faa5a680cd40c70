/* runtime/invoke/method_type.c: descriptors to and from classes and MethodTypes. */
#include "runtime/invoke/method_type.h"

#include "runtime/boxing.h"
#include "runtime/calls.h"
#include "runtime/fill.h"

Class *descriptor_resolve_type(Thread *self, const Class *accessor, const char *type)
{
    Class *klass = class_load_descriptor(self, accessor->space->loader, type);
    return klass != NULL && class_check_access(self, accessor, klass) ? klass : NULL;
}

bool descriptor_resolve(Thread *self, const Class *accessor, const Symbol *descriptor,
                        ResolvedDescriptor *out)
{
    /* The parser limits the descriptors of methods, but not those that the constant pool merely names. */
    unsigned slots = descriptor_parameter_slots(descriptor->text);
    if (slots > MAX_PARAMETERS) {
        throw_new(self, ERROR_IllegalArgumentException, "bad parameter count %u", slots);
        return false;
    }
    const char *type = descriptor->text + 1;
    for (out->count = 0; *type != ')'; type = descriptor_skip(type)) {
        Class *parameter = descriptor_resolve_type(self, accessor, type);
        if (parameter == NULL)
            return false;
        out->parameters[out->count++] = parameter;
    }
    out->result = descriptor_resolve_type(self, accessor, type + 1);
    return out->result != NULL;
}

Object *method_type_new(Thread *self, const Class *accessor, const Symbol *descriptor)
{
    ROOT_SCOPE(self);
    ResolvedDescriptor types;
    if (!descriptor_resolve(self, accessor, descriptor, &types))
        return NULL;
    Handle parameters = roots_push(self, mirror_array_new(self, types.parameters, types.count));
    if (error_pending(self))
        return NULL;
    return slot_object(
        call_static_named(self, "java/lang/invoke/MethodHandleNatives", "findMethodHandleType",
                          "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
                          (Argument[]){{.l = handle_of_mirror(types.result)}, {.l = parameters}}));
}

Object *parameter_types_new(Thread *self, const Class *holder, const Symbol *descriptor)
{
    Class *parameters[MAX_PARAMETERS];
    int32_t count = 0;
    for (const char *type = descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        parameters[count] = class_load_descriptor(self, holder->space->loader, type);
        if (parameters[count++] == NULL)
            return NULL;
    }
    return mirror_array_new(self, parameters, count);
}

void class_print_descriptor(Text *out, const Class *klass, bool basic)
{
    JavaType type = variable_type_of(klass);
    if (type != TYPE_REFERENCE) {
        bool is_small = type != TYPE_VOID && type_size_log2(type) < type_size_log2(TYPE_INT);
        char letter = type_letter(basic && is_small ? TYPE_INT : type);
        text_append(out, &letter, 1);
    } else if (class_is_array(klass) && !basic) {
        text_append(out, klass->name->text, klass->name->length);
    } else {
        text_printf(out, "L%s;", basic ? "java/lang/Object" : klass->name->text);
    }
}

void method_type_print(Thread *self, Text *out, const Object *method_type, bool basic)
{
    const Object *parameters = object_load_ref(self, method_type, KNOWN_OFFSET(MethodType, ptypes));
    text_append(out, "(", 1);
    for (int32_t i = 0; i < array_length(parameters); i++)
        class_print_descriptor(out, mirror_class(array_load_ref(self, parameters, i)), basic);
    text_append(out, ")", 1);
    class_print_descriptor(out, object_load_class(self, method_type, KNOWN_OFFSET(MethodType, rtype)), basic);
}
