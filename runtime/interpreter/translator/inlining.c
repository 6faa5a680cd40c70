/* runtime/interpreter/translator/inlining.c: translating small callees in place of their calls.
 *
 * An inlined method's locals and operands lie on its caller's operand stack. A virtual call is inlined behind
 * a guard on the receivers that its profile saw, with the ordinary call for any other. */
#include "runtime/dispatch.h"
#include "runtime/interpreter/translator/translator.h"

/* In bytes of bytecode. Only the blocks that have run count towards the first. */
#define MOST_WARM_BYTES 80
#define MOST_CALLEE_BYTES 250
#define MOST_INLINED_BYTES 1500
#define MOST_DEPTH 8

/* A receiver class earns a guard with this share of a site's calls, in percent. */
#define LEAST_SHARE 30

static bool fits_call_chain(const Translator *t, const Method *callee)
{
    int depth = 0, recursions = 0;
    for (const Activation *active = t->activation; active != NULL; active = active->caller, depth++)
        recursions += active->method == callee;
    return depth <= MOST_DEPTH && recursions <= 1;
}

static int warm_bytes(const Flow *flow)
{
    int bytes = 0;
    for (unsigned ordinal = 0; ordinal < flow->block_count; ordinal++) {
        const Block *block = flow->subroutines[0].blocks[ordinal];
        if (block != NULL && load_relaxed(&flow->method->profile->block_counts[ordinal]) != 0)
            bytes += block->end - block->start;
    }
    return bytes;
}

typedef enum Treatment { AS_CALL, AS_BUILTIN, AS_SHORTCUT, AS_BYTECODE } Treatment;

/* Also analyses the callee into `inlined`, if its bytecode is wanted. */
static Treatment choose_treatment(Translator *t, Method *callee, int first, Activation *inlined)
{
    if (load_acquire(&callee->code) == NULL || (callee->access & ACC_SYNCHRONIZED) != 0 ||
        t->scopes.count >= UINT16_MAX)
        return AS_CALL;
    if (has_builtin_body(callee))
        return AS_BUILTIN;
    if (has_shortcut(t, callee))
        return AS_SHORTCUT;
    if (t->activation->block_is_cold || !callee->profile->inlinable ||
        callee->bytecode_length > MOST_CALLEE_BYTES || t->inlined_bytes > MOST_INLINED_BYTES ||
        !fits_call_chain(t, callee) ||
        first + callee->max_locals + callee->max_stack + SPARE_POSITIONS > t->capacity)
        return AS_CALL;
    *inlined = (Activation){.method = callee};
    return flow_analyze(&inlined->flow, callee, &t->scratch) && warm_bytes(&inlined->flow) <= MOST_WARM_BYTES
               ? AS_BYTECODE
               : AS_CALL;
}

/* Leaves the code unreachable, with every return going to `inlined->exit`. */
static void inline_bytecode(Translator *t, Activation *inlined, int first)
{
    Method *callee = inlined->method;
    for (int position = first; position < t->top; position++) {
        const Value *value = &t->values[position];
        if (inlined->flow.is_written[position - first] ||
            (value->whereabouts == AS_ALIAS && value->source >= first))
            bring_home(t, position);
    }
    inlined->caller = t->activation;
    inlined->scope = add_scope(t, callee);
    inlined->base = first;
    t->top = inlined->stack_base = first + callee->max_locals;
    t->highest_top = MAX_OF(t->highest_top, MAX_OF(t->top, first + 1));
    t->inlined_bytes += callee->bytecode_length;
    t->activation = inlined;
    translate_blocks(t);
    t->activation = inlined->caller;
}

static Plan direct_call(const Method *callee)
{
    return (Plan){.operation = OP_call_static, .address = load_acquire(&callee->code)};
}

/* The arguments, kept so that another path can start from them again. */
typedef struct Arguments {
    Value *values;
    int first, count;
} Arguments;

static Arguments save_arguments(Translator *t, int first)
{
    Arguments saved = {scratch_array(&t->scratch, Value, t->top - first), first, t->top - first};
    memcpy(saved.values, t->values + first, sizeof(Value) * (size_t)saved.count);
    return saved;
}

static void resume_with_arguments(Translator *t, const Arguments *saved, Run *run)
{
    pop_to(t, saved->first);
    for (int index = 0; index < saved->count; index++)
        value_set(t, t->top++, saved->values[index]);
    run_begin(t, run);
}

/* One way through a call, whose receiver is not null. It goes to `exit` with the result at home, unless that
 * is left lazy in `inlined->result`. */
static void emit_treatment(Translator *t, Treatment treatment, Method *callee, Activation *inlined, int first,
                           Run *exit)
{
    if (treatment == AS_BYTECODE) {
        inlined->exit = exit;
        inline_bytecode(t, inlined, first);
        return;
    }
    if (treatment == AS_SHORTCUT) {
        bring_range_home(t, first, t->top);
        Arguments saved = save_arguments(t, first);
        Run *declined = emit_shortcut(t, callee, first, first);
        jump_to(t, exit, false);
        resume_with_arguments(t, &saved, declined);
    }
    if (treatment == AS_BUILTIN)
        emit_builtin_body(t, callee, first);
    else
        emit_invocation(t, direct_call(callee), first, callee->result_type);
    bring_range_home(t, first, t->top);
    jump_to(t, exit, false);
}

/* If the callee never returns, the rest of the caller's block is unreachable. */
static void continue_at_exit(Translator *t, Run *exit, int first, Value result)
{
    pop_to(t, first);
    if (!exit->reached)
        return;
    if (result.type != TYPE_VOID)
        push_value(t, result);
    run_begin(t, exit);
}

static bool inline_known_callee(Translator *t, Method *callee, bool has_receiver, int first, JavaType result)
{
    Activation inlined;
    Treatment treatment = choose_treatment(t, callee, first, &inlined);
    if (treatment == AS_CALL)
        return false;
    if (has_receiver)
        emit_null_check(t, first);
    if (treatment == AS_BUILTIN) {
        emit_builtin_body(t, callee, first);
        return true;
    }
    Run *exit = run_new(t);
    inlined.result = (Value){.type = result};
    inlined.result_may_be_lazy = treatment == AS_BYTECODE && inlined.flow.return_count == 1;
    emit_treatment(t, treatment, callee, &inlined, first, exit);
    continue_at_exit(t, exit, first, inlined.result);
    return true;
}

/* Returns NULL unless the call is known to succeed for this class, and its target has run. */
static Method *target_for(const CallSite *site, const Class *receiver)
{
    if (!class_is_subtype(receiver, site->target->holder) ||
        (site->required != NULL && !class_is_subtype(receiver, site->required)))
        return NULL;
    Method *target = select_known_method(receiver, site->target);
    return target != NULL && load_acquire(&target->code) != NULL ? target : NULL;
}

typedef struct Guard {
    const Class *receiver; /* NULL if it tests the selected method. */
    Method *target;
} Guard;

static int choose_guards(const CallSite *site, Guard *guards)
{
    uint64_t counts[PROFILED_RECEIVERS], total = load_relaxed(&site->other_count);
    Guard seen[PROFILED_RECEIVERS] = {0};
    for (int rank = 0; rank < PROFILED_RECEIVERS; rank++) {
        const Class *receiver = profile_class(load_acquire(&site->receivers[rank]));
        total += counts[rank] = load_relaxed(&site->receiver_counts[rank]);
        if (receiver != NULL && class_outlives(receiver, metadata_at(site->space)))
            seen[rank] = (Guard){receiver, target_for(site, receiver)};
    }

    /* Subclasses that all inherit one method need only one guard. */
    bool is_inherited = seen[0].target != NULL && seen[1].receiver != NULL;
    for (int rank = 1; rank < PROFILED_RECEIVERS; rank++)
        is_inherited &= seen[rank].receiver == NULL || seen[rank].target == seen[0].target;
    if (site->kind == CALL_VIRTUAL && is_inherited && site->target->vtable_index <= INT16_MAX) {
        guards[0] = (Guard){NULL, seen[0].target};
        return 1;
    }
    int count = 0;
    for (int turn = 0; turn < PROFILED_RECEIVERS; turn++) {
        int rank = 0;
        for (int other = 1; other < PROFILED_RECEIVERS; other++)
            rank = counts[other] > counts[rank] ? other : rank;
        if (seen[rank].target != NULL && counts[rank] != 0 && counts[rank] * 100 >= total * LEAST_SHARE)
            guards[count++] = seen[rank];
        counts[rank] = 0;
    }
    return count;
}

static Run *emit_guard(Translator *t, const CallSite *site, const Guard *guard, int receiver, bool is_last)
{
    int slot = operand_slot(t, receiver);
    Node *node = guard->receiver != NULL ? emit_operation(t, OP_unless_class, 0, slot, guard->receiver->index)
                                         : emit_operation(t, OP_unless_method, site->target->vtable_index,
                                                          slot, (int32_t)metadata_offset(guard->target));
    Run *other = run_new(t), *passed = run_new(t);
    branch_to(t, node, other, is_last);
    jump_to(t, passed, false);
    run_begin(t, passed);
    return other;
}

static bool inline_behind_guards(Translator *t, const CallSite *site, Plan plain, int first, JavaType result)
{
    Guard guards[PROFILED_RECEIVERS];
    int count = choose_guards(site, guards), emitted = 0;
    Run *exit = run_new(t);
    for (int index = 0; index < count; index++) {
        Activation inlined;
        Treatment treatment = choose_treatment(t, guards[index].target, first, &inlined);
        if (treatment == AS_CALL && (count > 1 || site->kind == CALL_VIRTUAL))
            continue;
        Run *other = emit_guard(t, site, &guards[index], first, index == count - 1);
        Arguments saved = save_arguments(t, first);
        t->values[first].nonnull = true;
        if (guards[index].receiver != NULL)
            t->values[first].exact = guards[index].receiver;
        emit_treatment(t, treatment, guards[index].target, &inlined, first, exit);
        resume_with_arguments(t, &saved, other);
        emitted++;
    }
    if (emitted == 0)
        return false;
    emit_receiver_check(t, site, first, false);
    emit_invocation(t, plain, first, result);
    jump_to(t, exit, false);
    continue_at_exit(t, exit, first, (Value){.type = result});
    return true;
}

bool try_inlining(Translator *t, const CallSite *site, Plan plain, int first, JavaType result)
{
    if (site->kind == CALL_PRIMITIVE)
        return false;
    if (site->kind != CALL_VIRTUAL && site->kind != CALL_INTERFACE)
        return site->required == NULL &&
               inline_known_callee(t, site->target, plain.operation == OP_call_direct, first, result);

    const Class *exact = exact_class(t, first);
    Method *target = exact == NULL ? NULL : target_for(site, exact);
    if (target == NULL)
        return !t->activation->block_is_cold && inline_behind_guards(t, site, plain, first, result);
    if (!inline_known_callee(t, target, true, first, result))
        emit_invocation(t, direct_call(target), first, result); /* A value of a known class is not null. */
    return true;
}
