/* runtime/compiler/build/unsafe.c: the accesses of Unsafe and of VarHandles. */
#include "gc/access.h"
#include "runtime/compiler/build/intrinsics/intrinsics.h"
#include "runtime/invoke/direct/var_handle_site.h"

typedef struct RawAccess {
    VariableOperation operation;
    JavaType type;
    AccessMode mode;
    IrNode *object, *offset;
    IrNode *const *values;
} RawAccess;

static IrNode *add_raw(Builder *b, IrNode *node, JavaType type, AccessMode mode)
{
    node->detail = (uint8_t)type;
    node->mode = (uint8_t)mode;
    if (!is_nonnull(node->inputs[0]) && b->block != NULL)
        node->state = checkpoint(b);
    add(b, node);
    if (mode != ACCESS_PLAIN)
        b->checkpoint = NULL;
    return node;
}

IrNode *emit_raw_load(Builder *b, IrNode *object, IrNode *offset, JavaType type, AccessMode mode)
{
    IrNode *load =
        add_raw(b, make(b, IR_LOAD_RAW, type, object, offset), type == TYPE_BOOLEAN ? TYPE_BYTE : type, mode);
    if (type != TYPE_BOOLEAN)
        return load;
    return emit_select(b, (IrTest){IF_EQUAL, load, int_constant(b, 0)}, int_constant(b, 0),
                       int_constant(b, 1));
}

void emit_raw_store(Builder *b, IrNode *object, IrNode *offset, JavaType type, AccessMode mode, IrNode *value)
{
    value = type == TYPE_BOOLEAN ? emit_narrow(b, value, type) : value;
    add_raw(b, make(b, IR_STORE_RAW, TYPE_VOID, object, offset, value), type, mode);
}

static IrNode *emit_access(Builder *b, const RawAccess *access)
{
    IrNode *object = access->object, *offset = access->offset, *const *values = access->values;
    JavaType type = access->type;
    switch (access->operation) {
    case VARIABLE_GET:
        return emit_raw_load(b, object, offset, type, access->mode);
    case VARIABLE_SET:
        emit_raw_store(b, object, offset, type, access->mode, values[0]);
        return NULL;
    case VARIABLE_GET_AND_SET:
        return add_raw(b, make(b, IR_EXCHANGE, type, object, offset, values[0]), type, ACCESS_VOLATILE);
    case VARIABLE_GET_AND_ADD:
        return add_raw(b, make(b, IR_FETCH_ADD, type, object, offset, values[0]), type, ACCESS_VOLATILE);
    default: {
        IrNode *found =
            add_raw(b, make(b, IR_COMPARE_AND_EXCHANGE, type, object, offset, values[0], values[1]), type,
                    ACCESS_VOLATILE);
        if (access->operation == VARIABLE_COMPARE_AND_EXCHANGE)
            return found;
        return emit_select(b, (IrTest){IF_EQUAL, found, values[0]}, int_constant(b, 1), int_constant(b, 0));
    }
    }
}

/* Unsafe's names are an operation, a type, and perhaps a mode. */
static bool read_name(const char *name, RawAccess *access)
{
    static const NamePart operations[] = {{"getAndAdd", VARIABLE_GET_AND_ADD},
                                          {"getAndSet", VARIABLE_GET_AND_SET},
                                          {"compareAndExchange", VARIABLE_COMPARE_AND_EXCHANGE},
                                          {"compareAndSet", VARIABLE_COMPARE_AND_SET},
                                          {"weakCompareAndSet", VARIABLE_COMPARE_AND_SET},
                                          {"get", VARIABLE_GET},
                                          {"put", VARIABLE_SET}};
    static const NamePart types[] = {
        {"Int", TYPE_INT},     {"Long", TYPE_LONG},     {"Reference", TYPE_REFERENCE},
        {"Byte", TYPE_BYTE},   {"Char", TYPE_CHAR},     {"Short", TYPE_SHORT},
        {"Float", TYPE_FLOAT}, {"Double", TYPE_DOUBLE}, {"Boolean", TYPE_BOOLEAN}};
    const NamePart *operation = take_name(&name, operations, COUNT_OF(operations));
    const NamePart *type = take_name(&name, types, COUNT_OF(types));
    if (operation == NULL || type == NULL || strcmp(name, "Parts") == 0) /* Those put a value in pieces. */
        return false;
    *access = (RawAccess){.operation = operation->meaning,
                          .type = type->meaning,
                          .mode = variable_mode(operation->meaning, name)};
    /* The library makes updates of the other types from these. */
    return access->operation <= VARIABLE_SET || access->type >= TYPE_BYTE;
}

static IrNode *swap_if(Builder *b, IrNode *swaps, IrNode *value, JavaType type)
{
    IrNode *swapped = emit(b, IR_REVERSE_BYTES, value->type, value);
    if (type < TYPE_INT)
        swapped = emit(b, type == TYPE_CHAR ? IR_USHR : IR_SHR, TYPE_INT, swapped, int_constant(b, 16));
    return emit_select(b, (IrTest){IF_EQUAL, swaps, int_constant(b, 0)}, value, swapped);
}

bool try_unsafe_access(Builder *b, const Call *call, IrNode **result)
{
    enum { BASE = 1, OFFSET, VALUES };
    static const char place[] = "(Ljava/lang/Object;J";
    RawAccess access;
    if (strncmp(call->target->descriptor->text, place, strlen(place)) != 0 ||
        !read_name(call->target->name->text, &access))
        return false;
    access.object = call->arguments[BASE];

    /* What is declared as an array is seldom null, and the access then need not allow for an address. */
    if (access.object->klass != NULL && class_is_array(access.object->klass) && may_speculate(b))
        access.object = check_null(b, access.object);
    access.offset = call->arguments[OFFSET];
    access.values = call->arguments + VALUES;

    /* The unaligned accesses may have one more argument, which says whether the memory is big-endian. */
    bool has_order =
        access.operation <= VARIABLE_SET && call->count > VALUES + (access.operation == VARIABLE_SET);
    IrNode *is_big_endian = call->arguments[call->count - 1], *swapped;
    if (has_order && access.operation == VARIABLE_SET) {
        swapped = swap_if(b, is_big_endian, access.values[0], access.type);
        access.values = &swapped;
    }
    *result = emit_access(b, &access);
    if (has_order && access.operation == VARIABLE_GET)
        *result = swap_if(b, is_big_endian, *result, access.type);
    return true;
}

static Slot handle_field(const Object *handle, uint32_t offset, JavaType type)
{
    return access_peek(handle, offset, type, ACCESS_PLAIN);
}

static const Class *handle_class(const Object *handle, uint32_t offset)
{
    return mirror_class(slot_object(handle_field(handle, offset, TYPE_REFERENCE)));
}

static void locate_variable(Builder *b, const Call *call, const VarHandleSite *site,
                            const HandleLayout *layout, RawAccess *access)
{
    const Object *handle = constant_object(b, call->arguments[0]);
    if (site->kind != VARIABLE_ELEMENT)
        access->offset = long_constant(b, handle_field(handle, layout->offset, TYPE_LONG).j);
    if (site->kind == VARIABLE_STATIC) {
        access->object = mirror_constant(b, handle_class(handle, layout->container));
        return;
    }
    bool is_primitive_array = site->kind == VARIABLE_ELEMENT && layout->type != TYPE_REFERENCE;
    const Class *container =
        is_primitive_array ? vm->known.arrays[layout->type] : handle_class(handle, layout->container);
    access->object = guard_subtype(b, check_null(b, call->arguments[1]), container);
    if (site->kind == VARIABLE_ELEMENT) {
        IrNode *index =
            check_bounds(b, call->arguments[2], emit(b, IR_ARRAY_LENGTH, TYPE_INT, access->object));
        IrNode *wide = emit(b, IR_CONVERT, TYPE_LONG, index);
        IrNode *distance =
            emit(b, IR_SHL, TYPE_LONG, wide, int_constant(b, (int32_t)type_size_log2(layout->type)));
        access->offset = emit(b, IR_ADD, TYPE_LONG, distance, long_constant(b, ARRAY_DATA_OFFSET));
    }
}

/* Makes one attempt in line, and leaves it to the call if another thread came between. */
static IrNode *update_bits(Builder *b, const Call *call, const RawAccess *access)
{
    IrOperation operation = access->operation == VARIABLE_GET_AND_OR    ? IR_OR
                            : access->operation == VARIABLE_GET_AND_AND ? IR_AND
                                                                        : IR_XOR;
    IrNode *old = emit_raw_load(b, access->object, access->offset, access->type, ACCESS_PLAIN);
    RawAccess swap = *access;
    swap.operation = VARIABLE_COMPARE_AND_EXCHANGE;
    swap.values = (IrNode *[]){old, emit(b, operation, access->type, old, access->values[0])};
    Join join = {0};
    Otherwise failed = branch_on(b, (IrTest){IF_EQUAL, emit_access(b, &swap), old}, USUALLY);
    result_arrive(b, &join, old);
    resume(b, failed);
    result_arrive(b, &join, call_bound_function(b, call, access->type));
    return result_merge(b, &join);
}

static IrNode *widened(Builder *b, IrNode *value, JavaType type)
{
    return value->type == TYPE_INT && type == TYPE_LONG ? emit(b, IR_CONVERT, TYPE_LONG, value) : value;
}

/* A field, through a handle of the class that the site last served. Every other case takes the call. */
static bool try_unknown_handle(Builder *b, const Call *call, const VarHandleSite *site, IrNode **result)
{
    const HandleLayout *layout = load_acquire(&site->layout);
    bool casts_result = call->result == TYPE_REFERENCE && site->result != LOADED_CLASS(Object);
    if (layout == NULL || site->kind == VARIABLE_ELEMENT || site->operation > VARIABLE_GET_AND_ADD ||
        (casts_result && site->operation != VARIABLE_GET))
        return false;

    Join failed = {0}, done = {0};
    require_or(b, &failed, (IrTest){IF_NOT_EQUAL, call->arguments[0], null_constant(b)});
    IrNode *handle = assume(b, call->arguments[0], NULL, NULL, IR_NONNULL);
    require_or(
        b, &failed,
        (IrTest){IF_EQUAL, emit_class_index(b, handle), int_constant(b, (int32_t)layout->class_index)});
    require_or(b, &failed,
               (IrTest){IF_EQUAL, load_word(b, handle, layout->exact, TYPE_BYTE), int_constant(b, 0)});

    IrNode *container = load_word(b, handle, layout->container, TYPE_REFERENCE), *values[2] = {0};
    if (site->kind == VARIABLE_INSTANCE) {
        require_instance(b, &failed, container, call->arguments[1]);
        container = call->arguments[1];
    }
    for (unsigned index = 0; 1U + site->kind + index < call->count; index++) {
        IrNode *value = values[index] = widened(b, call->arguments[1 + site->kind + index], layout->type);
        if (value->type == TYPE_REFERENCE)
            require_instance_or_null(b, &failed, load_word(b, handle, layout->value_type, TYPE_REFERENCE),
                                     value);
    }
    IrNode *found = emit_access(b, &(RawAccess){site->operation, layout->type, site->mode,
                                                assume(b, container, NULL, NULL, IR_NONNULL),
                                                load_word(b, handle, layout->offset, TYPE_LONG), values});
    if (casts_result)
        require_instance_or_null(b, &failed, mirror_constant(b, site->result), found);
    result_arrive(b, &done, call->result == TYPE_VOID ? NULL : found);
    result_merge(b, &failed);
    result_arrive(b, &done, call_without_shortcut(b, call));
    *result = result_merge(b, &done);
    return true;
}

/* The same checks as runtime/invoke/direct/var_handle_access.c makes. For a constant they are guards. */
bool try_var_handle(Builder *b, const Call *call, IrNode **result)
{
    VarHandleSite *site = (VarHandleSite *)call->target;
    const Object *handle = constant_object(b, call->arguments[0]);
    if (handle == NULL)
        return try_unknown_handle(b, call, site, result);
    const HandleLayout *layout = var_handle_site_learn(site, object_class(handle));
    if (layout == NULL || !may_speculate(b) || handle_field(handle, layout->exact, TYPE_BOOLEAN).i != 0)
        return false;

    /* A result that may not fit the call's type can be checked only if the access can be repeated. */
    bool casts_result = call->result == TYPE_REFERENCE &&
                        !class_is_subtype(handle_class(handle, layout->value_type), site->result);
    if (casts_result && site->operation != VARIABLE_GET)
        return false;

    IrNode *values[2] = {0};
    RawAccess access = {site->operation, layout->type, site->mode, .values = values};
    locate_variable(b, call, site, layout, &access);
    for (unsigned index = 0; 1U + site->kind + index < call->count; index++) {
        IrNode *value = values[index] = widened(b, call->arguments[1 + site->kind + index], layout->type);
        if (value->type == TYPE_REFERENCE && site->kind == VARIABLE_ELEMENT)
            emit(b, IR_CHECK_STORE, TYPE_VOID, access.object, value);
        else if (value->type == TYPE_REFERENCE)
            guard_subtype(b, value, handle_class(handle, layout->value_type));
    }
    *result =
        access.operation > VARIABLE_GET_AND_ADD ? update_bits(b, call, &access) : emit_access(b, &access);
    if (call->result == TYPE_VOID)
        *result = NULL;
    else if (casts_result)
        *result = guard_subtype(b, *result, site->result);
    else if (call->result == TYPE_REFERENCE && !class_is_interface(class_element(site->result)))
        (*result)->klass = site->result;
    return true;
}
