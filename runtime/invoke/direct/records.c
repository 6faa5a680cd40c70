/* runtime/invoke/direct/records.c: the equals, hashCode and toString of a record, as a nestmate's static
 * method. Components are visited in the order that java.lang.runtime.ObjectMethods visits them. */
#include "runtime/boxing.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/invoke/direct/class_writer.h"
#include "runtime/invoke/direct/direct.h"
#include "runtime/invoke/member_name.h"
#include "runtime/invoke/method_type.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"

#include <stdio.h>

/* The static arguments. A getter for each component comes last. */
enum { ARGUMENT_CLASS, ARGUMENT_NAMES, ARGUMENT_GETTERS };

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define BUILDER "java/lang/StringBuilder"
#define MAX_STACK 4
#define HASH_MULTIPLIER 31

typedef struct Record {
    Class *klass;
    const Symbol *names; /* Separated by semicolons. */
    Text simple_name;
    unsigned count;
    const Field *fields[MAX_PARAMETERS];
} Record;

static void emit_component(ClassWriter *writer, const Field *field, unsigned slot)
{
    emit_load(writer, TYPE_REFERENCE, slot);
    if (slot != 0)
        emit_class(writer, BC_checkcast, field->holder->name->text);
    emit_member(writer, BC_getfield, field->holder->name->text, field->name->text, field->descriptor->text);
}

/* Calls a static method of the component's wrapper class, or of Objects, that takes `arity` such values. */
static void emit_helper(ClassWriter *writer, const Field *field, const char *name, int arity,
                        const char *result)
{
    bool is_reference = field->type == TYPE_REFERENCE;
    const char *type = is_reference ? OBJECT : field->descriptor->text;
    const char *holder =
        is_reference ? "java/util/Objects" : vm->known.classes[box_class_of(field->type)]->name->text;
    char descriptor[64];
    snprintf(descriptor, sizeof(descriptor), "(%s%s)%s", type, arity == 2 ? type : "", result);
    emit_member(writer, BC_invokestatic, holder, name, descriptor);
}

static void emit_equals(ClassWriter *writer, const Record *record)
{
    emit_load(writer, TYPE_REFERENCE, 0);
    emit_load(writer, TYPE_REFERENCE, 1);
    emit_return_unless(writer, BC_if_acmpne, true);
    emit_load(writer, TYPE_REFERENCE, 1);
    emit_class(writer, BC_instanceof, record->klass->name->text);
    emit_return_unless(writer, BC_ifne, false);

    for (unsigned i = record->count; i-- > 0;) {
        const Field *field = record->fields[i];
        emit_component(writer, field, 0);
        emit_component(writer, field, 1);
        Opcode if_equal = BC_ifeq;
        if (field->type == TYPE_REFERENCE) {
            emit_helper(writer, field, "equals", 2, "Z");
            if_equal = BC_ifne;
        } else if (field->type == TYPE_FLOAT || field->type == TYPE_DOUBLE) {
            emit_helper(writer, field, "compare", 2, "I");
        } else if (field->type == TYPE_LONG) {
            emit(writer, BC_lcmp);
        } else {
            if_equal = BC_if_icmpeq;
        }
        emit_return_unless(writer, if_equal, false);
    }
    emit(writer, BC_iconst_1);
    emit_return(writer, TYPE_INT);
}

static void emit_hash_code(ClassWriter *writer, const Record *record)
{
    if (record->count == 0)
        emit(writer, BC_iconst_0);
    for (unsigned i = 0; i < record->count; i++) {
        if (i > 0) {
            emit_int(writer, HASH_MULTIPLIER);
            emit(writer, BC_imul);
        }
        emit_component(writer, record->fields[i], 0);
        emit_helper(writer, record->fields[i], "hashCode", 1, "I");
        if (i > 0)
            emit(writer, BC_iadd);
    }
    emit_return(writer, TYPE_INT);
}

static void emit_append(ClassWriter *writer)
{
    emit_member(writer, BC_invokevirtual, BUILDER, "append", "(" STRING ")L" BUILDER ";");
}

static void emit_to_string(ClassWriter *writer, const Record *record)
{
    emit_class(writer, BC_new, BUILDER);
    emit(writer, BC_dup);
    emit_member(writer, BC_invokespecial, BUILDER, "<init>", "()V");

    Text label = {0};
    text_printf(&label, "%s[", text_chars(&record->simple_name));
    const char *name = record->names->text;
    for (unsigned i = 0; i < record->count; i++) {
        int length = (int)strcspn(name, ";");
        text_printf(&label, "%s%.*s=", i == 0 ? "" : ", ", length, name);
        name += length + 1;
        emit_string(writer, text_chars(&label));
        emit_append(writer);
        label.length = 0;
        emit_component(writer, record->fields[i], 0);
        emit_helper(writer, record->fields[i], "toString", 1, STRING);
        emit_append(writer);
    }
    text_printf(&label, "]");
    emit_string(writer, text_chars(&label));
    text_release(&label);
    emit_append(writer);
    emit_member(writer, BC_invokevirtual, BUILDER, "toString", "()" STRING);
    emit_return(writer, TYPE_REFERENCE);
}

/* Whether there are `count` names, none empty, and none that the library would take for a format. */
static bool names_are_plain(const Symbol *names, unsigned count)
{
    const char *at = names->text;
    for (unsigned i = 0; i < count; i++) {
        size_t length = strcspn(at, ";%");
        if (length == 0 || at[length] != (i + 1 < count ? ';' : '\0'))
            return false;
        at += length + 1;
    }
    return count > 0 || names->length == 0;
}

/* Returns NULL unless the argument is a getter of one of the record's own fields. May GC. */
static const Field *read_component(Thread *self, const Bootstrap *site, unsigned position)
{
    const ConstantPool *pool = &site->holder->pool;
    unsigned index = bootstrap_tagged_argument(site, position, CONSTANT_METHOD_HANDLE);
    if (index == 0 || pool->entries[index].first != REF_GET_FIELD)
        return NULL;
    const Field *field = resolve_field(self, site->holder, pool->entries[index].second);
    if (field == NULL || field->holder != site->holder || (field->access & ACC_STATIC) != 0 ||
        descriptor_resolve_type(self, site->holder, field->descriptor->text) == NULL)
        return NULL;
    return field->type == TYPE_REFERENCE || known_class(self, box_class_of(field->type)) != NULL ? field
                                                                                                 : NULL;
}

/* May GC. */
static bool read_record(Thread *self, const Bootstrap *site, Record *record)
{
    unsigned klass = bootstrap_tagged_argument(site, ARGUMENT_CLASS, CONSTANT_CLASS);
    unsigned names = bootstrap_tagged_argument(site, ARGUMENT_NAMES, CONSTANT_STRING);
    if (klass != site->holder->this_index || names == 0 || (site->holder->traits & CLASS_HIDDEN) != 0)
        return false;
    record->klass = site->holder;
    record->names = pool_text(&site->holder->pool, names);
    record->count = site->argument_count - ARGUMENT_GETTERS;
    if (record->count > MAX_PARAMETERS || !names_are_plain(record->names, record->count))
        return false;
    for (unsigned i = 0; i < record->count; i++) {
        record->fields[i] = read_component(self, site, ARGUMENT_GETTERS + i);
        if (record->fields[i] == NULL)
            return false;
    }
    return true;
}

/* May GC. */
static bool read_simple_name(Thread *self, Record *record)
{
    Slot name = call_virtual_named(self, "getSimpleName", "()" STRING,
                                   &(Argument){.l = handle_of_mirror(record->klass)});
    if (!error_pending(self))
        string_print(self, &record->simple_name, slot_object(name));
    return !error_pending(self);
}

/* Whether the site is called `name`, and its descriptor is the record followed by `rest`. */
static bool site_is(const Bootstrap *site, const char *name, const char *rest)
{
    Text descriptor = {0};
    text_printf(&descriptor, "(L%s;%s", site->holder->name->text, rest);
    bool matches = symbol_is(site->name, name) && symbol_is(site->descriptor, text_chars(&descriptor));
    text_release(&descriptor);
    return matches;
}

Method *direct_link_record_method(Thread *self, const Bootstrap *site, Handle appendix)
{
    Record record = {0};
    if (!read_record(self, site, &record))
        return NULL;

    void (*emit_body)(ClassWriter *, const Record *);
    if (site_is(site, "equals", OBJECT ")Z"))
        emit_body = emit_equals;
    else if (site_is(site, "hashCode", ")I"))
        emit_body = emit_hash_code;
    else if (site_is(site, "toString", ")" STRING) && read_simple_name(self, &record))
        emit_body = emit_to_string;
    else
        return NULL;

    ClassWriter writer;
    writer_begin(&writer, site->holder->name->text, "$$ObjectMethods");
    emit_body(&writer, &record);
    text_release(&record.simple_name);
    writer_add_method(&writer, ACC_PRIVATE | ACC_STATIC, site->name->text, site->descriptor->text, MAX_STACK);
    Class *klass = writer_define(self, &writer, site->holder);
    return klass == NULL ? NULL : &klass->methods[0];
}
