/* runtime/compiler/compile.c: the steps of a compilation. */
#include "runtime/compiler/compile.h"

#include "core/options.h"
#include "loader/anchors.h"
#include "runtime/compiler/account.h"
#include "runtime/compiler/build/build.h"
#include "runtime/compiler/compiler_probes.h"
#include "runtime/compiler/optimize/optimize.h"
#include "threads/error.h"
#include "threads/safepoint.h"

#include <stdlib.h>

typedef struct Compilation {
    Thread *self;
    Method *method;
    Arena *arena;
    Built built;
    Sites *sites;
    Compiled *compiled;
    Account account;
} Compilation;

static bool is_chosen(const Method *method)
{
    if (options.CompileOnly == NULL)
        return true;
    Text name = {0};
    class_print_name(&name, method->holder);
    text_printf(&name, "::%s", method->name->text);
    bool chosen = false;
    for (const char *start = options.CompileOnly; *start != '\0' && !chosen; start += *start == ',') {
        size_t length = strcspn(start, ",");
        chosen = strncmp(text_chars(&name), start, length) == 0;
        start += length;
    }
    text_release(&name);
    return chosen;
}

static void *keep(const Compilation *c, const void *items, size_t bytes)
{
    c->compiled->footprint += bytes;
    return bytes == 0 ? NULL : arena_copy(c->arena, items, bytes);
}

static void create_code(Compilation *c, EntryPoint entry, uint32_t number)
{
    Code *code = arena_allocate(c->arena, sizeof(Code));
    c->compiled = arena_allocate(c->arena, sizeof(Compiled));
    *c->compiled = (Compiled){
        .code = code, .number = number, .entry = entry, .footprint = sizeof(Code) + sizeof(Compiled)};
    *code = (Code){.local_bytes = sizeof(Frame) - sizeof(Slot),
                   .offset = metadata_offset(code),
                   .tier = TIER_COMPILED,
                   .method = c->method,
                   .compiled = c->compiled};
}

/* None of this touches the heap, so no collection has to wait for it. */
static bool generate(Compilation *c)
{
    IrGraph *graph = &c->built.graph;
    safe_state_enter(c->self);
    if (compiler_probes.installed != NULL)
        account_open(&c->account, graph);
    ir_optimize(graph);
    if (compiler_probes.installed != NULL)
        account_close(&c->account, graph);
    c->sites = sites_new(graph);
    MachineJob job = {.graph = graph,
                      .sites = c->sites,
                      .code_offset = c->compiled->code->offset,
                      .interpreted_bytes = c->built.interpreted_bytes,
                      .is_loop_entry = c->compiled->entry.bci != NO_LOOP};
    bool fits = machine_compile(&job, &c->compiled->machine);
    safe_state_leave(c->self);
    return fits;
}

static void describe_code(const Compilation *c)
{
    const Built *built = &c->built;
    Compiled *compiled = c->compiled;
    Code *code = compiled->code;
    code->operand_bytes = compiled->machine.used_bytes;
    code->scopes = keep(c, built->graph.scopes.items, sizeof(Scope) * built->graph.scopes.count);
    code->scope_count = (uint16_t)built->graph.scopes.count;
    compiled->footprint += sites_keep(c->sites, c->arena, code, &compiled->sites);
    compiled->assumptions = keep(c, built->assumptions.items, sizeof(Assumption) * built->assumptions.count);
    compiled->assumption_count = (uint32_t)built->assumptions.count;
    compiled->loop_locals = keep(c, built->loop_locals, sizeof(uint16_t) * built->loop_local_count);
    compiled->loop_local_count = (uint8_t)built->loop_local_count;
    samples_inherit(compiled, built->guessed.items, built->guessed.count);
    compiled->wide_arguments = c->method->profile->wide_arguments;
    compiled->argument_slots = c->method->argument_slots;
    compiled->needed_bytes = MAX_OF(compiled->machine.used_bytes, built->interpreted_bytes);
}

static bool anchor_objects(const Compilation *c)
{
    /* The code lasts no longer than this space. */
    ClassSpace *space = (c->built.guest != NULL ? c->built.guest : c->method->holder)->space;
    for (size_t index = 0; index < c->built.unanchored.count; index++) {
        if (anchor_add(c->self, space, c->built.unanchored.items[index]) == 0) {
            error_clear(c->self);
            return false;
        }
    }
    return true;
}

static CompileOutcome install(const Compilation *c)
{
    if (sites_overflowed(c->sites))
        return OUTCOME_REFUSED;
    if (!assumptions_hold(c->built.assumptions.items, (uint32_t)c->built.assumptions.count) ||
        !anchor_objects(c))
        return OUTCOME_OUTDATED;
    describe_code(c);
    for (uint32_t cell = 0; cell < c->compiled->machine.cell_count; cell++)
        c->compiled->machine.cells[cell] = *c->built.graph.objects.items[cell].handle.cell;
    if (!compiled_install(c->compiled))
        return OUTCOME_OUTDATED;
    metaspace_exempt((ptrdiff_t)c->compiled->footprint);
    return OUTCOME_INSTALLED;
}

CompileOutcome compile(Thread *self, Method *method, EntryPoint entry, uint32_t number)
{
    if (!is_chosen(method))
        return OUTCOME_REFUSED;
    int64_t start = clock_real_nanos();
    Compilation c = {.self = self, .method = method, .arena = &method->holder->space->state};
    c.account.start_nanos = clock_monotonic_nanos();
    CompileOutcome outcome = OUTCOME_REFUSED;
    const char *refusal = build_graph(self, method, entry, &c.built);
    uint32_t nodes = c.built.graph.node_count;
    if (refusal == NULL) {
        create_code(&c, entry, number);
        c.compiled->nodes = nodes;
        c.compiled->guest = c.built.guest;
        outcome = generate(&c) ? install(&c) : OUTCOME_CACHE_FULL;
        if (outcome == OUTCOME_OUTDATED || outcome == OUTCOME_REFUSED)
            machine_release(&c.compiled->machine);
        sites_free(c.sites);
        refusal = outcome == OUTCOME_OUTDATED     ? "an assumption broke meanwhile"
                  : outcome == OUTCOME_CACHE_FULL ? "the cache is full"
                                                  : "its code is too large";
    }

    if (outcome == OUTCOME_INSTALLED)
        compiled_print_event(method, entry, number, "%zu inlined, %u nodes, %u bytes of code, %d us",
                             c.built.graph.scopes.count - 1, nodes, c.compiled->machine.size,
                             (int)((clock_real_nanos() - start) / 1000));
    else
        compiled_print_event(method, entry, number, "not compiled: %s", refusal);
    if (outcome == OUTCOME_INSTALLED && compiler_probes.installed != NULL)
        compiler_probes.installed(self, c.compiled, &c.account);
    free(c.account.decisions.items);
    free(c.built.assumptions.items);
    free(c.built.unanchored.items);
    free(c.built.guessed.items);
    ir_graph_release(&c.built.graph);
    return outcome;
}
