/* runtime/compiler/build/builder.h: the state of the graph builder.
 *
 * The builder runs the bytecode once, on frames whose slots hold nodes, and takes callees in as it meets
 * their calls. It leaves out what the profile says has never run, behind guards. Each bytecode's guards come
 * before its effects, so one that fails can always have the interpreter run the bytecode from its start. */
#pragma once

#include "runtime/compiler/build/analysis.h"
#include "runtime/compiler/build/build.h"
#include "runtime/compiler/optimize/simplify/simplify.h"
#include "runtime/native_methods.h"

/* One way into a Join: a block that has no end yet. */
typedef struct Arrival {
    IrBlock *block;
    IrNode **values, **refined; /* The second are the same values with all that is known of them there. */
    struct Arrival *next;
} Arrival;

/* A place where paths meet, each with `width` values. */
typedef struct Join {
    Arrival *arrivals;
    uint32_t arrival_count, width;

    /* Once it has become the header of a loop. */
    IrBlock *header;
    IrNode **phis;
    float entry_frequency;
} Join;

/* The part of some older code that did an activation's work. */
typedef struct Guide {
    const Compiled *code; /* NULL if there is none. */
    uint16_t scope;
    float weight; /* The share of its samples that are this activation's. */
} Guide;

/* A method whose bytecode is being read: the outermost, or one that is inlined. */
typedef struct Activation {
    Method *method;
    const Analysis *analysis;
    const Regions *regions;
    struct Activation *caller;
    Guide guide;
    uint16_t scope;
    int depth; /* Methods that only adapt a call do not count. */
    int32_t interpreted_bytes;
    uint8_t plain_accesses; /* For watched.c: 1 + its PlainAccesses, or 0 until that is needed. */

    /* The frame: its locals, the objects that it has locked, and its operand stack. */
    IrNode **values;
    int lock_base, stack_base, top;

    const Region *region;
    Bytecode bytecode;
    int bytecode_top; /* As it was before the bytecode, whose operands stay in `values` until it pushes. */
    int call_top;     /* Without the arguments, if the bytecode is a call. */
    FrameState *caller_state;

    Join *joins;   /* By region. */
    Join thrown;   /* What the region throws, as the one operand. */
    Join returned; /* The result, if there is one. */
} Activation;

/* What a guard, a branch or a constructor has shown about a value, in the blocks that `block` dominates. */
typedef struct Fact {
    IrBlock *block;
    IrNode *node; /* The value under its new name, or that of its final field. NULL if that is unclear. */
    const Field *field;     /* NULL for the first kind. */
    uint32_t unseen_stores; /* The builder's, when this was found. */
    struct Fact *older;
} Fact;

typedef struct Builder {
    Thread *self;
    Built *built;
    IrGraph *graph;
    Activation *activation;
    const char *refusal;
    bool is_cautious; /* The method has been recompiled so often that nothing is guessed any more. */

    uint32_t joined_nodes; /* Of all the guides so far, or 0 if the code is not promoted. */

    IrBlock *block;         /* The one being filled, or NULL where the code is unreachable. */
    FrameState *checkpoint; /* A state since which nothing has had an effect, or NULL. */
    uint32_t unseen_stores; /* Counts the calls, raw stores and loops so far, which may change any field. */
    VECTOR(IrBlock *) dominators; /* Of `block`, by depth. */
    VECTOR(Fact *) facts;         /* By node. */
    VECTOR(Analysis *) analyses;
    VECTOR(uint8_t) stable_dimensions; /* By object: how many levels of an array's elements are @Stable. */
} Builder;

/* nodes.c: making nodes. The inputs are given as a list. */

#define NODES(...)                                                     \
    sizeof((IrNode *[]){__VA_ARGS__}) / sizeof(IrNode *), (IrNode *[]) \
    {                                                                  \
        __VA_ARGS__                                                    \
    }
#define make(b, operation, type, ...) node_new(b, operation, type, NODES(__VA_ARGS__))
#define emit(b, operation, type, ...) add(b, make(b, operation, type, __VA_ARGS__))

IrNode *node_new(Builder *b, IrOperation operation, JavaType type, unsigned count, IrNode *const *inputs);
IrNode *add(Builder *b, IrNode *node); /* Returns what stands for it. A guard gets its state here. */
IrNode *int_constant(Builder *b, int32_t value);
IrNode *long_constant(Builder *b, int64_t value);
IrNode *null_constant(Builder *b);
IrNode *emit_select(Builder *b, IrTest test, IrNode *yes, IrNode *no);
IrNode *emit_narrow(Builder *b, IrNode *value, JavaType type); /* As a field of that type would keep it. */
IrNode *emit_native_load(Builder *b, IrNode *address, size_t offset, JavaType type, bool is_immutable);
IrNode *emit_thread_load(Builder *b, size_t offset, JavaType type);
void refuse(Builder *b, const char *why);

static inline JavaType computational_type(JavaType type)
{
    return type < TYPE_INT && !type_is_real(type) ? TYPE_INT : type;
}

/* facts.c: what is known of values. */

void enter_block(Builder *b, IrBlock *block);   /* Its `dominator` is set. */
IrNode *known(const Builder *b, IrNode *value); /* Its newest name. */
void note_refinement(Builder *b, IrNode *refined);
void note_final_store(Builder *b, IrNode *object, const Field *field, IrNode *value);
IrNode *known_final_field(const Builder *b, IrNode *object, const Field *field); /* Or NULL. */

/* Gives `refined` all that is known of its first input, and that it is an instance of `klass`, if given. */
void refine(IrNode *refined, const Class *klass, unsigned flags);
IrNode *assume(Builder *b, IrNode *value, IrNode *guard, const Class *klass, unsigned flags);
bool is_known_instance(const IrNode *value, const Class *klass); /* Or null. */
void declare_type(IrNode *value, const Class *user, const char *descriptor);
bool assume_leaf_class(Builder *b, const Class *klass);
bool assume_not_overridden(Builder *b, Method *method);

/* constants.c: looking at the heap. */

IrNode *object_constant(Builder *b, Object *object, bool is_anchored);
IrNode *mirror_constant(Builder *b, const Class *klass);
Object *constant_object(const Builder *b, IrNode *value);     /* NULL unless it is one. No GC. */
const Class *constant_class(const Builder *b, IrNode *value); /* The same for a mirror. */
IrNode *pool_constant(Builder *b, const Class *holder, unsigned index);
IrNode *fold_field(Builder *b, IrNode *object, const Field *field); /* NULL if it may change. */
IrNode *fold_element(Builder *b, IrNode *array, IrNode *index, JavaType type);

/* frames.c: the abstract frame, its states, and joins. */

void push(Builder *b, IrNode *value);
IrNode *pop(Builder *b, JavaType type);
int lock_count(const Activation *activation);
void forget_dead_locals(const Activation *activation, IrNode **values, const uint64_t *live);
FrameState *state_at(Builder *b, Resumption resumption, int32_t bci, int top);
FrameState *checkpoint(Builder *b);
void join_arrive(Builder *b, Join *join, IrNode *const *values, int width);
bool join_merge(Builder *b, Join *join, IrNode **values); /* Returns false if nothing arrived. */
void join_begin_loop(Builder *b, Join *join, const Region *region);

/* A join of paths that each have one result, or none. The second returns NULL for void. */
void result_arrive(Builder *b, Join *join, IrNode *result);
IrNode *result_merge(Builder *b, Join *join);

/* control.c: branches, guards and the order of regions. */

/* Ends the block with a test, goes on where it holds, and returns the other side for resume(). Either may be
 * unreachable. */
typedef struct Otherwise {
    IrBlock *block;
    IrTest test;
} Otherwise;

Otherwise branch_on(Builder *b, IrTest test, float probability);
void resume(Builder *b, Otherwise otherwise);
void speculate(Builder *b, IrTest test);
bool may_speculate(const Builder *b); /* At this bytecode. */
void end_with_deoptimization(Builder *b, FrameState *state);
IrBlock *successor_new(Builder *b, float probability);
void go_to(Builder *b, int32_t bci);
void go_to_region(Builder *b, const Region *target);
void build_conditional(Builder *b, IrTest test);
void build_switch(Builder *b, IrNode *key);
void build_regions(Builder *b);

#define RARELY 0.001F
#define USUALLY (1 - RARELY)

/* bytecodes.c */
void build_bytecode(Builder *b);
void enter_monitor(Builder *b, IrNode *object, int32_t next_bci);
void exit_newest_monitor(Builder *b);

/* memory.c: fields, arrays, allocation and type checks. */

IrNode *field_node(Builder *b, IrNode *object, const Field *field, IrNode *stored); /* A load if NULL. */
IrNode *load_field(Builder *b, IrNode *object, const Field *field);
IrNode *check_null(Builder *b, IrNode *object);
IrNode *check_bounds(Builder *b, IrNode *index, IrNode *length);
void check_initialized(Builder *b, const Class *klass);
IrNode *emit_instance_of(Builder *b, IrNode *object, const Class *klass);
IrNode *emit_allocation(Builder *b, IrNode *node, const Class *klass);
IrNode *emit_new_array(Builder *b, const Class *klass, IrNode *length);
IrNode *emit_class_index(Builder *b, IrNode *object);
IrNode *guard_subtype(Builder *b, IrNode *object, const Class *klass);
void build_field_access(Builder *b);
void build_element_access(Builder *b);
void build_class_use(Builder *b);

/* watched.c: what a tool is told. Call the first two after a read, or before a write. */

void watch_field(Builder *b, IrNode *object, const Field *field, bool writes);
void watch_element(Builder *b, IrNode *array, IrNode *index, bool writes);
void watch_fence(Builder *b, AccessMode mode);
void watch_class_use(Builder *b, const Class *klass);
void watch_loop_turn(Builder *b);
bool may_take_shortcut(const Method *method); /* It has one, which hides no access from a tool. */

/* guests.c. Returns the class that a profile or a sample has recorded, or NULL if the code may not name it.
 */
const Class *usable_receiver(Builder *b, uint32_t index);

/* guide.c. All but the first are about the current bytecode. */
void guide_begin(Builder *b, Method *method);
bool guide_inlines(Builder *b, const Method *callee, Guide *next);
/* Returns how many edges with a receiver it has listed, the busiest first. `total` counts all the samples. */
int guide_receivers(Builder *b, CallEdge *busiest, int most, float *total);
void guide_keep(Builder *b, CallEdge edge);

/* exceptions.c */

/* Goes on only where the test holds. Elsewhere it throws what `helper` makes of `arguments`. */
void require(Builder *b, IrTest test, VmFunction *helper, unsigned count, IrNode *const *arguments);
void throw_value(Builder *b, IrNode *exception);
void catch_after_call(Builder *b); /* The call is the block's last node. */
void dispatch_thrown(Builder *b);

/* calls.c, receivers.c, inlining.c and the intrinsics. These return the result, or NULL for void or if it is
 * unreachable.
 */

typedef struct Call {
    Method *target;
    IrNode **arguments; /* One for each value, the receiver first. */
    unsigned count;
    JavaType result;
} Call;

void build_call(Builder *b);
IrNode *call_known_target(Builder *b, const Call *call);
IrNode *call_selected(Builder *b, const Call *call, const CallSite *site); /* `site` may be NULL. */
IrNode *call_as_node(Builder *b, IrOperation operation, const Call *call);
IrNode *call_without_shortcut(Builder *b, const Call *call); /* Nor is it inlined or expanded. */
IrNode *call_indirectly(Builder *b, const Call *call, IrNode *method, bool selects); /* Of a Method *. */
IrNode *call_vm_function(Builder *b, VmFunction *function, JavaType result, unsigned count,
                         IrNode *const *arguments);
Otherwise try_shortcut(Builder *b, const Call *call, IrNode **result);
uint16_t scope_new(Builder *b, Method *method);

bool try_inline_call(Builder *b, const Call *call, IrNode **result);

/* Pushes an activation with an empty frame. Returns false if the method cannot be compiled. */
bool activation_begin(Builder *b, Activation *activation, Method *method, int32_t loop_bci);
void activation_receive(Builder *b, const Call *call);

/* Each returns false, having added nothing with an effect, if the call must be made after all. */
bool try_intrinsic(Builder *b, const Call *call, IrNode **result);
bool try_unsafe_access(Builder *b, const Call *call, IrNode **result);
bool try_var_handle(Builder *b, const Call *call, IrNode **result);
IrNode *emit_raw_load(Builder *b, IrNode *object, IrNode *offset, JavaType type, AccessMode mode);
void emit_raw_store(Builder *b, IrNode *object, IrNode *offset, JavaType type, AccessMode mode,
                    IrNode *value);
