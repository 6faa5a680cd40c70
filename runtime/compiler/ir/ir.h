/* runtime/compiler/ir/ir.h: a method in static single assignment form, with its callees inlined.
 *
 * A graph is blocks of nodes in the order in which they run. Its control flow is reducible. Nodes do not list
 * their uses: a pass sets `replacement`, and ir_resolve_all() later brings every input up to date.
 *
 * Owner: one compilation, whose `scratch` holds all of it. Only the builder may look at the heap. */
#pragma once

#include "core/probes.h"
#include "core/scratch.h"
#include "runtime/interpreter/code.h"
#include "threads/handles.h"

typedef enum IrOperation {
#define IR(name, traits) IR_##name,
#include "runtime/compiler/ir/ir.def"
    IR_OPERATION_COUNT
} IrOperation;

enum IrTrait {
    IR_PURE = 1 << 0, /* Its value depends on its inputs and fields alone. */
    IR_COMMUTES = 1 << 1,
    IR_GUARD = 1 << 2,
    IR_REFINES = 1 << 3,
    IR_READS = 1 << 4,
    IR_WRITES = 1 << 5, /* It has an effect, so it stays although its value is unused. */
    IR_ORDERS = 1 << 6, /* Other threads' writes may become visible here. So they may at any access whose
                           `mode` is not plain. */
    IR_MAY_GC = 1 << 7,
    IR_IS_CALL = 1 << 8,
    IR_ENDS_BLOCK = 1 << 9,
    IR_CALLS = IR_IS_CALL | IR_READS | IR_WRITES | IR_ORDERS | IR_MAY_GC,
};

typedef struct IrOperationInfo {
    char name[22];
    uint16_t traits;
} IrOperationInfo;

extern HIDDEN const IrOperationInfo ir_operation_info[IR_OPERATION_COUNT];

/* Each is beside its negation for integers. References only compare as equal or not. The last four are
 * unsigned for integers; for floats they hold if the operands are unordered, as NOT_EQUAL does. */
typedef enum IrCondition {
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_LESS,
    IF_GREATER_EQUAL,
    IF_GREATER,
    IF_LESS_EQUAL,
    IF_BELOW,
    IF_ABOVE_EQUAL,
    IF_ABOVE,
    IF_BELOW_EQUAL,
} IrCondition;

typedef enum Rounding { ROUND_NEAREST, ROUND_DOWN, ROUND_UP } Rounding;

enum IrFlag {
    IR_NONNULL = 1 << 0,
    IR_EXACT = 1 << 1,      /* If it is not null, its class is `klass` itself. */
    IR_IMMUTABLE = 1 << 2,  /* A load of what never changes once the object is constructed. */
    IR_NO_BARRIER = 1 << 3, /* A store to an object allocated since the last node that may collect. */
    IR_ONLY_READS = 1 << 4,
    IR_HOISTED = 1 << 5,     /* A guard that was moved out of a loop on a guess. Its origin is the loop's. */
    IR_NONNEGATIVE = 1 << 6, /* Of a phi. */
    IR_WAS_BRANCH = 1 << 7,  /* A guard whose state is right only if it fails. */
};

/* A bytecode of the method, or of one inlined into it. */
typedef struct Origin {
    uint16_t scope, bci;
} Origin;

typedef struct IrNode IrNode;
typedef struct IrBlock IrBlock;

/* What a VIRTUAL would hold by now. A box has its value as its one field, and may come from the cache. */
typedef struct Snapshot {
    IrNode *object;
    IrNode *allocated; /* If it has been allocated since, as this; then the fields below do not matter. */
    IrNode *box_cache; /* For a BOX. */
    int32_t length;    /* For an array. */
    uint32_t field_count;
    struct SnapshotField {
        IrNode *value; /* May be a VIRTUAL too. Fields that are not listed are zero. */
        uint32_t offset;
        uint8_t type; /* The JavaType in memory. */
    } * fields;
    struct Snapshot *next;
} Snapshot;

/* How the interpreter takes a frame over. */
typedef enum Resumption {
    RESUME_BEFORE, /* It runs the bytecode. */
    RESUME_CALLED, /* The bytecode is a call in progress, whose arguments have been popped. */
    RESUME_THROW,  /* The bytecode has thrown the one operand. */
} Resumption;

/* The interpreter's frames at some point. Nodes share states, and states share their callers. */
typedef struct FrameState {
    struct FrameState *caller;
    Snapshot *snapshots; /* In the innermost state: one for each VIRTUAL that it or its callers lead to. */
    Origin origin;
    uint8_t resumption;
    uint16_t locals, operands, locks;
    uint32_t mark; /* For the pass that is running. */

    /* The locals, the operand slots and then the locked objects, oldest first. NULL stands for a dead slot,
     * or for the second half of a long or double. The optimiser leaves NULL for a lock too, unless it has
     * elided it. */
    IrNode *values[];
} FrameState;

typedef struct IrCases {
    uint32_t count;
    struct IrCase {
        int32_t key;        /* Ascending. */
        uint32_t successor; /* An index. The successors all differ. */
    } cases[];
} IrCases;

struct IrNode {
    uint8_t operation; /* IrOperation */
    uint8_t type;      /* TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_REFERENCE or TYPE_VOID. */
    uint8_t detail, mode, flags;
    uint16_t input_count;
    uint32_t id; /* Below the graph's `node_count`, for tables that a pass keeps. */
    Origin origin;
    IrNode **inputs;
    int64_t bits;
    union {
        const void *subject_address; /* For comparing whichever of these it is. */
        const Class *subject;
        const Field *field;
        Method *method;
        void (*function)(void);
        IrCases *cases;
    };
    const Class *klass; /* A reference is null or an instance of this. NULL if nothing is known. */
    FrameState *state;

    IrBlock *block;
    IrNode *previous, *next;
    IrNode *replacement;
};

typedef struct IrLoop {
    IrBlock *header;
    struct IrLoop *outer;
    uint32_t depth; /* From 1. */
    uint32_t end;   /* Its blocks are those from the header up to, and without, this `index`. */
    bool is_innermost;
} IrLoop;

struct IrBlock {
    uint32_t id; /* Below the graph's `block_id_count`. */
    uint32_t predecessor_count, successor_count;
    IrBlock **predecessors, **successors; /* No two edges join the same pair of blocks. */
    IrNode *first, *last;
    float frequency; /* An estimate of how often it runs for each entry of the method. */

    /* A loop's header has one predecessor outside the loop, which is its first and has no other successor.
     * Its first node after the phis is a POLL, whose state is the one at the start of each turn. */
    bool may_speculate; /* No guard that was hoisted from this loop has failed. */

    /* Set by ir_order_blocks(). */
    uint32_t index, dominator_depth;
    uint32_t dominator_rank,
        dominated_count; /* Its place in a preorder of that tree, and its subtree's size. */
    IrBlock *dominator;
    IrLoop *loop; /* The innermost, or NULL. */
};

/* An object that the code names. The collector moves it, so the code loads it from a cell. */
typedef struct IrObject {
    Handle handle;
    const Class *mirrored; /* If it is a mirror. */
    int32_t length;        /* If it is an array. */
    IrNode *node;
} IrObject;

typedef struct IrGraph {
    Scratch scratch;
    Scratch tables; /* What only the running pass needs. */
    IrBlock *entry; /* It has no predecessor. */
    bool has_raw_accesses;
    uint32_t node_count, block_id_count;
    VECTOR(Scope) scopes;
    VECTOR(IrObject) objects;

    /* Set by ir_order_blocks(): the reachable blocks in reverse postorder, with each loop's together. */
    IrBlock **blocks;
    uint32_t block_count;
    bool has_loops;

    IrNode **constants; /* Open addressing. */
    uint32_t constant_count, constant_capacity;
    uint32_t state_marks; /* The last value that a pass used for FrameState.mark. */
} IrGraph;

static inline bool ir_has(const IrNode *node, unsigned traits)
{
    return (ir_operation_info[node->operation].traits & traits) != 0;
}

static inline bool ir_is_constant(const IrNode *node)
{
    return node->operation == IR_CONSTANT;
}

static inline bool ir_is_null(const IrNode *node)
{
    return ir_is_constant(node) && node->type == TYPE_REFERENCE && node->bits == 0;
}

static inline bool ir_is_element_access(const IrNode *node)
{
    return node->operation == IR_LOAD_ELEMENT || node->operation == IR_STORE_ELEMENT;
}

static inline bool ir_is_raw_access(const IrNode *node)
{
    return node->operation >= IR_LOAD_RAW && node->operation <= IR_FETCH_ADD;
}

static inline bool is_constant_of(const IrNode *node, int64_t bits)
{
    return ir_is_constant(node) && node->bits == bits;
}

static inline bool is_power_of_two(int64_t value)
{
    return value > 0 && (value & (value - 1)) == 0;
}

static inline bool class_cannot_have_subtypes(const Class *klass)
{
    const Class *element = class_element(klass);
    return element->shape == SHAPE_PRIMITIVE || (element->access & ACC_FINAL) != 0;
}

static inline bool type_is_real(JavaType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

/* The value itself, under whatever guards have renamed it. */
static inline IrNode *ir_unrefined(IrNode *node)
{
    while (ir_has(node, IR_REFINES))
        node = node->inputs[0];
    return node;
}

/* For a constant reference that is not null. */
static inline IrObject *ir_object(const IrGraph *graph, const IrNode *constant)
{
    return &graph->objects.items[constant->bits - 1];
}

static inline IrCondition ir_negated(IrCondition condition, JavaType operands)
{
    if (!type_is_real(operands) || condition < IF_LESS)
        return condition ^ 1;
    return (condition < IF_BELOW ? condition + (IF_BELOW - IF_LESS) : condition - (IF_BELOW - IF_LESS)) ^ 1;
}

/* The same test with its operands exchanged. */
static inline IrCondition ir_swapped(IrCondition condition)
{
    return condition < IF_LESS ? condition : ((condition - IF_LESS) ^ 2) + IF_LESS;
}

static inline uint32_t ir_state_size(const FrameState *state)
{
    return (uint32_t)state->locals + state->operands + state->locks;
}

/* These four need ordered blocks. A block dominates itself. */
static inline bool ir_dominates(const IrBlock *above, const IrBlock *below)
{
    return below->dominator_rank - above->dominator_rank < above->dominated_count;
}

static inline bool ir_is_loop_header(const IrBlock *block)
{
    return block->loop != NULL && block->loop->header == block;
}

static inline bool ir_loop_contains(const IrLoop *loop, const IrBlock *block)
{
    return block->index >= loop->header->index && block->index < loop->end;
}

static inline bool ir_is_invariant(const IrLoop *loop, const IrNode *node)
{
    return node->block == NULL || !ir_loop_contains(loop, node->block);
}

static inline IrNode *ir_after_phis(const IrBlock *block)
{
    IrNode *node = block->first;
    while (node->operation == IR_PHI)
        node = node->next;
    return node;
}

static inline IrNode *ir_resolved(IrNode *node)
{
    while (node->replacement != NULL)
        node = node->replacement;
    return node;
}

/* ir_unrefined() for a graph whose inputs may be out of date. */
static inline IrNode *ir_underlying(IrNode *node)
{
    for (node = ir_resolved(node); ir_has(node, IR_REFINES);)
        node = ir_resolved(node->inputs[0]);
    return node;
}

typedef void IrUseVisitor(IrNode **use, void *context);

/* Visits every value that one state and its snapshots name. */
ALWAYS_INLINE void ir_visit_frame(FrameState *state, IrUseVisitor *visit, void *context)
{
    for (uint32_t index = 0, size = ir_state_size(state); index < size; index++) {
        if (state->values[index] != NULL)
            visit(&state->values[index], context);
    }
    for (Snapshot *snapshot = state->snapshots; snapshot != NULL; snapshot = snapshot->next) {
        if (snapshot->allocated != NULL)
            visit(&snapshot->allocated, context);
        for (uint32_t index = 0; index < snapshot->field_count; index++)
            visit(&snapshot->fields[index].value, context);
    }
}

/* The same with its callers, but for those that have `mark` already. A new mark is `++graph->state_marks`. */
ALWAYS_INLINE void ir_visit_state(FrameState *state, uint32_t mark, IrUseVisitor *visit, void *context)
{
    for (; state != NULL && state->mark != mark; state = state->caller) {
        state->mark = mark;
        ir_visit_frame(state, visit, context);
    }
}

/* graph.c */

/* The node is in no block yet. `inputs` is copied, and may be NULL if the caller fills them in. */
IrNode *ir_node_new(IrGraph *graph, IrOperation operation, JavaType type, unsigned input_count,
                    IrNode *const *inputs);
IrNode *ir_constant(IrGraph *graph, JavaType type, int64_t bits); /* Equal constants are one node. */
void ir_append(IrBlock *block, IrNode *node);
void ir_prepend(IrBlock *block, IrNode *node);
void ir_insert_before(IrNode *place, IrNode *node);
void ir_unlink(IrNode *node); /* It keeps its `next`, so a walk may go on from it. */
void ir_add_input(IrGraph *graph, IrNode *node, IrNode *input);

IrBlock *ir_block_new(IrGraph *graph, float frequency);
void ir_add_edge(IrGraph *graph, IrBlock *from, IrBlock *to); /* It leaves the phis to the caller. */
FrameState *ir_state_new(IrGraph *graph, unsigned locals, unsigned operands, unsigned locks);
void ir_graph_release(IrGraph *graph);

/* edit.c */

/* These make a node before `place`, with its origin. `second` may be NULL. */
IrNode *ir_emit(IrGraph *graph, IrNode *place, IrOperation operation, JavaType type, IrNode *first,
                IrNode *second);
IrNode *ir_emit_test(IrGraph *graph, IrNode *place, IrOperation operation, IrCondition condition,
                     IrNode *left, IrNode *right);

IrNode *ir_phi_new(IrGraph *graph, IrBlock *block, JavaType type);  /* The caller fills its inputs in. */
IrNode *ir_node_copy(IrGraph *graph, const IrNode *node);           /* The copy is in no block. */
FrameState *ir_state_copy(IrGraph *graph, const FrameState *state); /* It shares the caller and snapshots. */
void ir_replace(IrNode *node, IrNode *value);                       /* It also unlinks the node. */
void ir_resolve_all(IrGraph *graph);                                /* In the blocks as last ordered. */

typedef IrNode *IrRenamer(IrNode *value, void *context);

/* Returns a state like this one with its values renamed. Only the parts that differ are new. */
FrameState *ir_state_renamed(IrGraph *graph, FrameState *state, IrRenamer *rename, void *context);

/* edges.c. All but the first leave the blocks to be ordered again. */

uint32_t ir_predecessor_index(const IrBlock *block, const IrBlock *predecessor);
void ir_end_with_goto(IrGraph *graph, IrBlock *from, IrBlock *to); /* It leaves the phis to the caller. */
void ir_remove_predecessor(IrBlock *block, uint32_t index);        /* With its inputs of the phis. */
void ir_keep_only_successor(IrBlock *block, uint32_t index);       /* The block then ends with a GOTO. */

void ir_move_successors(IrBlock *from, IrBlock *to);
/* Returns the new block, which has only a GOTO. */
IrBlock *ir_split_edge(IrGraph *graph, IrBlock *from, uint32_t successor_index);

/* Moves `node` and the rest of its block to a new block, which takes over the successors. */
IrBlock *ir_split_block(IrGraph *graph, IrNode *node);
bool ir_split_critical_edges(IrGraph *graph); /* Returns whether there were any. */

/* order.c. It also cuts off the blocks that cannot be reached. */
void ir_order_blocks(IrGraph *graph);
IrBlock *ir_common_dominator(IrBlock *one, IrBlock *other); /* It needs only `dominator` and its depth. */

/* print.c and check.c. Both need ordered blocks. The second ends the VM if an invariant is broken. */
void ir_print(Text *out, const IrGraph *graph);
void ir_check(IrGraph *graph);
