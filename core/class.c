/* core/class.c: questions that a loaded class can answer by itself. */
#include "core/class.h"

#include "core/prefix.h"

Class **classes_by_index;

bool class_is_secondary_subtype(const Class *sub, const Class *super)
{
    if (class_is_array(super))
        return class_is_array(sub) && class_is_subtype(sub->component, super->component);
    if ((sub->secondary_filter >> (super->index % 64) & 1) == 0)
        return false;
    for (uint32_t i = 0; i < sub->secondary_count; i++) {
        if (sub->secondary_supers[i] == super)
            return true;
    }
    return false;
}

Method *class_declared_method(const Class *klass, const Symbol *name, const Symbol *descriptor)
{
    const MemberIndex *index = &klass->method_index;
    if (index->slots == NULL) {
        for (unsigned i = 0; i < klass->method_count; i++) {
            if (klass->methods[i].name == name && klass->methods[i].descriptor == descriptor)
                return &klass->methods[i];
        }
        return NULL;
    }
    for (uint32_t at = member_hash(name, descriptor); index->slots[at & index->mask] != 0; at++) {
        Method *method = &klass->methods[index->slots[at & index->mask] - 1];
        if (method->name == name && method->descriptor == descriptor)
            return method;
    }
    return NULL;
}

Field *class_declared_field(const Class *klass, const Symbol *name, const Symbol *descriptor)
{
    const MemberIndex *index = &klass->field_index;
    if (index->slots == NULL) {
        for (unsigned i = 0; i < klass->field_count; i++) {
            Field *field = &klass->fields[i];
            if (field->name == name && field->descriptor == descriptor && !(field->traits & FIELD_INJECTED))
                return field;
        }
        return NULL;
    }
    for (uint32_t at = member_hash(name, descriptor); index->slots[at & index->mask] != 0; at++) {
        Field *field = &klass->fields[index->slots[at & index->mask] - 1];
        if (field->name == name && field->descriptor == descriptor)
            return field;
    }
    return NULL;
}

/* javac puts it last. */
Method *class_initializer(const Class *klass)
{
    for (int index = klass->method_count - 1; index >= 0; index--) {
        if ((klass->methods[index].traits & METHOD_CLASS_INITIALIZER) != 0)
            return &klass->methods[index];
    }
    return NULL;
}

/* JVMS table 4.7-B, apart from the attributes that HotSpot reads in every version. */
unsigned attribute_first_version(const char *name)
{
    static const struct {
        char prefix[24];
        uint8_t version;
    } introduced[] = {
        {"Runtime", 49},
        {"Signature", 49},
        {"EnclosingMethod", 49},
        {"AnnotationDefault", 49},
        {"StackMapTable", 50},
        {"LocalVariableTypeTable", 49},
        {"Nest", 55},
        {"BootstrapMethods", 51},
        {"Record", 60},
        {"PermittedSubclasses", 61},
    };
    for (size_t i = 0; i < COUNT_OF(introduced); i++) {
        const char *prefix = introduced[i].prefix;
        if (name[0] == prefix[0] && starts_with(name, prefix))
            return introduced[i].version;
    }
    return 45;
}

/* Returns the first attribute called `name` among the `*left` at `*at`, and moves both past it. */
static Bytes next_attribute(const Class *klass, const uint8_t **at, unsigned *left, const char *name)
{
    while (*left > 0) {
        const Symbol *found = pool_utf8(&klass->pool, read_u2(*at));
        Bytes body = {*at + 6, read_u4(*at + 2)};
        *at = body.data + body.length;
        --*left;
        if (found->text[0] == name[0] && strcmp(found->text, name) == 0)
            return body;
    }
    return (Bytes){0};
}

Bytes class_attribute(const Class *klass, const uint8_t *table, const char *name)
{
    if (table == NULL)
        return (Bytes){0};
    unsigned left = read_u2(table);
    table += 2;
    Bytes body = next_attribute(klass, &table, &left, name);
    return body.data != NULL && klass->major_version >= attribute_first_version(name) ? body : (Bytes){0};
}

/* A method may have several tables, and their rows may come in any order (JVMS 4.7.12). */
int method_line_number(const Method *method, int bci)
{
    if (method->code_attributes == NULL || bci < 0 || bci >= method->bytecode_length)
        return -1;
    unsigned left = read_u2(method->code_attributes);
    const uint8_t *at = method->code_attributes + 2;
    int best_start = 0, best_line = -1;
    for (Bytes table; (table = next_attribute(method->holder, &at, &left, "LineNumberTable")).data != NULL;) {
        for (const uint8_t *row = table.data + 2; row < table.data + table.length; row += 4) {
            int start = read_u2(row);
            if (start == bci)
                return read_u2(row + 2);
            if (start < bci && start >= best_start) {
                best_start = start;
                best_line = read_u2(row + 2);
            }
        }
    }
    return best_line;
}

void class_print_name(Text *out, const Class *klass)
{
    size_t start = out->length;
    descriptor_print_name(out, klass->name->text, klass->name->length);
    if (class_element(klass)->traits & CLASS_HIDDEN)
        *strrchr(out->chars + start, '+') = '/';
}

void method_print(Text *out, const Method *method)
{
    descriptor_print_method(out, method->holder->name->text, method->name->text, method->descriptor->text);
}

static const Field *declared_field_at(const Class *klass, size_t offset, unsigned is_static)
{
    for (const Field *field = klass->fields; field != klass->fields + klass->field_count; field++) {
        if (field->offset == offset && (field->access & ACC_STATIC) == is_static)
            return field;
    }
    return NULL;
}

const Field *object_field_at(const Object *object, size_t offset)
{
    const Class *klass = object_class(object);
    const Field *field =
        klass->shape == SHAPE_MIRROR ? declared_field_at(mirror_class(object), offset, ACC_STATIC) : NULL;
    for (; field == NULL && klass != NULL; klass = klass->super)
        field = declared_field_at(klass, offset, 0);
    return field;
}

JavaType pool_constant_type(const ConstantPool *pool, unsigned index)
{
    switch (pool->tags[index]) {
    case CONSTANT_INTEGER:
        return TYPE_INT;
    case CONSTANT_FLOAT:
        return TYPE_FLOAT;
    case CONSTANT_LONG:
        return TYPE_LONG;
    case CONSTANT_DOUBLE:
        return TYPE_DOUBLE;
    case CONSTANT_DYNAMIC:
        return type_of_letter(pool_member_descriptor(pool, index)->text[0]);
    default:
        return TYPE_REFERENCE;
    }
}
