/* runtime/compiler/build/intrinsics/copies.c: clones, and copies of arrays whose types are known. */
#include "core/vm.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"
#include "runtime/intrinsics/intrinsics.h"

#define MOST_CLONED_FIELDS 24

void emit_sure_shortcut(Builder *b, Shortcut *shortcut, unsigned count, IrNode *const *arguments)
{
    IrNode *call = node_new(b, IR_CALL_SHORTCUT, TYPE_INT, count, arguments);
    call->function = (void (*)(void))shortcut;
    add(b, call);
}

static IrNode *clone_array(Builder *b, IrNode *array, const Class *klass)
{
    IrNode *length = emit(b, IR_ARRAY_LENGTH, TYPE_INT, array), *start = int_constant(b, 0);
    IrNode *copy = emit_new_array(b, klass, length);
    emit_sure_shortcut(b, array_copy_shortcut, NODES(array, start, copy, start, length));
    return copy;
}

/* Returns how many there are, or MOST_CLONED_FIELDS + 1 if the class is not for cloning in line. */
static unsigned list_instance_fields(const Class *klass, const Field **fields)
{
    unsigned count = 0;
    for (; klass != NULL; klass = klass->super) {
        for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++) {
            if ((field->access & ACC_STATIC) != 0)
                continue;
            if (count == MOST_CLONED_FIELDS || (field->traits & FIELD_INJECTED) != 0)
                return MOST_CLONED_FIELDS + 1;
            fields[count++] = field;
        }
    }
    return count;
}

static IrNode *with_plain_mode(IrNode *access)
{
    access->mode = ACCESS_PLAIN;
    return access;
}

static IrNode *clone_instance(Builder *b, IrNode *object, const Class *klass)
{
    const Field *fields[MOST_CLONED_FIELDS];
    unsigned count = list_instance_fields(klass, fields);
    if (!class_is_plainly_cloneable(klass) || count > MOST_CLONED_FIELDS)
        return NOT_EXPANDED;
    IrNode *copy = emit_allocation(b, node_new(b, IR_NEW, TYPE_REFERENCE, 0, NULL), klass);
    for (unsigned index = 0; index < count; index++) {
        IrNode *value = add(b, with_plain_mode(field_node(b, object, fields[index], NULL)));
        add(b, with_plain_mode(field_node(b, copy, fields[index], value)));
    }
    return copy;
}

/* It guesses that the object is of the very class that is known for it. */
static IrNode *clone_object(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *original = call->arguments[0];
    const Class *klass = original->klass;
    if (klass == NULL || probes.access != NULL ||
        (!class_is_array(klass) && (klass->access & (ACC_ABSTRACT | ACC_INTERFACE)) != 0))
        return NOT_EXPANDED;
    if (exact_class(original) == NULL) {
        if (!may_speculate(b))
            return NOT_EXPANDED;
        speculate(b,
                  (IrTest){IF_EQUAL, emit_class_index(b, original), int_constant(b, (int32_t)klass->index)});
    }
    return class_is_array(klass) ? clone_array(b, original, klass) : clone_instance(b, original, klass);
}

/* Guards that `count` elements from `first` exist, and returns the offset of the first. */
static IrNode *locate_range(Builder *b, IrNode *array, IrNode *first, IrNode *count, unsigned size_log2)
{
    IrNode *spare = emit(b, IR_SUB, TYPE_INT, emit(b, IR_ARRAY_LENGTH, TYPE_INT, array), count);
    speculate(b, (IrTest){IF_GREATER_EQUAL, spare, int_constant(b, 0)});
    speculate(b, (IrTest){IF_BELOW_EQUAL, first, spare});
    IrNode *distance = emit(b, IR_SHL, TYPE_LONG, emit(b, IR_CONVERT, TYPE_LONG, first),
                            int_constant(b, (int32_t)size_log2));
    return emit(b, IR_ADD, TYPE_LONG, distance, long_constant(b, ARRAY_DATA_OFFSET));
}

/* The last word may overlap the one before. All are read before any is written. */
void copy_words(Builder *b, IrNode *from, IrNode *source, IrNode *to, IrNode *target, int64_t size)
{
    IrNode *words[MOST_BYTES_IN_WORDS / sizeof(int64_t)];
    JavaType type = size >= 8 ? TYPE_LONG : size >= 4 ? TYPE_INT : size >= 2 ? TYPE_SHORT : TYPE_BYTE;
    int64_t step = 1 << type_size_log2(type);
    for (int stores = 0; stores <= 1; stores++) {
        for (int64_t at = 0; at < size; at += step) {
            IrNode *offset = emit(b, IR_ADD, TYPE_LONG, stores ? target : source,
                                  long_constant(b, MIN_OF(at, size - step)));
            if (stores)
                emit_raw_store(b, to, offset, type, ACCESS_PLAIN, words[at / step]);
            else
                words[at / step] = emit_raw_load(b, from, offset, type, ACCESS_PLAIN);
        }
    }
}

/* System.arraycopy, with a small constant for its length. */
static IrNode *copy_few_elements(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    IrNode *const *in = call->arguments;
    const Class *klass = in[0]->klass;
    if (klass == NULL || klass != in[2]->klass || klass->shape != SHAPE_PRIMITIVE_ARRAY ||
        !ir_is_constant(in[4]) || probes.access != NULL || !may_speculate(b))
        return NOT_EXPANDED;
    int64_t size = in[4]->bits * (1 << klass->element_size_log2);
    if (size <= 0 || size > MOST_BYTES_IN_WORDS)
        return NOT_EXPANDED;
    IrNode *from = check_null(b, in[0]), *to = check_null(b, in[2]);
    IrNode *source = locate_range(b, from, in[1], in[4], klass->element_size_log2);
    IrNode *target = locate_range(b, to, in[3], in[4], klass->element_size_log2);
    copy_words(b, from, source, to, target, size);
    return NULL;
}

/* StringUTF16.toBytes(chars, first, count) */
static IrNode *utf16_of_chars(Builder *b, const Call *call, const Intrinsic *intrinsic)
{
    if (probes.access != NULL || !may_speculate(b))
        return NOT_EXPANDED;
    IrNode *chars = check_null(b, call->arguments[0]), *first = call->arguments[1],
           *count = call->arguments[2];
    speculate(b, (IrTest){IF_BELOW, count, int_constant(b, INT32_MAX / 2)});
    locate_range(b, chars, first, count, 1);
    IrNode *bytes = emit_new_array(b, vm->known.arrays[TYPE_BYTE], emit(b, IR_ADD, TYPE_INT, count, count));
    emit_sure_shortcut(
        b, utf16_put_chars,
        NODES(bytes, int_constant(b, 0), chars, first, emit(b, IR_ADD, TYPE_INT, first, count)));
    return bytes;
}

const Intrinsic copy_expansions[] = {
    {"java/lang/Object", "clone", "(", clone_object},
    {"java/lang/System", "arraycopy", "(", copy_few_elements},
    {"java/lang/StringUTF16", "toBytes", "([CII)", utf16_of_chars},
    {0},
};
