/* runtime/compiler/build/intrinsics/concatenation.c: the nodes of a concatenation, and the sites of `+`. */
#include "runtime/compiler/build/intrinsics/concatenation.h"

#include "core/vm.h"
#include "runtime/intrinsics/intrinsics.h"
#include "runtime/invoke/direct/concatenate.h"
#include "runtime/invoke/direct/decimal.h"

#define LEAST_FREQUENCY 0.25F
#define MOST_NODES 1500

bool is_worth_concatenating(const Builder *b)
{
    return b->block->frequency >= LEAST_FREQUENCY && b->graph->node_count <= MOST_NODES &&
           probes.access == NULL;
}

/* Returns false if it can never hold. */
static bool expect(Builder *b, Concatenation *site, IrTest test)
{
    if (site->unusual == NULL) {
        speculate(b, test);
    } else {
        Otherwise holds =
            branch_on(b, (IrTest){ir_negated(test.condition, test.left->type), test.left, test.right}, 0.01F);
        result_arrive(b, site->unusual, NULL);
        resume(b, holds);
    }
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
    return load_field(b, string, field_named(LOADED_CLASS(String), name));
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

void concatenation_add(Builder *b, Concatenation *site, JavaType type, IrNode *value)
{
    Part part = {type, value, int_constant(b, 1), 0};
    if (type == TYPE_REFERENCE) {
        part.value = latin1_bytes(b, site, value);
        if (part.value == NULL)
            return;
        part.length = emit(b, IR_ARRAY_LENGTH, TYPE_INT, part.value);
    } else if (type == TYPE_CHAR) {
        expect(b, site, (IrTest){IF_BELOW_EQUAL, value, int_constant(b, UINT8_MAX)});
    } else {
        part.value = type == TYPE_LONG ? value : emit(b, IR_CONVERT, TYPE_LONG, value);
        part.length = count_digits(b, part.value);
    }
    site->parts[site->count++] = part;
}

static IrNode *offset_of_byte(Builder *b, IrNode *index)
{
    return emit(b, IR_ADD, TYPE_LONG, emit(b, IR_CONVERT, TYPE_LONG, index),
                long_constant(b, ARRAY_DATA_OFFSET));
}

/* Returns the index after it. */
static IrNode *put_part(Builder *b, const Part *part, IrNode *bytes, IrNode *start)
{
    IrNode *end = emit(b, IR_ADD, TYPE_INT, start, part->length), *first = int_constant(b, part->first);
    if (part->type == TYPE_CHAR)
        emit_raw_store(b, bytes, offset_of_byte(b, start), TYPE_BYTE, ACCESS_PLAIN, part->value);
    else if (part->type != TYPE_REFERENCE)
        emit_sure_shortcut(b, decimal_shortcut, NODES(bytes, end, part->value));
    else if (ir_is_constant(part->length) && part->length->bits <= MOST_BYTES_IN_WORDS)
        copy_words(b, part->value, offset_of_byte(b, first), bytes, offset_of_byte(b, start),
                   part->length->bits);
    else
        emit_sure_shortcut(b, array_copy_shortcut, NODES(part->value, first, bytes, start, part->length));
    return end;
}

IrNode *concatenation_finish(Builder *b, Concatenation *site)
{
    IrNode *total = long_constant(b, 0), *at = int_constant(b, 0);
    for (const Part *part = site->parts; part < site->parts + site->count; part++)
        total = emit(b, IR_ADD, TYPE_LONG, total, emit(b, IR_CONVERT, TYPE_LONG, part->length));
    if (!expect(b, site, (IrTest){IF_LESS_EQUAL, total, long_constant(b, INT32_MAX)}))
        return NULL;
    IrNode *bytes = emit_new_array(b, vm->known.arrays[TYPE_BYTE], emit(b, IR_CONVERT, TYPE_INT, total));
    for (const Part *part = site->parts; part < site->parts + site->count; part++)
        at = put_part(b, part, bytes, at);
    IrNode *string = emit_allocation(b, node_new(b, IR_NEW, TYPE_REFERENCE, 0, NULL), LOADED_CLASS(String));
    add(b, field_node(b, string, field_named(LOADED_CLASS(String), "value"), bytes));
    return string;
}

static bool suits_expansion(const Recipe *recipe)
{
    for (unsigned index = 0; index < recipe->part_count; index++) {
        if (recipe->parts[index].type == TYPE_BOOLEAN)
            return false;
    }
    return !recipe->is_utf16 && 2 * recipe->part_count <= MOST_PARTS;
}

IrNode *expand_concatenation(Builder *b, const Call *call)
{
    IrNode *appendix = call->arguments[call->count - 1];
    const Object *array = constant_object(b, appendix);
    if (array == NULL || !is_worth_concatenating(b) || !suits_expansion(array_data(array)))
        return NOT_EXPANDED;
    const Recipe *recipe = array_data(array);
    Join join = {0}, unusual = {0};
    Concatenation site = {.unusual = &unusual};
    int32_t text = (int32_t)(sizeof(Recipe) + sizeof(RecipePart) * recipe->part_count);
    for (unsigned index = 0; index < recipe->part_count; index++) {
        RecipePart part = recipe->parts[index];
        site.parts[site.count++] =
            (Part){TYPE_REFERENCE, appendix, int_constant(b, (int32_t)part.text_length), text};
        text += (int32_t)part.text_length;
        if (part.type != TYPE_VOID)
            concatenation_add(b, &site, part.type, call->arguments[index]);
    }
    result_arrive(b, &join, concatenation_finish(b, &site));

    result_merge(b, &unusual);
    IrNode *made = call_bound_function(b, call, TYPE_REFERENCE);
    made->klass = LOADED_CLASS(String);
    made->flags |= IR_NONNULL;
    result_arrive(b, &join, made);
    return result_merge(b, &join);
}
