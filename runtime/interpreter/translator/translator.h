/* runtime/interpreter/translator/translator.h: the state of one translation.
 *
 * The translator runs the bytecode on an abstract frame. A load or a constant emits nothing: it only notes
 * where the value can be had, and the instruction that uses it names that place. A store usually redirects
 * the instruction that made the value. So `iload a; iload b; iadd; istore c` becomes one instruction.
 *
 * The result is a graph of runs, which layout.c orders and assemble.c turns into Code. */
#pragma once

#include "core/probes.h"
#include "runtime/interpreter/link.h"
#include "runtime/interpreter/profile.h"
#include "runtime/interpreter/translator/flow.h"

typedef enum Whereabouts {
    AT_HOME,  /* In the slot of its own position. */
    AS_ALIAS, /* In the slot of a lower position, whose value is at home. */
    AS_CONSTANT,
} Whereabouts;

/* What one position of the abstract frame holds. The second half of a long or double is TYPE_VOID. */
typedef struct Value {
    uint8_t type; /* JavaType */
    uint8_t whereabouts;
    bool nonnull;
    bool is_return_address; /* It is translated as an int, the bci after its jsr. */
    int32_t source;         /* For an alias. */
    union {
        int64_t bits;       /* For a constant. An int is sign-extended. */
        const Class *exact; /* For any other reference: its class, if that is known. */
    };
} Value;

typedef struct Run Run;

typedef struct SwitchPlan {
    Bytecode bytecode;
    int32_t *keys;
    Run **targets; /* The default comes last. */
} SwitchPlan;

/* An instruction that has no place yet. */
typedef struct Node {
    Plan plan;
    int16_t a, b;
    bool resumes; /* A frame that leaves compiled code before this bytecode goes on here. */
    bool b_dies;  /* Nothing reads slot b afterwards. */
    InstructionInfo info;
    Run *target; /* Of a branch or a goto. */
    SwitchPlan *cases;
    struct Node *previous, *next;
    struct Node *next_producer;
} Node;

/* The nodes that wrote `position` as the last thing on each path to some point. */
typedef struct Producers {
    Node *nodes;
    int position;
} Producers;

/* Straight-line code. Only its last node may branch. */
struct Run {
    Node *first, *last;
    Run *next;            /* Where it goes on, unless its last node ends it. */
    Run *later;           /* The run that was begun after it. */
    InstructionInfo info; /* The state where it begins. */
    uint32_t order;       /* When it was begun, from 1. */
    uint8_t rarity;       /* Runs are placed by this first. */
    bool reached, reachable, is_target, placed;
    Producers producers;
    uint32_t index; /* Of its first instruction. */
};

#define COLD_RARITY 8

/* Beyond a method's own operands: for an appendix, a swap, or the zero of a comparison. */
#define SPARE_POSITIONS 3

/* A method whose bytecode is being translated: the outermost one, or one that is inlined. */
typedef struct Activation {
    Method *method;
    Flow flow;
    struct Activation *caller;
    uint16_t scope;
    int base, stack_base; /* The positions of local 0 and operand 0. */
    const Block *block;
    uint32_t block_count; /* How often the block ran, if that is known. */
    bool block_is_cold;
    Bytecode bytecode;

    /* For an inlined method. */
    Run *exit;
    bool result_may_be_lazy;
    Value result;
} Activation;

typedef struct PlannedEntry {
    const Block *block;
    Run *run;
    bool migrates;
} PlannedEntry;

typedef struct Translator {
    Scratch scratch;
    Method *method;
    Tier tier;
    unsigned generation;
    bool resumes; /* See translate_resuming(). */
    Activation *activation;
    int inlined_bytes;

    /* The abstract frame. */
    Value *values;
    int locals, top, highest_top, capacity;
    uint32_t *root_words;
    bool roots_changed;
    RootMap roots;

    Run *first_run, *last_run;
    Run *run; /* The one being filled, or NULL where the code is unreachable. */
    uint32_t run_count;
    Producers producers;

    VECTOR(Scope) scopes;
    VECTOR(uint32_t) large_maps;
    VECTOR(PlannedEntry) entries;
    VECTOR(Run *) layout;
} Translator;

/* values.c: the abstract frame. */
void value_set(Translator *t, int position, Value value);
void push_value(Translator *t, Value value);
void push_constant(Translator *t, JavaType type, int64_t bits);
void push_copy(Translator *t, int position, JavaType type);
void pop_to(Translator *t, int position);
void bring_home(Translator *t, int position);
void bring_range_home(Translator *t, int first, int end);
void protect_aliases(Translator *t, int position);
void value_assign(Translator *t, int to, int from);
void operands_duplicate(Translator *t, Duplication duplication);
void operands_swap(Translator *t);
int16_t operand_slot(Translator *t, int position); /* It may emit, so call it before emit_plan(). */
RootMap current_roots(Translator *t);

static inline int16_t home_slot(const Translator *t, int position)
{
    return (int16_t)slot_at_position(position, t->locals);
}

static inline bool is_constant(const Translator *t, int position)
{
    return t->values[position].whereabouts == AS_CONSTANT;
}

static inline const Class *exact_class(const Translator *t, int position)
{
    return is_constant(t, position) ? NULL : t->values[position].exact;
}

/* runs.c: emitting. A node's operands are still on the abstract stack, so that its map lists them. */
Node *emit_plan(Translator *t, Plan plan, int a, int b);
Node *emit_operation(Translator *t, Operation operation, int a, int b, int64_t x);
void push_result(Translator *t, Node *node, int first_operand, JavaType type);
Run *run_new(Translator *t);
void run_begin(Translator *t, Run *run);
void jump_to(Translator *t, Run *target, bool is_rare);
void branch_to(Translator *t, Node *node, Run *target, bool is_rare);
void run_reach(Translator *t, Run *run, bool is_rare);
Run *run_of_block(Translator *t, Block *block);
void node_append(Run *run, Node *node);
void node_remove(Run *run, Node *node);

/* blocks.c and bytecodes.c */
void translate_blocks(Translator *t);
void emit_heat(Translator *t, bool in_loop);
void translate_bytecode(Translator *t);
void translate_return(Translator *t, JavaType type);
bool block_is_rare(const Translator *t, const Block *block);
bool keeps_profiling(const Translator *t);

/* arithmetic.c and branches.c */
void translate_arithmetic(Translator *t, Effect effect);
void retype_operand(Translator *t, int position, JavaType type);
void translate_comparison(Translator *t, Effect effect);
void translate_branch(Translator *t, Effect effect);
void translate_switch(Translator *t);
void jump_to_block(Translator *t, Block *block);

/* calls.c and inlining.c */
void translate_call(Translator *t, Effect effect);
void translate_native_body(Translator *t);
bool has_shortcut(const Translator *t, const Method *method);
Run *emit_shortcut(Translator *t, const Method *method, int arguments, int result);
void emit_receiver_check(Translator *t, const CallSite *site, int receiver, bool profiles);
bool has_builtin_body(const Method *method);
void emit_builtin_body(Translator *t, Method *method, int first);
void emit_invocation(Translator *t, Plan plan, int first, JavaType result);
void emit_null_check(Translator *t, int position);
bool try_inlining(Translator *t, const CallSite *site, Plan plain, int first, JavaType result);
uint16_t add_scope(Translator *t, Method *method);

/* layout.c and assemble.c */
void lay_out_runs(Translator *t);
Code *assemble_code(Translator *t);

static inline bool elements_are_watched(const Method *method)
{
    return probes.access != NULL && probes.watches_access(method, NULL);
}

static inline bool returns_are_watched(const Method *method)
{
    return probes.watches_returns != NULL && probes.watches_returns(method);
}

static inline bool steps_are_watched(const Method *method)
{
    return probes.watches_steps != NULL && probes.watches_steps(method);
}

static inline Operation negated_branch(Operation branch)
{
    return OP_if_eq + ((branch - OP_if_eq) ^ 1);
}
