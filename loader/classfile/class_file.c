/* loader/classfile/class_file.c: the ClassFile structure from top to bottom (JVMS 4.1). */
#include "loader/classfile/class_file.h"

#include "core/hash.h"
#include "core/options.h"
#include "loader/classfile/parser.h"
#include "threads/error.h"

#define MAGIC 0xcafebabe
#define PREVIEW_MINOR_VERSION 65535

static void record_error(Parser *parser, bool with_name, const char *format, va_list arguments)
{
    if (parser->failed)
        return;
    parser->failed = true;
    parser->file->refused_at = parser->at;
    Text message = {0};
    text_vprintf(&message, format, arguments);
    if (with_name)
        text_printf(&message, " in class file %s", parser->name);
    throw_new(parser->self, ERROR_ClassFormatError, "%s", text_chars(&message));
    text_release(&message);
}

bool reject(Parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_error(parser, true, format, arguments);
    va_end(arguments);
    return false;
}

bool reject_as(Parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_error(parser, false, format, arguments);
    va_end(arguments);
    return false;
}

KeySet key_set_new(Parser *parser, size_t most)
{
    size_t capacity = 2;
    while (capacity < 2 * most)
        capacity *= 2;
    return (KeySet){scratch_array(&parser->file->scratch, uint64_t, capacity), capacity - 1};
}

uint64_t *key_set_place(const KeySet *set, uint64_t key)
{
    for (size_t at = hash_of_word(key ^ key >> 32);; at++) {
        uint64_t *place = &set->keys[at & set->mask];
        if (*place == 0 || *place == key)
            return place;
    }
}

bool key_set_add(KeySet *set, uint64_t key)
{
    uint64_t *place = key_set_place(set, key);
    bool is_new = *place == 0;
    *place = key;
    return is_new;
}

static bool check_version(Parser *parser, unsigned major, unsigned minor)
{
    const char *name = parser->name;
    Thread *self = parser->self;
    const ErrorKind kind = ERROR_UnsupportedClassVersionError;
    if (major < 45)
        throw_new(self, kind, "%s (class file version %u.%u) was compiled with an invalid major version",
                  name, major, minor);
    else if (major > NEWEST_CLASS_VERSION)
        throw_new(self, kind,
                  "%s has been compiled by a more recent version of the Java Runtime (class file version "
                  "%u.%u), this version of the Java Runtime only recognizes class file versions up to %u.0",
                  name, major, minor, NEWEST_CLASS_VERSION);
    else if (major < 56 || minor == 0)
        return true;
    else if (minor != PREVIEW_MINOR_VERSION)
        throw_new(self, kind,
                  "%s (class file version %u.%u) was compiled with an invalid non-zero minor version", name,
                  major, minor);
    else if (major != NEWEST_CLASS_VERSION)
        throw_new(
            self, kind,
            "%s (class file version %u.%u) was compiled with preview features that are unsupported. This "
            "version of the Java Runtime only recognizes preview features for class file version %u.%u",
            name, major, minor, NEWEST_CLASS_VERSION, PREVIEW_MINOR_VERSION);
    else if (!options.enable_preview)
        throw_new(self, kind,
                  "Preview features are not enabled for %s (class file version %u.%u). Try running with "
                  "'--enable-preview'",
                  name, major, minor);
    return !error_pending(self);
}

static bool parse_header(Parser *parser)
{
    const uint8_t *header = take(parser, 8);
    if (header == NULL)
        return false;
    if (read_u4(header) != MAGIC) {
        parser->at = header + 4;
        return reject(parser, "Incompatible magic value %u", read_u4(header));
    }
    parser->draft->minor_version = read_u2(header + 4);
    parser->version = parser->draft->major_version = read_u2(header + 6);
    return check_version(parser, parser->version, parser->draft->minor_version);
}

static bool parse_this_class(Parser *parser)
{
    Class *draft = parser->draft;
    parser->file->body = (Bytes){parser->at, (uint32_t)(parser->end - parser->at)};
    if (!take_class_modifiers(parser, 0, &draft->access))
        return false;
    if (parser->module_tag != 0)
        return reject(parser, "Unknown constant tag %u", parser->module_tag);

    draft->this_index = take_u2(parser);
    if (tag_at(parser, draft->this_index) != CONSTANT_CLASS)
        return reject(parser, "Invalid this class index %u in constant pool", draft->this_index);
    draft->name = pool_text(&draft->pool, draft->this_index);
    if (draft->name->text[0] == '[')
        return reject(parser, "Bad class name");

    const char *expected = parser->file->expected_name;
    if (expected != NULL && !symbol_is(draft->name, expected)) {
        throw_new(parser->self, ERROR_NoClassDefFoundError, "%s (wrong name: %s)", expected,
                  draft->name->text);
        return false;
    }
    parser->name = draft->name->text;
    return true;
}

static bool parse_super_class(Parser *parser)
{
    unsigned index = take_u2(parser);
    if (index == 0 && symbol_is(parser->draft->name, "java/lang/Object"))
        return !parser->failed;
    if (tag_at(parser, index) != CONSTANT_CLASS)
        return reject(parser, "Invalid superclass index %u", index);
    parser->file->super_name = pool_text(&parser->draft->pool, index);
    return parser->file->super_name->text[0] != '[' || reject(parser, "Bad superclass name");
}

static bool parse_interfaces(Parser *parser)
{
    unsigned count = parser->draft->interface_count = take_count(parser, 2);
    const Symbol **names = scratch_array(&parser->file->scratch, const Symbol *, count);
    parser->file->interface_names = names;
    KeySet seen = key_set_new(parser, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned index = take_u2(parser);
        if (tag_at(parser, index) != CONSTANT_CLASS)
            return reject(parser, "Interface name has bad constant pool index %u", index);
        names[i] = pool_text(&parser->draft->pool, index);
        if (names[i]->text[0] == '[')
            return reject(parser, "Bad interface name");
        if (!key_set_add(&seen, (uintptr_t)names[i]))
            return reject(parser, "Duplicate interface name \"%s\"", names[i]->text);
    }
    return !parser->failed;
}

static bool check_whole(Parser *parser)
{
    const Symbol *super_name = parser->file->super_name;
    if (parser->at != parser->end)
        return reject_as(parser, "Extra bytes at the end of class file %s", parser->name);
    if (parser->draft->interface_count > 0 && symbol_is(parser->draft->name, "java/lang/Object"))
        return reject(parser, "java.lang.Object cannot implement an interface");
    if (class_is_interface(parser->draft) &&
        (super_name == NULL || !symbol_is(super_name, "java/lang/Object")))
        return reject(parser, "Interfaces must have java.lang.Object as superclass");
    return !parser->failed;
}

bool class_file_parse(Thread *self, ClassFile *file)
{
    file->draft = scratch_allocate(&file->scratch, sizeof(Class));
    Parser parser = {
        .self = self,
        .file = file,
        .draft = file->draft,
        .at = file->bytes.data,
        .end = file->bytes.data + file->bytes.length,
        .name = file->expected_name != NULL ? file->expected_name : "<Unknown>",
        .checked = file->checks != CHECK_STRUCTURE,
    };
    bool is_parsed = parse_header(&parser) && parse_constant_pool(&parser) && parse_this_class(&parser) &&
                     parse_super_class(&parser) && parse_interfaces(&parser) && parse_fields(&parser) &&
                     parse_methods(&parser) && parse_class_attributes(&parser) && check_whole(&parser);
    if (!is_parsed && !parser.failed)
        file->refused_at = parser.at;
    return is_parsed;
}
