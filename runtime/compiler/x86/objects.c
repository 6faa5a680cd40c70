/* runtime/compiler/x86/objects.c: the fast paths of allocation, locking and watched accesses. They mirror
 * gc/heap.h, threads/thin_lock.h and runtime/interpreter/operations/watched.h. */
#include "runtime/compiler/x86/generator.h"
#include "threads/thin_lock.h"

#define RECURSIVE_BIT INT32_MIN /* In the second half of a HeldLock. */
#define LOCK_FRAME_OFFSET 4

static void begin_slow_path(Generator *g, Label slow)
{
    asm_enter(g->a, SECTION_SLOW);
    asm_bind(g->a, slow);
}

static void end_slow_path(Generator *g, FrameStub stub, Label done)
{
    call_frame_stub(g, stub, SITE_SLOW_PATH);
    if (g->step->result != NULL)
        asm_load(g->a, DWORD, result_of(g), in_register(SCRATCH));
    asm_jump(g->a, CC_ALWAYS, done);
    asm_enter(g->a, SECTION_MAIN);
    asm_bind(g->a, done);
}

static void pass_to_helper(Generator *g, unsigned index, Operand value)
{
    emit_move(g, TYPE_LONG, HELPER_ARGUMENT(index), value);
}

/* The result's register holds the top of the TLAB, and `end` is where the object would end. */
static void allocate(Generator *g, const Class *klass, Operand end, const Operand *length, Label slow)
{
    Assembler *a = g->a;
    Register result = result_of(g);
    asm_op(a, X86_LEA, QWORD, SCRATCH, end);
    asm_compute(a, ALU_CMP, QWORD, SCRATCH, IN_THREAD(tlab_end));
    asm_jump(a, CC_ABOVE, slow);
    asm_store(a, QWORD, IN_THREAD(tlab_top), SCRATCH);
    asm_move(a, DWORD, at(result, offsetof(Object, header)), immediate(klass->index << HEADER_CLASS_SHIFT));
    if (length != NULL)
        asm_move(a, DWORD, at(result, ARRAY_LENGTH_OFFSET), *length);
    asm_compute(a, ALU_SUB, QWORD, result, in_register(HEAP_REGISTER));
    asm_shift(a, SHIFT_SHR, QWORD, result, 3);
}

static void emit_new(Generator *g, const IrNode *node)
{
    Label slow = asm_label(g->a);
    asm_load(g->a, QWORD, result_of(g), IN_THREAD(tlab_top));
    allocate(g, node->klass, at(result_of(g), node->klass->instance_size), NULL, slow);
    begin_slow_path(g, slow);
    pass_to_helper(g, 0, immediate((intptr_t)node->klass));
    end_slow_path(g, STUB_NEW, asm_label(g->a));
}

const Rule new_rule = {use_all_in_registers, emit_new};

static bool is_modest_length(const IrNode *length)
{
    return ir_is_constant(length) && length->bits >= 0 && length->bits <= (int64_t)MIB;
}

static void select_new_array(Generator *g, const IrNode *node)
{
    if (!is_modest_length(node->inputs[0]))
        use_register(g, node->inputs[0]);
    g->step->traits |= STEP_WRITES_EARLY;
}

/* A negative length counts as over two thousand million, which no TLAB has room for. */
static void emit_new_array(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Operand length = operand_of(g, node->inputs[0]);
    unsigned scale_log2 = node->klass->element_size_log2;
    Register result = result_of(g);
    Operand end = at_index(result, length.base, scale_log2, ARRAY_DATA_OFFSET);
    Label slow = asm_label(a);
    asm_load(a, QWORD, result, IN_THREAD(tlab_top));
    if (length.kind == OPERAND_IMMEDIATE) {
        end = at(result, (int64_t)align_up(ARRAY_DATA_OFFSET + ((size_t)length.value << scale_log2),
                                           OBJECT_ALIGNMENT));
    } else if (scale_log2 < 3) {
        asm_op(a, X86_LEA, QWORD, SCRATCH,
               at_index(NO_REGISTER, length.base, scale_log2, OBJECT_ALIGNMENT - 1));
        asm_compute(a, ALU_AND, QWORD, SCRATCH, immediate(-OBJECT_ALIGNMENT));
        end = at_index(result, SCRATCH, 0, ARRAY_DATA_OFFSET);
    }
    allocate(g, node->klass, end, &length, slow);
    begin_slow_path(g, slow);
    pass_to_helper(g, 0, immediate((intptr_t)node->klass));
    pass_to_helper(g, 1, length);
    end_slow_path(g, STUB_NEW_ARRAY, asm_label(a));
}

const Rule new_array_rule = {select_new_array, emit_new_array};

static void select_monitor(Generator *g, const IrNode *node)
{
    use_register(g, node->inputs[0]);
    g->step->temporary_count = 2;
}

/* Adds `change` to `word` if that is still as RAX holds it, and says so by CC_EQUAL. */
static void swap_in_sum(Assembler *a, Operand word, int change, Register spare)
{
    asm_op(a, X86_LEA, DWORD, spare, at(RAX, change));
    asm_bytes(a, BYTE_LOCK, 1);
    asm_op(a, X86_CMPXCHG, DWORD, spare, word);
}

/* Adds `change` to the lock word, which RAX holds, as thin_lock_take() and thin_lock_give_up() do. */
static void change_lock_bits(Generator *g, Register object, int change, Label slow)
{
    Assembler *a = g->a;
    Register spare = temporary(g, 1);
    Operand word = in_object(object, offsetof(Object, header));
    Label shared = asm_label(a);
    asm_load_address(a, spare, &sole_locker);
    asm_compute(a, ALU_CMP, QWORD, THREAD_REGISTER, at(spare, 0));
    asm_jump(a, CC_NOT_EQUAL, shared);
    asm_compute(a, ALU_ADD, DWORD, RAX, immediate(change));
    asm_store(a, DWORD, word, RAX);
    Label done = asm_here(a);

    begin_slow_path(g, shared);
    if (change > 0) {
        Width width = sizeof((Thread *)NULL)->lock_swaps;
        asm_alu(a, ALU_CMP, QWORD, at(spare, 0), immediate(0));
        asm_jump(a, CC_NOT_EQUAL, slow);
        asm_alu(a, ALU_ADD, width, IN_THREAD(lock_swaps), immediate(1));
        asm_alu(a, ALU_CMP, width, IN_THREAD(lock_swaps), immediate(LOCK_SWAPS_PER_ROUND));
        asm_jump(a, CC_ABOVE_EQUAL, slow);
    }
    swap_in_sum(a, word, change, spare);
    emit_fork(g, CC_EQUAL, done, slow, 0);
    asm_enter(a, SECTION_MAIN);
}

/* As monitor_if_cached(). Returns a register with the object's monitor, whose word is then in RAX. */
static Register find_inflated(Generator *g, Register object, Label slow)
{
    Assembler *a = g->a;
    Register monitor = temporary(g, 1);
    asm_multiply(a, DWORD, RAX, in_register(object), (int32_t)MONITOR_CACHE_MULTIPLIER);
    asm_shift(a, SHIFT_SHR, DWORD, RAX, 32 - MONITOR_CACHE_BITS);
    asm_load_address(a, monitor, monitor_cache);
    asm_load(a, QWORD, monitor, at_index(monitor, RAX, 3, 0));
    asm_jump_if_zero(a, QWORD, monitor, slow);
    asm_compute(a, ALU_CMP, DWORD, object, at(monitor, offsetof(Monitor, object)));
    asm_jump(a, CC_NOT_EQUAL, slow);
    asm_load(a, DWORD, RAX, at(monitor, offsetof(Monitor, word)));
    return monitor;
}

static void load_frame_depth(Generator *g)
{
    asm_load(g->a, DWORD, SCRATCH, IN_THREAD(stack_base));
    asm_compute(g->a, ALU_SUB, DWORD, SCRATCH, in_register(RSP));
    asm_compute(g->a, ALU_SUB, DWORD, SCRATCH, immediate(g->frame_bytes));
}

static void emit_monitor_enter(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Register object = register_of(g, node->inputs[0]), top = temporary(g, 0);
    Label slow = asm_label(a), locked = asm_label(a);
    asm_load(a, QWORD, top, IN_THREAD(locks_top));
    asm_compute(a, ALU_CMP, QWORD, top, IN_THREAD(locks_end));
    asm_jump(a, CC_ABOVE_EQUAL, slow);
    asm_load(a, DWORD, RAX, in_object(object, offsetof(Object, header)));
    asm_test(a, BYTE, in_register(RAX), immediate(HEADER_LOCK_MASK));
    asm_jump(a, CC_NOT_EQUAL, locked);
    change_lock_bits(g, object, HEADER_THIN, slow);
    Label taken = asm_here(a);
    load_frame_depth(g);
    Label record = asm_here(a);
    asm_store(a, DWORD, at(top, offsetof(HeldLock, object)), object);
    asm_store(a, DWORD, at(top, LOCK_FRAME_OFFSET), SCRATCH);
    asm_compute(a, ALU_ADD, QWORD, top, immediate(sizeof(HeldLock)));
    asm_store(a, QWORD, IN_THREAD(locks_top), top);

    begin_slow_path(g, locked);
    load_frame_depth(g);
    asm_compute(a, ALU_OR, DWORD, SCRATCH, immediate(RECURSIVE_BIT));
    asm_compute(a, ALU_CMP, DWORD, object, at(top, -(int)sizeof(HeldLock)));
    asm_jump(a, CC_EQUAL, record);
    Register monitor = find_inflated(g, object, slow);
    asm_test(a, BYTE, in_register(RAX), immediate(MONITOR_LOCKED));
    asm_jump(a, CC_NOT_EQUAL, slow);
    swap_in_sum(a, at(monitor, offsetof(Monitor, word)), MONITOR_LOCKED, top);
    asm_load(a, QWORD, top, IN_THREAD(locks_top));
    asm_jump(a, CC_EQUAL, taken);
    asm_bind(a, slow);
    pass_to_helper(g, 0, in_register(object));
    end_slow_path(g, STUB_MONITOR_ENTER, asm_label(a));
}

const Rule monitor_enter_rule = {select_monitor, emit_monitor_enter};

static void emit_monitor_exit(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Register object = register_of(g, node->inputs[0]), top = temporary(g, 0);
    Label slow = asm_label(a), released = asm_label(a), inflated = asm_label(a);
    asm_load(a, QWORD, top, IN_THREAD(locks_top));
    asm_compute(a, ALU_SUB, QWORD, top, immediate(sizeof(HeldLock)));
    asm_compute(a, ALU_CMP, QWORD, top, IN_THREAD(locks_floor));
    asm_jump(a, CC_BELOW, slow);
    asm_alu(a, ALU_CMP, DWORD, at(top, LOCK_FRAME_OFFSET), immediate(0));
    asm_jump(a, CC_LESS, released);
    asm_load(a, DWORD, RAX, in_object(object, offsetof(Object, header)));
    asm_test(a, BYTE, in_register(RAX), immediate(HEADER_THIN));
    asm_jump(a, CC_EQUAL, inflated);
    change_lock_bits(g, object, -HEADER_THIN, slow);
    asm_bind(a, released);
    asm_store(a, QWORD, IN_THREAD(locks_top), top);

    begin_slow_path(g, inflated);
    asm_compute(a, ALU_CMP, DWORD, object, at(top, offsetof(HeldLock, object)));
    asm_jump(a, CC_NOT_EQUAL, slow);
    Register monitor = find_inflated(g, object, slow);
    Register wanted = top; /* As monitor_heirs_wanted(). */
    asm_load(a, DWORD, wanted, in_register(RAX));
    asm_shift(a, SHIFT_SHR, DWORD, wanted, MONITOR_HEIR_SHIFT);
    asm_vex(a, VEX_ANDN, false, wanted, wanted, in_register(RAX));
    asm_test(a, DWORD, in_register(wanted), immediate(MONITOR_QUEUED | MONITOR_VIRTUAL_QUEUED));
    asm_jump(a, CC_NOT_EQUAL, slow);
    swap_in_sum(a, at(monitor, offsetof(Monitor, word)), -MONITOR_LOCKED, top);
    asm_load(a, QWORD, top, IN_THREAD(locks_top));
    asm_op(a, X86_LEA, QWORD, top, at(top, -(int)sizeof(HeldLock)));
    asm_jump(a, CC_EQUAL, released);
    asm_bind(a, slow);
    pass_to_helper(g, 0, in_register(object));
    end_slow_path(g, STUB_MONITOR_EXIT, asm_label(a));
}

const Rule monitor_exit_rule = {select_monitor, emit_monitor_exit};

static void select_report(Generator *g, const IrNode *node)
{
    use_register_or_immediate(g, node->inputs[0]);
    if (!ir_is_constant(node->inputs[1]))
        use_register(g, node->inputs[1]);
    g->step->traits |= STEP_IS_SITE;
}

static void emit_report(Generator *g, const IrNode *node)
{
    pass_to_helper(g, 0, source_of(g, node->inputs[0]));
    pass_to_helper(g, 1, source_of(g, node->inputs[1]));
    if (node->operation == IR_REPORT)
        pass_to_helper(g, 2, immediate(node->bits));
    pass_to_helper(g, 3, immediate((intptr_t)node->function));
    bool has_reals = g->step->holding->occupied >= register_bit(XMM0);
    call_frame_stub(g, has_reals ? STUB_REPORT : STUB_REPORT_WITHOUT_REALS, SITE_SLOW_PATH);
}

const Rule report_rule = {select_report, emit_report};

static void select_watch(Generator *g, const IrNode *node)
{
    use_register(g, node->inputs[0]);
    if (!is_modest_length(node->inputs[1]))
        use_register(g, node->inputs[1]);
    g->step->temporary_count = 1;
    g->step->traits |= STEP_IS_SITE;
}

/* Sets CC_EQUAL if the stamp is this thread's. */
static void compare_stamp(Generator *g, Operand stamp)
{
    asm_load(g->a, QWORD, SCRATCH, stamp);
    asm_compute(g->a, ALU_XOR, QWORD, SCRATCH, IN_THREAD(stamp));
    asm_shift(g->a, SHIFT_SHR, QWORD, SCRATCH, STAMP_SHIFT);
}

static void emit_watch(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Label slow = asm_label(a), done = asm_label(a);
    Register stamps = temporary(g, 0);
    Operand index = operand_of(g, node->inputs[1]);
    asm_load_address(a, stamps, probes.stamps);
    asm_load(a, QWORD, stamps, at_index(stamps, register_of(g, node->inputs[0]), 3, 0));
    asm_jump_if_zero(a, QWORD, stamps, slow);
    if (index.kind == OPERAND_REGISTER)
        asm_op(a, X86_LEA, QWORD, stamps, at_index(stamps, index.base, 3, 0));
    Operand written = at_index(stamps, index.base, 3, index.value * (int)sizeof(Stamps));
    compare_stamp(g, written);
    if (node->operation == IR_WATCH_READ) {
        asm_jump(a, CC_EQUAL, done);
        compare_stamp(g, at_index(stamps, index.base, 3, written.value + (int)offsetof(Stamps, read)));
    }
    asm_jump(a, CC_NOT_EQUAL, slow);

    begin_slow_path(g, slow);
    emit_report(g, node);
    asm_jump(a, CC_ALWAYS, done);
    asm_enter(a, SECTION_MAIN);
    asm_bind(a, done);
}

const Rule watch_rule = {select_watch, emit_watch};
