/* runtime/compiler/build/guide.c: following older code, and the samples of its calls (samples.h).
 *
 * Promoted code inlines all that its guide did. Where the guide often made a call, it takes in the callee
 * too, whose own code is the guide from there on. So it joins existing compilations along their busiest
 * edges. */
#include "runtime/compiler/build/builder.h"

/* Of all the compilations that are joined. */
#define MOST_JOINED_NODES 6000

void guide_begin(Builder *b, Method *method)
{
    const Compiled *old = compiled_for_calls(method);
    if (old == NULL || load_relaxed(&method->profile->compiler->promotions) == 0)
        return;
    b->activation->guide = (Guide){old, 0, 1};
    b->joined_nodes = old->nodes;
}

/* Returns the next edge from the current bytecode after `edge`, which may be NULL. */
static const CallEdge *next_edge(const Builder *b, const CallEdge *edge)
{
    const Activation *activation = b->activation;
    const CallEdges *edges =
        activation->guide.code == NULL ? NULL : load_acquire(&activation->guide.code->edges);
    if (edges == NULL)
        return NULL;
    for (edge = edge == NULL ? edges->items : edge + 1; edge != edges->items + MOST_EDGES; edge++) {
        if (edge->count != 0 && edge->origin.scope == activation->guide.scope &&
            edge->origin.bci == activation->bytecode.bci)
            return edge;
    }
    return NULL;
}

static bool has_inlined(const Activation *activation, const Method *callee, Guide *next)
{
    const Code *code = activation->guide.code->code;
    for (uint16_t number = activation->guide.scope + 1; number < code->scope_count; number++) {
        const Scope *scope = &code->scopes[number];
        if (scope->method == callee && scope->caller == activation->guide.scope &&
            scope->caller_bci == activation->bytecode.bci) {
            *next = (Guide){activation->guide.code, number, activation->guide.weight};
            return true;
        }
    }
    return false;
}

bool guide_inlines(Builder *b, const Method *callee, Guide *next)
{
    const Activation *activation = b->activation;
    if (activation->guide.code == NULL)
        return false;
    if (has_inlined(activation, callee, next))
        return true;
    const CallEdge *edge = next_edge(b, NULL);
    while (edge != NULL && edge->callee != metadata_offset(callee))
        edge = next_edge(b, edge);
    const Compiled *code = compiled_for_calls(callee);
    if (edge == NULL || code == NULL)
        return false;
    float samples = activation->guide.weight * (float)edge->count;
    if (samples < samples_needed(code->nodes) || b->joined_nodes + code->nodes > MOST_JOINED_NODES)
        return false;
    b->joined_nodes += code->nodes;
    *next = (Guide){code, 0, samples / MAX_OF(samples, (float)load_relaxed(&code->sampled_entries))};
    return true;
}

int guide_receivers(Builder *b, CallEdge *busiest, int most, float *total)
{
    int count = 0;
    *total = 0;
    for (const CallEdge *shared = next_edge(b, NULL); shared != NULL; shared = next_edge(b, shared)) {
        CallEdge edge = *shared; /* Other threads go on sampling. */
        *total += (float)edge.count;
        if (edge.receiver == 0 || b->activation->guide.weight * (float)edge.count < samples_needed(0))
            continue;
        int place = MIN_OF(count, most - 1);
        if (count == most && busiest[place].count >= edge.count)
            continue;
        for (; place > 0 && busiest[place - 1].count < edge.count; place--)
            busiest[place] = busiest[place - 1];
        busiest[place] = edge;
        count = MIN_OF(count + 1, most);
    }
    return count;
}

/* Calls that are inlined make no more samples, so the next promotion would forget the guess. */
void guide_keep(Builder *b, CallEdge edge)
{
    edge.origin.scope = b->activation->scope;
    vector_push(&b->built->guessed, edge);
}
