/* runtime/compiler/build/receivers.c: finding what a virtual or interface call may select: by types, by the
 * classes that exist, by the profile, or by samples. */
#include "runtime/compiler/build/builder.h"
#include "runtime/dispatch.h"
#include "threads/error.h"

/* Of a site's calls, for a receiver to get a test of its own when there are others besides. */
#define LEAST_SHARE 0.1F
#define LEAST_SAMPLED_SHARE 0.25F /* Of the calls that earlier tests have left. */
#define SAMPLED_RECEIVERS 3
#define SUREST_GUESS 0.97F

/* Returns NULL if the call would throw. */
static Method *target_for(Builder *b, const Class *receiver, const Class *required, Method *resolved)
{
    if (!class_is_subtype(receiver, resolved->holder) ||
        (required != NULL && !class_is_subtype(receiver, required)))
        return NULL;
    Method *target = select_method(b->self, (Class *)receiver, resolved);
    error_clear(b->self);
    return target != NULL && (target->access & ACC_ABSTRACT) == 0 ? target : NULL;
}

/* The one method that the call can select among the classes that exist, or NULL. */
static Method *only_target(Builder *b, const IrNode *receiver, const Class *required, Method *resolved)
{
    const Class *klass = receiver->klass;
    if (exact_class(receiver) != NULL)
        return target_for(b, klass, required, resolved);
    bool is_narrower =
        klass != NULL && !class_is_interface(klass) && class_is_subtype(klass, resolved->holder);
    if (resolved->vtable_index == NO_VTABLE_INDEX || required != NULL) {
        Method *target = is_narrower ? target_for(b, klass, required, resolved) : NULL;
        return target != NULL && assume_leaf_class(b, klass) ? target : NULL;
    }
    Method *target = is_narrower ? klass->vtable[resolved->vtable_index] : resolved;
    return assume_not_overridden(b, target) ? target : NULL;
}

typedef struct Guess {
    const Class *receiver;
    Method *target;
    float share;
} Guess;

/* The likeliest first. Returns how many, and in `*rest` the share of all other receivers. */
static int read_profile(Builder *b, const CallSite *site, const IrNode *receiver, Guess *guesses, float *rest)
{
    int count = 0;
    float total = *rest = (float)load_relaxed(&site->other_count);
    for (int rank = 0; rank < PROFILED_RECEIVERS && load_acquire(&site->receivers[rank]) != 0; rank++) {
        Guess guess = {usable_receiver(b, site->receivers[rank]), NULL,
                       (float)load_relaxed(&site->receiver_counts[rank]) + 0.5F};
        if (guess.receiver != NULL && receiver->klass != NULL &&
            !class_is_subtype(guess.receiver, receiver->klass))
            continue;
        guess.target =
            guess.receiver == NULL ? NULL : target_for(b, guess.receiver, site->required, site->target);
        total += guess.share;
        if (guess.target == NULL) {
            *rest += guess.share;
            continue;
        }
        int place = count++;
        for (; place > 0 && guesses[place - 1].share < guess.share; place--)
            guesses[place] = guesses[place - 1];
        guesses[place] = guess;
    }
    for (int index = 0; index < count; index++)
        guesses[index].share /= total;
    *rest = total == 0 ? 1 : *rest / total;
    return count;
}

static IrNode *call_on(Builder *b, const Call *call, Method *target, IrNode *receiver)
{
    IrNode *arguments[MOST_MACHINE_ARGUMENTS] = {0};
    memcpy(arguments, call->arguments, sizeof(IrNode *) * call->count);
    arguments[0] = receiver;
    return call_known_target(b, &(Call){target, arguments, call->count, call->result});
}

static IrTest test_of_class(Builder *b, IrNode *receiver, const Class *klass)
{
    return (IrTest){IF_EQUAL, emit_class_index(b, receiver), int_constant(b, (int32_t)klass->index)};
}

/* Subclasses that all inherit one method need only this one test. */
static IrTest test_of_selection(Builder *b, const Call *call, const Method *target)
{
    IrNode *selected = emit_native_load(
        b, emit(b, IR_CLASS_OF, TYPE_LONG, call->arguments[0]),
        offsetof(Class, vtable) + sizeof(Method *) * (size_t)call->target->vtable_index, TYPE_LONG, true);
    return (IrTest){IF_EQUAL, selected, long_constant(b, (intptr_t)target)};
}

static bool selects_by_vtable(const Call *call, const Class *required)
{
    return call->target->vtable_index != NO_VTABLE_INDEX && required == NULL;
}

/* The test has shown that the guess is right: about the receiver's class, or if that is NULL its target. */
static void call_as_guessed(Builder *b, const Call *call, Guess guess, Join *join)
{
    IrNode *receiver = guess.receiver != NULL ? assume(b, call->arguments[0], NULL, guess.receiver, IR_EXACT)
                                              : assume(b, call->arguments[0], NULL, guess.target->holder, 0);
    result_arrive(b, join, call_on(b, call, guess.target, receiver));
}

/* Goes on where the guess is wrong. */
static void try_guess(Builder *b, const Call *call, Guess guess, float probability, Join *join)
{
    Otherwise wrong = branch_on(b,
                                guess.receiver != NULL ? test_of_class(b, call->arguments[0], guess.receiver)
                                                       : test_of_selection(b, call, guess.target),
                                MIN_OF(probability, SUREST_GUESS));
    call_as_guessed(b, call, guess, join);
    resume(b, wrong);
}

/* A profile mixes all of a method's callers, but these receivers were seen in this very place. */
static void try_sampled_receivers(Builder *b, const Call *call, const Class *required, Join *join)
{
    CallEdge edges[SAMPLED_RECEIVERS];
    float left;
    int count = guide_receivers(b, edges, SAMPLED_RECEIVERS, &left);
    for (const CallEdge *edge = edges; edge != edges + count && b->block != NULL; edge++) {
        const Class *klass = usable_receiver(b, edge->receiver);
        if (klass == NULL)
            continue;
        bool by_target =
            selects_by_vtable(call, required) && edge->receiver_count < edge->count - edge->count / 8;
        float hits = (float)(by_target ? edge->count : edge->receiver_count);
        Guess guess = {by_target ? NULL : klass, target_for(b, klass, required, call->target), hits / left};
        if (guess.target == NULL || guess.share < LEAST_SAMPLED_SHARE)
            continue;
        guide_keep(b, *edge);
        try_guess(b, call, guess, guess.share, join);
        left -= hits;
    }
}

/* It has no machine code of its own to be called. */
static void try_identity_hash(Builder *b, const Call *call, const Class *required, Join *join)
{
    if (b->block != NULL && selects_by_vtable(call, required) &&
        call->target->holder == LOADED_CLASS(Object) && symbol_is(call->target->name, "hashCode"))
        try_guess(b, call, (Guess){NULL, call->target, 0}, LEAST_SHARE, join);
}

/* For whatever receivers are left, once those in `join` have been dealt with. */
static IrNode *call_by_dispatch(Builder *b, const Call *call, const Class *required, Join *join)
{
    try_sampled_receivers(b, call, required, join);
    try_identity_hash(b, call, required, join);
    if (required != NULL)
        call->arguments[0] = guard_subtype(b, call->arguments[0], required);
    IrOperation operation =
        call->target->vtable_index == NO_VTABLE_INDEX ? IR_CALL_INTERFACE : IR_CALL_VIRTUAL;
    result_arrive(b, join, call_as_node(b, operation, call));
    return result_merge(b, join);
}

static bool all_inherit(const Call *call, const CallSite *site, const Guess *guesses, int count)
{
    bool same = count > 1 && selects_by_vtable(call, site->required);
    for (int index = 1; index < count; index++)
        same &= guesses[index].target == guesses[0].target;
    return same;
}

static void call_inherited(Builder *b, const Call *call, Method *target, float rest, Join *join)
{
    Guess guess = {NULL, target, 1 - rest / 2};
    if (rest == 0 && may_speculate(b)) {
        speculate(b, test_of_selection(b, call, target));
        call_as_guessed(b, call, guess, join);
    } else {
        try_guess(b, call, guess, guess.share, join);
    }
}

static void call_on_only_class(Builder *b, const Call *call, Guess guess, Join *join)
{
    IrNode *exact = make(b, IR_CHECK_CLASS, TYPE_REFERENCE, call->arguments[0]);
    exact->subject = guess.receiver;
    refine(exact, guess.receiver, IR_EXACT);
    result_arrive(b, join, call_on(b, call, guess.target, add(b, exact)));
}

static IrNode *call_by_profile(Builder *b, const Call *call, const CallSite *site)
{
    Guess guesses[PROFILED_RECEIVERS];
    float rest, left = 1;
    int count = read_profile(b, site, call->arguments[0], guesses, &rest);
    Join join = {0};
    if (all_inherit(call, site, guesses, count)) {
        call_inherited(b, call, guesses[0].target, rest, &join);
        count = 0;
    }
    for (int index = 0;
         index < count && b->block != NULL && (rest == 0 || guesses[index].share >= LEAST_SHARE); index++) {
        if (index == count - 1 && rest == 0 && may_speculate(b))
            call_on_only_class(b, call, guesses[index], &join);
        else
            try_guess(b, call, guesses[index], guesses[index].share / left, &join);
        left -= guesses[index].share;
    }
    return call_by_dispatch(b, call, site->required, &join);
}

IrNode *call_selected(Builder *b, const Call *call, const CallSite *site)
{
    vm_check(call->arguments[0] != NULL);
    const Class *required = site == NULL ? NULL : site->required;
    Method *target = b->block == NULL ? NULL : only_target(b, call->arguments[0], required, call->target);
    if (target != NULL)
        return call_on(b, call, target, call->arguments[0]);
    return site == NULL ? call_by_dispatch(b, call, NULL, &(Join){0}) : call_by_profile(b, call, site);
}
