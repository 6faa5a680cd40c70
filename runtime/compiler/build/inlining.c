/* runtime/compiler/build/inlining.c: which callees are built in place of their calls, and their activations.
 */
#include "core/options.h"
#include "runtime/bindings.h"
#include "runtime/compiler/build/builder.h"

/* In bytes of bytecode that has run. A trivial callee is about as small as its call. */
#define TRIVIAL_BYTES 15
#define SMALL_BYTES 40
#define WARM_BYTES 100
#define HOT_BYTES 325

/* In calls for each entry of the outermost method. */
#define RARE_FREQUENCY 0.02F
#define WARM_FREQUENCY 0.25F
#define HOT_FREQUENCY 2.0F

/* In nodes of the whole graph so far. */
#define RARE_BUDGET 600
#define WARM_BUDGET 1000
#define HOT_BUDGET 2500
#define TRIVIAL_BUDGET 8000
#define GUIDED_BUDGET 12000

/* A callee whose own machine code is larger has taken in enough callees of its own. */
#define MOST_COMPILED_BYTES 1500

/* Promoted code is large from the start, but what it has learned about types should still lead somewhere. */
#define PROMOTED_LENIENCE 6

#define MOST_GUIDED_RECURSIONS 3
#define MOST_DEPTH 12
#define MOST_ACTIVATIONS 60
#define MOST_LOCKS 8
#define RECOMPILATIONS_TO_KEEP_COLD 8

static Analysis *analysis_of(Builder *b, Method *method)
{
    for (size_t index = 0; index < b->analyses.count; index++) {
        if (b->analyses.items[index]->method == method)
            return b->analyses.items[index];
    }
    vector_push(&b->analyses, analyze(method, &b->graph->scratch));
    return b->analyses.items[b->analyses.count - 1];
}

/* A tool reads the arguments of a method whose returns it watches. */
static bool needs_readable_locals(const Method *method)
{
    return probes.watches_returns != NULL && probes.watches_returns(method);
}

static bool keeps_reaching_new_blocks(Method *method)
{
    return load_relaxed(&record_of(method)->recompilations) >= RECOMPILATIONS_TO_KEEP_COLD;
}

static const Regions *regions_of(Builder *b, Analysis *analysis, int32_t loop_bci)
{
    Scratch *scratch = &b->graph->scratch;
    if (analysis->is_unfit || needs_readable_locals(analysis->method))
        return NULL;
    if (analysis->live == NULL)
        find_liveness(analysis, scratch);
    bool keeps_cold =
        b->is_cautious || (b->activation == NULL && keeps_reaching_new_blocks(analysis->method));
    if (loop_bci != NO_LOOP)
        return find_regions(analysis, loop_bci, keeps_cold, scratch);
    if (analysis->called == NULL)
        analysis->called = find_regions(analysis, 0, keeps_cold, scratch);
    analysis->is_unfit = analysis->called == NULL;
    return analysis->called;
}

static bool only_adapts(const Method *method)
{
    return (method->traits & (METHOD_FORCE_INLINE | METHOD_LAMBDA_FORM)) != 0 ||
           (method->holder->traits & CLASS_HIDDEN) != 0;
}

/* Such arguments let the callee be simplified, or need not be allocated at all. */
static bool has_promising_argument(const Call *call)
{
    for (unsigned index = 0; index < call->count; index++) {
        const IrNode *argument = ir_unrefined(call->arguments[index]);
        if (argument->operation == IR_NEW || (ir_is_constant(argument) && argument->klass != NULL &&
                                              (argument->klass->traits & CLASS_HIDDEN) != 0))
            return true;
    }
    return false;
}

static bool is_throwable(const Class *klass)
{
    return class_is_subtype(klass, LOADED_CLASS(Throwable));
}

static bool is_worth_it(const Builder *b, const Call *call, const Analysis *analysis, int recursions)
{
    const Method *callee = call->target;
    uint32_t nodes = b->graph->node_count;

    /* A profile is short, and a block that was rare in it may be common later. Small callees are cheap to
     * take. */
    bool is_rare =
        b->block->frequency < RARE_FREQUENCY && (nodes > RARE_BUDGET || is_throwable(callee->holder));
    if ((callee->traits & (METHOD_FORCE_INLINE | METHOD_LAMBDA_FORM)) != 0 && recursions < MOST_DEPTH)
        return nodes < TRIVIAL_BUDGET;
    if (recursions > 1 || b->activation->depth >= MOST_DEPTH + MOST_DEPTH / 2)
        return false;
    if (analysis->warm_bytes <= TRIVIAL_BYTES && (analysis->flow.call_count == 0 || !is_rare))
        return nodes < TRIVIAL_BUDGET;

    bool is_promising = has_promising_argument(call);
    if (b->joined_nodes != 0 && (is_promising || analysis->warm_bytes <= SMALL_BYTES))
        nodes /= PROMOTED_LENIENCE;
    float frequency = b->block->frequency * (is_promising ? 4 : 1);
    const Compiled *compiled = compiled_for_calls(callee);
    if (b->activation->depth >= MOST_DEPTH || (is_rare && frequency < RARE_FREQUENCY) ||
        nodes > (frequency >= HOT_FREQUENCY ? HOT_BUDGET : WARM_BUDGET) ||
        (compiled != NULL && compiled->machine.size > MOST_COMPILED_BYTES * (is_promising ? 2 : 1)))
        return false;
    return analysis->warm_bytes <= (frequency >= HOT_FREQUENCY    ? HOT_BYTES
                                    : frequency >= WARM_FREQUENCY ? WARM_BYTES
                                                                  : SMALL_BYTES);
}

static bool should_inline(Builder *b, const Call *call, Guide *guide)
{
    Method *callee = call->target;
    const MethodProfile *profile = load_acquire(&callee->profile);
    if (!options.Inline || profile == NULL || callee->bytecode == NULL || profile->binding != 0 ||
        (callee->traits & METHOD_DONT_INLINE) != 0 || load_acquire(&callee->code) == NULL ||
        (callee->bytecode_length > 4 * HOT_BYTES && !only_adapts(callee)) ||
        b->graph->scopes.count >= UINT16_MAX / 2)
        return false;
    int activations = 1, recursions = b->activation->method == callee;
    for (const Activation *active = b->activation->caller; active != NULL;
         active = active->caller, activations++)
        recursions += active->method == callee;
    Analysis *analysis = analysis_of(b, callee);
    if (activations >= MOST_ACTIVATIONS || analysis->is_unfit || analysis->warm_bytes == 0)
        return false;
    bool is_guided = b->graph->node_count < GUIDED_BUDGET && recursions <= MOST_GUIDED_RECURSIONS &&
                     guide_inlines(b, callee, guide);
    return (is_guided || is_worth_it(b, call, analysis, recursions)) &&
           regions_of(b, analysis, NO_LOOP) != NULL;
}

bool activation_begin(Builder *b, Activation *activation, Method *method, int32_t loop_bci)
{
    enum { SPARE_SLOTS = 8 }; /* For the Frame, a tool's slot, and the translator's spare positions. */
    Analysis *analysis = analysis_of(b, method);
    const Regions *regions = regions_of(b, analysis, loop_bci);
    if (regions == NULL)
        return false;
    Activation *caller = b->activation;
    int locks = analysis->flow.has_monitors ? MOST_LOCKS : (method->access & ACC_SYNCHRONIZED) != 0;
    int slots = method->max_locals + locks + method->max_stack + SPARE_SLOTS;
    *activation = (Activation){
        .method = method,
        .analysis = analysis,
        .regions = regions,
        .caller = caller,
        .scope = scope_new(b, method),
        .depth = caller == NULL ? 0 : caller->depth + !only_adapts(method),
        .interpreted_bytes = (caller == NULL ? (int32_t)sizeof(Frame) : caller->interpreted_bytes) +
                             slots * (int32_t)sizeof(Slot),
        .values = scratch_array(&b->graph->scratch, IrNode *, slots),
        .lock_base = method->max_locals,
        .stack_base = method->max_locals + locks,
        .top = method->max_locals + locks,
        .bytecode_top = method->max_locals + locks,
        .joins = scratch_array(&b->graph->scratch, Join, regions->count),
    };
    b->built->interpreted_bytes = MAX_OF(b->built->interpreted_bytes, activation->interpreted_bytes);
    b->activation = activation;
    return true;
}

void activation_receive(Builder *b, const Call *call)
{
    const Method *method = b->activation->method;
    IrNode **local = b->activation->values;
    for (unsigned index = 0; index < call->count; local += type_slots(call->arguments[index++]->type))
        *local = call->arguments[index];
    if ((method->access & ACC_SYNCHRONIZED) != 0)
        enter_monitor(
            b, (method->access & ACC_STATIC) != 0 ? mirror_constant(b, method->holder) : call->arguments[0],
            0);
}

bool try_inline_call(Builder *b, const Call *call, IrNode **result)
{
    Guide guide = {0};
    if (!should_inline(b, call, &guide))
        return false;
    Activation callee;
    float frequency = b->block->frequency;
    vm_check(activation_begin(b, &callee, call->target, NO_LOOP));
    callee.guide = guide;
    activation_receive(b, call);
    build_regions(b);
    b->activation = callee.caller;
    b->block = NULL;
    *result = result_merge(b, &callee.returned);

    /* The callee's counts come from all its callers, so they say less than this one's own. */
    if (b->block != NULL)
        b->block->frequency = frequency;
    return true;
}
