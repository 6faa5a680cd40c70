/* loader/classfile/attributes.c: walking a table of attributes, and the checks that all places share
 * (JVMS 4.7). */
#include "loader/classfile/parser.h"

static const struct {
    const char *name;
    uint8_t length, places;
} standard[ATTRIBUTE_LIMIT] = {
#define ATTRIBUTE(name, places) [ATTRIBUTE_##name] = {#name, sizeof #name - 1, places},
#include "loader/classfile/attributes.def"
};

_Static_assert(ATTRIBUTE_LIMIT <= 32, "Attributes.seen has a bit for each kind");

static AttributeKind classify(const Parser *parser, const Symbol *name)
{
    for (AttributeKind kind = ATTRIBUTE_OTHER + 1; kind < ATTRIBUTE_LIMIT; kind++) {
        if (standard[kind].length == name->length &&
            memcmp(standard[kind].name, name->text, name->length) == 0)
            return parser->version >= attribute_first_version(name->text) ? kind : ATTRIBUTE_OTHER;
    }
    return ATTRIBUTE_OTHER;
}

static bool reject_name(Parser *parser, Place place, unsigned index)
{
    if (place == IN_CLASS)
        return reject(parser, "Attribute name has bad constant pool index %u", index);
    if (place == IN_FIELD)
        return reject(parser, "Invalid field attribute index %u", index);
    const char *owner = place == IN_METHOD ? "method" : place == IN_CODE ? "code" : "Record";
    return reject(parser, "Invalid %s attribute name index %u", owner, index);
}

static bool check_repeat(Parser *parser, const Attributes *walk)
{
    const char *owner = "";
    switch (walk->kind) {
    case ATTRIBUTE_OTHER:
    case ATTRIBUTE_LineNumberTable:
    case ATTRIBUTE_LocalVariableTable:
    case ATTRIBUTE_LocalVariableTypeTable:
    case ATTRIBUTE_Synthetic:
    case ATTRIBUTE_Deprecated:
    case ATTRIBUTE_ConstantValue: /* It depends on the field. */
        return true;
    case ATTRIBUTE_Code:
    case ATTRIBUTE_Exceptions:
    case ATTRIBUTE_MethodParameters:
        break;
    default:
        if (walk->place == IN_FIELD)
            owner = " for field";
        else if (walk->place == IN_METHOD)
            owner = " for method";
        else if (walk->place == IN_COMPONENT)
            owner = " for Record component";
    }
    return reject(parser, "Multiple %s attributes%s", standard[walk->kind].name, owner);
}

static bool check_marker(Parser *parser, const Attributes *walk)
{
    const char *owner = walk->place == IN_CLASS ? "classfile" : walk->place == IN_FIELD ? "field" : "method";
    return walk->length == 0 || reject(parser, "Invalid %s %s attribute length %u", standard[walk->kind].name,
                                       owner, walk->length);
}

static bool parse_signature(Parser *parser, const Attributes *walk)
{
    if (walk->length != 2 && walk->place == IN_CLASS)
        return reject(parser, "Wrong Signature attribute length %u", walk->length);
    if (walk->length != 2 && walk->place == IN_FIELD)
        return reject(parser, "Wrong size %u for field's Signature attribute", walk->length);
    if (walk->length != 2)
        return reject(parser, "Invalid Signature attribute length %u%s", walk->length,
                      walk->place == IN_COMPONENT ? " in Record component" : "");
    unsigned index = take_u2(parser);
    if (tag_at(parser, index) == CONSTANT_UTF8)
        return true;
    if (walk->place == IN_CLASS)
        return reject(parser, "Invalid constant pool index %u in Signature attribute", index);
    return reject(parser, "Invalid Signature attribute at constant pool index %u", index);
}

Attributes attributes_begin(Parser *parser, Place place)
{
    const uint8_t *table = parser->at;
    unsigned count = take_u2(parser);
    return (Attributes){.table = count == 0 ? NULL : table, .place = place, .left = count};
}

static bool take_header(Parser *parser, Attributes *walk)
{
    unsigned name = take_u2(parser);
    walk->length = take_u4(parser);
    if (tag_at(parser, name) != CONSTANT_UTF8)
        return reject_name(parser, walk->place, name);
    if (parser->facts[name].attribute == 0)
        parser->facts[name].attribute = classify(parser, utf8_at(parser, name));
    walk->kind = parser->facts[name].attribute;
    if (!(standard[walk->kind].places & walk->place))
        walk->kind = ATTRIBUTE_OTHER;
    if (attribute_seen(walk, walk->kind) && !check_repeat(parser, walk))
        return false;
    walk->seen |= 1u << walk->kind;
    return !parser->failed;
}

bool attributes_next(Parser *parser, Attributes *walk)
{
    while (walk->left > 0 && !parser->failed && take_header(parser, walk)) {
        walk->left--;
        switch (walk->kind) {
        case ATTRIBUTE_Synthetic:
        case ATTRIBUTE_Deprecated:
            check_marker(parser, walk);
            break;
        case ATTRIBUTE_Signature:
            parse_signature(parser, walk);
            break;
        case ATTRIBUTE_RuntimeVisibleAnnotations:
            walk->annotations = (Bytes){take(parser, walk->length), walk->length};
            break;
        /* The verifier or the library checks these when it reads them (JVMS 4.8). */
        case ATTRIBUTE_StackMapTable:
        case ATTRIBUTE_SourceDebugExtension:
        case ATTRIBUTE_AnnotationDefault:
        case ATTRIBUTE_RuntimeInvisibleAnnotations:
        case ATTRIBUTE_RuntimeVisibleTypeAnnotations:
        case ATTRIBUTE_RuntimeInvisibleTypeAnnotations:
        case ATTRIBUTE_RuntimeVisibleParameterAnnotations:
        case ATTRIBUTE_RuntimeInvisibleParameterAnnotations:
        case ATTRIBUTE_OTHER:
            take(parser, walk->length);
            break;
        default:
            return true;
        }
    }
    return false;
}
