/* runtime/invoke/direct/class_writer.c: writing a small class file and defining it as a hidden class. */
#include "runtime/invoke/direct/class_writer.h"

#include "runtime/fill.h"
#include "runtime/initialize.h"

#include <stdlib.h>

#define CLASS_FILE_MAGIC 0xcafebabe
#define CLASS_FILE_VERSION 59
#define SAME_FRAME_EXTENDED 251

static void put_u1(Text *out, size_t value)
{
    text_append(out, &(char){(char)value}, 1);
}

static void put_u2(Text *out, size_t value)
{
    text_append(out, (char[]){(char)(value >> 8), (char)value}, 2);
}

static void put_u4(Text *out, size_t value)
{
    put_u2(out, value >> 16);
    put_u2(out, value);
}

/* Moves the contents of `part` to `out`. */
static void put_part(Text *out, Text *part)
{
    text_append(out, text_chars(part), part->length);
    text_release(part);
    *part = (Text){0};
}

/* ---- The constant pool */

/* Returns the index of the entry that was appended from `start` on, and drops it if it is a repeat. */
static unsigned finish_entry(ClassWriter *writer, size_t start)
{
    size_t length = writer->pool.length - start, begin = 0;
    for (size_t i = 0; i < writer->entry_ends.count; begin = writer->entry_ends.items[i++]) {
        if (writer->entry_ends.items[i] - begin == length &&
            memcmp(writer->pool.chars + begin, writer->pool.chars + start, length) == 0) {
            writer->pool.length = start;
            return i + 1;
        }
    }
    vector_push(&writer->entry_ends, (uint32_t)writer->pool.length);
    return writer->entry_ends.count;
}

static unsigned add_utf8(ClassWriter *writer, const char *text)
{
    size_t start = writer->pool.length, length = strlen(text);
    put_u1(&writer->pool, CONSTANT_UTF8);
    put_u2(&writer->pool, length);
    text_append(&writer->pool, text, length);
    return finish_entry(writer, start);
}

/* `second` is 0 if the entry has one operand. */
static unsigned add_entry(ClassWriter *writer, ConstantTag tag, unsigned first, unsigned second)
{
    size_t start = writer->pool.length;
    put_u1(&writer->pool, tag);
    put_u2(&writer->pool, first);
    if (second != 0)
        put_u2(&writer->pool, second);
    return finish_entry(writer, start);
}

static unsigned add_class(ClassWriter *writer, const char *name)
{
    return add_entry(writer, CONSTANT_CLASS, add_utf8(writer, name), 0);
}

static unsigned add_member(ClassWriter *writer, ConstantTag tag, const char *holder, const char *name,
                           const char *descriptor)
{
    unsigned holder_index = add_class(writer, holder);
    unsigned name_index = add_utf8(writer, name);
    unsigned both = add_entry(writer, CONSTANT_NAME_AND_TYPE, name_index, add_utf8(writer, descriptor));
    return add_entry(writer, tag, holder_index, both);
}

/* ---- Code */

void emit(ClassWriter *writer, Opcode opcode)
{
    put_u1(&writer->code, opcode);
}

static void emit_with(ClassWriter *writer, Opcode opcode, unsigned operand)
{
    emit(writer, opcode);
    put_u2(&writer->code, operand);
}

void emit_int(ClassWriter *writer, int32_t value)
{
    if (value == (int16_t)value) {
        emit_with(writer, BC_sipush, (uint16_t)value);
        return;
    }
    size_t start = writer->pool.length;
    put_u1(&writer->pool, CONSTANT_INTEGER);
    put_u4(&writer->pool, (uint32_t)value);
    emit_with(writer, BC_ldc_w, finish_entry(writer, start));
}

void emit_string(ClassWriter *writer, const char *text)
{
    emit_with(writer, BC_ldc_w, add_entry(writer, CONSTANT_STRING, add_utf8(writer, text), 0));
}

/* Loads and returns come in the order int, long, float, double, reference. */
static unsigned opcode_distance(JavaType type)
{
    static const uint8_t distances[TYPE_LIMIT] = {
        [TYPE_LONG] = 1, [TYPE_FLOAT] = 2, [TYPE_DOUBLE] = 3, [TYPE_REFERENCE] = 4, [TYPE_VOID] = 5};
    return distances[type];
}

void emit_load(ClassWriter *writer, JavaType type, unsigned slot)
{
    emit(writer, BC_iload + opcode_distance(type));
    put_u1(&writer->code, slot);
}

void emit_return(ClassWriter *writer, JavaType type)
{
    emit(writer, BC_ireturn + opcode_distance(type));
}

void emit_class(ClassWriter *writer, Opcode opcode, const char *name)
{
    emit_with(writer, opcode, add_class(writer, name));
}

void emit_member(ClassWriter *writer, Opcode opcode, const char *holder, const char *name,
                 const char *descriptor)
{
    ConstantTag tag = descriptor[0] == '(' ? CONSTANT_METHODREF : CONSTANT_FIELDREF;
    emit_with(writer, opcode, add_member(writer, tag, holder, name, descriptor));
}

void emit_call(ClassWriter *writer, Opcode opcode, const Class *holder, const Method *method)
{
    ConstantTag tag = class_is_interface(holder) ? CONSTANT_INTERFACE_METHODREF : CONSTANT_METHODREF;
    emit_with(writer, opcode,
              add_member(writer, tag, holder->name->text, method->name->text, method->descriptor->text));
    if (opcode == BC_invokeinterface) {
        put_u1(&writer->code, method->argument_slots);
        put_u1(&writer->code, 0);
    }
}

size_t emit_branch(ClassWriter *writer, Opcode opcode)
{
    size_t branch = writer->code.length;
    emit_with(writer, opcode, 0);
    return branch;
}

void emit_target(ClassWriter *writer, size_t branch)
{
    size_t here = writer->code.length;
    writer->code.chars[branch + 1] = (char)((here - branch) >> 8);
    writer->code.chars[branch + 2] = (char)(here - branch);
    if (writer->after_last_frame > here)
        return;
    put_u1(&writer->frames, SAME_FRAME_EXTENDED);
    put_u2(&writer->frames, here - writer->after_last_frame);
    writer->after_last_frame = here + 1;
    writer->frame_count++;
}

void emit_return_unless(ClassWriter *writer, Opcode opcode, int result)
{
    size_t branch = emit_branch(writer, opcode);
    emit(writer, BC_iconst_0 + result);
    emit(writer, BC_ireturn);
    emit_target(writer, branch);
}

/* ---- The class and its members */

void writer_begin(ClassWriter *writer, const char *prefix, const char *suffix)
{
    *writer = (ClassWriter){0};
    text_printf(&writer->name, "%s%s", prefix, suffix);
}

void writer_add_interface(ClassWriter *writer, const Class *interface)
{
    put_u2(&writer->interfaces, add_class(writer, interface->name->text));
    writer->interface_count++;
}

static void put_member(ClassWriter *writer, Text *out, uint16_t access, const char *name,
                       const char *descriptor, unsigned attribute_count)
{
    put_u2(out, access);
    put_u2(out, add_utf8(writer, name));
    put_u2(out, add_utf8(writer, descriptor));
    put_u2(out, attribute_count);
}

static void put_attribute(ClassWriter *writer, Text *out, const char *name, Text *body)
{
    put_u2(out, add_utf8(writer, name));
    put_u4(out, body->length);
    put_part(out, body);
}

void writer_add_field(ClassWriter *writer, uint16_t access, const char *name, const char *descriptor)
{
    put_member(writer, &writer->fields, access, name, descriptor, 0);
    writer->field_count++;
}

void writer_add_method(ClassWriter *writer, uint16_t access, const char *name, const char *descriptor,
                       unsigned max_stack)
{
    bool has_code = (access & ACC_NATIVE) == 0;
    put_member(writer, &writer->methods, access, name, descriptor, has_code);
    writer->method_count++;
    if (!has_code)
        return;

    Text code = {0};
    put_u2(&code, max_stack);
    put_u2(&code, descriptor_parameter_slots(descriptor) + ((access & ACC_STATIC) == 0));
    put_u4(&code, writer->code.length);
    put_part(&code, &writer->code);
    put_u2(&code, 0); /* Exception handlers */
    put_u2(&code, writer->frame_count > 0);
    if (writer->frame_count > 0) {
        Text table = {0};
        put_u2(&table, writer->frame_count);
        put_part(&table, &writer->frames);
        put_attribute(writer, &code, "StackMapTable", &table);
    }
    put_attribute(writer, &writer->methods, "Code", &code);
    writer->frame_count = 0;
    writer->after_last_frame = 0;
}

static Text finish_class_file(ClassWriter *writer)
{
    unsigned this_class = add_class(writer, text_chars(&writer->name));
    unsigned super_class = add_class(writer, "java/lang/Object");
    Text file = {0};
    put_u4(&file, CLASS_FILE_MAGIC);
    put_u4(&file, CLASS_FILE_VERSION);
    put_u2(&file, writer->entry_ends.count + 1);
    put_part(&file, &writer->pool);
    put_u2(&file, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC);
    put_u2(&file, this_class);
    put_u2(&file, super_class);
    put_u2(&file, writer->interface_count);
    put_part(&file, &writer->interfaces);
    put_u2(&file, writer->field_count);
    put_part(&file, &writer->fields);
    put_u2(&file, writer->method_count);
    put_part(&file, &writer->methods);
    put_u2(&file, 0); /* Attributes */
    return file;
}

Class *writer_define(Thread *self, ClassWriter *writer, Class *host)
{
    ROOT_SCOPE(self);
    Text file = finish_class_file(writer), source = {0};
    class_print_name(&source, host);
    ClassDefinition definition = {
        .loader = host->space->loader,
        .name = text_chars(&writer->name),
        .bytes = {(const uint8_t *)file.chars, (uint32_t)file.length},
        .source = text_chars(&source),
        .protection_domain =
            roots_push(self, writer->is_accessor ? NULL
                                                 : object_load_ref(self, class_mirror(host),
                                                                   KNOWN_OFFSET(Class, protectionDomain))),
        .hidden = true,
        .strong = !writer->is_accessor,
        .lookup_class = host,
    };
    definition.nest_host = writer->is_accessor ? NULL : class_nest_host(self, host);
    Class *klass = error_pending(self) ? NULL : class_define(self, &definition);
    text_release(&file);
    text_release(&source);
    text_release(&writer->name);
    free(writer->entry_ends.items);
    if (klass == NULL)
        return NULL;

    roots_push(self, class_mirror(klass));
    if (writer->is_accessor)
        klass->traits |= CLASS_REFLECTION_ACCESSOR;
    for (unsigned i = 0; i < klass->method_count; i++) {
        if ((klass->methods[i].access & ACC_STATIC) != 0)
            klass->methods[i].traits |= METHOD_INJECTED;
    }
    return class_initialize(self, klass) ? klass : NULL;
}
