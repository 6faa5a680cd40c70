/* runtime/compiler/build/intrinsics/concatenation.c: a busy site of `+`, when all of its parts are Latin-1.
 *
 * It measures and then fills, as runtime/invoke/direct/concatenate.c does, which it calls for all other
 * cases. */
#include "core/vm.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"
#include "runtime/intrinsics/intrinsics.h"
#include "runtime/invoke/direct/concatenate.h"
#include "runtime/invoke/direct/decimal.h"

#define MOST_PARTS 8
#define LEAST_FREQUENCY 0.25F
#define MOST_NODES 1500

typedef struct Concatenation {
    Recipe recipe;
    RecipePart parts[MOST_PARTS];
    IrNode *values[MOST_PARTS], *lengths[MOST_PARTS]; /* A string's value is its array. */
    Join unusual;
} Concatenation;

static bool read_recipe(Builder *b, const Call *call, Concatenation *site)
{
    const Object *array = constant_object(b, call->arguments[call->count - 1]);
    const Recipe *recipe = array == NULL ? NULL : array_data(array);
    if (recipe == NULL || recipe->is_utf16 || recipe->part_count > MOST_PARTS)
        return false;
    site->recipe = *recipe;
    for (unsigned index = 0; index < recipe->part_count; index++) {
        site->parts[index] = recipe->parts[index];
        if (recipe->parts[index].type == TYPE_BOOLEAN)
            return false;
    }
    return true;
}

/* Returns false if it can never hold. */
static bool expect(Builder *b, Concatenation *site, IrTest test)
{
    Otherwise holds =
        branch_on(b, (IrTest){ir_negated(test.condition, test.left->type), test.left, test.right}, 0.01F);
    result_arrive(b, &site->unusual, NULL);
    resume(b, holds);
    return b->block != NULL;
}

/* As decimal_length() does. */
static IrNode *count_digits(Builder *b, IrNode *value)
{
    IrNode *odd = emit(b, IR_OR, TYPE_LONG, emit(b, IR_ABS, TYPE_LONG, value), long_constant(b, 1));
    IrNode *bits = emit(b, IR_SUB, TYPE_INT, int_constant(b, 64), emit(b, IR_LEADING_ZEROS, TYPE_INT, odd));
    IrNode *fewest =
        emit(b, IR_USHR, TYPE_INT, emit(b, IR_MUL, TYPE_INT, bits, int_constant(b, LOG10_OF_2_SCALED)),
             int_constant(b, LOG10_SHIFT));
    IrNode *distance = emit(b, IR_SHL, TYPE_LONG, emit(b, IR_CONVERT, TYPE_LONG, fewest), int_constant(b, 3));
    IrNode *power =
        emit_native_load(b, emit(b, IR_ADD, TYPE_LONG, distance, long_constant(b, (intptr_t)powers_of_ten)),
                         0, TYPE_LONG, true);
    IrNode *digits = emit(b, IR_ADD, TYPE_INT, fewest, boolean_of(b, (IrTest){IF_ABOVE_EQUAL, odd, power}));
    return emit(b, IR_ADD, TYPE_INT, digits, boolean_of(b, (IrTest){IF_LESS, value, long_constant(b, 0)}));
}

static IrNode *string_field(Builder *b, IrNode *string, const char *name)
{
    const Field *field = field_named(LOADED_CLASS(String), name);
    IrNode *constant = fold_field(b, string, field);
    return constant != NULL ? constant : add(b, field_node(b, string, field, NULL));
}

/* Returns NULL if it never has one. */
static IrNode *latin1_bytes(Builder *b, Concatenation *site, IrNode *string)
{
    if (!expect(b, site, (IrTest){IF_NOT_EQUAL, string, null_constant(b)}))
        return NULL;
    string = assume(b, string, NULL, LOADED_CLASS(String), IR_NONNULL);
    if (!expect(b, site, (IrTest){IF_EQUAL, string_field(b, string, "coder"), int_constant(b, 0)}))
        return NULL;
    IrNode *bytes = string_field(b, string, "value");
    return expect(b, site, (IrTest){IF_NOT_EQUAL, bytes, null_constant(b)}) ? known(b, bytes) : NULL;
}

/* Returns the length of one argument. */
static IrNode *measure(Builder *b, Concatenation *site, JavaType type, IrNode **value)
{
    if (type == TYPE_REFERENCE) {
        *value = latin1_bytes(b, site, *value);
        return *value == NULL ? int_constant(b, 0) : emit(b, IR_ARRAY_LENGTH, TYPE_INT, *value);
    }
    if (type == TYPE_CHAR) {
        expect(b, site, (IrTest){IF_BELOW_EQUAL, *value, int_constant(b, UINT8_MAX)});
        return int_constant(b, 1);
    }
    if (type != TYPE_LONG)
        *value = emit(b, IR_CONVERT, TYPE_LONG, *value);
    return count_digits(b, *value);
}

static IrNode *offset_of_byte(Builder *b, IrNode *index)
{
    return emit(b, IR_ADD, TYPE_LONG, emit(b, IR_CONVERT, TYPE_LONG, index),
                long_constant(b, ARRAY_DATA_OFFSET));
}

static void fill(Builder *b, const Concatenation *site, IrNode *recipe, IrNode *bytes)
{
    IrNode *at = int_constant(b, 0);
    int32_t text = (int32_t)(sizeof(Recipe) + sizeof(RecipePart) * site->recipe.part_count);
    for (unsigned index = 0;; index++) {
        RecipePart part = site->parts[index];
        IrNode *size = int_constant(b, (int32_t)part.text_length), *value = site->values[index];
        if (part.text_length > MOST_BYTES_IN_WORDS)
            emit_sure_shortcut(b, array_copy_shortcut, NODES(recipe, int_constant(b, text), bytes, at, size));
        else if (part.text_length != 0)
            copy_words(b, recipe, long_constant(b, ARRAY_DATA_OFFSET + text), bytes, offset_of_byte(b, at),
                       part.text_length);
        if (part.type == TYPE_VOID)
            return;
        text += (int32_t)part.text_length;
        IrNode *start = emit(b, IR_ADD, TYPE_INT, at, size);
        at = emit(b, IR_ADD, TYPE_INT, start, site->lengths[index]);
        if (part.type == TYPE_REFERENCE)
            emit_sure_shortcut(b, array_copy_shortcut,
                               NODES(value, int_constant(b, 0), bytes, start, site->lengths[index]));
        else if (part.type == TYPE_CHAR)
            emit_raw_store(b, bytes, offset_of_byte(b, start), TYPE_BYTE, ACCESS_PLAIN, value);
        else
            emit_sure_shortcut(b, decimal_shortcut, NODES(bytes, at, value));
    }
}

IrNode *expand_concatenation(Builder *b, const Call *call)
{
    Concatenation site = {0};
    if (b->block->frequency < LEAST_FREQUENCY || b->graph->node_count > MOST_NODES ||
        !read_recipe(b, call, &site))
        return NOT_EXPANDED;
    IrNode *total = long_constant(b, site.recipe.text_length);
    for (unsigned index = 0; index + 1 < site.recipe.part_count; index++) {
        site.values[index] = call->arguments[index];
        site.lengths[index] = measure(b, &site, site.parts[index].type, &site.values[index]);
        total = emit(b, IR_ADD, TYPE_LONG, total, emit(b, IR_CONVERT, TYPE_LONG, site.lengths[index]));
    }
    Join join = {0};
    if (expect(b, &site, (IrTest){IF_LESS_EQUAL, total, long_constant(b, INT32_MAX)})) {
        IrNode *bytes = emit_new_array(b, vm->known.arrays[TYPE_BYTE], emit(b, IR_CONVERT, TYPE_INT, total));
        fill(b, &site, call->arguments[call->count - 1], bytes);
        IrNode *string =
            emit_allocation(b, node_new(b, IR_NEW, TYPE_REFERENCE, 0, NULL), LOADED_CLASS(String));
        add(b, field_node(b, string, field_named(LOADED_CLASS(String), "value"), bytes));
        result_arrive(b, &join, string);
    }
    result_merge(b, &site.unusual);
    IrNode *made = call_bound_function(b, call, TYPE_REFERENCE);
    made->klass = LOADED_CLASS(String);
    made->flags |= IR_NONNULL;
    result_arrive(b, &join, made);
    return result_merge(b, &join);
}
