/* runtime/compiler/x86/memory.c: loads, stores, atomic updates and the write barrier.
 *
 * The processor keeps every order but that of a store before a load, so only a volatile store needs a fence.
 */
#include "gc/access.h"
#include "runtime/compiler/x86/generator.h"

#define LARGEST_FOLDED_OFFSET (1 << 24)
#define PAUSE 0x90f3

JavaType type_in_memory(const IrNode *access)
{
    return access->operation == IR_ARRAY_LENGTH ? TYPE_INT : access->detail;
}

static bool is_small_constant(const IrNode *node)
{
    return ir_is_constant(node) && node->bits > -LARGEST_FOLDED_OFFSET && node->bits < LARGEST_FOLDED_OFFSET;
}

/* An index or offset: a value that may be missing, plus a constant. */
typedef struct Index {
    const IrNode *variable;
    int64_t constant;
} Index;

/* An int's register is its unsigned value. Since the sum is in bounds, only adding a positive constant to a
 * negative value could then give the wrong address. */
static bool is_foldable_sum(const Generator *g, const IrNode *sum, const IrBlock *block)
{
    if (sum->operation != IR_ADD || !is_small_constant(sum->inputs[1]))
        return false;
    const IrNode *variable = sum->inputs[0];
    const IrBlock *checked = g->indexes_in[variable->id];
    return sum->type == TYPE_LONG || sum->inputs[1]->bits < 0 ||
           (checked != NULL && ir_dominates(checked, block)) ||
           (variable->operation == IR_PHI && (variable->flags & IR_NONNEGATIVE) != 0);
}

void survey_index(Generator *g, const IrNode *node)
{
    if (!ir_is_element_access(node) && !ir_is_raw_access(node))
        return;
    const IrNode *index = node->inputs[1];
    g->can_split_index[node->id] = is_foldable_sum(g, index, node->block);
    g->index_uses[index->id] += g->can_split_index[node->id];
    if (ir_is_element_access(node) && g->indexes_in[index->id] == NULL)
        g->indexes_in[index->id] = node->block;
}

static Index index_of(const IrNode *index, bool folds_sum)
{
    if (is_small_constant(index))
        return (Index){NULL, index->bits};
    return folds_sum ? (Index){index->inputs[0], index->inputs[1]->bits} : (Index){index, 0};
}

static Index placed_index(const Generator *g, const IrNode *access)
{
    return index_of(access->inputs[1], is_folded(g, access->inputs[1]));
}

/* A sum with other uses is computed anyway, unless they all fold it too. */
static bool folds_index(const Generator *g, const IrNode *access)
{
    const IrNode *index = access->inputs[1];
    if (!g->can_split_index[access->id])
        return false;
    const IrNode *variable = index->inputs[0];
    return (g->use_counts[index->id] == g->index_uses[index->id] &&
            index->block->loop == access->block->loop) ||
           (variable->operation == IR_PHI && variable->block == g->step->node->block);
}

void use_address(Generator *g, const IrNode *access)
{
    if (!ir_is_raw_access(access) || !ir_is_null(access->inputs[0]))
        use_register(g, access->inputs[0]);
    if (!ir_is_element_access(access) && !ir_is_raw_access(access))
        return;
    bool folds_sum = folds_index(g, access);
    Index index = index_of(access->inputs[1], folds_sum);
    if (folds_sum) {
        fold(g, access->inputs[1]);
        g->index_uses[access->inputs[1]->id]--;
    }
    if (index.variable != NULL)
        use_register(g, index.variable);
}

static unsigned size_log2(const IrNode *access)
{
    return (unsigned)__builtin_ctz(type_width(access->detail));
}

static bool may_be_outside_heap(const IrNode *access)
{
    return ir_is_raw_access(access) && access->state != NULL;
}

static Operand raw_address(Generator *g, const IrNode *access, Register base)
{
    Index offset = placed_index(g, access);
    Register variable = offset.variable != NULL ? register_of(g, offset.variable) : NO_REGISTER;
    if (ir_is_null(access->inputs[0]))
        return at(variable, offset.constant);
    Register object = register_of(g, access->inputs[0]);
    if (variable == NO_REGISTER && !may_be_outside_heap(access))
        return in_object(object, offset.constant);
    asm_op(g->a, X86_LEA, QWORD, base, in_object(object, 0));
    if (may_be_outside_heap(access)) {
        asm_test(g->a, DWORD, in_register(object), in_register(object));
        asm_op(g->a, X86_CMOV + CC_EQUAL, QWORD, base, in_register(object));
    }
    return at_index(base, variable, 0, offset.constant);
}

static Operand in_accessed_object(const Generator *g, const IrNode *access, int64_t offset)
{
    Register object = register_of(g, access->inputs[0]);
    return is_decoded(access->inputs[0]) || access->operation == IR_LOAD_NATIVE ? at(object, offset)
                                                                                : in_object(object, offset);
}

static Operand element_address(Generator *g, const IrNode *access)
{
    Register base = register_of(g, access->inputs[0]);
    Index index = placed_index(g, access);
    int64_t offset = ARRAY_DATA_OFFSET + index.constant * type_width(access->detail);
    if (index.variable == NULL)
        return in_accessed_object(g, access, offset);
    if (!is_decoded(access->inputs[0])) {
        asm_op(g->a, X86_LEA, QWORD, SCRATCH, in_object(base, 0));
        base = SCRATCH;
    }
    return at_index(base, register_of(g, index.variable), size_log2(access), offset);
}

Operand address_of(Generator *g, const IrNode *access)
{
    if (ir_is_raw_access(access))
        return raw_address(g, access, SCRATCH);
    if (ir_is_element_access(access))
        return element_address(g, access);
    return in_accessed_object(g, access,
                              access->operation == IR_ARRAY_LENGTH ? ARRAY_LENGTH_OFFSET : access->bits);
}

/* The next instruction is the access itself. */
static void note_possible_fault(Generator *g, const IrNode *access)
{
    if (may_be_outside_heap(access))
        add_site(g, SITE_RAW_ACCESS);
}

static void emit_load(Generator *g, const IrNode *node)
{
    static const Opcode opcodes[TYPE_LIMIT] = {[TYPE_BOOLEAN] = X86_MOVZX_BYTE,
                                               [TYPE_BYTE] = X86_MOVSX_BYTE,
                                               [TYPE_CHAR] = X86_MOVZX_WORD,
                                               [TYPE_SHORT] = X86_MOVSX_WORD};
    JavaType type = type_in_memory(node);
    Register result = result_of(g);
    Operand address = address_of(g, node);
    note_possible_fault(g, node);
    if (type_width(type) >= DWORD)
        emit_move(g, type, in_register(result), address);
    else
        asm_op(g->a, opcodes[type], DWORD, result, address);
    if (type == TYPE_BOOLEAN && ir_is_raw_access(node)) {
        asm_test(g->a, DWORD, in_register(result), in_register(result));
        asm_op(g->a, X86_SET + CC_NOT_EQUAL, DWORD, 0, in_register(result));
    }
}

const Rule load_rule = {use_address, emit_load};

/* Sets SCRATCH to the distance from the heap's base, in units of the power of two that it returns. */
static unsigned locate_cell(Generator *g, const IrNode *access, Register object)
{
    if (is_decoded(access->inputs[0])) {
        asm_op(g->a, X86_LEA, QWORD, SCRATCH, address_of(g, access));
        asm_compute(g->a, ALU_SUB, QWORD, SCRATCH, in_register(HEAP_REGISTER));
        return 0;
    }
    Index index = ir_is_raw_access(access) || ir_is_element_access(access) ? placed_index(g, access)
                                                                           : (Index){NULL, access->bits};
    int64_t offset =
        ir_is_element_access(access) ? ARRAY_DATA_OFFSET + index.constant * (int)sizeof(Ref) : index.constant;
    if (index.variable == NULL) {
        asm_op(g->a, X86_LEA, DWORD, SCRATCH, at(object, offset / OBJECT_ALIGNMENT));
        return 3;
    }
    unsigned unit_log2 = ir_is_element_access(access) ? 2 : 0;
    asm_op(g->a, X86_LEA, QWORD, SCRATCH,
           at_index(register_of(g, index.variable), object, 3 - unit_log2, offset / (1 << unit_log2)));
    return unit_log2;
}

static const IrNode *stored_value(const IrNode *store)
{
    return store->inputs[store->input_count - 1];
}

static bool needs_barrier(const IrNode *access)
{
    return access->detail == TYPE_REFERENCE && (access->flags & IR_NO_BARRIER) == 0 &&
           !ir_is_null(stored_value(access)) && !ir_is_null(access->inputs[0]);
}

/* Whether one of the stores that follow at once is to the same word, and so to the same card. */
static bool is_marked_later(const IrNode *store)
{
    for (const IrNode *next = store->next; store->operation == IR_STORE && next->operation == IR_STORE;
         next = next->next) {
        if (next->inputs[0] == store->inputs[0] &&
            next->bits / OBJECT_ALIGNMENT == store->bits / OBJECT_ALIGNMENT && needs_barrier(next))
            return true;
    }
    return false;
}

static void mark_card(Generator *g, const IrNode *access)
{
    Assembler *a = g->a;
    if (!needs_barrier(access) || is_marked_later(access))
        return;
    Register object = register_of(g, access->inputs[0]);
    Label done = asm_label(a);
    if (may_be_outside_heap(access))
        asm_jump_if_zero(a, DWORD, object, done);
    unsigned unit_log2 = locate_cell(g, access, object);
    asm_shift(a, SHIFT_SHR, unit_log2 == 3 ? DWORD : QWORD, SCRATCH, CARD_SHIFT - unit_log2);
    Operand card = table_element(a, card_table, SCRATCH, 0);

    /* Threads that share no object may share a cache line of cards, and a fence would wait for that line. */
    if (g->has_fences) {
        asm_alu(a, ALU_CMP, BYTE, card, immediate(CARD_DIRTY));
        asm_jump(a, CC_EQUAL, done);
    }
    asm_move(a, BYTE, card, immediate(CARD_DIRTY));
    asm_bind(a, done);
}

static void emit_full_fence(Generator *g)
{
    asm_bytes(g->a, BYTE_LOCK, 1);
    asm_alu(g->a, ALU_ADD, DWORD, at(RSP, -CACHE_LINE), immediate(0));
}

static bool is_full_fence(const IrNode *node)
{
    if (ir_is_raw_access(node) && ir_has(node, IR_ORDERS))
        return true;
    bool may_fence = node->operation == IR_STORE || node->operation == IR_STORE_ELEMENT ||
                     node->operation == IR_STORE_RAW || node->operation == IR_FENCE;
    return may_fence && node->mode == ACCESS_VOLATILE;
}

/* Whether the node could tell that the fence which `fenced` asks for was missing. A volatile store need only
 * come before later synchronising reads (JLS 17.4.4). */
static bool needs_fence_of(const IrNode *node, const IrNode *fenced)
{
    if (ir_has(node, IR_READS))
        return node->mode != ACCESS_PLAIN || fenced->operation == IR_FENCE || ir_has(node, IR_WRITES);
    return node->operation == IR_RETURN || node->operation == IR_THROW || node->operation == IR_POLL;
}

/* Whether on every path from `node` another fence comes first. Deoptimising is one. */
static bool meets_fence(const IrNode *node, const IrNode *fenced, int *budget)
{
    for (; --*budget > 0 && !needs_fence_of(node, fenced); node = node->next) {
        if (is_full_fence(node) && (fenced->operation != IR_FENCE || ir_has(node, IR_ORDERS)))
            return true;
        if (ir_has(node, IR_ENDS_BLOCK)) {
            bool all = true;
            for (uint32_t index = 0; all && index < node->block->successor_count; index++)
                all = meets_fence(node->block->successors[index]->first, fenced, budget);
            return all;
        }
    }
    return false;
}

static bool is_fenced_later(const IrNode *node)
{
    enum { MOST_NODES_SEARCHED = 100 };
    return meets_fence(node->next, node, &(int){MOST_NODES_SEARCHED});
}

static bool loads_what_is_stored(const Generator *g, const IrNode *load, const IrNode *store)
{
    return load->operation == (ir_is_element_access(store) ? IR_LOAD_ELEMENT : IR_LOAD) &&
           load->inputs[0] == store->inputs[0] &&
           (ir_is_element_access(store) ? load->inputs[1] == store->inputs[1] : load->bits == store->bits) &&
           load->detail == store->detail && can_fold_load(g, load);
}

static bool select_update_in_place(Generator *g, const IrNode *store)
{
    const IrNode *value = stored_value(store);
    Alu operation;
    if (ir_is_raw_access(store) || store->mode != ACCESS_PLAIN || type_width(store->detail) < DWORD ||
        !alu_of(value, &operation) || !can_fold(g, value))
        return false;
    for (unsigned side = 0; side < (ir_has(value, IR_COMMUTES) ? 2U : 1U); side++) {
        if (loads_what_is_stored(g, value->inputs[side], store)) {
            fold(g, value);
            fold(g, value->inputs[side]);
            use_register_or_immediate(g, value->inputs[1 - side]);
            return true;
        }
    }
    return false;
}

static bool is_stored_as_immediate(const IrNode *value)
{
    return is_immediate(value) || (ir_is_constant(value) && type_is_real(value->type) &&
                                   (value->type == TYPE_FLOAT || value->bits == 0));
}

static void select_store(Generator *g, const IrNode *node)
{
    g->has_fences |= is_full_fence(node);
    const IrNode *value = stored_value(node);
    if (value->operation == IR_NARROW && type_width(value->detail) >= type_width(node->detail) &&
        can_fold(g, value)) {
        fold(g, value);
        use_register(g, value->inputs[0]);
    } else if (!select_update_in_place(g, node) && !is_stored_as_immediate(value)) {
        use_register(g, value);
    }
    use_address(g, node);
}

static void emit_store(Generator *g, const IrNode *node)
{
    const IrNode *value = stored_value(node);
    Operand address = address_of(g, node);
    Alu operation = ALU_ADD;
    if (is_folded(g, value) && alu_of(value, &operation)) {
        const IrNode *other = value->inputs[is_folded(g, value->inputs[0]) ? 1 : 0];
        asm_alu(g->a, operation, type_width(node->detail), address, operand_of(g, other));
        return;
    }
    note_possible_fault(g, node);
    emit_move(g, node->detail, address, source_of(g, is_folded(g, value) ? value->inputs[0] : value));
    mark_card(g, node);
    if (node->mode == ACCESS_VOLATILE && !is_fenced_later(node))
        emit_full_fence(g);
}

const Rule store_rule = {select_store, emit_store};

static void select_update(Generator *g, const IrNode *node)
{
    g->has_fences = true;
    if (node->operation == IR_COMPARE_AND_EXCHANGE)
        use_operand(g, node->inputs[2]);
    if (node->operation == IR_COMPARE_AND_EXCHANGE)
        use_register(g, stored_value(node));
    else
        use_operand(g, stored_value(node));
    use_address(g, node);
    g->step->temporary_count = 1;
    g->step->traits |= STEP_WRITES_EARLY;
}

static void emit_update(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Width width = type_width(node->detail);
    Operand address = raw_address(g, node, temporary(g, 0));
    emit_move(g, node->inputs[2]->type, in_register(RAX), source_of(g, node->inputs[2]));
    note_possible_fault(g, node);
    if (node->operation != IR_EXCHANGE)
        asm_bytes(a, BYTE_LOCK, 1);
    if (node->operation == IR_COMPARE_AND_EXCHANGE)
        asm_op(a, X86_CMPXCHG, width, register_of(g, stored_value(node)), address);
    else
        asm_op(a, node->operation == IR_EXCHANGE ? X86_XCHG : X86_XADD, width, RAX, address);
    if (width < DWORD)
        asm_op(a, width == BYTE ? X86_MOVSX_BYTE : X86_MOVSX_WORD, DWORD, result_of(g), in_register(RAX));
    else
        emit_move(g, node->detail, in_register(result_of(g)), in_register(RAX));
    mark_card(g, node);
}

const Rule update_rule = {select_update, emit_update};

static void emit_fence(Generator *g, const IrNode *node)
{
    if (node->operation == IR_SPIN_WAIT)
        asm_bytes(g->a, PAUSE, 2);
    else if (node->operation == IR_FENCE && node->mode == ACCESS_VOLATILE && !is_fenced_later(node))
        emit_full_fence(g);
}

const Rule fence_rule = {use_all_in_registers, emit_fence};

static void select_keep_alive(Generator *g, const IrNode *node)
{
    use_value(g, node->inputs[0], NEED_NOTHING);
}

const Rule keep_alive_rule = {select_keep_alive, emit_fence};
