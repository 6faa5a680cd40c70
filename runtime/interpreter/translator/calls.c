/* runtime/interpreter/translator/calls.c: translating calls, and the methods whose body is not bytecode. */
#include "runtime/bindings.h"
#include "runtime/interpreter/translator/translator.h"
#include "runtime/invoke/linkage.h"

/* The arguments are the operands from `first` up, which become the callee's first locals. */
void emit_invocation(Translator *t, Plan plan, int first, JavaType result)
{
    if (plan.operation == OP_call_direct && t->values[first].nonnull)
        plan.operation = OP_call_static;
    bring_range_home(t, first, t->top);
    t->highest_top = MAX_OF(t->highest_top, first + 1);
    push_result(t, emit_plan(t, plan, home_slot(t, first), home_slot(t, first)), first, result);
}

void emit_null_check(Translator *t, int position)
{
    if (t->values[position].nonnull)
        return;
    emit_operation(t, OP_null_check, 0, operand_slot(t, position), 0);
    t->values[position].nonnull = true;
}

static void translate_unlinked_call(Translator *t, int first, JavaType result)
{
    const Activation *activation = t->activation;
    Plan link = {.operation = OP_link};
    bring_range_home(t, first, t->top);
    emit_plan(t, link, home_slot(t, t->top), home_slot(t, first));
    if (link_may_append(activation->method, &activation->bytecode))
        push_value(t, (Value){.type = TYPE_REFERENCE});
    emit_invocation(t, link, first, result);
}

void translate_call(Translator *t, Effect effect)
{
    const Activation *activation = t->activation;
    const Method *method = activation->method;
    int first = t->top - effect.pops;
    if (!profile_is_linked(method->profile, activation->bytecode.bci)) {
        translate_unlinked_call(t, first, effect.pushes);
        return;
    }

    const CallSite *site = profile_site(method->profile, activation->bytecode.bci);
    Linkage linkage = link_plan(method, &activation->bytecode, t->tier);
    if (site->appendix != 0)
        push_result(t, emit_plan(t, linkage.prelude, 0, 0), t->top, TYPE_REFERENCE);
    else if (site->kind == CALL_STATIC && linkage.prelude.operation != OP_nop)
        emit_plan(t, linkage.prelude, 0, 0);

    if (t->tier == TIER_OPTIMIZED && try_inlining(t, site, linkage.main, first, effect.pushes))
        return;
    emit_receiver_check(t, site, first, keeps_profiling(t));
    emit_invocation(t, linkage.main, first, effect.pushes);
}

void emit_receiver_check(Translator *t, const CallSite *site, int receiver, bool profiles)
{
    profiles &= site->kind == CALL_VIRTUAL || site->kind == CALL_INTERFACE;
    if (profiles || site->required != NULL)
        emit_plan(t,
                  (Plan){.operation = profiles ? OP_profile_receiver : OP_check_interface, .address = site},
                  0, operand_slot(t, receiver));
}

uint16_t add_scope(Translator *t, Method *method)
{
    vector_push(&t->scopes, (Scope){method, t->activation->scope, (uint16_t)t->activation->bytecode.bci});
    return (uint16_t)(t->scopes.count - 1);
}

static const Binding *binding_of(const Method *method)
{
    return &bindings[method->profile->binding];
}

/* Whether the method is one instruction that can stand in its caller. */
bool has_builtin_body(const Method *method)
{
    const Binding *binding = binding_of(method);
    return binding->function != NULL || binding->operation != OP_nop;
}

/* A move stands for a method that returns the bits of its argument. */
static void emit_builtin_operation(Translator *t, const Method *method, Operation operation, int first)
{
    if (operation == OP_move) {
        retype_operand(t, first, method->result_type);
        return;
    }
    if (operation == OP_register_finalizer) {
        const Class *exact = exact_class(t, first);
        if (exact != NULL && (exact->traits & CLASS_HAS_FINALIZER) == 0) {
            pop_to(t, first);
            return;
        }
    }
    int b = t->top > first ? operand_slot(t, first) : 0;
    int x = operation_has(operation, COMMUTES) ? operand_slot(t, first + 1) : 0;
    push_result(t, emit_operation(t, operation, 0, b, x), first, method->result_type);
}

/* The arguments are the operands from `first` up, and a receiver is not null. */
void emit_builtin_body(Translator *t, Method *method, int first)
{
    const Binding *binding = binding_of(method);
    if (binding->function == NULL) {
        emit_builtin_operation(t, method, binding->operation, first);
        return;
    }
    emit_invocation(t, (Plan){.operation = OP_call_vm, .x = method->profile->binding}, first,
                    method->result_type);
    Node *call = t->run->last;
    call->info.scope = add_scope(t, method);
    call->info.bci = 0;
}

static void push_arguments(Translator *t)
{
    for (int local = 0; local < t->method->argument_slots; local += (int)type_slots(t->values[local].type))
        push_copy(t, local, t->values[local].type);
}

static void emit_trampoline(Translator *t, JavaType result)
{
    enum { MOST_ARGUMENT_SLOTS = 256 };
    int kept = t->top, binding = t->method->profile->binding;
    push_constant(t, TYPE_REFERENCE, 0);
    bring_home(t, kept);
    t->highest_top = t->top + MOST_ARGUMENT_SLOTS;

    /* Only the trampoline knows the type of the callee's result. */
    emit_invocation(t, (Plan){.operation = OP_call_trampoline, .x = binding}, t->top, TYPE_LONG);
    push_result(t,
                emit_operation(t, OP_finish_trampoline, home_slot(t, kept), home_slot(t, kept + 1), binding),
                kept, result);
}

void translate_native_body(Translator *t)
{
    Method *method = t->method;
    const Binding *binding = binding_of(method);
    JavaType result = method->result_type;
    int first = t->top;

    if (binding->trampoline != NULL) {
        emit_trampoline(t, result);
    } else if (binding->operation != OP_nop) {
        push_arguments(t);
        emit_builtin_operation(t, method, binding->operation, first);
    } else if (invoke_primitive_of(method) != PRIMITIVE_NONE) {
        push_arguments(t);
        emit_invocation(t, link_plan_primitive(method, method->descriptor), first, result);
    } else {
        Plan plan = {.operation = binding->function != NULL ? OP_call_vm : OP_call_jni,
                     .x = method->profile->binding,
                     .address = method};
        t->highest_top = first + 1;
        push_result(t, emit_plan(t, plan, home_slot(t, first), home_slot(t, 0)), first, result);
    }
    translate_return(t, result);
}

bool has_shortcut(const Translator *t, const Method *method)
{
    return binding_of(method)->shortcut != NULL && t->tier != TIER_EXACT && !elements_are_watched(method);
}

/* Goes on with the result at position `result` if the shortcut gave one. Returns the run for when it
 * did not. */
Run *emit_shortcut(Translator *t, const Method *method, int arguments, int result)
{
    Run *declined = run_new(t), *done = run_new(t);
    t->highest_top = MAX_OF(t->highest_top, result + 1);
    Node *node = emit_operation(t, OP_unless_shortcut, home_slot(t, result), home_slot(t, arguments),
                                method->profile->binding);
    branch_to(t, node, declined, true);
    push_result(t, node, result, method->result_type);
    jump_to(t, done, false);
    run_begin(t, done);
    return declined;
}
