/* runtime/invoke/direct/concatenation_site.c: linking a string concatenation.
 *
 * The site's constants go into a recipe, which is its appendix. Sites with the same kinds of argument share a
 * class in java.lang. For `count + " of " + item` that is:
 *
 *     static String stringify(int a, Object b, byte[] recipe) { return concatenate(a, stringOf(b), recipe); }
 *     static native String concatenate(int a, String b, byte[] recipe);
 *
 * A site that has only strings and integers calls the second directly. */
#include "runtime/boxing.h"
#include "runtime/fill.h"
#include "runtime/invoke/direct/class_writer.h"
#include "runtime/invoke/direct/concatenate.h"
#include "runtime/invoke/direct/direct.h"
#include "runtime/invoke/method_type.h"
#include "runtime/invoke/state.h"
#include "runtime/strings.h"

#define STRING "Ljava/lang/String;"
#define RECIPE_AND_RESULT "[B)" STRING

/* In the library's recipe, these stand for the next argument and for the next static argument. */
#define TAG_ARGUMENT '\1'
#define TAG_CONSTANT '\2'

/* Whether Java code must turn such a value into a String first. */
static bool needs_stringifying(const Class *type)
{
    JavaType kind = variable_type_of(type);
    return kind == TYPE_REFERENCE ? type != LOADED_CLASS(String) : kind == TYPE_FLOAT || kind == TYPE_DOUBLE;
}

static JavaType stringified_type(const Class *type)
{
    return needs_stringifying(type) ? TYPE_REFERENCE : variable_type_of(type);
}

/* ---- The recipe */

static void add_text(Text *text, RecipePart *part, const char *chars, size_t length)
{
    text_append(text, chars, length);
    for (size_t i = 0; i < length; i++)
        part->text_length += ((uint8_t)chars[i] & 0xc0) != 0x80; /* Each character has one leading byte. */
}

/* Fills in one more part than there are arguments. Returns false if the recipe does not fit the site. */
static bool parse_recipe(const Bootstrap *site, const ResolvedDescriptor *types, RecipePart *parts,
                         Text *text)
{
    const ConstantPool *pool = &site->holder->pool;
    unsigned position = 0, recipe = bootstrap_tagged_argument(site, position++, CONSTANT_STRING);
    if (recipe == 0)
        return false;
    int32_t count = 0;
    for (const char *at = pool_text(pool, recipe)->text; *at != '\0'; at++) {
        if (*at == TAG_ARGUMENT) {
            if (count == types->count)
                return false;
            parts[count].type = stringified_type(types->parameters[count]);
            count++;
        } else if (*at == TAG_CONSTANT) {
            unsigned constant = bootstrap_tagged_argument(site, position++, CONSTANT_STRING);
            if (constant == 0)
                return false;
            add_text(text, &parts[count], pool_text(pool, constant)->text, pool_text(pool, constant)->length);
        } else {
            add_text(text, &parts[count], at, 1);
        }
    }
    parts[count].type = TYPE_VOID;
    return count == types->count && position == site->argument_count;
}

/* May GC. */
static Object *recipe_new(Thread *self, const RecipePart *parts, size_t part_count, const Text *text)
{
    ROOT_SCOPE(self);
    const Object *string = string_from_utf8(self, text_chars(text), text->length);
    if (string == NULL)
        return NULL;
    Recipe header = {(uint32_t)string_length(self, string), (uint16_t)part_count,
                     object_load_byte(self, string, KNOWN_OFFSET(String, coder)) != 0};
    Handle chars = roots_push(self, object_load_ref(self, string, KNOWN_OFFSET(String, value)));
    size_t parts_size = part_count * sizeof(RecipePart), chars_size = (size_t)array_length(handle_get(chars));

    Object *array =
        array_new(self, vm->known.arrays[TYPE_BYTE], (int32_t)(sizeof(Recipe) + parts_size + chars_size));
    if (array != NULL) {
        Recipe *recipe = array_data(array);
        *recipe = header;
        memcpy(recipe->parts, parts, parts_size);
        memcpy(&recipe->parts[part_count], array_data(handle_get(chars)), chars_size);
    }
    return array;
}

/* ---- The shared class */

static const Symbol *shape_descriptor(const ResolvedDescriptor *types, bool stringified)
{
    Text text = {0};
    text_printf(&text, "(");
    for (int32_t i = 0; i < types->count; i++) {
        const Class *type = types->parameters[i];
        if (type == LOADED_CLASS(String) || (stringified && needs_stringifying(type)))
            text_printf(&text, STRING);
        else
            class_print_descriptor(&text, type, true);
    }
    text_printf(&text, RECIPE_AND_RESULT);
    const Symbol *descriptor = symbol_of(text_chars(&text));
    text_release(&text);
    return descriptor;
}

static void write_stringifier(ClassWriter *writer, const ResolvedDescriptor *types, const Symbol *descriptor,
                              const Symbol *stringified)
{
    unsigned slot = 0;
    for (int32_t i = 0; i < types->count; i++) {
        JavaType type = variable_type_of(types->parameters[i]);
        emit_load(writer, type, slot);
        slot += type_slots(type);
        if (type == TYPE_FLOAT || type == TYPE_DOUBLE)
            emit_member(writer, BC_invokestatic, "java/lang/String", "valueOf",
                        type == TYPE_FLOAT ? "(F)" STRING : "(D)" STRING);
        else if (needs_stringifying(types->parameters[i]))
            emit_member(writer, BC_invokestatic, "java/lang/StringConcatHelper", "stringOf",
                        "(Ljava/lang/Object;)" STRING);
    }
    emit_load(writer, TYPE_REFERENCE, slot);
    emit_member(writer, BC_invokestatic, text_chars(&writer->name), CONCATENATE_NAME, stringified->text);
    emit_return(writer, TYPE_REFERENCE);
    writer_add_method(writer, ACC_PRIVATE | ACC_STATIC, "stringify", descriptor->text, slot + 1);
}

/* May GC. */
static Method *shared_method(Thread *self, const ResolvedDescriptor *types)
{
    const Symbol *descriptor = shape_descriptor(types, false);
    Method **known = invoke_cache_find(descriptor, NULL);
    if (known != NULL)
        return *known;

    const Symbol *stringified = shape_descriptor(types, true);
    ClassWriter writer;
    writer_begin(&writer, "java/lang/String", "$$Concatenation");
    if (stringified != descriptor)
        write_stringifier(&writer, types, descriptor, stringified);
    writer_add_method(&writer, ACC_PRIVATE | ACC_STATIC | ACC_NATIVE, CONCATENATE_NAME, stringified->text, 0);
    Class *klass = writer_define(self, &writer, LOADED_CLASS(String));
    if (klass == NULL)
        return NULL;
    Method *first = &klass->methods[0];
    return *(Method **)invoke_cache_record(descriptor, NULL, &first, sizeof(first));
}

/* A lone boolean or floating-point number gives String.valueOf's result itself, which may be interned. */
static Method *value_of_method(const Class *type)
{
    JavaType kind = variable_type_of(type);
    const char *descriptor = kind == TYPE_BOOLEAN  ? "(Z)" STRING
                             : kind == TYPE_FLOAT  ? "(F)" STRING
                             : kind == TYPE_DOUBLE ? "(D)" STRING
                                                   : NULL;
    return descriptor == NULL
               ? NULL
               : class_declared_method(LOADED_CLASS(String), symbol_of("valueOf"), symbol_of(descriptor));
}

static Method *link_parsed(Thread *self, const ResolvedDescriptor *types, const RecipePart *parts,
                           const Text *text, Handle appendix)
{
    Method *value_of = types->count == 1 && text->length == 0 ? value_of_method(types->parameters[0]) : NULL;
    if (value_of != NULL)
        return value_of;
    handle_set(appendix, recipe_new(self, parts, (size_t)types->count + 1, text));
    return error_pending(self) ? NULL : shared_method(self, types);
}

Method *direct_link_concatenation(Thread *self, const Bootstrap *site, Handle appendix)
{
    ResolvedDescriptor types;
    if (descriptor_parameter_slots(site->descriptor->text) > CONCATENATION_MAX_SLOTS ||
        !descriptor_resolve(self, site->holder, site->descriptor, &types) ||
        types.result != LOADED_CLASS(String))
        return NULL;

    RecipePart parts[CONCATENATION_MAX_SLOTS + 1] = {0};
    Text text = {0};
    Method *method =
        parse_recipe(site, &types, parts, &text) ? link_parsed(self, &types, parts, &text, appendix) : NULL;
    text_release(&text);
    return method;
}
