/* loader/classfile/names.c: the grammar of text, names and descriptors (JVMS 4.2, 4.3, 4.4.7). */
#include "loader/classfile/parser.h"

typedef enum NameKind { NAME_OF_CLASS, NAME_OF_FIELD, NAME_OF_METHOD } NameKind;

/* Skips ASCII other than NUL, eight bytes at a time. */
static const uint8_t *skip_plain_words(const uint8_t *at, const uint8_t *end)
{
    for (uint64_t word; end - at >= 8; at += 8) {
        memcpy(&word, at, 8);
        if ((word | (word - UINT64_C(0x0101010101010101))) & UINT64_C(0x8080808080808080))
            break;
    }
    return at;
}

bool utf8_is_valid(const uint8_t *text, size_t length, bool allow_overlong)
{
    const uint8_t *end = text + length;
    for (const uint8_t *at = skip_plain_words(text, end); at < end;) {
        unsigned first = *at++;
        if (first > 0 && first < 0x80)
            continue;
        if (first < 0xc0 || first >= 0xf0)
            return false;
        unsigned more = first < 0xe0 ? 1 : 2, value = first & 0x1f;
        for (unsigned i = 0; i < more; i++) {
            if (at == end || (*at & 0xc0) != 0x80)
                return false;
            value = value << 6 | (*at++ & 0x3f);
        }
        bool overlong = more == 1 ? value != 0 && value < 0x80 : value < 0x800;
        if (overlong && !allow_overlong)
            return false;
    }
    return true;
}

/* JVMS 4.2.2, and 4.2.1 for the slashes of a class name. */
static bool is_unqualified_name(const char *name, size_t length, NameKind kind)
{
    for (size_t i = 0; i < length; i++) {
        switch (name[i]) {
        case '.':
        case ';':
        case '[':
            return false;
        case '/':
            if (kind != NAME_OF_CLASS || i == 0 || i == length - 1 || name[i + 1] == '/')
                return false;
            break;
        case '<':
        case '>':
            if (kind == NAME_OF_METHOD)
                return false;
            break;
        default:
            break;
        }
    }
    return length > 0;
}

/* Before version 49, names were Java identifiers. Every character beyond ASCII passes for a letter here. */
static bool is_identifier(const char *name, size_t length, NameKind kind)
{
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)name[i];
        bool letter = c >= 0x80 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$';
        bool digit = c >= '0' && c <= '9' && i > 0;
        bool slash = c == '/' && kind == NAME_OF_CLASS && (i == 0 || name[i - 1] != '/');
        if (!letter && !digit && !slash)
            return false;
    }
    return length > 0;
}

static bool is_name(const Parser *parser, const char *name, size_t length, NameKind kind)
{
    return parser->version >= 49 ? is_unqualified_name(name, length, kind)
                                 : is_identifier(name, length, kind);
}

/* Returns the end of the field type at `type`, or NULL if there is none. */
static const char *skip_field_type(Parser *parser, const char *type)
{
    const char *element = type;
    while (*element == '[')
        element++;
    if (element - type > MOST_DIMENSIONS) {
        reject(parser, "Array type descriptor has more than 255 dimensions");
        return NULL;
    }
    if (*element != 'L')
        return type_of_letter(*element) <= TYPE_LONG ? element + 1 : NULL;

    const char *end = strchr(element, ';');
    if (end == NULL)
        return NULL;
    if (is_name(parser, element + 1, (size_t)(end - element - 1), NAME_OF_CLASS))
        return end + 1;
    if (parser->version >= 49)
        reject(parser, "Class name is empty or contains illegal character in descriptor");
    return NULL;
}

static bool is_field_type(Parser *parser, const char *type)
{
    const char *end = skip_field_type(parser, type);
    return end != NULL && *end == '\0';
}

static bool is_method_type(Parser *parser, const char *type)
{
    if (*type++ != '(')
        return false;
    while (type != NULL && *type != ')')
        type = skip_field_type(parser, type);
    return type != NULL && (strcmp(type, ")V") == 0 || is_field_type(parser, type + 1));
}

/* An array's name is a descriptor, which the rest of the VM reads without care, so it is always checked. */
bool check_class_name(Parser *parser, unsigned name)
{
    const Symbol *symbol = utf8_at(parser, name);
    bool legal = symbol->text[0] == '[' ? is_field_type(parser, symbol->text)
                                        : parser->file->checks != CHECK_ALL ||
                                              is_name(parser, symbol->text, symbol->length, NAME_OF_CLASS);
    return legal || reject(parser, "Illegal class name \"%s\"", symbol->text);
}

bool check_field_name(Parser *parser, unsigned name)
{
    if (parser->file->checks != CHECK_ALL || parser->facts[name].is_field_name)
        return true;
    const Symbol *symbol = utf8_at(parser, name);
    parser->facts[name].is_field_name = true;
    return is_name(parser, symbol->text, symbol->length, NAME_OF_FIELD) ||
           reject_as(parser, "Illegal field name \"%s\" in class %s", symbol->text, parser->name);
}

bool check_method_name(Parser *parser, unsigned name)
{
    if (parser->file->checks != CHECK_ALL || parser->facts[name].is_method_name)
        return true;
    const Symbol *symbol = utf8_at(parser, name);
    parser->facts[name].is_method_name = true;
    return is_name(parser, symbol->text, symbol->length, NAME_OF_METHOD) || symbol_is(symbol, "<init>") ||
           symbol_is(symbol, "<clinit>") ||
           reject_as(parser, "Illegal method name \"%s\" in class %s", symbol->text, parser->name);
}

bool reject_descriptor(Parser *parser, const char *what, unsigned name, unsigned descriptor)
{
    return reject_as(parser, "%s \"%s\" in class %s has illegal signature \"%s\"", what,
                     name == 0 ? "type" : utf8_at(parser, name)->text, parser->name,
                     utf8_at(parser, descriptor)->text);
}

bool check_field_descriptor(Parser *parser, unsigned name, unsigned descriptor)
{
    if (!parser->checked || parser->facts[descriptor].is_field_descriptor)
        return true;
    parser->facts[descriptor].is_field_descriptor = true;
    return is_field_type(parser, utf8_at(parser, descriptor)->text) ||
           reject_descriptor(parser, "Field", name, descriptor);
}

/* JVMS 2.9 */
static bool suits_special_name(const Parser *parser, const Symbol *name, const Symbol *descriptor)
{
    if (parser->version >= 51 && symbol_is(name, "<clinit>"))
        return symbol_is(descriptor, "()V");
    return name->text[0] != '<' || descriptor->text[descriptor->length - 1] == 'V';
}

bool check_method_descriptor(Parser *parser, unsigned name, unsigned descriptor)
{
    if (!parser->checked)
        return true;
    const Symbol *symbol = utf8_at(parser, descriptor);
    if (!parser->facts[descriptor].is_method_descriptor && !is_method_type(parser, symbol->text))
        return reject_descriptor(parser, "Method", name, descriptor);
    parser->facts[descriptor].is_method_descriptor = true;
    return true;
}

bool check_special_name(Parser *parser, unsigned name, unsigned descriptor)
{
    return !parser->checked ||
           suits_special_name(parser, utf8_at(parser, name), utf8_at(parser, descriptor)) ||
           reject_descriptor(parser, "Method", name, descriptor);
}
