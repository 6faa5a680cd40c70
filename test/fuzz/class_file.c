/* test/fuzz/class_file.c: libFuzzer target for the class file parser, and for the code that later reads what
 * the parser accepted without checking it again. Run it with scripts/fuzz. */
#include "loader/classfile/class_file.h"

#include "threads/error.h"

#define INPUTS_BETWEEN_SWEEPS 1000

char *heap_base; /* There is no heap, and no object is ever thrown. */

static Thread thread;

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    vm_check(metaspace_create());
    return 0;
}

static void read_class_list(const Class *klass, const uint8_t *table, const char *attribute)
{
    Bytes list = class_attribute(klass, table, attribute);
    for (uint32_t at = 2; at < list.length; at += 2)
        vm_check(pool_text(&klass->pool, read_u2(list.data + at)) != NULL);
}

static void read_members(Class *klass, Text *text)
{
    for (Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
        vm_check(class_declared_field(klass, field->name, field->descriptor) == field);
        descriptor_print_type(text, field->descriptor->text);
        class_attribute(klass, field->attributes, "Signature");
    }
    for (Method *method = klass->methods; method < klass->methods + klass->method_count; method++) {
        method->holder = klass;
        vm_check(class_declared_method(klass, method->name, method->descriptor) == method);
        method_print(text, method);
        method_line_number(method, method->bytecode_length - 1);
        read_class_list(klass, method->attributes, "Exceptions");
    }
}

static void read_class(Class *klass)
{
    Text text = {0};
    read_members(klass, &text);
    read_class_list(klass, klass->attributes, "NestMembers");
    read_class_list(klass, klass->attributes, "PermittedSubclasses");
    for (unsigned index = 1; index < klass->pool.count; index++) {
        ConstantTag tag = klass->pool.tags[index];
        if (tag == CONSTANT_METHODREF || tag == CONSTANT_INTERFACE_METHODREF ||
            tag == CONSTANT_INVOKE_DYNAMIC)
            descriptor_print_method(&text, "", "", pool_member_descriptor(&klass->pool, index)->text);
        else if (tag == CONSTANT_FIELDREF || tag == CONSTANT_DYNAMIC)
            descriptor_print_type(&text, pool_member_descriptor(&klass->pool, index)->text);
    }
    text_release(&text);
}

static bool accepts(Bytes bytes, FormatChecks checks)
{
    SymbolSet symbols = {0};
    ClassFile file = {.bytes = bytes, .checks = checks, .privileged = true, .symbols = &symbols};
    bool parsed = class_file_parse(&thread, &file);
    vm_check(parsed != error_pending(&thread));
    if (parsed)
        read_class(file.draft);
    error_clear(&thread);
    scratch_release(&file.scratch);
    symbol_set_release(&symbols);
    return parsed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static unsigned inputs;
    Bytes bytes = {data, (uint32_t)size};
    bool strictly = accepts(bytes, CHECK_ALL), loosely = accepts(bytes, CHECK_ALL_BUT_NAMES);
    vm_check(loosely || !strictly);
    vm_check(!loosely || accepts(bytes, CHECK_STRUCTURE));
    if (++inputs % INPUTS_BETWEEN_SWEEPS == 0)
        symbol_table_sweep();
    return 0;
}
