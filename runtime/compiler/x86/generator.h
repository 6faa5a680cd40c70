/* runtime/compiler/x86/generator.h: what the parts of the code generator share.
 *
 * Each operation has a Rule. Its `select` runs before register allocation: it says which values the node
 * uses, and may fold the nodes that compute them into itself. Its `emit` runs afterwards, and asks where
 * those values are. An input that is neither used nor a constant has been folded.
 *
 * Invariant: the upper half of a register that holds an int or a reference is zero. No flags and no scratch
 * register are live from one step to the next. */
#pragma once

#include "runtime/compiler/x86/stubs.h"

typedef struct Generator Generator;

typedef struct Rule {
    void (*select)(Generator *g, const IrNode *node);
    void (*emit)(Generator *g, const IrNode *node);
} Rule;

typedef struct PendingSite {
    SiteKind kind;
    Step *step;
    Label label, landing;
} PendingSite;

typedef struct BlockCode {
    Label label;
    const IrBlock *destination; /* Itself, unless it has no code. */
    uint32_t place;             /* In the order. */
    Label table;                /* The latest of its SWITCH, which copies of the block share. */
    int32_t table_low;
    bool is_aligned;
    bool has_header; /* On every path to its end, the frame has been made ready for calls. */
} BlockCode;

struct Generator {
    const MachineJob *job;
    Program program;
    Step *step;

    /* For selection. These are by node id. */
    uint32_t *use_counts;
    uint32_t *epochs;           /* Two nodes have the same if nothing between them can change memory. */
    uint32_t *index_uses;       /* Of a sum: those that could add its constant to their address instead. */
    const IrBlock **indexes_in; /* The block of the first access that has the node as its index. */
    bool *can_split_index;      /* Of an access. */
    Use uses[UINT8_MAX + 2];
    RegisterSet unread_parameters;
    uint32_t argument_slots; /* The most that any call of the VM needs. */
    bool calls_java, has_fences;

    /* For emission. */
    Assembler assembler, *a;
    Ref *cells;
    int32_t frame_bytes;
    uint32_t first_position; /* That of slot 0. */
    BlockCode *blocks;       /* By block index. */
    const IrBlock **order;
    uint32_t order_count;
    const IrBlock *next_block; /* The one that the current block falls into, or NULL. */
    bool has_header;
    Label entry, checked, trampolines[FRAME_STUB_COUNT];
    VECTOR(PendingSite) sites, null_checks;
};

static inline Width type_width(JavaType type)
{
    switch (type) {
    case TYPE_LONG:
    case TYPE_DOUBLE:
        return QWORD;
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
        return BYTE;
    case TYPE_CHAR:
    case TYPE_SHORT:
        return WORD;
    default:
        return DWORD;
    }
}

/* Whether an integer instruction can hold the node's value. */
static inline bool is_immediate(const IrNode *node)
{
    return ir_is_constant(node) && !type_is_real(node->type) &&
           (node->type == TYPE_REFERENCE ? node->bits == 0 : fits_32_bits(node->bits));
}

static inline Register result_of(const Generator *g)
{
    /* A step with an effect may have a result that nobody wants. */
    return g->step->result != NULL ? g->step->result_register : SCRATCH;
}

static inline Register temporary(const Generator *g, unsigned index)
{
    return g->step->temporaries[index];
}

static inline Label block_label(const Generator *g, const IrBlock *block)
{
    return g->blocks[g->blocks[block->index].destination->index].label;
}

static inline Operand at_position(const Generator *g, uint32_t position)
{
    return at(RSP, g->frame_bytes - (int64_t)sizeof(Slot) * (position + 1));
}

static inline uint32_t argument_position(const Generator *g, uint32_t slot)
{
    return g->first_position + g->program.slot_count + slot;
}

/* generate.c */
void emit_steps(Generator *g, uint32_t place); /* Of the block at that place in the order. */

/* select.c */
extern HIDDEN const Rule *const rules[IR_OPERATION_COUNT];

void select_instructions(Generator *g);
void use_value(Generator *g, const IrNode *node, Need need);
void use_register(Generator *g, const IrNode *node);
void use_register_or_immediate(Generator *g, const IrNode *node);
void use_operand(Generator *g, const IrNode *node); /* In a register, at home, or an immediate. */
void use_or_fold(Generator *g, const IrNode *node); /* The same, or a load of the node's whole width. */
void use_all_in_registers(Generator *g, const IrNode *node);

/* Whether the node has no other use, and may as well be computed by the current step. */
bool can_fold(const Generator *g, const IrNode *node);
bool can_fold_load(const Generator *g, const IrNode *node);
void fold(Generator *g, const IrNode *node);

/* moves.c */
bool is_folded(const Generator *g, const IrNode *node);
Operand home_of(const Generator *g, const IrNode *node);
Register register_of(const Generator *g, const IrNode *node);
Operand operand_of(Generator *g, const IrNode *node); /* For a folded load it may need SCRATCH. */
Operand source_of(Generator *g, const IrNode *node);  /* For emit_move(): any number may be an immediate. */

typedef struct Transfer {
    Operand to, from;
    JavaType type;
    bool decodes; /* From a Ref to an address. */
} Transfer;

void emit_move(Generator *g, JavaType type, Operand to, Operand from); /* It may change the flags. */
void emit_transfers(Generator *g, Transfer *transfers, size_t count);  /* All at once, through SCRATCH. */
void emit_moves_in_turn(Generator *g, const Move *moves);
void emit_moves_at_once(Generator *g, const Move *moves);
void reload_addresses(Generator *g); /* After the current step may have collected. */

/* exits.c */
void add_site(Generator *g, SiteKind kind); /* Here, for the current step. */
void call_frame_stub(Generator *g, FrameStub stub, SiteKind kind);
Label guard_exit(Generator *g);
void guard_against_null(Generator *g, Register ref);
void finish_null_checks(Generator *g);
void emit_trampolines(Generator *g);
void report_sites(Generator *g);

/* bases.c */
extern HIDDEN const Rule decode_rule;
void hoist_array_bases(IrGraph *graph);

/* layout.c */
void lay_out_blocks(Generator *g);

/* arithmetic.c and reals.c */
extern HIDDEN const Rule binary_rule, multiply_rule, divide_rule, multiply_high_rule, shift_rule,
    extreme_rule, masked_bits_rule, unary_rule, convert_rule;
extern HIDDEN const Rule real_binary_rule, real_unary_rule, fma_rule, half_rule;
Opcode real_opcode(IrOperation operation); /* For ADD, SUB, MUL or DIV. */
void emit_real_conversion(Generator *g, const IrNode *node);

/* `left` = `left` op `right` can be done in memory by this. Returns false for another operation. */
bool alu_of(const IrNode *node, Alu *operation);

/* conditions.c */
extern HIDDEN const Rule branch_rule, check_rule, check_null_rule, check_bounds_rule, select_rule,
    compare_rule;

/* Goes to `yes` if the flags hold, and else to `no`. The code that follows is at `next`. */
void emit_fork(Generator *g, Flags flags, Label yes, Label no, Label next);

/* control.c */
extern HIDDEN const Rule goto_rule, switch_rule, return_rule, throw_rule, deoptimize_rule, poll_rule;
void emit_jump_to_block(Generator *g, const IrBlock *block);
Label next_label(const Generator *g);

/* memory.c */
extern HIDDEN const Rule load_rule, store_rule, update_rule, fence_rule, keep_alive_rule;
void survey_index(Generator *g, const IrNode *node); /* For each node in order, before selection. */
void use_address(Generator *g, const IrNode *access);
Operand address_of(Generator *g, const IrNode *access); /* It may need SCRATCH. */
JavaType type_in_memory(const IrNode *access);

/* types.c */
extern HIDDEN const Rule class_rule, instance_of_rule, check_class_rule, check_subtype_rule, check_store_rule;
bool checks_null_too(const IrNode *node); /* For the CHECK_NULL that follows. */
void select_instance_test(Generator *g, const IrNode *test);
void emit_instance_test(Generator *g, const IrNode *test, Label yes, Label no, Label next);

/* Compares the pointer to metadata at `place`, which is based on `spare` or leaves it free, with a constant.
 */
void compare_metadata(Generator *g, Operand place, const void *metadata, Register spare);

/* objects.c */
extern HIDDEN const Rule new_rule, new_array_rule, monitor_enter_rule, monitor_exit_rule, watch_rule,
    report_rule;

/* vectors.c */
extern HIDDEN const Rule vector_loop_rule;

/* calls.c */
extern HIDDEN const Rule parameter_rule, exception_rule, java_call_rule, vm_call_rule, pure_call_rule;
bool is_java_call(const IrNode *node);
void emit_frame_header(Generator *g);
