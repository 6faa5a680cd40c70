/* loader/classfile/parser.h: what the parts of the class file parser share.
 *
 * The first error wins. Reading past the end records one and yields zeroes, so a caller need not test each
 * read: it stops at the next check that fails. A function that returns false has recorded an error. */
#pragma once

#include "loader/classfile/class_file.h"

/* What is already known about one Utf8 entry, so that nothing is worked out twice. */
typedef struct Utf8Facts {
    uint8_t attribute; /* Its AttributeKind, or 0. */
    bool is_field_name : 1, is_method_name : 1, is_field_descriptor : 1, is_method_descriptor : 1;
} Utf8Facts;

typedef struct Parser {
    Thread *self;
    ClassFile *file;
    Class *draft;
    const uint8_t *at, *end;
    const char *name; /* For messages. */
    unsigned version;
    bool checked; /* False under CHECK_STRUCTURE. */
    bool failed;
    Utf8Facts *facts;
    uint8_t module_tag;         /* The first tag that only a module's class file may have, or 0. */
    unsigned bootstraps_needed; /* One more than the largest index into BootstrapMethods. */
} Parser;

/* Records a ClassFormatError. The first appends " in class file NAME" to the message. */
COLD bool reject(Parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);
COLD bool reject_as(Parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);

/* Returns the next `count` bytes, or NULL. */
ALWAYS_INLINE const uint8_t *take(Parser *parser, size_t count)
{
    if (unlikely(count > (size_t)(parser->end - parser->at))) {
        parser->at = parser->end;
        reject_as(parser, "Truncated class file");
        return NULL;
    }
    parser->at += count;
    return parser->at - count;
}

ALWAYS_INLINE uint8_t take_u1(Parser *parser)
{
    const uint8_t *at = take(parser, 1);
    return at == NULL ? 0 : *at;
}

ALWAYS_INLINE uint16_t take_u2(Parser *parser)
{
    const uint8_t *at = take(parser, 2);
    return at == NULL ? 0 : read_u2(at);
}

ALWAYS_INLINE uint32_t take_u4(Parser *parser)
{
    const uint8_t *at = take(parser, 4);
    return at == NULL ? 0 : read_u4(at);
}

/* Reads a count, and checks that as many rows of at least `row_size` bytes can follow. */
ALWAYS_INLINE uint16_t take_count(Parser *parser, size_t row_size)
{
    uint16_t count = take_u2(parser);
    if (take(parser, count * row_size) == NULL)
        return 0;
    parser->at -= count * row_size;
    return count;
}

/* CONSTANT_UNUSABLE for an index that is out of range. */
ALWAYS_INLINE ConstantTag tag_at(const Parser *parser, unsigned index)
{
    return index < parser->draft->pool.count ? parser->draft->pool.tags[index] : CONSTANT_UNUSABLE;
}

ALWAYS_INLINE const Symbol *utf8_at(const Parser *parser, unsigned index)
{
    return pool_utf8(&parser->draft->pool, index);
}

/* A set of numbers other than zero, in scratch memory, for finding duplicates. */
typedef struct KeySet {
    uint64_t *keys;
    size_t mask;
} KeySet;

KeySet key_set_new(Parser *parser, size_t most);
uint64_t *key_set_place(const KeySet *set, uint64_t key); /* Holds `key`, or 0 where it belongs. */
bool key_set_add(KeySet *set, uint64_t key);              /* False if it was there. */

/* constant_pool.c */
bool parse_constant_pool(Parser *parser);

/* names.c. Each takes the indices of Utf8 entries. */
bool check_class_name(Parser *parser, unsigned name);
bool check_field_name(Parser *parser, unsigned name);
bool check_method_name(Parser *parser, unsigned name);
bool check_field_descriptor(Parser *parser, unsigned name, unsigned descriptor);
bool check_method_descriptor(Parser *parser, unsigned name, unsigned descriptor); /* `name` may be 0. */

/* Whether a method descriptor suits the name, if that is <init> or <clinit>. */
bool check_special_name(Parser *parser, unsigned name, unsigned descriptor);
bool reject_descriptor(Parser *parser, const char *what, unsigned name, unsigned descriptor);

/* modifiers.c */
bool take_class_modifiers(Parser *parser, unsigned also_allowed, uint16_t *access);
bool check_field_modifiers(Parser *parser, unsigned access);
bool check_method_modifiers(Parser *parser, const Method *method);

/* attributes.c */
typedef enum AttributeKind {
    ATTRIBUTE_OTHER = 1, /* Unknown, out of place or too new: skipped. */
#define ATTRIBUTE(name, places) ATTRIBUTE_##name,
#include "loader/classfile/attributes.def"
    ATTRIBUTE_LIMIT
} AttributeKind;

typedef enum Place { IN_CLASS = 1, IN_FIELD = 2, IN_METHOD = 4, IN_CODE = 8, IN_COMPONENT = 16 } Place;

/* A walk over one table of attributes. */
typedef struct Attributes {
    const uint8_t *table; /* NULL if it is empty. */
    Place place;
    unsigned left;
    uint32_t seen; /* One bit for each kind. */
    AttributeKind kind;
    uint32_t length;
    Bytes annotations; /* RuntimeVisibleAnnotations, if seen. */
} Attributes;

Attributes attributes_begin(Parser *parser, Place place);

/* Deals with the attributes that need no context, and stops at the body of the next that does, which the
 * caller must read. Returns false at the end, or after an error. */
bool attributes_next(Parser *parser, Attributes *walk);

static inline bool attribute_seen(const Attributes *walk, AttributeKind kind)
{
    return (walk->seen >> kind & 1) != 0;
}

/* annotations.c. Returns the traits that the VM's annotations give a class, field or method. */
unsigned annotation_traits(const Parser *parser, const Attributes *walk);

/* members.c, code.c, class_attributes.c */
bool parse_fields(Parser *parser);
bool parse_methods(Parser *parser);
bool parse_code(Parser *parser, Method *method, uint32_t length);
bool parse_class_attributes(Parser *parser);
