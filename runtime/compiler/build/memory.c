/* runtime/compiler/build/memory.c: fields, arrays, allocation and type checks.
 *
 * A check is a guard until it has failed at its bytecode. From then on it is a branch to code that throws. */
#include "runtime/compiler/build/intrinsics/intrinsics.h"
#include "runtime/compiler/helpers.h"
#include "runtime/resolve.h"

IrNode *check_null(Builder *b, IrNode *object)
{
    IrTest test = {IF_NOT_EQUAL, known(b, object), null_constant(b)};
    if (may_speculate(b))
        speculate(b, test);
    else
        require(b, test, helper_null_pointer, 0, NULL);
    return known(b, object);
}

IrNode *check_bounds(Builder *b, IrNode *index, IrNode *length)
{
    if (may_speculate(b))
        return emit(b, IR_CHECK_BOUNDS, TYPE_INT, index, length);
    require(b, (IrTest){IF_BELOW, index, length}, helper_bad_index, NODES(index, length));
    return assume(b, index, NULL, NULL, 0);
}

/* Only the thread that is running the initialiser gets past this. Others wait in the interpreter. Once the
 * class is ready it fails for all, which has the method compiled again with the class's constants. */
static void guard_initialization(Builder *b, const Class *klass)
{
    IrNode *owner = emit_native_load(b, long_constant(b, (intptr_t)klass),
                                     offsetof(Class, initializing_thread), TYPE_LONG, false);
    speculate(b, (IrTest){IF_EQUAL, owner, emit_thread_load(b, offsetof(Thread, id), TYPE_LONG)});
}

void check_initialized(Builder *b, const Class *klass)
{
    if (!class_is_initialized(klass))
        guard_initialization(b, klass);
    watch_class_use(b, klass);
}

IrNode *field_node(Builder *b, IrNode *object, const Field *field, IrNode *stored)
{
    IrNode *inputs[] = {object, stored};
    IrNode *node = stored == NULL ? node_new(b, IR_LOAD, field->type, 1, inputs)
                                  : node_new(b, IR_STORE, TYPE_VOID, 2, inputs);
    node->field = field;
    node->bits = field->offset;
    node->detail = field->type;
    node->mode = (field->access & ACC_VOLATILE) != 0 ? ACCESS_VOLATILE : ACCESS_PLAIN;
    return node;
}

/* A call site seldom changes its target, and knowing that lets the whole handle be inlined. */
static IrNode *guess_call_target(Builder *b, IrNode *site, IrNode *loaded)
{
    const Object *object = constant_object(b, site);
    if (object == NULL || b->is_cautious)
        return loaded;
    Ref target = load_acquire((const Ref *)((const char *)object + KNOWN_OFFSET(CallSite, target)));
    IrNode *guess = object_constant(b, ref_decode(target), false);
    speculate(b, (IrTest){IF_EQUAL, loaded, guess});
    return guess;
}

IrNode *load_field(Builder *b, IrNode *object, const Field *field)
{
    /* It is declared final, but the VM changes it. */
    if (field->holder == LOADED_CLASS(CallSite) && field->offset == KNOWN_OFFSET(CallSite, target))
        return guess_call_target(
            b, object,
            emit_raw_load(b, object, long_constant(b, field->offset), TYPE_REFERENCE, ACCESS_PLAIN));

    IrNode *value = fold_field(b, object, field);
    if (value == NULL)
        value = known_final_field(b, object, field);
    if (value != NULL)
        return value;

    /* The collector clears a referent at any safepoint, so that load must stay where it is. */
    if (field->holder == LOADED_CLASS(Reference) && field->offset == KNOWN_OFFSET(Reference, referent))
        return emit_raw_load(b, object, long_constant(b, field->offset), TYPE_REFERENCE, ACCESS_PLAIN);
    value = field_node(b, object, field, NULL);
    declare_type(value, field->holder, field->descriptor->text);
    if (field->holder == LOADED_CLASS(String) && (field->access & ACC_FINAL) != 0)
        value->flags |= IR_IMMUTABLE;
    return add(b, value);
}

void build_field_access(Builder *b)
{
    const Bytecode *bytecode = &b->activation->bytecode;
    const Field *field = resolved_field(b->activation->method->holder, (unsigned)bytecode->operand);
    bool stores = bytecode->opcode == BC_putstatic || bytecode->opcode == BC_putfield;
    IrNode *value = stores ? pop(b, field->type) : NULL, *object;
    if ((field->access & ACC_STATIC) != 0) {
        check_initialized(b, field->holder);
        object = mirror_constant(b, field->holder);
    } else {
        object = check_null(b, pop(b, TYPE_REFERENCE));
    }
    if (b->block == NULL)
        return;
    if (!stores) {
        value = load_field(b, object, field);
        watch_field(b, object, field, false);
        push(b, value);
        return;
    }
    watch_field(b, object, field, true);
    add(b, field_node(b, object, field,
                      field->type == TYPE_BOOLEAN ? emit_narrow(b, value, TYPE_BOOLEAN) : value));
    note_final_store(b, object, field, value);
}

IrNode *emit_class_index(Builder *b, IrNode *object)
{
    return emit(b, IR_CLASS_INDEX, TYPE_INT, object);
}

static int32_t may_hold(Class *component, Ref value)
{
    return value == 0 || class_is_subtype(object_class(ref_decode_nonnull(value)), component);
}

static void check_store(Builder *b, IrNode *array, IrNode *value)
{
    if (may_speculate(b)) {
        emit(b, IR_CHECK_STORE, TYPE_VOID, array, value);
        return;
    }
    IrNode *component = emit_native_load(b, emit(b, IR_CLASS_OF, TYPE_LONG, array),
                                         offsetof(Class, component), TYPE_LONG, true);
    IrNode *fits = make(b, IR_CALL_PURE, TYPE_INT, component, value);
    fits->function = (void (*)(void))may_hold;
    require(b, (IrTest){IF_NOT_EQUAL, add(b, fits), int_constant(b, 0)}, helper_bad_store, NODES(value));
}

/* bastore serves boolean[] too, which keeps only the lowest bit. */
static IrNode *byte_to_store(Builder *b, IrNode *array, IrNode *value)
{
    if (range_within(range_of(value), (Range){0, 1}))
        return value;
    IrTest is_boolean = {IF_EQUAL, emit_class_index(b, array),
                         int_constant(b, (int32_t)vm->known.arrays[TYPE_BOOLEAN]->index)};
    return emit(b, IR_AND, TYPE_INT, value,
                emit_select(b, is_boolean, int_constant(b, 1), int_constant(b, -1)));
}

void build_element_access(Builder *b)
{
    static const JavaType types[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                     TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};
    Opcode opcode = b->activation->bytecode.opcode;
    bool stores = opcode >= BC_iastore;
    JavaType type = types[opcode - (stores ? BC_iastore : BC_iaload)];
    IrNode *value = stores ? pop(b, type) : NULL, *index = pop(b, TYPE_INT);
    IrNode *array = check_null(b, pop(b, TYPE_REFERENCE));
    IrNode *folded = stores ? NULL : fold_element(b, array, index, type);
    if (folded != NULL) {
        push(b, folded);
        return;
    }
    index = check_bounds(b, index, emit(b, IR_ARRAY_LENGTH, TYPE_INT, array));
    if (stores && type == TYPE_REFERENCE)
        check_store(b, array, value);
    else if (stores && type == TYPE_BYTE)
        value = byte_to_store(b, array, value);

    IrNode *access = stores ? make(b, IR_STORE_ELEMENT, TYPE_VOID, array, index, value)
                            : make(b, IR_LOAD_ELEMENT, type, array, index);
    access->detail = (uint8_t)type;
    if (access->type == TYPE_REFERENCE && array->klass != NULL && class_is_array(array->klass) &&
        !class_is_interface(class_element(array->klass)))
        access->klass = array->klass->component;
    if (stores)
        watch_element(b, array, index, true);
    add(b, access);
    if (!stores)
        watch_element(b, array, index, false);
    push(b, stores ? NULL : access);
}

IrNode *emit_allocation(Builder *b, IrNode *node, const Class *klass)
{
    node->klass = klass;
    node->flags = IR_EXACT | IR_NONNULL;
    node->state = b->block == NULL ? NULL : checkpoint(b);
    return add(b, node);
}

IrNode *emit_new_array(Builder *b, const Class *klass, IrNode *length)
{
    return emit_allocation(b, make(b, IR_NEW_ARRAY, TYPE_REFERENCE, length), klass);
}

#define MOST_ROWS_IN_LINE 6

/* A store ends the checkpoint that a failed allocation needs, so the stores come last. */
static IrNode *emit_rows(Builder *b, const Class *klass, IrNode *count, IrNode *length)
{
    IrNode *array = emit_new_array(b, klass, count), *rows[MOST_ROWS_IN_LINE];
    int32_t row_count = (int32_t)count->bits;
    for (int32_t row = 0; row < row_count; row++)
        rows[row] = emit_new_array(b, klass->component, length);
    for (int32_t row = 0; row < row_count; row++) {
        IrNode *store = make(b, IR_STORE_ELEMENT, TYPE_VOID, array, int_constant(b, row), rows[row]);
        store->detail = TYPE_REFERENCE;
        add(b, store);
    }
    return array;
}

static IrNode *build_multi_array(Builder *b, const Class *klass, int dimensions)
{
    IrNode *arguments[2 + UINT8_MAX] = {long_constant(b, (intptr_t)klass), int_constant(b, dimensions)};
    for (int dimension = dimensions; dimension-- > 0;)
        arguments[2 + dimension] = pop(b, TYPE_INT);
    IrNode *rows = arguments[2];
    if (dimensions == 2 && ir_is_constant(rows) && rows->bits > 0 && rows->bits <= MOST_ROWS_IN_LINE)
        return emit_rows(b, klass, rows, arguments[3]);
    b->activation->call_top = b->activation->top;
    IrNode *array =
        call_vm_function(b, helper_new_multi_array, TYPE_REFERENCE, 2U + (unsigned)dimensions, arguments);
    array->klass = klass;
    array->flags = IR_EXACT | IR_NONNULL;
    return array;
}

IrNode *emit_instance_of(Builder *b, IrNode *object, const Class *klass)
{
    IrNode *test = make(b, IR_INSTANCE_OF, TYPE_INT, object);
    test->subject = klass;
    test->detail = instance_verdict(object, klass) == VERDICT_UNKNOWN && assume_leaf_class(b, klass);
    return add(b, test);
}

IrNode *guard_subtype(Builder *b, IrNode *object, const Class *klass)
{
    object = known(b, object);
    if (is_known_instance(object, klass))
        return object;
    IrNode *check = make(b, IR_CHECK_SUBTYPE, TYPE_REFERENCE, object);
    check->subject = klass;
    check->detail = assume_leaf_class(b, klass);
    refine(check, klass, check->detail != 0 ? IR_EXACT : 0);
    return add(b, check);
}

static IrNode *build_cast(Builder *b, IrNode *object, const Class *klass)
{
    if (may_speculate(b) || is_known_instance(object, klass))
        return guard_subtype(b, object, klass);
    IrNode *passes = emit_select(b, (IrTest){IF_EQUAL, object, null_constant(b)}, int_constant(b, 1),
                                 emit_instance_of(b, object, klass));
    require(b, (IrTest){IF_NOT_EQUAL, passes, int_constant(b, 0)}, helper_bad_cast,
            NODES(object, long_constant(b, (intptr_t)klass)));
    return assume(b, object, NULL, klass, 0);
}

void build_class_use(Builder *b)
{
    const Bytecode *bytecode = &b->activation->bytecode;
    const Class *klass = resolved_class(b->activation->method->holder, (unsigned)bytecode->operand);
    switch (bytecode->opcode) {
    case BC_new:
        if (try_builder_chain(b))
            break;
        check_initialized(b, klass);
        push(b, emit_allocation(b, node_new(b, IR_NEW, TYPE_REFERENCE, 0, NULL), klass));
        break;
    case BC_anewarray:
        push(b, emit_new_array(b, load_acquire(&klass->array_class), pop(b, TYPE_INT)));
        break;
    case BC_multianewarray:
        push(b, build_multi_array(b, klass, bytecode->extra));
        break;
    case BC_checkcast:
        push(b, build_cast(b, pop(b, TYPE_REFERENCE), klass));
        break;
    default:
        push(b, emit_instance_of(b, pop(b, TYPE_REFERENCE), klass));
    }
}
