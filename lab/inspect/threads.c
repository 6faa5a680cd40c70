/* lab/inspect/threads.c: what each thread owns: its PC, frames, monitors and TLAB.
 *
 * A frame's key is its distance from the base of the stack, and its row names its caller's. So a step
 * describes only the newest frames, however deep the stack is. */
#include "core/opcodes.h"
#include "core/scratch.h"
#include "gc/inspect.h"
#include "gc/tlab.h"
#include "lab/inspect/describe.h"
#include "lab/report/frames.h"
#include "loader/loader.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/translator/flow.h"
#include "runtime/java_thread.h"
#include "runtime/resolve.h"
#include "runtime/stack_walk.h"
#include "threads/scheduler.h"
#include "threads/status.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_FRAMES_AT_ONCE 500

/* A thread that is on show, as it was last described. */
typedef struct ShownThread {
    uint64_t id;
    const Frame *frame;
    const Instruction *pc;
    uint32_t status;
    bool is_alive;
} ShownThread;

static VECTOR(ShownThread) shown;
static uint64_t newest_old_thread; /* Those up to this id were there before the user's code began. */

void thread_print_name(Text *out, const Thread *thread)
{
    if (thread->object != 0)
        java_thread_print_name(NULL, out, ref_decode(thread->object));
}

const char *thread_status_name(uint32_t status)
{
    switch (status) {
    case STATUS_TERMINATED:
        return "ended";
    case STATUS_SLEEPING:
        return "sleeping";
    case STATUS_IN_OBJECT_WAIT:
    case STATUS_IN_OBJECT_WAIT_TIMED:
        return "waiting";
    case STATUS_PARKED:
    case STATUS_PARKED_TIMED:
        return "parked";
    case STATUS_BLOCKED:
        return "blocked";
    default:
        return "runnable";
    }
}

/* ---- Frames */

/* The step before the bytecode that `pc` is a part of. It is nearly always just before it. */
static const Instruction *find_step(const Code *code, const Instruction *pc)
{
    const InstructionInfo *wanted = code_info(code, pc);
    for (uint32_t tried = 0, index = (uint32_t)(pc - code->instructions); tried < code->count; tried++) {
        const InstructionInfo *info = &code->info[index];
        if (info->operation == OP_step && info->bci == wanted->bci && info->subroutine == wanted->subroutine)
            return &code->instructions[index];
        index = (index == 0 ? code->count : index) - 1;
    }
    return NULL;
}

/* Whether the bytecode before this step is one that allocates. */
static bool follows_allocation(const StackWalk *walk)
{
    const Code *code = frame_code(walk->frame);
    for (ptrdiff_t index = walk->pc - code->instructions - 1; index >= 0; index--) {
        Bytecode before;
        if (code->info[index].operation != OP_step)
            continue;
        return bytecode_decode(walk->method, code->info[index].bci, &before) && before.next == walk->bci &&
               (before.opcode == BC_new || before.opcode == BC_newarray || before.opcode == BC_anewarray ||
                before.opcode == BC_multianewarray);
    }
    return false;
}

static void add_reference(Row *row, const Thread *thread, const StackWalk *walk, const Object *object,
                          bool is_on_top)
{
    bool is_new = is_on_top && object != NULL && object_escape(object) == NULL && follows_allocation(walk);
    row_add_object(row, object);
    if (is_new)
        escape_note_birth(object, thread, walk->frame);
    escape_note_slot(object, thread, walk->frame);
}

/* In the middle of a bytecode, only the collector's map says whether a slot still holds its reference. */
static void add_slots(Row *row, const Thread *thread, const StackWalk *walk, const Slot *callee_arguments)
{
    const Code *code = frame_code(walk->frame);
    const Instruction *step = find_step(code, walk->pc);
    if (step == NULL)
        return;
    const uint8_t *types = instruction_address(step);
    for (int position = 0; position < step->x; position++) {
        if (position >= walk->method->max_locals && position < code_local_count(code))
            continue;
        const Slot *slot = stack_walk_local(walk, (unsigned)position);
        JavaType type = types[position];
        if (position >= walk->method->max_locals && (uintptr_t)slot <= (uintptr_t)callee_arguments)
            row_add(row, "^");
        else if (type < TYPE_BOOLEAN || type == TYPE_VOID ||
                 (type == TYPE_REFERENCE && !stack_walk_local_is_reference(walk, (unsigned)position)))
            row_add(row, "-");
        else if (type == TYPE_RETURN_ADDRESS)
            row_add(row, "R%d", slot->i);
        else if (type == TYPE_REFERENCE)
            add_reference(row, thread, walk, slot_object(*slot), walk->pc == step && position == step->x - 1);
        else
            row_add_value(row,
                          type == TYPE_BOOLEAN || type == TYPE_CHAR || type == TYPE_BYTE || type == TYPE_SHORT
                              ? TYPE_INT
                              : type,
                          *slot);
    }
}

static void add_frame_key(Row *row, const Thread *thread, const StackWalk *walk)
{
    if (walk == NULL)
        row_end_cell(row);
    else
        row_add(row, "%c%" PRIu64 ".%u.%d", KEY_FRAME, thread->id, frame_depth(thread, walk->frame),
                walk->scope);
}

static bool is_stepped(const StackWalk *walk)
{
    return probes.stepping != NULL && frame_code(walk->frame)->tier == TIER_EXACT &&
           method_is_stepped(walk->method);
}

/* The user's methods are not stepped in a run at full speed. */
static const char *kind_of_unstepped(const StackWalk *walk)
{
    if (walk->bci < 0)
        return "native";
    if (probes.stepping != NULL || !class_is_shown(walk->method->holder))
        return "folded";
    return !stack_walk_is_physical(walk)    ? "inlined"
           : frame_is_compiled(walk->frame) ? "compiled"
                                            : "interpreted";
}

static void describe_frame(const Thread *thread, const StackWalk *walk, const StackWalk *caller,
                           const Frame *callee)
{
    Row row = {0};
    add_frame_key(&row, thread, walk);
    add_frame_key(&row, thread, caller);
    if (is_stepped(walk)) {
        row_add_method(&row, walk->method);
        row_add(&row, "%d", walk->bci);
        add_slots(&row, thread, walk,
                  callee != NULL && frame_caller(callee) == walk->frame ? frame_arguments(callee) : NULL);
    } else {
        row_add(&row, "%s", kind_of_unstepped(walk));
        print_method_name(&row, walk->method);
        row_end_cell(&row);
    }
    stream_patch(&row);
}

/* Nothing has changed below the second stepped frame, which was described when it made its call. */
static void describe_frames(Row *thread_row, const Thread *thread, bool has_gap)
{
    StackWalk walk = stack_walk_begin(thread);
    bool exists = stack_walk_next(&walk);
    add_frame_key(thread_row, thread, exists ? &walk : NULL);
    const Frame *callee = NULL;
    for (int count = 1, stepped = 0; exists && (stepped < 2 || has_gap); count++) {
        StackWalk caller = walk;
        exists = stack_walk_next(&caller);
        if (exists && count == MOST_FRAMES_AT_ONCE) {
            Row rest = {0};
            add_frame_key(&rest, thread, &caller);
            row_end_cell(&rest);
            row_add(&rest, "folded");
            row_add(&rest, "(older frames were not recorded)");
            stream_patch(&rest);
            exists = false;
            describe_frame(thread, &walk, &caller, callee);
        } else {
            describe_frame(thread, &walk, exists ? &caller : NULL, callee);
        }
        stepped += is_stepped(&walk);
        callee = walk.frame;
        walk = caller;
    }
}

/* Before its first use an entry is unresolved, and its class is known only if that is loaded already. */
static const Object *static_field_home(const Class *user, unsigned index)
{
    if (resolution_state(user, index) == RESOLUTION_DONE)
        return class_mirror(resolved_field(user, index)->holder);
    const ConstantPool *pool = &user->pool;
    const Class *named = class_find_loaded(user->space->loader, pool_text(pool, pool->entries[index].first));
    const Field *field = named == NULL ? NULL
                                       : lookup_field(named, pool_member_name(pool, index),
                                                      pool_member_descriptor(pool, index));
    return field == NULL ? NULL : class_mirror(field->holder);
}

/* ---- What a step does with objects */

/* The top of the operand stack is number 1. Returns NULL unless that operand is an object. */
static const Object *operand_object(const StackWalk *walk, int number)
{
    unsigned position = (unsigned)(walk->pc->x - number);
    const uint8_t *types = instruction_address(walk->pc);
    return types[position] == TYPE_REFERENCE ? slot_object(*stack_walk_local(walk, position)) : NULL;
}

static void note_access(Thread *self, const StackWalk *walk, const Bytecode *bytecode)
{
    Opcode opcode = bytecode->opcode;
    const Class *user = walk->method->holder;
    bool is_field = opcode >= BC_getstatic && opcode <= BC_putfield;
    bool writes =
        opcode == BC_putstatic || opcode == BC_putfield || (opcode >= BC_iastore && opcode <= BC_sastore);
    const Object *object = opcode == BC_getstatic || opcode == BC_putstatic
                               ? static_field_home(user, (unsigned)bytecode->operand)
                               : operand_object(walk, bytecode_effect(walk->method, bytecode).pops);
    if (object == NULL)
        return;
    object_note_access(object, is_field ? pool_member_name(&user->pool, (unsigned)bytecode->operand) : NULL,
                       self, writes);
    if (opcode == BC_aastore && stack_walk_local(walk, (unsigned)(walk->pc->x - 2))->i >= MOST_ELEMENTS)
        escape_note_loss(operand_object(walk, 1));
    if (writes)
        escape_note_member(object, operand_object(walk, 1));
}

/* Object's constructor does nothing, and every object goes through it. */
static void note_call(Thread *self, const StackWalk *walk, const Bytecode *bytecode)
{
    const ConstantPool *pool = &walk->method->holder->pool;
    unsigned index = (unsigned)bytecode->operand;
    if (bytecode->opcode == BC_invokespecial && symbol_is(pool_member_name(pool, index), "<init>") &&
        symbol_is(pool_text(pool, pool->entries[index].first), "java/lang/Object"))
        return;
    for (int number = bytecode_effect(walk->method, bytecode).pops; number > 0; number--)
        escape_note_argument(operand_object(walk, number), self);
}

static bool has_stepped_caller(StackWalk walk)
{
    return stack_walk_next(&walk) && is_stepped(&walk);
}

void thread_note_step(Thread *self)
{
    escapes_note_step(self);
    StackWalk walk = stack_walk_begin(self);
    Bytecode bytecode;
    if (!stack_walk_next(&walk) || !bytecode_decode(walk.method, walk.bci, &bytecode))
        return;
    switch (bytecode.opcode) {
    case BC_iaload ... BC_saload:
    case BC_iastore ... BC_sastore:
    case BC_getstatic ... BC_putfield:
        note_access(self, &walk, &bytecode);
        break;
    case BC_invokevirtual ... BC_invokedynamic:
        note_call(self, &walk, &bytecode);
        break;
    case BC_areturn:
        if (!has_stepped_caller(walk))
            escape_note_loss(operand_object(&walk, 1));
        break;
    default:
        break;
    }
}

/* ---- The native stack */

static ptrdiff_t native_room(const Thread *self)
{
    return (char *)__builtin_frame_address(0) - self->c_stack_low;
}

/* Its size is taken to be the most room that the user's code has had. */
void native_stack_describe(Thread *self)
{
    const Row *before = model_find("%c%" PRIu64, KEY_NATIVE_STACK, self->id);
    long room = MAX_OF(native_room(self), 0);
    long size = MAX_OF(room, before == NULL ? 0 : strtol(row_cell(before, 2), NULL, 10));
    Row row = {0};
    row_add(&row, "%c%" PRIu64, KEY_NATIVE_STACK, self->id);
    row_add(&row, "%ld", size - room);
    row_add(&row, "%ld", size);
    stream_patch(&row);
}

void stack_overflow_describe(Thread *self)
{
    static unsigned count; /* It makes each overflow a change. */
    Row row = {0};
    row_add(&row, "%c%" PRIu64, KEY_OVERFLOW, self->id);
    row_add(&row, "%s", native_room(self) < 0 ? "native" : "Java");
    thread_print_name(&row, self);
    row_end_cell(&row);
    row_add(&row, "%u", fetch_add(&count, 1));
    stream_defer(&row);
}

/* ---- Threads */

static void describe_tlab(const Thread *thread)
{
    if (thread->tlab_end == NULL || scheduler != NULL) /* The explorer's threads share one. */
        return;
    const char *start = tlab_start(thread);
    Row row = {0};
    row_add(&row, "%c%zu", KEY_TLAB, heap_place_of(start).offset);
    row_add(&row, "%" PRIu64, thread->id);
    row_add(&row, "%" PRIu64, collections_so_far());
    row_add(&row, "%td", thread->tlab_top - start);
    row_add(&row, "%td", thread->tlab_end - start);
    stream_patch(&row);
}

static void describe_thread(ThreadSighting seen, bool has_gap)
{
    const Thread *thread = seen.thread;
    const Object *object = ref_decode(thread->object), *awaited = ref_decode(seen.awaited);
    if (awaited == NULL && status_is_parked(seen.status))
        awaited = object_peek_reference(object, KNOWN_OFFSET(Thread, parkBlocker));
    Row row = {0};
    row_add(&row, "%c%" PRIu64, KEY_THREAD, thread->id);
    thread_print_name(&row, thread);
    row_end_cell(&row);
    row_add(&row, "%s", thread_status_name(seen.status));
    describe_frames(&row, thread, has_gap);
    row_add(&row, "%td", thread->stack_base - thread->stack_low);
    row_add_object(&row, object);
    row_add_object(&row, awaited);
    for (const HeldLock *lock = thread->locks; lock != thread->locks_top; lock++) {
        if (!lock->recursive && lock->object != seen.awaited)
            row_add_object(&row, ref_decode(lock->object));
    }
    stream_patch(&row);
    describe_tlab(thread);
}

typedef struct Round {
    const Thread *self;
    bool has_gap;
} Round;

/* At full speed a picture seldom finds the user's code on top, so any of its frames will do. */
static bool is_in_users_code(const Thread *thread)
{
    for (StackWalk walk = stack_walk_begin(thread); stack_walk_next(&walk);) {
        if (probes.stepping != NULL)
            return is_stepped(&walk);
        if (class_is_shown(walk.method->holder))
            return true;
    }
    return false;
}

/* The JDK's own threads stay out of sight until they run the user's code. */
static void visit_thread(ThreadSighting seen, void *context)
{
    const Thread *thread = seen.thread;
    const Round *round = context;
    if (thread->object == 0 || thread->frame == NULL || seen.status == STATUS_TERMINATED)
        return;
    size_t index = 0;
    while (index < shown.count && shown.items[index].id != thread->id)
        index++;
    bool is_new = index == shown.count;
    if (is_new && (thread->id <= newest_old_thread || thread->daemon) && !is_in_users_code(thread))
        return;
    if (is_new)
        vector_push(&shown, (ShownThread){0});

    ShownThread *known = &shown.items[index];
    if (round->has_gap || thread == round->self || known->frame != thread->frame || known->pc != thread->pc ||
        known->status != seen.status)
        describe_thread(seen, round->has_gap || is_new);
    *known = (ShownThread){thread->id, thread->frame, thread->pc, seen.status, true};
}

static void note_old_thread(Thread *thread, void *context)
{
    newest_old_thread = MAX_OF(newest_old_thread, thread->id);
}

typedef struct Listing {
    void (*visit)(ThreadSighting seen, void *context);
    void *context;
} Listing;

static void sight(Thread *thread, void *context)
{
    const Listing *listing = context;
    listing->visit((ThreadSighting){thread, thread->status, thread->blocked_on}, listing->context);
}

void each_os_thread(void (*visit)(ThreadSighting seen, void *context), void *context)
{
    threads_each(sight, &(Listing){visit, context});
}

void threads_describe(Thread *self, ThreadLister *each_thread, bool has_gap)
{
    if (has_gap)
        escapes_note_gap();
    if (newest_old_thread == 0)
        threads_each(note_old_thread, NULL);
    each_thread(visit_thread, &(Round){self, has_gap});
    size_t kept = 0;
    for (size_t index = 0; index < shown.count; index++) {
        ShownThread known = shown.items[index];
        if (!known.is_alive) {
            stream_remove("%c%" PRIu64, KEY_THREAD, known.id);
            stream_remove("%c%" PRIu64, KEY_NATIVE_STACK, known.id);
            continue;
        }
        known.is_alive = false;
        shown.items[kept++] = known;
    }
    shown.count = kept;
}

bool threads_are_stuck(void)
{
    for (size_t index = 0; index < shown.count; index++) {
        uint32_t status = shown.items[index].status;
        if (status != STATUS_BLOCKED && status != STATUS_PARKED && status != STATUS_IN_OBJECT_WAIT)
            return false;
    }
    return shown.count > 0;
}
