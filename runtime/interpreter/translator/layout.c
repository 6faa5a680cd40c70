/* runtime/interpreter/translator/layout.c: putting runs in order, common ones first, with the fewest jumps.
 *
 * Afterwards only gotos and switches lead backwards, so every loop polls for safepoints. */
#include "runtime/interpreter/translator/translator.h"

static Node *append_node(Translator *t, Run *run, Operation operation, InstructionInfo info)
{
    Node *node = scratch_array(&t->scratch, Node, 1);
    node->plan.operation = operation;
    node->info = info;
    node_append(run, node);
    return node;
}

/* The first run from here on that has an instruction. An empty endless loop is given one. */
static Run *skip_empty(Translator *t, Run *start)
{
    vm_assert(start != NULL);
    Run *run = start;
    for (uint32_t steps = 0; run->first == NULL; steps++) {
        if (steps > t->run_count)
            append_node(t, run, OP_nop, run->info);
        else
            run = run->next;
        vm_assert(run != NULL); /* An empty run always falls through to another. */
    }
    while (start != run && start->first == NULL) {
        Run *next = start->next;
        start->next = run;
        start = next;
    }
    return run;
}

/* A run that ends by making a value for the next one to test or return can do that itself. That is what
 * makes an inlined method that returns a boolean as cheap as its condition. */
static void thread_jump(Translator *t, Run *run)
{
    Node *last = run->last;
    if (run->next == NULL || last == NULL ||
        (last->plan.operation != OP_constant && last->plan.operation != OP_move))
        return;
    Run *next = skip_empty(t, run->next);
    const Node *user = next->first;
    bool is_constant = last->plan.operation == OP_constant;
    if (user->b != last->a || next->order <= run->order)
        return;

    Operation use = user->plan.operation;
    if (use == OP_return) {
        last->plan.operation = is_constant ? OP_return_k : OP_return;
        run->next = NULL;
    } else if (is_constant && user->b_dies && (use == OP_if_eq_k || use == OP_if_ne_k)) {
        bool equal = (int32_t)last->plan.x == (int32_t)user->plan.x;
        run->next = equal == (use == OP_if_eq_k) ? user->target : next->next;
        node_remove(run, last);
    }
}

static void mark_reachable(Translator *t, Run **edge, Run ***pending)
{
    Run *run = *edge = skip_empty(t, *edge);
    if (!run->reachable) {
        run->reachable = true;
        *(*pending)++ = run;
    }
}

/* Also points every edge past empty runs. */
static void find_reachable(Translator *t, Run **start)
{
    Run **stack = scratch_array(&t->scratch, Run *, t->run_count), **pending = stack;
    mark_reachable(t, start, &pending);
    for (size_t entry = 0; entry < t->entries.count; entry++) {
        mark_reachable(t, &t->entries.items[entry].run, &pending);
        t->entries.items[entry].run->is_target = true;
    }
    while (pending != stack) {
        Run *run = *--pending;
        Node *last = run->last;
        if (run->next != NULL)
            mark_reachable(t, &run->next, &pending);
        if (last->target != NULL)
            mark_reachable(t, &last->target, &pending);
        for (int32_t index = 0; last->cases != NULL && index <= last->cases->bytecode.extra; index++) {
            mark_reachable(t, &last->cases->targets[index], &pending);
            last->cases->targets[index]->is_target = true;
        }
    }
}

static void append_goto(Translator *t, Run *run, Run *target)
{
    const Node *first = target->first;
    Operation operation = first->plan.operation;
    if (t->tier != TIER_EXACT && operation >= OP_return && operation <= OP_return_void) {
        Node *copy = append_node(t, run, operation, first->info);
        copy->plan = first->plan;
        copy->b = first->b;
        return;
    }
    append_node(t, run, OP_goto, first->info)->target = target;
    target->is_target = true;
}

static void negate(Run *run, Node *branch)
{
    Run *taken = branch->target;
    branch->plan.operation = negated_branch(branch->plan.operation);
    branch->target = run->next;
    run->next = taken;
}

/* Adds `run` to the layout, with the jumps that it needs when `following` comes after it. */
static void place(Translator *t, Run *run, const Run *following)
{
    vector_push(&t->layout, run);
    run->placed = true;
    Node *branch = run->last;
    Run *detour = NULL;
    if (branch->target != NULL) {
        bool negatable = branch->plan.operation <= OP_if_not_dle;
        if (negatable && (branch->target->placed || branch->target == following) && !run->next->placed)
            negate(run, branch);
        if (branch->target->placed) {
            detour = run_new(t);
            append_goto(t, detour, branch->target);
            branch->target = detour;
        }
        branch->target->is_target = true;
    }
    if (run->next != NULL && (run->next != following || detour != NULL))
        append_goto(t, run, run->next);
    if (detour != NULL)
        vector_push(&t->layout, detour);
}

void lay_out_runs(Translator *t)
{
    if (t->tier == TIER_OPTIMIZED) {
        for (Run *run = t->first_run; run != NULL; run = run->later)
            thread_jump(t, run);
    }
    Run *start = t->first_run;
    find_reachable(t, &start);

    Run *previous = start;
    for (unsigned rarity = 0; rarity <= COLD_RARITY; rarity++) {
        for (Run *run = t->first_run; run != NULL; run = run->later) {
            if (run->reachable && run->rarity == rarity && run != start) {
                place(t, previous, run);
                previous = run;
            }
        }
    }
    place(t, previous, NULL);
}
