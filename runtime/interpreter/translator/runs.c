/* runtime/interpreter/translator/runs.c: emitting nodes, and the edges between runs of them. */
#include "runtime/interpreter/translator/translator.h"

static InstructionInfo current_info(Translator *t)
{
    const Activation *activation = t->activation;
    return (InstructionInfo){.roots = current_roots(t),
                             .bci = (uint16_t)activation->bytecode.bci,
                             .scope = activation->scope,
                             .subroutine = activation->block == NULL ? 0 : activation->block->subroutine};
}

void node_append(Run *run, Node *node)
{
    node->previous = run->last;
    node->next = NULL;
    *(run->last == NULL ? &run->first : &run->last->next) = node;
    run->last = node;
}

void node_remove(Run *run, Node *node)
{
    *(node->previous == NULL ? &run->first : &node->previous->next) = node->next;
    *(node->next == NULL ? &run->last : &node->next->previous) = node->previous;
}

Node *emit_plan(Translator *t, Plan plan, int a, int b)
{
    Node *node = scratch_array(&t->scratch, Node, 1);
    node->plan = plan;
    node->a = (int16_t)a;
    node->b = (int16_t)b;
    node->info = current_info(t);
    node_append(t->run, node);
    t->producers.nodes = NULL;
    if (operation_has(plan.operation, ENDS_RUN))
        t->run = NULL;
    return node;
}

Node *emit_operation(Translator *t, Operation operation, int a, int b, int64_t x)
{
    return emit_plan(t, (Plan){.operation = operation, .x = x}, a, b);
}

/* Replaces the operands of the node just emitted by its result, which may be void. */
void push_result(Translator *t, Node *node, int first_operand, JavaType type)
{
    pop_to(t, first_operand);
    if (type == TYPE_VOID)
        return;
    node->a = home_slot(t, first_operand);
    push_value(t, (Value){.type = type});
    t->producers = (Producers){node, first_operand};
}

Run *run_new(Translator *t)
{
    return scratch_array(&t->scratch, Run, 1);
}

Run *run_of_block(Translator *t, Block *block)
{
    if (block->run == NULL)
        block->run = run_new(t);
    return block->run;
}

void run_begin(Translator *t, Run *run)
{
    *(t->last_run == NULL ? &t->first_run : &t->last_run->later) = run;
    t->last_run = t->run = run;
    run->order = ++t->run_count;
    run->info = current_info(t);
    t->producers = run->producers;
}

/* A run is as rare as the most common way into it. */
static void note_arrival(Run *run, const Run *from, bool is_rare)
{
    uint8_t rarity = from->rarity + (is_rare && from->rarity < COLD_RARITY - 1);
    if (run->order == 0)
        run->rarity = run->reached ? MIN_OF(run->rarity, rarity) : rarity;
    run->reached = true;
}

/* By a branch, a switch or an exception. */
void run_reach(Translator *t, Run *run, bool is_rare)
{
    note_arrival(run, t->last_run, is_rare);
    run->producers.nodes = NULL;
}

void branch_to(Translator *t, Node *node, Run *target, bool is_rare)
{
    node->target = target;
    run_reach(t, target, is_rare);
}

void jump_to(Translator *t, Run *target, bool is_rare)
{
    Producers *known = &target->producers;
    if (!target->reached) {
        *known = t->producers;
    } else if (known->nodes != NULL && t->producers.nodes != NULL &&
               known->position == t->producers.position) {
        Node *last = t->producers.nodes;
        while (last->next_producer != NULL)
            last = last->next_producer;
        last->next_producer = known->nodes;
        known->nodes = t->producers.nodes;
    } else {
        known->nodes = NULL;
    }
    note_arrival(target, t->run, is_rare);
    t->run->next = target;
    t->run = NULL;
}
