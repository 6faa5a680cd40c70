/* loader/classfile/members.c: fields and methods (JVMS 4.5, 4.6). */
#include "loader/classfile/parser.h"

#define FEWEST_INDEXED_MEMBERS 7

enum {
    SHARED_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    FIELD_MODIFIERS = SHARED_MODIFIERS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    METHOD_MODIFIERS = SHARED_MODIFIERS | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE |
                       ACC_ABSTRACT | ACC_STRICT,
};

/* Builds a MemberIndex, and so finds duplicates. */
typedef struct Indexer {
    uint16_t *slots;
    uint32_t mask, count;
    struct MemberKey {
        const Symbol *name, *descriptor;
    } * keys;
} Indexer;

static Indexer indexer_new(Parser *parser, unsigned count)
{
    uint32_t capacity = 2;
    while (capacity < count + count / 2 + 1)
        capacity *= 2;
    Scratch *scratch = &parser->file->scratch;
    return (Indexer){scratch_array(scratch, uint16_t, capacity), capacity - 1, 0,
                     scratch_array(scratch, struct MemberKey, count)};
}

static bool indexer_add(Parser *parser, Indexer *indexer, const char *what, const Symbol *name,
                        const Symbol *descriptor)
{
    uint32_t at = member_hash(name, descriptor);
    for (; indexer->slots[at & indexer->mask] != 0; at++) {
        const struct MemberKey *key = &indexer->keys[indexer->slots[at & indexer->mask] - 1];
        if (key->name == name && key->descriptor == descriptor)
            return reject(parser, "Duplicate %s name \"%s\" with signature \"%s\"", what, name->text,
                          descriptor->text);
    }
    indexer->keys[indexer->count++] = (struct MemberKey){name, descriptor};
    indexer->slots[at & indexer->mask] = (uint16_t)indexer->count;
    return true;
}

static MemberIndex indexer_result(const Indexer *indexer)
{
    return indexer->count < FEWEST_INDEXED_MEMBERS ? (MemberIndex){0}
                                                   : (MemberIndex){indexer->slots, indexer->mask};
}

/* JVMS 4.7.2 */
static bool parse_constant_value(Parser *parser, Field *field, uint32_t length)
{
    if (!(field->access & ACC_STATIC))
        return take(parser, length) != NULL;
    if (field->constant_value != 0)
        return reject(parser, "Duplicate ConstantValue attribute");
    if (length != 2)
        return reject(parser, "Invalid ConstantValue field attribute length %u", length);
    unsigned index = field->constant_value = take_u2(parser);
    if (index == 0 || index >= parser->draft->pool.count)
        return reject(parser, "Bad initial value index %u in ConstantValue attribute", index);

    ConstantTag wanted = CONSTANT_INTEGER;
    switch (field->descriptor->text[0]) {
    case '[':
        return reject(parser, "Unable to set initial value %u", index);
    case 'L':
        return (tag_at(parser, index) == CONSTANT_STRING &&
                symbol_is(field->descriptor, "Ljava/lang/String;")) ||
               reject(parser, "Bad string initial value");
    case 'J':
        wanted = CONSTANT_LONG;
        break;
    case 'F':
        wanted = CONSTANT_FLOAT;
        break;
    case 'D':
        wanted = CONSTANT_DOUBLE;
        break;
    default:
        break;
    }
    return tag_at(parser, index) == wanted || reject(parser, "Inconsistent constant value type");
}

static bool parse_field(Parser *parser, Field *field)
{
    field->access = take_u2(parser) & FIELD_MODIFIERS;
    unsigned name = take_u2(parser), descriptor = take_u2(parser);
    if (!check_field_modifiers(parser, field->access))
        return false;
    if (tag_at(parser, name) != CONSTANT_UTF8)
        return reject(parser, "Invalid constant pool index %u for field name", name);
    if (!check_field_name(parser, name))
        return false;
    if (tag_at(parser, descriptor) != CONSTANT_UTF8)
        return reject(parser, "Invalid constant pool index %u for field signature", descriptor);
    if (!check_field_descriptor(parser, name, descriptor))
        return false;
    field->name = utf8_at(parser, name);
    field->descriptor = utf8_at(parser, descriptor);
    field->type = type_of_letter(field->descriptor->text[0]);

    Attributes walk = attributes_begin(parser, IN_FIELD);
    while (attributes_next(parser, &walk))
        parse_constant_value(parser, field, walk.length);
    field->attributes = walk.table;
    field->traits = (uint8_t)annotation_traits(parser, &walk);
    if (attribute_seen(&walk, ATTRIBUTE_Synthetic))
        field->access |= ACC_SYNTHETIC;
    return !parser->failed;
}

bool parse_fields(Parser *parser)
{
    Class *draft = parser->draft;
    draft->field_count = take_count(parser, 8);
    draft->fields = scratch_array(&parser->file->scratch, Field, draft->field_count);
    Indexer indexer = indexer_new(parser, draft->field_count);
    for (Field *field = draft->fields; field < draft->fields + draft->field_count; field++) {
        if (!parse_field(parser, field) ||
            !indexer_add(parser, &indexer, "field", field->name, field->descriptor))
            return false;
    }
    draft->field_index = indexer_result(&indexer);
    return !parser->failed;
}

/* JVMS 4.7.5 */
static bool parse_exceptions(Parser *parser, uint32_t length)
{
    unsigned count = take_count(parser, 2);
    for (unsigned i = 0; i < count; i++) {
        unsigned index = take_u2(parser);
        if (tag_at(parser, index) != CONSTANT_CLASS)
            return reject(parser, "Exception name has bad type at constant pool %u", index);
    }
    return length == 2 + 2 * count || reject(parser, "Exceptions attribute has wrong length");
}

/* JVMS 4.7.24. Reflection checks the names. */
static bool parse_method_parameters(Parser *parser, uint32_t length)
{
    if (length != 1 + 4u * take_u1(parser))
        return reject_as(parser, "Invalid MethodParameters method attribute length %u in class file", length);
    return take(parser, length - 1) != NULL;
}

/* JVMS 2.9.1, 2.9.2 */
static bool classify_method(Parser *parser, Method *method)
{
    if (symbol_is(method->name, "<clinit>")) {
        if (parser->version >= 51 && !(method->access & ACC_STATIC))
            return reject(parser, "Method <clinit> is not static");
        bool keeps_strict = parser->version >= 51 && parser->version < 61;
        method->access = ACC_STATIC | (keeps_strict ? method->access & ACC_STRICT : 0);
        if (symbol_is(method->descriptor, "()V"))
            method->traits |= METHOD_CLASS_INITIALIZER;
        return true;
    }
    if (symbol_is(method->name, "<init>"))
        method->traits |= METHOD_CONSTRUCTOR;
    if (!check_method_modifiers(parser, method))
        return false;
    if ((method->traits & METHOD_CONSTRUCTOR) && class_is_interface(parser->draft))
        return reject_as(parser, "Interface cannot have a method named <init>, class file %s", parser->name);
    return true;
}

static bool parse_method_header(Parser *parser, Method *method)
{
    method->access = take_u2(parser);
    unsigned name = take_u2(parser), descriptor = take_u2(parser);
    if (tag_at(parser, name) != CONSTANT_UTF8)
        return reject(parser, "Illegal constant pool index %u for method name", name);
    if (!check_method_name(parser, name))
        return false;
    if (tag_at(parser, descriptor) != CONSTANT_UTF8)
        return reject(parser, "Illegal constant pool index %u for method signature", descriptor);
    method->name = utf8_at(parser, name);
    method->descriptor = utf8_at(parser, descriptor);
    if (!classify_method(parser, method) || !check_method_descriptor(parser, name, descriptor) ||
        !check_special_name(parser, name, descriptor))
        return false;

    method->access &= METHOD_MODIFIERS;
    unsigned slots = descriptor_parameter_slots(method->descriptor->text) + !(method->access & ACC_STATIC);
    if (slots > UINT8_MAX)
        return reject(parser, "Too many arguments in method signature");
    method->argument_slots = (uint8_t)slots;
    method->result_type = type_of_letter(*descriptor_result(method->descriptor->text));
    method->vtable_index = NO_VTABLE_INDEX;
    return true;
}

static bool parse_method(Parser *parser, Method *method)
{
    if (!parse_method_header(parser, method))
        return false;
    bool needs_code = !(method->access & (ACC_NATIVE | ACC_ABSTRACT));
    Attributes walk = attributes_begin(parser, IN_METHOD);
    while (attributes_next(parser, &walk)) {
        if (walk.kind == ATTRIBUTE_Exceptions)
            parse_exceptions(parser, walk.length);
        else if (walk.kind == ATTRIBUTE_MethodParameters)
            parse_method_parameters(parser, walk.length);
        else if (needs_code)
            parse_code(parser, method, walk.length);
        else
            reject(parser, "Code attribute in native or abstract methods");
    }
    if (needs_code && method->bytecode == NULL)
        return reject(parser, "Absent Code attribute in method that is not native or abstract");
    method->attributes = walk.table;
    method->traits |= annotation_traits(parser, &walk);
    if (attribute_seen(&walk, ATTRIBUTE_Synthetic))
        method->access |= ACC_SYNTHETIC;
    return !parser->failed;
}

bool parse_methods(Parser *parser)
{
    Class *draft = parser->draft;
    draft->method_count = take_count(parser, 8);
    draft->methods = scratch_array(&parser->file->scratch, Method, draft->method_count);
    Indexer indexer = indexer_new(parser, draft->method_count);
    for (Method *method = draft->methods; method < draft->methods + draft->method_count; method++) {
        if (!parse_method(parser, method) ||
            !indexer_add(parser, &indexer, "method", method->name, method->descriptor))
            return false;
    }
    draft->method_index = indexer_result(&indexer);
    return !parser->failed;
}
