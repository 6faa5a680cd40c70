/* runtime/interpreter/translator/translate.c: the steps of a translation. */
#include "runtime/interpreter/translator/translate.h"

#include "core/lock.h"
#include "core/options.h"
#include "core/output.h"
#include "runtime/bindings.h"
#include "runtime/interpreter/instruction_profile.h"
#include "runtime/interpreter/translator/translator.h"
#include "threads/error.h"

#include <stdlib.h>

/* Slot operands have 16 bits. */
#define MOST_SLOTS 32000

/* For the frames of inlined methods, or a trampoline's outgoing arguments. */
#define EXTRA_POSITIONS 272

/* The access-control walk reads the arguments in AccessController's frames. */
static bool is_inlinable(const Method *method, const Flow *flow)
{
    return !flow->has_loops && !flow->has_subroutines && !flow->has_monitors && method->handler_count == 0 &&
           (method->traits & METHOD_DONT_INLINE) == 0 && method->holder != LOADED_CLASS(AccessController) &&
           !returns_are_watched(method) && !steps_are_watched(method);
}

static uint64_t find_wide_arguments(const Method *method)
{
    uint64_t wide = 0, bit = (method->access & ACC_STATIC) != 0 ? 1 : 2;
    for (const char *type = method->descriptor->text + 1; *type != ')';
         type = descriptor_skip(type), bit <<= 1)
        wide |= *type == 'J' || *type == 'D' ? bit : 0;
    return wide;
}

static void create_profile(Method *method, uint16_t binding, const Flow *flow)
{
    size_t site_bytes = sizeof(CallSite) * flow->call_count,
           count_bytes = 2 * sizeof(uint32_t) * flow->block_count;
    ClassSpace *space = method->holder->space;
    MethodProfile *profile = arena_allocate(&space->state, sizeof(MethodProfile) + site_bytes + count_bytes +
                                                               method->bytecode_length / 8U + 1);
    profile->sites = (CallSite *)(profile + 1);
    profile->block_counts = (uint32_t *)(profile->sites + flow->call_count);
    profile->block_count = flow->block_count;
    profile->linked = (uint8_t *)profile->block_counts + count_bytes;
    profile->wide_arguments = find_wide_arguments(method);
    profile->binding = binding;
    profile->inlinable = flow->method != NULL && is_inlinable(method, flow);

    Bytecode bytecode;
    for (int32_t bci = 0; profile->site_count < flow->call_count; bci = bytecode.next) {
        bytecode_decode(method, bci, &bytecode);
        if (bytecode.opcode >= BC_invokevirtual && bytecode.opcode <= BC_invokedynamic)
            profile->sites[profile->site_count++] =
                (CallSite){.bci = (uint16_t)bci, .space = metadata_offset(space)};
    }
    lock_acquire(LOCK_CODE);
    if (method->profile == NULL)
        store_release(&method->profile, profile);
    lock_release(LOCK_CODE);
}

static void begin_frame(Translator *t, bool runs_bytecode)
{
    const Method *method = t->method;
    t->locals = t->top = t->highest_top = t->activation->stack_base =
        (runs_bytecode ? method->max_locals : method->argument_slots) + probes.wants_frame_slot;
    t->capacity = t->locals + method->max_stack + SPARE_POSITIONS;
    if (t->tier == TIER_OPTIMIZED || !runs_bytecode)
        t->capacity += EXTRA_POSITIONS;
    t->values = scratch_array(&t->scratch, Value, t->capacity);
    t->root_words = scratch_array(&t->scratch, uint32_t, t->capacity / 32 + 1);

    SlotType types[UINT8_MAX + 1];
    flow_argument_types(method, types);
    for (int local = 0; local < method->argument_slots; local++)
        value_set(t, local, (Value){.type = (uint8_t)types[local]});
    t->values[0].nonnull = (method->access & ACC_STATIC) == 0;
    vector_push(&t->scopes, (Scope){t->method, 0, 0});
    run_begin(t, run_new(t));
    if (probes.wants_frame_slot)
        emit_operation(t, OP_constant, home_slot(t, t->locals - 1), 0, 0);
}

static void enter_method_monitor(Translator *t)
{
    int first = t->top;
    if ((t->method->access & ACC_STATIC) != 0)
        push_result(t, emit_plan(t, (Plan){.operation = OP_get_mirror, .address = t->method->holder}, 0, 0),
                    first, TYPE_REFERENCE);
    else
        push_copy(t, 0, TYPE_REFERENCE);
    emit_operation(t, OP_monitor_enter, 0, operand_slot(t, first), 0);
    pop_to(t, first);
}

static void try_shortcut_first(Translator *t)
{
    Run *declined = emit_shortcut(t, t->method, 0, t->top);
    translate_return(t, t->method->result_type);
    pop_to(t, t->locals);
    run_begin(t, declined);
}

static void print_translation(const Code *code)
{
    Text text = {0};
    code_print(&text, code);
    output_printf(output_stream(), "%s\n", text_chars(&text));
    text_release(&text);
}

static Code *translate_analyzed(Translator *t, bool runs_bytecode)
{
    begin_frame(t, runs_bytecode);
    if (runs_bytecode)
        emit_heat(t, false);
    if ((t->method->access & ACC_SYNCHRONIZED) != 0)
        enter_method_monitor(t);
    if (has_shortcut(t, t->method))
        try_shortcut_first(t);
    if (runs_bytecode)
        translate_blocks(t);
    else
        translate_native_body(t);
    lay_out_runs(t);
    Code *code = assemble_code(t);
    if (options.PrintTranslation)
        print_translation(code);
    if (code->tallies != NULL)
        instruction_profile_add(code);
    return code;
}

/* Returns NULL if the method is beyond the translator's limits. */
static Code *translate(Method *method, Tier tier, unsigned generation, bool resumes)
{
    Activation outermost = {.method = method};
    Translator t = {.method = method,
                    .tier = tier,
                    .generation = generation,
                    .resumes = resumes,
                    .activation = &outermost};
    const MethodProfile *profile = load_acquire(&method->profile);
    uint16_t binding = profile != NULL ? profile->binding : binding_find(method);
    bool runs_bytecode = method->bytecode != NULL && (binding == 0 || bindings[binding].shortcut != NULL);

    Code *code = NULL;
    if (!runs_bytecode || (method->max_locals <= MOST_SLOTS && method->max_stack <= MOST_SLOTS &&
                           flow_analyze(&outermost.flow, method, &t.scratch))) {
        if (profile == NULL)
            create_profile(method, binding, &outermost.flow);
        code = translate_analyzed(&t, runs_bytecode);
    }
    free(t.scopes.items);
    free(t.large_maps.items);
    free(t.entries.items);
    free(t.layout.items);
    scratch_release(&t.scratch);
    return code;
}

Code *translate_first(Thread *self, Method *method)
{
    PROBE(first_translation, self, method);
    bool is_exact = options.ExactTranslation || steps_are_watched(method);
    Code *code = translate(method, is_exact ? TIER_EXACT : TIER_PROFILING, 0, false);
    if (code == NULL) {
        Text name = {0};
        method_print(&name, method);
        throw_new(self, ERROR_InternalError,
                  "'%s' cannot be translated: a method must have valid code with at most %d locals, %d "
                  "operands and %d subroutine calls",
                  text_chars(&name), MOST_SLOTS, MOST_SLOTS, MOST_SUBROUTINES - 1);
        text_release(&name);
    }
    return code;
}

Code *translate_optimized(Method *method, unsigned generation)
{
    return translate(method, TIER_OPTIMIZED, generation, false);
}

Code *translate_resuming(Method *method)
{
    return translate(method, TIER_EXACT, 0, true);
}
