/* runtime/invoke/direct/class_writer.h: writing a small class file (JVMS 4) and defining it as a hidden
 * class. Write a method's code first, and then name it with writer_add_method. Only writer_define May GC. */
#pragma once

#include "core/opcodes.h"
#include "core/scratch.h"

typedef struct ClassWriter {
    Text name;
    Text pool, interfaces, fields, methods; /* As in the class file, without their counts. */
    VECTOR(uint32_t) entry_ends;            /* Where each pool entry ends in `pool`. */
    unsigned interface_count, field_count, method_count;
    bool is_accessor; /* It is to be neither verified nor access-checked, and unloaded once it is unreachable.
                       */

    /* The method being written. */
    Text code, frames;
    unsigned frame_count;
    size_t after_last_frame;
} ClassWriter;

/* Starts a final class that extends Object, and is named `prefix` followed by `suffix`. */
void writer_begin(ClassWriter *writer, const char *prefix, const char *suffix);
void writer_add_interface(ClassWriter *writer, const Class *interface);
void writer_add_field(ClassWriter *writer, uint16_t access, const char *name, const char *descriptor);
void writer_add_method(ClassWriter *writer, uint16_t access, const char *name, const char *descriptor,
                       unsigned max_stack);

/* Releases the writer and returns the initialised class, in the loader of `host`. Unless it is an accessor,
 * it lives as long as that and is a nestmate of `host`. Its static methods are hidden from reflection. NULL
 * with an exception pending. */
Class *writer_define(Thread *self, ClassWriter *writer, Class *host);

void emit(ClassWriter *writer, Opcode opcode);
void emit_int(ClassWriter *writer, int32_t value);
void emit_string(ClassWriter *writer, const char *text);
void emit_load(ClassWriter *writer, JavaType type, unsigned slot);
void emit_return(ClassWriter *writer, JavaType type);

/* For new, anewarray, checkcast, instanceof and ldc_w. */
void emit_class(ClassWriter *writer, Opcode opcode, const char *name);

/* A field access or a call. Only the second can name a member of an interface. */
void emit_member(ClassWriter *writer, Opcode opcode, const char *holder, const char *name,
                 const char *descriptor);
void emit_call(ClassWriter *writer, Opcode opcode, const Class *holder, const Method *method);

/* A forward branch, which must leave the operand stack empty. emit_target makes it lead to the next
 * instruction. */
size_t emit_branch(ClassWriter *writer, Opcode opcode);
void emit_target(ClassWriter *writer, size_t branch);

/* Returns `result`, from -1 to 5, unless such a branch is taken. */
void emit_return_unless(ClassWriter *writer, Opcode opcode, int result);
