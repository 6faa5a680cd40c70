/* loader/verifier/types.h: the verifier's type system (JVMS 4.10.1.2).
 *
 * A class is known by its name alone, and is loaded only when a question cannot be answered without it.
 * Every function that may load May GC; if loading fails it answers "no", with the exception pending. */
#pragma once

#include "core/class.h"
#include "core/scratch.h"

/* A Kind, the dimensions of an array, and a detail that depends on the kind. Equal types are equal numbers,
 * and a type with no dimensions or detail is its Kind. */
typedef uint64_t Type;

typedef enum Kind {
    KIND_TOP,
    KIND_INT,
    KIND_FLOAT,
    KIND_LONG,
    KIND_DOUBLE,
    KIND_LONG_SECOND, /* The second slot of a long. */
    KIND_DOUBLE_SECOND,
    KIND_RETURN_ADDRESS, /* The detail is the subroutine's first bci. */
    KIND_NULL,
    KIND_CLASS,           /* Or an array of them. The detail is an index into `names`. */
    KIND_PRIMITIVE_ARRAY, /* The detail is the element's descriptor letter. */
    KIND_UNINITIALIZED_THIS,
    KIND_UNINITIALIZED, /* The detail is the bci of the `new`. */

    /* These are only ever expected; no value has them. */
    KIND_ANY_REFERENCE,
    KIND_ANY_CATEGORY_1,
    KIND_ANY_CATEGORY_2,
    KIND_NOTHING, /* What a void method returns. */
} Kind;

#define ONE_DIMENSION ((Type)1 << 8)

static inline Type make_type(Kind kind, unsigned dimensions, uint32_t detail)
{
    return kind | dimensions * ONE_DIMENSION | (Type)detail << 32;
}

static inline Kind kind_of(Type type)
{
    return (uint8_t)type;
}

static inline unsigned dimensions_of(Type type)
{
    return (uint16_t)(type >> 8);
}

static inline uint32_t detail_of(Type type)
{
    return (uint32_t)(type >> 32);
}

static inline bool is_category_2(Type type)
{
    return type == KIND_LONG || type == KIND_DOUBLE;
}

static inline bool is_second_half(Type type)
{
    return type == KIND_LONG_SECOND || type == KIND_DOUBLE_SECOND;
}

static inline Type second_half_of(Type type)
{
    return type + (KIND_LONG_SECOND - KIND_LONG);
}

static inline bool is_uninitialized(Type type)
{
    return type == KIND_UNINITIALIZED_THIS || kind_of(type) == KIND_UNINITIALIZED;
}

/* Null, or an initialised object or array. */
static inline bool is_usable_reference(Type type)
{
    return kind_of(type) >= KIND_NULL && kind_of(type) <= KIND_PRIMITIVE_ARRAY;
}

static inline bool is_reference_array(Type type)
{
    return dimensions_of(type) > (kind_of(type) == KIND_PRIMITIVE_ARRAY ? 1 : 0);
}

typedef struct TypeName {
    const char *text;
    uint32_t length, hash;
    Class *loaded; /* NULL until it is needed. */
    bool inferred; /* Found as a superclass, so the name may mean another class to this loader. */
} TypeName;

/* A descriptor as types. A field's has no parameters. */
typedef struct Signature {
    Type result;
    unsigned parameter_count, parameter_slots;
    Type parameters[];
} Signature;

/* The types that one class mentions. Each pool entry is read at most once. */
typedef struct Types {
    Thread *self;
    Class *klass;
    Type this_type, object, throwable;
    bool inferring; /* HotSpot's two verifiers differ in a few corners, and programs can tell. */

    VECTOR(TypeName) names;
    uint32_t *buckets; /* An open hash table of indexes into `names`, plus one. */
    uint32_t bucket_count;
    Type *pool_classes;
    const Signature **pool_signatures;
    Scratch memory;
} Types;

void types_create(Types *types, Thread *self, Class *klass);
void types_release(Types *types);

/* `name` is in class file form, and lasts as long as `types`. */
Type types_named(Types *types, const char *name);

/* The type that a Class entry names, and the descriptor of a field, method or dynamic entry. */
Type types_pool_class(Types *types, unsigned index);
const Signature *types_pool_signature(Types *types, unsigned index);
const Signature *types_parse_signature(Types *types, const Symbol *descriptor);

/* Whether `type` is the class, not an array, that has this name. */
bool types_is_named(const Types *types, Type type, const Symbol *name);

/* Loads a class that is not an array. Returns NULL with an exception pending. */
Class *types_load(Types *types, Type type);

bool types_are_compatible(Types *types, Type from, Type to);

/* isAssignable. Any object passes for any interface: invokeinterface checks its receiver when it runs. */
static inline bool types_assignable(Types *types, Type from, Type to)
{
    return from == to || types_are_compatible(types, from, to);
}

/* The most specific type that both are assignable to (JVMS 4.10.2.2), which may be top. */
Type types_merge(Types *types, Type known, Type arriving);

void types_print(const Types *types, Text *out, Type type);
