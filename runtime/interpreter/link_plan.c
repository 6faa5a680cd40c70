/* runtime/interpreter/link_plan.c: the operation that a linked bytecode becomes. */
#include "gc/access.h"
#include "loader/anchors.h"
#include "runtime/dispatch.h"
#include "runtime/interpreter/link.h"
#include "runtime/interpreter/profile.h"
#include "runtime/invoke/linkage.h"
#include "runtime/resolve.h"

typedef struct FieldOperations {
    Operation get, put, get_volatile, get_static, put_static;
} FieldOperations;

static const FieldOperations field_operations[TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = {OP_get_8, OP_put_boolean, OP_get_any, OP_get_static_8, OP_put_any},
    [TYPE_BYTE] = {OP_get_8, OP_put_8, OP_get_any, OP_get_static_8, OP_put_any},
    [TYPE_CHAR] = {OP_get_char, OP_put_16, OP_get_any, OP_get_any, OP_put_any},
    [TYPE_SHORT] = {OP_get_short, OP_put_16, OP_get_any, OP_get_any, OP_put_any},
    [TYPE_INT] = {OP_get_32, OP_put_32, OP_get_volatile_32, OP_get_static_32, OP_put_static_32},
    [TYPE_FLOAT] = {OP_get_32, OP_put_32, OP_get_volatile_32, OP_get_static_32, OP_put_static_32},
    [TYPE_LONG] = {OP_get_64, OP_put_64, OP_get_volatile_64, OP_get_static_64, OP_put_static_64},
    [TYPE_DOUBLE] = {OP_get_64, OP_put_64, OP_get_volatile_64, OP_get_static_64, OP_put_static_64},
    [TYPE_REFERENCE] = {OP_get_32, OP_put_reference, OP_get_volatile_32, OP_get_static_32,
                        OP_put_static_reference},
};

bool link_watches_class_use(const Method *user, const Class *klass)
{
    /* Code that runs in a class has used that class and its superclasses already, unless a tool
     * undoes that. */
    bool is_evident = probes.run_state_changing == NULL && class_is_initialized(klass) &&
                      !class_is_interface(klass) && class_is_subtype(user->holder, klass);
    return probes.watches_class != NULL && !is_evident && probes.watches_class(klass);
}

/* A class that its initialiser is still working on must make every other thread wait. */
static Plan plan_initialization(const Method *user, const Class *klass)
{
    if (link_watches_class_use(user, klass))
        return (Plan){.operation = OP_watch_class, .address = klass};
    if (class_is_initialized(klass))
        return (Plan){.operation = OP_nop};
    return (Plan){.operation = OP_require_initialized, .address = klass};
}

static Plan plan_anchor(const ClassSpace *space, uint32_t anchor)
{
    if (anchor == 0)
        return (Plan){.operation = OP_constant};
    return (Plan){
        .operation = OP_get_static_32, .x = (int64_t)anchor_offset(anchor), .address = &space->anchors};
}

static Plan plan_constant(const Class *holder, unsigned index)
{
    if (holder->pool.tags[index] == CONSTANT_CLASS)
        return (Plan){.operation = OP_get_mirror, .address = resolved_class(holder, index)};
    Slot primitive;
    if (resolved_primitive(holder, index, &primitive))
        return (Plan){.operation = OP_constant, .x = primitive.j};
    return plan_anchor(holder->space, resolved_anchor(holder, index));
}

/* References are left out: they move, and System.out changes although it is final. */
static bool is_settled_constant(const Field *field)
{
    return (field->access & ACC_FINAL) != 0 && field->type != TYPE_REFERENCE &&
           (field->traits & FIELD_PER_RUN) == 0 && class_is_initialized(field->holder) &&
           (field->holder->major_version >= STRICT_FINALS_VERSION || field->constant_value != 0);
}

static Plan plan_watched_field(const Field *field, bool gets)
{
    unsigned size_log2 = type_size_log2(field->type);
    if ((field->access & (ACC_STATIC | ACC_VOLATILE)) != 0 || size_log2 < 2)
        return (Plan){.operation = gets ? OP_get_any : OP_put_any, .address = field};
    Operation put = field->type == TYPE_REFERENCE ? OP_watch_put_reference : OP_watch_put_32;
    Operation narrow = gets ? OP_watch_get_32 : put, wide = gets ? OP_watch_get_64 : OP_watch_put_64;
    return (Plan){.operation = size_log2 == 2 ? narrow : wide,
                  .x = field->offset,
                  .y = (int32_t)field_stamps_index(field->offset)};
}

static Plan plan_field(const Method *method, const Field *field, Opcode opcode, Tier tier)
{
    const FieldOperations *operations = &field_operations[field->type];
    bool gets = opcode == BC_getstatic || opcode == BC_getfield,
         is_volatile = (field->access & ACC_VOLATILE) != 0;
    Plan plan = {.x = field->offset, .address = &field->holder->mirror};

    if (probes.access != NULL && (is_volatile || probes.watches_access(method, field)))
        return plan_watched_field(field, gets);
    if (is_volatile && !gets) {
        plan.operation = OP_put_any;
    } else if (opcode == BC_getstatic && tier == TIER_OPTIMIZED && is_settled_constant(field)) {
        Slot value = access_peek(class_mirror(field->holder), field->offset, field->type, ACCESS_PLAIN);
        return (Plan){.operation = OP_constant, .x = value.j};
    } else if ((field->access & ACC_STATIC) != 0) {
        plan.operation = gets ? operations->get_static : operations->put_static;
    } else if (gets) {
        plan.operation = is_volatile ? operations->get_volatile : operations->get;
    } else {
        plan.operation = operations->put;
    }
    if (plan.operation == OP_get_any || plan.operation == OP_put_any)
        plan.address = field;
    return plan;
}

Plan link_plan_primitive(const Method *primitive, const Symbol *descriptor)
{
    HandlePrimitive which = invoke_primitive_of(primitive);
    if (which == PRIMITIVE_INVOKE_BASIC)
        return (Plan){.operation = OP_call_handle};
    return (Plan){
        .operation = OP_call_member, .x = descriptor_parameter_slots(descriptor->text) - 1, .y = which};
}

static Linkage plan_call(const Method *caller, const Bytecode *call, Tier tier)
{
    const CallSite *site = profile_site(caller->profile, call->bci);
    const Method *target = site->target;
    Linkage linkage = {
        .prelude = {.operation = site->required != NULL ? OP_check_interface : OP_nop, .address = site},
        .main = {.operation = OP_call_static, .address = load_acquire(&target->code)}};
    switch ((CallKind)site->kind) {
    case CALL_STATIC:
        linkage.prelude = plan_initialization(caller, target->holder);
        break;
    case CALL_DIRECT:
        linkage.main.operation = OP_call_direct;
        break;
    case CALL_VIRTUAL:
        linkage.main = (Plan){.operation = OP_call_virtual, .x = target->vtable_index, .address = target};
        break;
    case CALL_INTERFACE:
        linkage.main =
            (Plan){.operation = OP_call_interface, .x = interface_method_hash(target), .address = target};
        break;
    case CALL_LINKED:
        if (call->opcode == BC_invokevirtual)
            linkage.main.operation = OP_call_direct;
        break;
    case CALL_PRIMITIVE:
        linkage.main = link_plan_primitive(
            target, pool_member_descriptor(&caller->holder->pool, (unsigned)call->operand));
        break;
    }

    /* Where the translator left room for an appendix, that slot is a root and needs a value. */
    if (link_may_append(caller, call))
        linkage.prelude = plan_anchor(caller->holder->space, site->appendix);
    else if (tier != TIER_EXACT && (site->kind == CALL_VIRTUAL || site->kind == CALL_INTERFACE))
        linkage.prelude.operation = OP_profile_receiver;
    return linkage;
}

Plan link_plan_allocation(Operation operation, const Class *klass)
{
    return (Plan){
        .operation = operation, .x = (int32_t)(klass->index << HEADER_CLASS_SHIFT), .address = klass};
}

static Linkage plan_class_use(const Method *method, const Class *klass, const Bytecode *bytecode)
{
    switch (bytecode->opcode) {
    case BC_new:
        return (Linkage){plan_initialization(method, klass), link_plan_allocation(OP_new, klass)};
    case BC_anewarray:
        return (Linkage){.main = link_plan_allocation(OP_new_array, load_acquire(&klass->array_class))};
    case BC_multianewarray:
        return (Linkage){.main = {.operation = OP_new_multi_array, .x = bytecode->extra, .address = klass}};
    default:
        return (Linkage){
            .main = {.operation = bytecode->opcode == BC_checkcast ? OP_check_cast : OP_instance_of,
                     .x = class_is_interface(klass) ? 0 : klass->index,
                     .address = klass}};
    }
}

Linkage link_plan(const Method *method, const Bytecode *bytecode, Tier tier)
{
    const Class *holder = method->holder;
    unsigned index = (unsigned)bytecode->operand;
    switch (bytecode->opcode) {
    case BC_ldc:
        return (Linkage){.main = plan_constant(holder, index)};
    case BC_getstatic:
    case BC_putstatic: {
        const Field *field = resolved_field(holder, index);
        return (Linkage){plan_initialization(method, field->holder),
                         plan_field(method, field, bytecode->opcode, tier)};
    }
    case BC_getfield:
    case BC_putfield:
        return (Linkage){.main = plan_field(method, resolved_field(holder, index), bytecode->opcode, tier)};
    case BC_invokevirtual ... BC_invokedynamic:
        return plan_call(method, bytecode, tier);
    default:
        return plan_class_use(method, resolved_class(holder, index), bytecode);
    }
}
