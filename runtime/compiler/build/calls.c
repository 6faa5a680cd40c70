/* runtime/compiler/build/calls.c: calls of a known method, or through a method handle. */
#include "runtime/interpreter/operations/calls.h"
#include "loader/anchors.h"
#include "runtime/bindings.h"
#include "runtime/compiler/build/builder.h"
#include "runtime/compiler/build/native_calls.h"
#include "runtime/compiler/helpers.h"
#include "runtime/invoke/linkage.h"

uint16_t scope_new(Builder *b, Method *method)
{
    const Activation *caller = b->activation;
    vector_push(&b->graph->scopes, (Scope){method, caller == NULL ? 0 : caller->scope,
                                           caller == NULL ? 0 : (uint16_t)caller->bytecode.bci});
    return (uint16_t)(b->graph->scopes.count - 1);
}

static IrNode *finish_call(Builder *b, IrNode *call)
{
    const Activation *activation = b->activation;
    if (b->block != NULL) {
        call->state = state_at(b, RESUME_CALLED, activation->bytecode.bci, activation->call_top);
        add(b, call);
        catch_after_call(b);
    }
    return call->type == TYPE_VOID ? NULL : call;
}

IrNode *call_vm_function(Builder *b, VmFunction *function, JavaType result, unsigned count,
                         IrNode *const *arguments)
{
    IrNode *call = node_new(b, IR_CALL_VM, result, count, arguments);
    call->function = (void (*)(void))function;
    return finish_call(b, call);
}

static IrNode *declared(IrNode *result, const Method *target)
{
    declare_type(result, target->holder, descriptor_result(target->descriptor->text));
    return result;
}

IrNode *call_as_node(Builder *b, IrOperation operation, const Call *call)
{
    IrNode *node = node_new(b, operation, call->result, call->count, call->arguments);
    node->method = call->target;
    return declared(finish_call(b, node), call->target);
}

static const Binding *binding_of(const Method *method)
{
    const MethodProfile *profile = load_acquire(&method->profile);
    return &bindings[profile == NULL ? 0 : profile->binding];
}

/* Goes on where the shortcut has given a result. */
Otherwise try_shortcut(Builder *b, const Call *call, IrNode **result)
{
    const Binding *binding = binding_of(call->target);
    IrNode *done = node_new(b, IR_CALL_SHORTCUT, TYPE_INT, call->count, call->arguments);
    done->function = (void (*)(void))binding->shortcut;
    done->flags = binding->only_reads ? IR_ONLY_READS : 0;
    add(b, done);
    *result = call->result == TYPE_VOID
                  ? NULL
                  : emit_thread_load(b, offsetof(Thread, arguments), computational_type(call->result));
    if (binding->writes_fields)
        add(b, node_new(b, IR_FENCE, TYPE_VOID, 0, NULL))->mode = ACCESS_ACQUIRE;
    return branch_on(b, (IrTest){IF_NOT_EQUAL, done, int_constant(b, 0)}, USUALLY);
}

/* Stack traces show the native method although it has no frame. */
IrNode *call_without_shortcut(Builder *b, const Call *call)
{
    const Binding *binding = binding_of(call->target);
    bool is_jni = call->target->bytecode == NULL && load_acquire(&call->target->code) != NULL &&
                  binding->trampoline == NULL && binding->operation == OP_nop;
    VmFunction *function = binding->function != NULL ? binding->function : is_jni ? helper_call_jni : NULL;
    bool locks = (call->target->access & ACC_SYNCHRONIZED) != 0;
    if (function == NULL || (locks && function != helper_call_jni))
        return call_as_node(b, IR_CALL, call);
    IrNode *node = function == helper_call_jni && !locks ? direct_native_call(b, call) : NULL;
    if (node == NULL) {
        node = node_new(b, IR_CALL_VM, call->result, call->count, call->arguments);
        node->function = (void (*)(void))function;
    }
    node->origin = (Origin){scope_new(b, call->target), 0};
    return declared(finish_call(b, node), call->target);
}

static IrNode *call_through_handle(Builder *b, const Call *call);

IrNode *call_known_target(Builder *b, const Call *call)
{
    IrNode *result = NULL;
    if (b->block == NULL || try_intrinsic(b, call, &result))
        return result;
    if (invoke_primitive_of(call->target) != PRIMITIVE_NONE)
        return call_through_handle(b, call);
    if (!may_take_shortcut(call->target))
        return try_inline_call(b, call, &result) ? result : call_without_shortcut(b, call);

    Join join = {0};
    Otherwise declined = try_shortcut(b, call, &result);
    result_arrive(b, &join, result);
    resume(b, declined);
    result_arrive(b, &join, call_without_shortcut(b, call));
    return result_merge(b, &join);
}

static IrNode *load_link(Builder *b, IrNode *object, uint32_t offset, JavaType type)
{
    IrNode *load = make(b, IR_LOAD, type, object);
    load->bits = offset;
    load->detail = (uint8_t)type;
    load->flags = type == TYPE_REFERENCE ? IR_NONNULL : 0;
    return add(b, load);
}

IrNode *call_indirectly(Builder *b, const Call *call, IrNode *method, bool selects)
{
    IrNode *inputs[MOST_MACHINE_ARGUMENTS + 1];
    memcpy(inputs, call->arguments, sizeof(IrNode *) * call->count);
    inputs[call->count] = method;
    IrNode *node = node_new(b, IR_CALL_INDIRECT, call->result, call->count + 1, inputs);
    node->detail = selects;
    return finish_call(b, node);
}

/* invokeBasic and the linkTo methods: see runtime/invoke/linkage.h. */
static IrNode *call_through_handle(Builder *b, const Call *call)
{
    HandlePrimitive primitive = invoke_primitive_of(call->target);
    bool selects = primitive == PRIMITIVE_LINK_TO_VIRTUAL || primitive == PRIMITIVE_LINK_TO_INTERFACE;
    IrNode *arguments[MOST_MACHINE_ARGUMENTS + 1] = {0};
    memcpy(arguments, call->arguments, sizeof(IrNode *) * call->count);
    if (primitive != PRIMITIVE_LINK_TO_STATIC)
        arguments[0] = check_null(b, arguments[0]);
    Call linked = {NULL, arguments, call->count - (primitive != PRIMITIVE_INVOKE_BASIC), call->result};
    IrNode *member = arguments[call->count - 1];
    if (primitive == PRIMITIVE_INVOKE_BASIC) {
        const Object *handle = constant_object(b, arguments[0]);
        if (handle != NULL) {
            const Object *form = linked_object(handle, KNOWN_OFFSET(MethodHandle, form));
            member = object_constant(b, linked_object(form, KNOWN_OFFSET(LambdaForm, vmentry)), false);
        } else {
            IrNode *form = load_link(b, arguments[0], KNOWN_OFFSET(MethodHandle, form), TYPE_REFERENCE);
            member = load_link(b, form, KNOWN_OFFSET(LambdaForm, vmentry), TYPE_REFERENCE);
        }
    }
    if (constant_object(b, member) != NULL) {
        linked.target = member_target(constant_object(b, member));
        if (!selects)
            return call_known_target(b, &linked);
        /* The handle's type has vouched for the receiver, in a way that the optimiser cannot see. */
        if (!class_is_interface(linked.target->holder))
            arguments[0] = assume(b, arguments[0], NULL, linked.target->holder, 0);
        return call_selected(b, &linked, NULL);
    }
    return call_indirectly(b, &linked, load_link(b, member, KNOWN_OFFSET(MemberName, vmtarget), TYPE_LONG),
                           selects);
}

void build_call(Builder *b)
{
    Activation *activation = b->activation;
    const Method *method = activation->method;
    const CallSite *site = profile_site(method->profile, activation->bytecode.bci);
    Effect effect = bytecode_effect(method, &activation->bytecode);
    IrNode *arguments[UINT8_MAX + 2] = {0};
    Call call = {site->target, arguments, 0, effect.pushes};
    activation->call_top = activation->top -= effect.pops;
    for (int slot = activation->top; slot < activation->bytecode_top; slot++) {
        if (activation->values[slot] != NULL)
            arguments[call.count++] = known(b, activation->values[slot]);
    }
    if (site->appendix != 0)
        arguments[call.count++] = object_constant(b, anchor_get(method->holder->space, site->appendix), true);
    if (call.count > MOST_MACHINE_ARGUMENTS) {
        refuse(b, "it calls a method with too many arguments");
        return;
    }

    Opcode opcode = activation->bytecode.opcode;
    if (site->kind == CALL_STATIC)
        check_initialized(b, call.target->holder);
    else if (opcode != BC_invokedynamic && opcode != BC_invokestatic)
        arguments[0] = check_null(b, arguments[0]);

    if (site->kind == CALL_VIRTUAL || site->kind == CALL_INTERFACE) {
        push(b, call_selected(b, &call, site));
    } else {
        if (site->required != NULL)
            arguments[0] = guard_subtype(b, arguments[0], site->required);
        push(b, call_known_target(b, &call));
    }
}
