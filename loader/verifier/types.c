/* loader/verifier/types.c: naming, comparing and merging verification types. */
#include "loader/verifier/types.h"

#include "core/hash.h"
#include "loader/loader.h"
#include "threads/error.h"

#include <stdlib.h>

#define FIRST_BUCKET_COUNT 64

/* Returns the bucket that holds this name, or else the empty one where it belongs. */
static uint32_t *find_bucket(const Types *types, const TypeName *wanted)
{
    for (uint32_t at = wanted->hash;; at++) {
        uint32_t *bucket = &types->buckets[at & (types->bucket_count - 1)];
        if (*bucket == 0)
            return bucket;
        const TypeName *name = &types->names.items[*bucket - 1];
        if (name->hash == wanted->hash && name->length == wanted->length &&
            memcmp(name->text, wanted->text, name->length) == 0)
            return bucket;
    }
}

static void resize_buckets(Types *types, uint32_t count)
{
    types->bucket_count = count;
    types->buckets = scratch_array(&types->memory, uint32_t, count);
    for (uint32_t index = 0; index < types->names.count; index++) {
        if (!types->names.items[index].inferred)
            *find_bucket(types, &types->names.items[index]) = index + 1;
    }
}

static Type class_type(Types *types, const char *text, size_t length)
{
    if (types->names.count * 2 >= types->bucket_count)
        resize_buckets(types, types->bucket_count * 4);
    TypeName name = {.text = text, .length = (uint32_t)length, .hash = hash_text(text, length)};
    uint32_t *bucket = find_bucket(types, &name);
    if (*bucket == 0) {
        vector_push(&types->names, name);
        *bucket = (uint32_t)types->names.count;
    }
    return make_type(KIND_CLASS, 0, *bucket - 1);
}

static TypeName *name_of(const Types *types, Type type)
{
    return &types->names.items[detail_of(type)];
}

/* Reads one type of a descriptor, and moves `*cursor` past it. */
static Type read_type(Types *types, const char **cursor)
{
    unsigned dimensions = 0;
    for (; **cursor == '['; (*cursor)++)
        dimensions++;
    char letter = *(*cursor)++;
    if (letter == 'L') {
        const char *name = *cursor, *end = strchr(name, ';');
        *cursor = end + 1;
        return class_type(types, name, (size_t)(end - name)) + dimensions * ONE_DIMENSION;
    }
    if (dimensions > 0)
        return make_type(KIND_PRIMITIVE_ARRAY, dimensions, (uint32_t)letter);
    switch (letter) {
    case 'F':
        return KIND_FLOAT;
    case 'J':
        return KIND_LONG;
    case 'D':
        return KIND_DOUBLE;
    case 'V':
        return KIND_NOTHING;
    default:
        return KIND_INT;
    }
}

Type types_named(Types *types, const char *name)
{
    return *name == '[' ? read_type(types, &name) : class_type(types, name, strlen(name));
}

static Type type_of_class(Types *types, const Class *klass)
{
    return class_type(types, klass->name->text, klass->name->length);
}

void types_create(Types *types, Thread *self, Class *klass)
{
    *types = (Types){.self = self, .klass = klass};
    types->pool_classes = scratch_array(&types->memory, Type, klass->pool.count);
    types->pool_signatures = scratch_array(&types->memory, const Signature *, klass->pool.count);
    resize_buckets(types, FIRST_BUCKET_COUNT);
    types->object = types_named(types, "java/lang/Object");
    types->throwable = types_named(types, "java/lang/Throwable");

    /* A hidden class has a name that no other entry or descriptor can spell. */
    types->this_type = type_of_class(types, klass);
    types->pool_classes[klass->this_index] = types->this_type;
    name_of(types, types->this_type)->loaded = klass;
}

void types_release(Types *types)
{
    free(types->names.items);
    scratch_release(&types->memory);
}

Type types_pool_class(Types *types, unsigned index)
{
    if (types->pool_classes[index] == KIND_TOP)
        types->pool_classes[index] = types_named(types, pool_text(&types->klass->pool, index)->text);
    return types->pool_classes[index];
}

const Signature *types_parse_signature(Types *types, const Symbol *descriptor)
{
    enum { MOST_PARAMETERS = 255 };
    Type parameters[MOST_PARAMETERS + 1];
    unsigned count = 0, slots = 0;
    const char *cursor = descriptor->text;
    if (*cursor == '(') {
        /* Parameters past the limit share one place. A call with so many is refused. */
        for (cursor++; *cursor != ')'; count = MIN_OF(count + 1, MOST_PARAMETERS)) {
            parameters[count] = read_type(types, &cursor);
            slots += is_category_2(parameters[count]) ? 2 : 1;
        }
        cursor++;
    }

    Signature *signature = scratch_allocate(&types->memory, sizeof(Signature) + count * sizeof(Type));
    signature->result = read_type(types, &cursor);
    signature->parameter_count = count;
    signature->parameter_slots = slots;
    memcpy(signature->parameters, parameters, count * sizeof(Type));
    return signature;
}

const Signature *types_pool_signature(Types *types, unsigned index)
{
    const ConstantPool *pool = &types->klass->pool;
    unsigned descriptor = pool->entries[pool->entries[index].second].second;
    if (types->pool_signatures[descriptor] == NULL)
        types->pool_signatures[descriptor] = types_parse_signature(types, pool_utf8(pool, descriptor));
    return types->pool_signatures[descriptor];
}

static bool is_plain_class(Type type)
{
    return kind_of(type) == KIND_CLASS && dimensions_of(type) == 0;
}

bool types_is_named(const Types *types, Type type, const Symbol *name)
{
    return is_plain_class(type) && name_of(types, type)->length == name->length &&
           memcmp(name_of(types, type)->text, name->text, name->length) == 0;
}

Class *types_load(Types *types, Type type)
{
    TypeName *name = name_of(types, type);
    if (name->loaded == NULL && !error_pending(types->self)) {
        ClassSpace *space = types->klass->space;
        const Symbol *symbol =
            symbol_intern(space->permanent ? NULL : &space->symbols, name->text, name->length);
        name->loaded = class_load(types->self, space->loader, symbol);
    }
    return name->loaded;
}

static bool is_array_interface(Types *types, Type type)
{
    return type == types_named(types, "java/lang/Cloneable") ||
           type == types_named(types, "java/io/Serializable");
}

/* Removes the dimensions that two types share. An array of primitives keeps its last. */
static unsigned strip_common_dimensions(Type *a, Type *b)
{
    unsigned stripped = 0;
    for (; is_reference_array(*a) && is_reference_array(*b); stripped++) {
        *a -= ONE_DIMENSION;
        *b -= ONE_DIMENSION;
    }
    return stripped;
}

/* `from` and `to` are different classes or arrays. */
static bool is_reference_assignable(Types *types, Type from, Type to)
{
    strip_common_dimensions(&from, &to);
    if (to == types->object)
        return true;
    if (!is_plain_class(to))
        return false;
    if (types->inferring && is_reference_array(from))
        return is_array_interface(types, to);

    const Class *target = types_load(types, to);
    if (target == NULL)
        return false;
    if (class_is_interface(target))
        return is_plain_class(from) || types->inferring || is_array_interface(types, to);
    if (!is_plain_class(from))
        return false;
    const Class *source = types_load(types, from);
    return source != NULL && class_is_subtype(source, target);
}

bool types_are_compatible(Types *types, Type from, Type to)
{
    switch (kind_of(to)) {
    case KIND_TOP:
        return true;
    case KIND_ANY_REFERENCE:
        return is_usable_reference(from) || is_uninitialized(from);
    case KIND_ANY_CATEGORY_1:
        return from != KIND_TOP && !is_category_2(from) && !is_second_half(from);
    case KIND_ANY_CATEGORY_2:
        return is_category_2(from);
    case KIND_CLASS:
    case KIND_PRIMITIVE_ARRAY:
        return from == KIND_NULL || (is_usable_reference(from) && is_reference_assignable(types, from, to));
    default:
        return false;
    }
}

static Type common_superclass(Types *types, Type a, Type b)
{
    if (!is_plain_class(a) || !is_plain_class(b) || a == types->object || b == types->object)
        return types->object;
    Class *common = types_load(types, a);
    const Class *other = types_load(types, b);
    if (common == NULL || other == NULL || class_is_interface(common))
        return types->object;
    while (!class_is_subtype(other, common))
        common = common->super;

    Type named = type_of_class(types, common);
    if (named == types->object || name_of(types, named)->loaded == common)
        return named;
    vector_push(&types->names, (TypeName){.text = common->name->text,
                                          .length = common->name->length,
                                          .loaded = common,
                                          .inferred = true});
    return make_type(KIND_CLASS, 0, (uint32_t)types->names.count - 1);
}

Type types_merge(Types *types, Type known, Type arriving)
{
    if (types_assignable(types, arriving, known))
        return known;
    if (!is_usable_reference(known) || !is_usable_reference(arriving))
        return KIND_TOP;
    if (known == KIND_NULL)
        return arriving;

    unsigned dimensions = strip_common_dimensions(&known, &arriving);
    bool known_has_interface = dimensions_of(known) > 0 && is_array_interface(types, arriving);
    Type element = known_has_interface ? arriving : common_superclass(types, known, arriving);
    return element + dimensions * ONE_DIMENSION;
}

static void print_reference(const Types *types, Text *out, Type type)
{
    text_printf(out, "'");
    for (unsigned dimension = 0; dimension < dimensions_of(type); dimension++)
        text_printf(out, "[");
    if (kind_of(type) == KIND_PRIMITIVE_ARRAY) {
        text_printf(out, "%c'", (char)detail_of(type));
        return;
    }
    const TypeName *name = name_of(types, type);
    text_printf(out, dimensions_of(type) > 0 ? "L%.*s;'" : "%.*s'", (int)name->length, name->text);
}

void types_print(const Types *types, Text *out, Type type)
{
    static const char *const words[] = {
        [KIND_TOP] = "top",
        [KIND_INT] = "integer",
        [KIND_FLOAT] = "float",
        [KIND_LONG] = "long",
        [KIND_DOUBLE] = "double",
        [KIND_LONG_SECOND] = "long_2nd",
        [KIND_DOUBLE_SECOND] = "double_2nd",
        [KIND_RETURN_ADDRESS] = "returnAddress",
        [KIND_NULL] = "null",
        [KIND_UNINITIALIZED_THIS] = "uninitializedThis",
        [KIND_ANY_REFERENCE] = "reference type",
        [KIND_ANY_CATEGORY_1] = "category1 type",
        [KIND_ANY_CATEGORY_2] = "category2 type",
        [KIND_NOTHING] = "top",
    };
    if (kind_of(type) == KIND_CLASS || kind_of(type) == KIND_PRIMITIVE_ARRAY)
        print_reference(types, out, type);
    else if (kind_of(type) == KIND_UNINITIALIZED)
        text_printf(out, "uninitialized %u", detail_of(type));
    else
        text_printf(out, "%s", words[kind_of(type)]);
}
