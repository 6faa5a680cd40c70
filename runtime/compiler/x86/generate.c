/* runtime/compiler/x86/generate.c: from an optimised graph to code in the cache. */
#include "runtime/compiler/x86/cache.h"
#include "runtime/compiler/x86/generator.h"

#include <stdlib.h>
#include <string.h>

#define LOOP_ALIGNMENT 32
#define MOST_LOOP_PADDING 23

static void size_frame(Generator *g)
{
    g->first_position = probes.wants_frame_slot ? 1 : 0;
    uint32_t slots = argument_position(g, g->argument_slots) + (g->calls_java ? 1 : 0);
    g->frame_bytes = (int32_t)(slots * sizeof(Slot));
}

static int32_t used_bytes(const Generator *g)
{
    return g->frame_bytes + (int32_t)((1 + REGISTER_COUNT) * sizeof(Slot));
}

static bool had_header_before(const Generator *g, const IrBlock *block)
{
    for (uint32_t index = 0; index < block->predecessor_count; index++) {
        const IrBlock *predecessor = block->predecessors[index];
        if (predecessor->index < block->index && !g->blocks[predecessor->index].has_header)
            return false;
    }
    return block->predecessor_count > 0;
}

/* Returns whether the prologue should write the header. Otherwise the first call on each path does. */
static bool plan_frame_header(Generator *g)
{
    const Program *program = &g->program;
    float writes = 0;
    for (uint32_t index = 0; g->calls_java && index < program->graph->block_count; index++) {
        const StepBlock *block = &program->blocks[index];
        bool has_header = had_header_before(g, block->ir);
        for (uint32_t number = block->first_step; !has_header && number < block->end_step; number++) {
            has_header = is_java_call(program->steps[number].node);
            writes += has_header ? block->ir->frequency : 0;
        }
        g->blocks[index].has_header = has_header;
    }
    return g->calls_java && writes >= 0.9F * program->graph->entry->frequency;
}

static void emit_prologue(Generator *g, bool writes_header)
{
    Assembler *a = g->a;
    int32_t unchecked = MAX_OF(used_bytes(g), g->job->interpreted_bytes) - (int32_t)UNCHECKED_FRAME_BYTES;
    g->entry = asm_here(a);
    if (unchecked > 0)
        asm_op(a, X86_LEA, QWORD, SCRATCH, at(RSP, -unchecked));
    asm_compute(a, ALU_CMP, QWORD, unchecked > 0 ? SCRATCH : RSP, IN_THREAD(stack_limit));
    if (!g->job->is_loop_entry)
        asm_jump_before_start(a, CC_BELOW_EQUAL, sizeof code_header(NULL)->refusal);
    g->checked = asm_here(a);
    if (g->frame_bytes != 0)
        asm_compute(a, ALU_SUB, QWORD, RSP, immediate(g->frame_bytes));
    if (probes.wants_frame_slot)
        asm_move(a, QWORD, at_position(g, 0), immediate(0));
    if (writes_header)
        emit_frame_header(g);
}

void emit_steps(Generator *g, uint32_t place)
{
    const StepBlock *block = program_block(&g->program, g->order[place]);
    g->next_block = place + 1 < g->order_count ? g->order[place + 1] : NULL;
    emit_moves_at_once(g, block->entering);
    for (uint32_t number = block->first_step; number < block->end_step; number++) {
        g->step = &g->program.steps[number];
        emit_moves_in_turn(g, g->step->moves);
        rules[g->step->node->operation]->emit(g, g->step->node);
    }
}

static void emit_code(Generator *g)
{
    bool header_is_early = plan_frame_header(g);
    emit_prologue(g, header_is_early);
    for (uint32_t index = 0; index < g->order_count; index++) {
        const BlockCode *code = &g->blocks[g->order[index]->index];
        if (code->is_aligned)
            asm_align(g->a, LOOP_ALIGNMENT, MOST_LOOP_PADDING);
        asm_bind(g->a, code->label);
        g->has_header = header_is_early || had_header_before(g, g->order[index]);
        emit_steps(g, index);
    }
    finish_null_checks(g);
    emit_trampolines(g);

    /* Room for machine_forbid_return(), and for a wide read of the last literal. */
    asm_enter(g->a, SECTION_DATA);
    asm_bytes(g->a, BYTE_TRAP * UINT64_C(0x0101010101010101), sizeof(uint64_t));
}

static void write_header(const Generator *g, CodeHeader *header, const uint8_t *start, uint32_t size)
{
    *header = (CodeHeader){size, g->frame_bytes, g->job->code_offset, {0}};
    Assembler refusal = {0};
    asm_load(&refusal, DWORD, SCRATCH, immediate(metadata_offset(g->program.graph->scopes.items[0].method)));
    asm_jump_to(&refusal, CC_ALWAYS, stubs.exit_direct_call);
    vm_check(asm_settle(&refusal) <= sizeof header->refusal);
    asm_write(&refusal, header->refusal, code_header(start)->refusal);
    asm_release(&refusal);
}

static bool install(Generator *g, MachineCode *code)
{
    uint32_t size = asm_settle(g->a);
    const uint8_t *start = cache_take_code(size);
    if (start == NULL)
        return false;
    uint8_t *out = cache_writable(start);
    write_header(g, (CodeHeader *)out - 1, start, size);
    asm_write(g->a, out, start);
    report_sites(g);
    *code = (MachineCode){.start = start,
                          .size = size,
                          .entry_offset = (uint32_t)(start - code_cache),
                          .check_bytes = asm_offset(g->a, g->checked),
                          .frame_bytes = g->frame_bytes,
                          .used_bytes = used_bytes(g),
                          .cells = g->cells,
                          .cell_count = (uint32_t)g->program.graph->objects.count};
    return true;
}

bool machine_compile(const MachineJob *job, MachineCode *code)
{
    uint32_t cell_count = (uint32_t)job->graph->objects.count;
    Generator generator = {.job = job, .cells = cache_take_cells(cell_count)}, *g = &generator;
    if (g->cells == NULL)
        return false;
    g->a = &g->assembler;

    hoist_array_bases(job->graph);
    select_instructions(g);
    program_find_liveness(&g->program);
    program_allocate_registers(&g->program);
    program_assign_slots(&g->program);
    size_frame(g);
    lay_out_blocks(g);
    emit_code(g);
    bool is_installed = install(g, code);

    if (!is_installed)
        cache_give_cells(g->cells, cell_count);
    asm_release(g->a);
    free(g->sites.items);
    free(g->null_checks.items);
    free(g->program.mentions.items);
    free(g->program.globals.items);
    return is_installed;
}

void machine_release(const MachineCode *code)
{
    cache_give_code(code->start, code->size);
    cache_give_cells(code->cells, code->cell_count);
}

void machine_keep_only_entry(MachineCode *code)
{
    code->size = cache_shorten_code(code->start, code->size);
    cache_give_cells(code->cells, code->cell_count);
    code->cell_count = 0;
}
