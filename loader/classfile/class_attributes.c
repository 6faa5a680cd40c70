/* loader/classfile/class_attributes.c: the attributes of the class itself (JVMS 4.7). Most are only checked
 * here; whoever needs one later reads it where it lies, through class_attribute. */
#include "loader/classfile/parser.h"

/* JVMS 4.7.10 */
static bool parse_source_file(Parser *parser, uint32_t length)
{
    if (length != 2)
        return reject(parser, "Wrong SourceFile attribute length");
    unsigned index = take_u2(parser);
    if (tag_at(parser, index) != CONSTANT_UTF8)
        return reject(parser, "Invalid SourceFile attribute at constant pool index %u", index);
    parser->draft->source_file = utf8_at(parser, index);
    return true;
}

static bool parse_inner_class(Parser *parser, KeySet *seen)
{
    unsigned inner = take_u2(parser), outer = take_u2(parser), name = take_u2(parser);
    if (tag_at(parser, inner) != CONSTANT_CLASS)
        return reject(parser, "inner_class_info_index %u has bad constant type", inner);
    if (outer != 0 && tag_at(parser, outer) != CONSTANT_CLASS)
        return reject(parser, "outer_class_info_index %u has bad constant type", outer);
    if (outer != 0 && pool_text(&parser->draft->pool, outer)->text[0] == '[')
        return reject(parser, "Outer class is an array class");
    if (name != 0 && tag_at(parser, name) != CONSTANT_UTF8)
        return reject(parser, "inner_name_index %u has bad constant type", name);
    if (inner == outer)
        return reject(parser, "Class is both outer and inner class");

    uint16_t access;
    if (!take_class_modifiers(parser, ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC, &access))
        return false;
    uint64_t key = (uint64_t)inner << 48 | (uint64_t)outer << 32 | name << 16 | access;
    return key_set_add(seen, key) || parser->version < 49 ||
           reject(parser, "Duplicate entry in InnerClasses attribute");
}

/* JVMS 4.7.6. Old compilers got the length wrong. */
static bool parse_inner_classes(Parser *parser, uint32_t length)
{
    const uint8_t *start = parser->at;
    unsigned count = take_count(parser, 8);
    KeySet seen = key_set_new(parser, count);
    for (unsigned i = 0; i < count; i++) {
        if (!parse_inner_class(parser, &seen))
            return false;
    }
    if (parser->version >= 49 && length != 2 + 8 * count)
        return reject(parser, "Wrong InnerClasses attribute length");
    parser->at = start;
    return take(parser, length) != NULL;
}

/* JVMS 4.7.7 */
static bool parse_enclosing_method(Parser *parser, uint32_t length)
{
    if (length != 4)
        return reject(parser, "Wrong EnclosingMethod attribute length %u", length);
    unsigned holder = take_u2(parser), method = take_u2(parser);
    if (holder == 0)
        return reject(parser, "Invalid class index in EnclosingMethod attribute");
    if (tag_at(parser, holder) != CONSTANT_CLASS)
        return reject(parser, "Invalid or out-of-bounds class index in EnclosingMethod attribute");
    if (method != 0 && tag_at(parser, method) != CONSTANT_NAME_AND_TYPE)
        return reject(parser, "Invalid or out-of-bounds method index in EnclosingMethod attribute");
    return true;
}

/* JVMS table 4.4-C */
static bool is_loadable(ConstantTag tag)
{
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

/* JVMS 4.7.23 */
static bool parse_bootstrap_methods(Parser *parser, uint32_t length)
{
    const uint8_t *at = take(parser, length), *end = parser->at;
    if (at == NULL || length < 2)
        return reject(parser, "Invalid BootstrapMethods attribute length %u", length);
    unsigned count = read_u2(at);
    if (count < parser->bootstraps_needed)
        return reject(parser, "Short length on BootstrapMethods");
    for (at += 2; count > 0; count--) {
        if (end - at >= 2 && tag_at(parser, read_u2(at)) != CONSTANT_METHOD_HANDLE)
            return reject(parser, "bootstrap_method_index %u has bad constant type", read_u2(at));
        if (end - at < 4 || end - at - 4 < 2 * read_u2(at + 2))
            return reject(parser,
                          "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
        unsigned arguments = read_u2(at + 2);
        for (at += 4; arguments > 0; arguments--, at += 2) {
            if (!is_loadable(tag_at(parser, read_u2(at))))
                return reject(parser, "argument_index %u has bad constant type", read_u2(at));
        }
    }
    return at == end || reject(parser, "Bad length on BootstrapMethods");
}

/* JVMS 4.7.28 */
static bool parse_nest_host(Parser *parser, const Attributes *walk)
{
    if (attribute_seen(walk, ATTRIBUTE_NestMembers))
        return reject(parser, "Conflicting NestMembers and NestHost attributes");
    if (walk->length != 2)
        return reject(parser, "Wrong NestHost attribute length");
    unsigned index = take_u2(parser);
    return tag_at(parser, index) == CONSTANT_CLASS ||
           reject(parser, "Nest-host class_info_index %u has bad constant type", index);
}

/* JVMS 4.7.29, 4.7.31 */
static bool parse_class_list(Parser *parser, uint32_t length, const char *attribute, const char *element)
{
    unsigned count = take_count(parser, 2);
    for (unsigned i = 0; i < count; i++) {
        unsigned index = take_u2(parser);
        if (tag_at(parser, index) != CONSTANT_CLASS)
            return reject(parser, "%s class_info_index %u has bad constant type", element, index);
    }
    return length == 2 + 2 * count || reject(parser, "Wrong %s attribute length", attribute);
}

static bool parse_record_component(Parser *parser)
{
    unsigned name = take_u2(parser), descriptor = take_u2(parser);
    if (tag_at(parser, name) != CONSTANT_UTF8)
        return reject(parser, "Invalid constant pool index %u for name in Record attribute", name);
    if (!check_field_name(parser, name))
        return false;
    if (tag_at(parser, descriptor) != CONSTANT_UTF8)
        return reject(parser, "Invalid constant pool index %u for descriptor in Record attribute",
                      descriptor);
    if (!check_field_descriptor(parser, name, descriptor))
        return false;
    /* None of a component's attributes needs context, so one step reads them all. */
    Attributes walk = attributes_begin(parser, IN_COMPONENT);
    attributes_next(parser, &walk);
    return !parser->failed;
}

/* JVMS 4.7.30 */
static bool parse_record(Parser *parser, uint32_t length)
{
    const uint8_t *start = parser->at;
    for (unsigned count = take_count(parser, 6); count > 0; count--) {
        if (!parse_record_component(parser))
            return false;
    }
    return length == (size_t)(parser->at - start) || reject(parser, "Record attribute has wrong length");
}

static bool parse_class_attribute(Parser *parser, const Attributes *walk)
{
    if (walk->kind == ATTRIBUTE_SourceFile)
        return parse_source_file(parser, walk->length);
    if (!parser->checked)
        return take(parser, walk->length) != NULL;

    switch (walk->kind) {
    case ATTRIBUTE_InnerClasses:
        return parse_inner_classes(parser, walk->length);
    case ATTRIBUTE_EnclosingMethod:
        return parse_enclosing_method(parser, walk->length);
    case ATTRIBUTE_BootstrapMethods:
        return parse_bootstrap_methods(parser, walk->length);
    case ATTRIBUTE_NestHost:
        return parse_nest_host(parser, walk);
    case ATTRIBUTE_NestMembers:
        if (attribute_seen(walk, ATTRIBUTE_NestHost))
            return reject(parser, "Conflicting NestHost and NestMembers attributes");
        return parse_class_list(parser, walk->length, "NestMembers", "Nest member");
    case ATTRIBUTE_PermittedSubclasses:
        if (parser->draft->access & ACC_FINAL)
            return reject_as(parser, "PermittedSubclasses attribute in final class file %s", parser->name);
        return parse_class_list(parser, walk->length, "PermittedSubclasses", "Permitted subclass");
    default:
        vm_assert(walk->kind == ATTRIBUTE_Record);
        return parse_record(parser, walk->length);
    }
}

bool parse_class_attributes(Parser *parser)
{
    Class *draft = parser->draft;
    Attributes walk = attributes_begin(parser, IN_CLASS);
    while (attributes_next(parser, &walk))
        parse_class_attribute(parser, &walk);
    if (parser->bootstraps_needed > 0 && !attribute_seen(&walk, ATTRIBUTE_BootstrapMethods))
        return reject(parser, "Missing BootstrapMethods attribute");

    draft->attributes = walk.table;
    draft->traits |= annotation_traits(parser, &walk);
    if (attribute_seen(&walk, ATTRIBUTE_Synthetic))
        draft->access |= ACC_SYNTHETIC;
    if (attribute_seen(&walk, ATTRIBUTE_PermittedSubclasses))
        draft->traits |= CLASS_SEALED;
    const Symbol *super_name = parser->file->super_name;
    if (attribute_seen(&walk, ATTRIBUTE_Record) && (draft->access & ACC_FINAL) && super_name != NULL &&
        symbol_is(super_name, "java/lang/Record"))
        draft->traits |= CLASS_RECORD;
    return !parser->failed;
}
