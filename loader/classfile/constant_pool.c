/* loader/classfile/constant_pool.c: reading and checking the constant pool (JVMS 4.4). */
#include "loader/classfile/parser.h"

#include <stdlib.h>

enum { CONSTANT_MODULE = 19, CONSTANT_PACKAGE = 20 };

static bool check_tag_version(Parser *parser, unsigned tag, unsigned first_version)
{
    return parser->version >= first_version ||
           reject(parser, "Class file version does not support constant tag %u", tag);
}

static bool take_utf8(Parser *parser, Constant *entry, SymbolRequest *request)
{
    unsigned length = take_u2(parser);
    const uint8_t *text = take(parser, length);
    if (text == NULL)
        return false;
    if (parser->checked && !utf8_is_valid(text, length, parser->version <= 47))
        return reject(parser, "Illegal UTF8 string in constant pool");
    *request = (SymbolRequest){.text = (const char *)text, .result = &entry->utf8, .length = length};
    return true;
}

static void take_operands(Parser *parser, Constant *entry)
{
    uint32_t both = take_u4(parser);
    entry->first = both >> 16;
    entry->second = (uint16_t)both;
}

static bool take_entries(Parser *parser, uint8_t *tags, Constant *entries, unsigned count)
{
    SymbolRequest *requests = native_resize(NULL, count * sizeof(SymbolRequest));
    size_t request_count = 0;
    for (unsigned index = 1; index < count && !parser->failed; index++) {
        Constant *entry = &entries[index];
        unsigned tag = tags[index] = take_u1(parser);
        switch (tag) {
        case CONSTANT_UTF8:
            request_count += take_utf8(parser, entry, &requests[request_count]);
            break;
        case CONSTANT_INTEGER:
        case CONSTANT_FLOAT:
            entry->bits = take_u4(parser);
            break;
        case CONSTANT_LONG:
        case CONSTANT_DOUBLE:
            if (index == count - 1)
                reject(parser, "Invalid constant pool entry %u", index);
            entry->bits = (uint64_t)take_u4(parser) << 32;
            entry->bits |= take_u4(parser);
            index++;
            break;
        case CONSTANT_CLASS:
        case CONSTANT_STRING:
            entry->first = take_u2(parser);
            break;
        case CONSTANT_FIELDREF:
        case CONSTANT_METHODREF:
        case CONSTANT_INTERFACE_METHODREF:
        case CONSTANT_NAME_AND_TYPE:
            take_operands(parser, entry);
            break;
        case CONSTANT_METHOD_HANDLE:
            check_tag_version(parser, tag, 51);
            entry->first = take_u1(parser);
            entry->second = take_u2(parser);
            break;
        case CONSTANT_METHOD_TYPE:
            check_tag_version(parser, tag, 51);
            entry->first = take_u2(parser);
            break;
        case CONSTANT_DYNAMIC:
        case CONSTANT_INVOKE_DYNAMIC:
            check_tag_version(parser, tag, tag == CONSTANT_DYNAMIC ? 55 : 51);
            take_operands(parser, entry);
            parser->bootstraps_needed = MAX_OF(parser->bootstraps_needed, entry->first + 1u);
            break;
        default:
            if ((tag != CONSTANT_MODULE && tag != CONSTANT_PACKAGE) || parser->version < 53)
                reject(parser, "Unknown constant tag %u", tag);
            /* The error waits for the access flags, because module-info.class gets one of its own. */
            take_u2(parser);
            if (parser->module_tag == 0)
                parser->module_tag = (uint8_t)tag;
        }
    }
    if (!parser->failed)
        symbols_intern(parser->file->symbols, requests, request_count);
    free(requests);
    return !parser->failed;
}

static bool expect(Parser *parser, unsigned index, ConstantTag tag)
{
    return tag_at(parser, index) == tag || reject(parser, "Invalid constant pool index %u", index);
}

static bool check_handle_target(Parser *parser, unsigned index, unsigned kind, unsigned target)
{
    if (target == 0 || target >= parser->draft->pool.count)
        return reject(parser, "Invalid constant pool index %u", target);
    ConstantTag tag = tag_at(parser, target);
    const char *wanted;
    bool fits;
    if (kind >= REF_GET_FIELD && kind <= REF_PUT_STATIC) {
        wanted = "a field";
        fits = tag == CONSTANT_FIELDREF;
    } else if (kind >= REF_INVOKE_VIRTUAL && kind <= REF_NEW_INVOKE_SPECIAL) {
        bool either = parser->version >= 52 && (kind == REF_INVOKE_STATIC || kind == REF_INVOKE_SPECIAL);
        wanted = "a method";
        fits = tag == CONSTANT_METHODREF || (either && tag == CONSTANT_INTERFACE_METHODREF);
    } else if (kind == REF_INVOKE_INTERFACE) {
        wanted = "an interface method";
        fits = tag == CONSTANT_INTERFACE_METHODREF;
    } else {
        return reject(parser, "Bad method handle kind at constant pool index %u", index);
    }
    return fits || reject_as(parser, "Invalid constant pool index %u in class file %s (not %s)", target,
                             parser->name, wanted);
}

/* The entries that this one names are of the right kinds. */
static bool check_operands(Parser *parser, unsigned index)
{
    Constant entry = parser->draft->pool.entries[index];
    switch (tag_at(parser, index)) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        return expect(parser, entry.first, CONSTANT_UTF8);
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
        return expect(parser, entry.first, CONSTANT_CLASS) &&
               expect(parser, entry.second, CONSTANT_NAME_AND_TYPE);
    case CONSTANT_NAME_AND_TYPE:
        return expect(parser, entry.first, CONSTANT_UTF8) && expect(parser, entry.second, CONSTANT_UTF8);
    case CONSTANT_METHOD_HANDLE:
        return check_handle_target(parser, index, entry.first, entry.second);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        return expect(parser, entry.second, CONSTANT_NAME_AND_TYPE);
    default:
        return true;
    }
}

static bool check_not_empty(Parser *parser, unsigned index)
{
    return utf8_at(parser, index)->length > 0 ||
           reject_as(parser, "Illegal zero length constant pool entry at %u in class %s", index,
                     parser->name);
}

static bool check_name_and_type(Parser *parser, unsigned name, unsigned descriptor)
{
    if (!check_not_empty(parser, descriptor) || !check_not_empty(parser, name))
        return false;
    if (utf8_at(parser, descriptor)->text[0] == '(')
        return check_method_name(parser, name) && check_method_descriptor(parser, name, descriptor) &&
               (!JDK_CHECKS_UNUSED_NAMES || check_special_name(parser, name, descriptor));
    return check_field_name(parser, name) && check_field_descriptor(parser, name, descriptor);
}

/* The NameAndType that `entry` names describes a method, or else a field. */
static bool check_member_kind(Parser *parser, Constant entry, bool method, const char *what)
{
    Constant member = parser->draft->pool.entries[entry.second];
    return (utf8_at(parser, member.second)->text[0] == '(') == method ||
           reject_descriptor(parser, what, member.first, member.second);
}

static bool check_method_reference(Parser *parser, Constant entry)
{
    unsigned name = parser->draft->pool.entries[entry.second].first;
    if (!check_member_kind(parser, entry, true, "Method"))
        return false;
    if (utf8_at(parser, name)->text[0] == '<' && !symbol_is(utf8_at(parser, name), "<init>"))
        return reject(parser, "Bad method name at constant pool index %u", name);
    return check_special_name(parser, name, parser->draft->pool.entries[entry.second].second);
}

static bool check_handle_name(Parser *parser, unsigned kind, unsigned target)
{
    const Constant *entries = parser->draft->pool.entries;
    unsigned name = entries[entries[target].second].first;
    bool wants_constructor = kind == REF_NEW_INVOKE_SPECIAL;
    if (kind < REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE ||
        symbol_is(utf8_at(parser, name), "<init>") == wants_constructor)
        return true;
    return reject(parser, "Bad %s name at constant pool index %u",
                  wants_constructor ? "constructor" : "method", name);
}

/* The names and descriptors that this entry leads to are well formed. */
static bool check_text(Parser *parser, unsigned index)
{
    Constant entry = parser->draft->pool.entries[index];
    switch (tag_at(parser, index)) {
    case CONSTANT_CLASS:
        return check_class_name(parser, entry.first);
    case CONSTANT_NAME_AND_TYPE:
        return check_name_and_type(parser, entry.first, entry.second);
    case CONSTANT_FIELDREF:
        return check_member_kind(parser, entry, false, "Field");
    case CONSTANT_DYNAMIC:
        return check_member_kind(parser, entry, false, "CONSTANT_Dynamic");
    case CONSTANT_METHODREF:
        return check_method_reference(parser, entry);
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_INVOKE_DYNAMIC:
        return check_member_kind(parser, entry, true, "Method");
    case CONSTANT_METHOD_HANDLE:
        return check_handle_name(parser, entry.first, entry.second);
    case CONSTANT_METHOD_TYPE:
        return check_method_descriptor(parser, 0, entry.first);
    default:
        return true;
    }
}

static bool check_each(Parser *parser, bool (*check)(Parser *parser, unsigned index))
{
    for (unsigned index = 1; index < parser->draft->pool.count; index++) {
        if (!check(parser, index)) {
            parser->file->refused_constant = index;
            return false;
        }
    }
    return true;
}

bool parse_constant_pool(Parser *parser)
{
    Scratch *scratch = &parser->file->scratch;
    unsigned count = take_u2(parser);
    if (count == 0)
        return reject(parser, "Illegal constant pool size 0");
    uint8_t *tags = scratch_array(scratch, uint8_t, count);
    Constant *entries = scratch_array(scratch, Constant, count);
    parser->facts = scratch_array(scratch, Utf8Facts, count);
    parser->draft->pool = (ConstantPool){.count = (uint16_t)count, .tags = tags, .entries = entries};
    if (!take_entries(parser, tags, entries, count))
        return false;
    if (parser->module_tag != 0)
        return true;
    return check_each(parser, check_operands) && (!parser->checked || check_each(parser, check_text));
}
