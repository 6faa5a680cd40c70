/* core/descriptor.h: Java's types, and reading descriptors that are known to be well formed (JVMS 4.3). */
#pragma once

#include "core/text.h"

/* Of an array type (JVMS 4.3.2). */
#define MOST_DIMENSIONS 255

/* The primitive values are the operands of newarray (JVMS 6.5). */
typedef enum JavaType {
    TYPE_BOOLEAN = 4,
    TYPE_CHAR,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_BYTE,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_REFERENCE,
    TYPE_VOID,
    TYPE_LIMIT
} JavaType;

JavaType type_of_letter(char letter); /* 'L' and '[' both give TYPE_REFERENCE. */
char type_letter(JavaType type);
const char *type_name(JavaType type); /* "int" */
unsigned type_size_log2(JavaType type);

static inline unsigned type_slots(JavaType type)
{
    if (type == TYPE_VOID)
        return 0;
    return type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : 1;
}

/* Returns the end of the type that starts at `type`. To visit a method's parameters:
 *     for (const char *type = descriptor + 1; *type != ')'; type = descriptor_skip(type)) */
const char *descriptor_skip(const char *type);
const char *descriptor_result(const char *method_descriptor);
unsigned descriptor_parameter_slots(const char *method_descriptor);

/* Appends a class file name with dots for its slashes. */
void descriptor_print_name(Text *out, const char *name, size_t length);

/* Appends one type as source code has it: "java.lang.String[]". */
void descriptor_print_type(Text *out, const char *type);

/* Appends "int a.B.name(long, a.C)", the form of HotSpot's linkage errors. `holder` is a class file name. */
void descriptor_print_method(Text *out, const char *holder, const char *name, const char *descriptor);
