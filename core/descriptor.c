/* core/descriptor.c: Java's types, and reading well-formed descriptors (JVMS 4.3). */
#include "core/descriptor.h"

#include "core/object.h"

#include <string.h>

static const struct {
    char letter;
    uint8_t size_log2;
    char name[10];
} types[TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = {'Z', 0, "boolean"},
    [TYPE_CHAR] = {'C', 1, "char"},
    [TYPE_FLOAT] = {'F', 2, "float"},
    [TYPE_DOUBLE] = {'D', 3, "double"},
    [TYPE_BYTE] = {'B', 0, "byte"},
    [TYPE_SHORT] = {'S', 1, "short"},
    [TYPE_INT] = {'I', 2, "int"},
    [TYPE_LONG] = {'J', 3, "long"},
    [TYPE_REFERENCE] = {'L', 2, "reference"},
    [TYPE_VOID] = {'V', 0, "void"},
};

_Static_assert(sizeof(Ref) == 1 << 2, "the size of a reference in the table above");

JavaType type_of_letter(char letter)
{
    switch (letter) {
    case 'Z':
        return TYPE_BOOLEAN;
    case 'C':
        return TYPE_CHAR;
    case 'F':
        return TYPE_FLOAT;
    case 'D':
        return TYPE_DOUBLE;
    case 'B':
        return TYPE_BYTE;
    case 'S':
        return TYPE_SHORT;
    case 'I':
        return TYPE_INT;
    case 'J':
        return TYPE_LONG;
    case 'V':
        return TYPE_VOID;
    default:
        return TYPE_REFERENCE;
    }
}

char type_letter(JavaType type)
{
    return types[type].letter;
}

const char *type_name(JavaType type)
{
    return types[type].name;
}

unsigned type_size_log2(JavaType type)
{
    return types[type].size_log2;
}

const char *descriptor_skip(const char *type)
{
    while (*type == '[')
        type++;
    return (*type == 'L' ? strchr(type, ';') : type) + 1;
}

/* A class name may hold a parenthesis, so the parameters are stepped over one by one. */
const char *descriptor_result(const char *method_descriptor)
{
    const char *type = method_descriptor + 1;
    while (*type != ')')
        type = descriptor_skip(type);
    return type + 1;
}

unsigned descriptor_parameter_slots(const char *method_descriptor)
{
    unsigned slots = 0;
    for (const char *type = method_descriptor + 1; *type != ')'; type = descriptor_skip(type))
        slots += *type == 'J' || *type == 'D' ? 2 : 1;
    return slots;
}

void descriptor_print_name(Text *out, const char *name, size_t length)
{
    size_t start = out->length;
    text_append(out, name, length);
    for (size_t i = start; i < out->length; i++) {
        if (out->chars[i] == '/')
            out->chars[i] = '.';
    }
}

void descriptor_print_type(Text *out, const char *type)
{
    size_t dimensions = strspn(type, "[");
    const char *element = type + dimensions;
    if (*element == 'L')
        descriptor_print_name(out, element + 1, strcspn(element + 1, ";"));
    else
        text_printf(out, "%s", type_name(type_of_letter(*element)));
    for (size_t i = 0; i < dimensions; i++)
        text_append(out, "[]", 2);
}

void descriptor_print_method(Text *out, const char *holder, const char *name, const char *descriptor)
{
    descriptor_print_type(out, descriptor_result(descriptor));
    text_append(out, " ", 1);
    descriptor_print_name(out, holder, strlen(holder));
    text_printf(out, ".%s(", name);
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        if (type != descriptor + 1)
            text_append(out, ", ", 2);
        descriptor_print_type(out, type);
    }
    text_append(out, ")", 1);
}
