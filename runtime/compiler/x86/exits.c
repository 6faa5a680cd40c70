/* runtime/compiler/x86/exits.c: the places where the VM may look at a frame, and what it will find there. */
#include "runtime/compiler/x86/generator.h"

#include <string.h>

void add_site(Generator *g, SiteKind kind)
{
    const IrNode *next = g->step->node->next;
    Label landing =
        next != NULL && next->operation == IR_CATCH ? block_label(g, next->block->successors[1]) : 0;
    vector_push(&g->sites, (PendingSite){kind, g->step, asm_here(g->a), landing});
}

/* It goes through a trampoline, so that each site is only a call, and a frame needs no header before. */
void call_frame_stub(Generator *g, FrameStub stub, SiteKind kind)
{
    if (g->trampolines[stub] == 0)
        g->trampolines[stub] = asm_label(g->a);
    asm_call(g->a, at_label(g->trampolines[stub]));
    add_site(g, kind);
    if (kind == SITE_SLOW_PATH && (g->step->traits & STEP_COLLECTS) != 0)
        reload_addresses(g);
}

Label guard_exit(Generator *g)
{
    SectionName previous = asm_enter(g->a, SECTION_EXITS);
    Label exit = asm_here(g->a);
    call_frame_stub(g, STUB_DEOPTIMIZE, SITE_GUARD);
    asm_enter(g->a, previous);
    return exit;
}

/* The heap's first page is inaccessible, so the next instruction may do the checking by faulting. */
void guard_against_null(Generator *g, Register ref)
{
    PendingSite check = {SITE_RAW_ACCESS, g->step, asm_label(g->a), 0};
    asm_test_unless_accessed(g->a, in_object(ref, 0), check.label);
    vector_push(&g->null_checks, check);
}

void finish_null_checks(Generator *g)
{
    asm_enter(g->a, SECTION_EXITS);
    for (size_t index = 0; index < g->null_checks.count; index++) {
        const PendingSite *check = &g->null_checks.items[index];
        if (asm_is_bound(g->a, check->label)) {
            vector_push(&g->sites, *check);
        } else {
            g->step = check->step;
            asm_bind(g->a, check->label);
            call_frame_stub(g, STUB_DEOPTIMIZE, SITE_GUARD);
        }
    }
}

void emit_trampolines(Generator *g)
{
    asm_enter(g->a, SECTION_EXITS);
    for (FrameStub stub = 0; stub < FRAME_STUB_COUNT; stub++) {
        if (g->trampolines[stub] == 0)
            continue;
        asm_bind(g->a, g->trampolines[stub]);
        Operand code = at(RSP, g->frame_bytes + (int)(sizeof(void *) + offsetof(Frame, code)));
        asm_move(g->a, DWORD, code, immediate(g->job->code_offset));
        asm_load(g->a, DWORD, SCRATCH, immediate(g->frame_bytes));
        asm_jump_to(g->a, CC_ALWAYS, stubs.frame[stub]);
    }
}

static uint32_t saved_position(const Generator *g, Register reg)
{
    return (uint32_t)g->frame_bytes / sizeof(Slot) + 1 + reg;
}

static uint32_t position_of(const IrNode *node, void *context)
{
    const Generator *g = context;
    const Value *value = g->program.values[node->id];
    if (value->where != AT_HOME)
        return saved_position(g, value->where);
    vm_check(value->slot != NO_SLOT);
    return g->first_position + value->slot;
}

static void set_places(const Holding *holding, bool in_registers)
{
    Value *const *next = holding->values;
    for (RegisterSet rest = holding->occupied; rest != 0; rest &= rest - 1)
        (*next++)->where = in_registers ? lowest_register(rest) : AT_HOME;
}

static void add_root(uint32_t *words, uint32_t position)
{
    words[position / 32] |= 1U << position % 32;
}

/* A reference may be both in a register and at home, and then the collector must change both. */
static void find_roots(const Generator *g, const Step *step, uint32_t *words)
{
    const Holding *holding = step->holding;
    Value *const *next = holding->values;
    for (RegisterSet rest = holding->occupied; rest != 0; rest &= rest - 1, next++) {
        if ((*next)->node->type == TYPE_REFERENCE)
            add_root(words, saved_position(g, lowest_register(rest)));
    }
    for (uint32_t index = 0; index < step->root_count; index++) {
        const Value *value = step->roots[index];
        if (value->where == AT_HOME || value->is_stored_at_once ||
            (holding->clean & register_bit(value->where)) != 0)
            add_root(words, g->first_position + value->slot);
    }
    const IrNode *node = step->node;
    for (uint32_t index = 0, slot = 0; node->operation == IR_CALL_VM && index < node->input_count; index++) {
        if (node->inputs[index]->type == TYPE_REFERENCE)
            add_root(words, argument_position(g, slot));
        slot += type_slots(node->inputs[index]->type);
    }
}

void report_sites(Generator *g)
{
    uint32_t word_count = saved_position(g, FIRST_REAL_REGISTER) / 32 + 1;
    uint32_t *words = scratch_array(&g->program.graph->scratch, uint32_t, word_count);
    for (size_t index = 0; index < g->sites.count; index++) {
        const PendingSite *site = &g->sites.items[index];
        const Step *step = site->step;
        SiteReport report = {.kind = site->kind,
                             .node = step->node,
                             .offset =
                                 asm_offset(g->a, site->label) + (site->kind == SITE_RAW_ACCESS ? 1 : 0),
                             .landing = site->landing != 0 ? asm_offset(g->a, site->landing) : 0,
                             .root_words = words,
                             .position_of = position_of,
                             .context = g};
        if (step->holding != NULL)
            set_places(step->holding, true);
        if (step->holding != NULL && (step->traits & STEP_COLLECTS) != 0) {
            memset(words, 0, sizeof(uint32_t) * word_count);
            find_roots(g, step, words);
            report.root_word_count = word_count;
            while (report.root_word_count > 0 && words[report.root_word_count - 1] == 0)
                report.root_word_count--;
        }
        sites_add(g->job->sites, &report);
        if (step->holding != NULL)
            set_places(step->holding, false);
    }
}
