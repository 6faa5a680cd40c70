/* runtime/interpreter/link.c: the first execution of a bytecode that names the constant pool: resolving it,
 * and the linking exceptions that JVMS 6.5 lists for it. */
#include "runtime/interpreter/link.h"

#include "core/lock.h"
#include "core/prefix.h"
#include "core/probes.h"
#include "loader/anchors.h"
#include "loader/loader.h"
#include "runtime/dispatch.h"
#include "runtime/initialize.h"
#include "runtime/interpreter/fusion.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/profile.h"
#include "runtime/interpreter/slow_path.h"
#include "runtime/invoke/linkage.h"
#include "runtime/linkage_errors.h"
#include "runtime/resolve.h"
#include "threads/error.h"

/* What is done to a class that the bytecode must initialise: class_initialize, or class_link if that is left
 * to the prelude. */
typedef bool Readying(Thread *self, Class *klass);

static bool link_field(Thread *self, const Method *method, const Bytecode *bytecode, Readying *ready)
{
    Field *field = resolve_field(self, method->holder, (unsigned)bytecode->operand);
    if (field == NULL)
        return false;
    bool is_static = bytecode->opcode == BC_getstatic || bytecode->opcode == BC_putstatic;
    if (is_static != ((field->access & ACC_STATIC) != 0)) {
        throw_wrong_field_kind(self, field, is_static);
        return false;
    }
    if ((bytecode->opcode == BC_putstatic || bytecode->opcode == BC_putfield) &&
        (field->access & ACC_FINAL) != 0) {
        bool initializes =
            (method->traits & (is_static ? METHOD_CLASS_INITIALIZER : METHOD_CONSTRUCTOR)) != 0;
        if (field->holder != method->holder ||
            (!initializes && method->holder->major_version >= STRICT_FINALS_VERSION)) {
            throw_final_update(self, field, method);
            return false;
        }
    }
    return !is_static || ready(self, field->holder);
}

static bool link_class(Thread *self, const Method *method, const Bytecode *bytecode, Readying *ready)
{
    Class *klass = resolve_class(self, method->holder, (unsigned)bytecode->operand);
    if (klass == NULL)
        return false;
    if (bytecode->opcode == BC_anewarray)
        return class_array_of(self, klass) != NULL;
    return bytecode->opcode != BC_new || (class_check_instantiable(self, klass) && ready(self, klass));
}

bool link_may_append(const Method *method, const Bytecode *call)
{
    if (call->opcode != BC_invokevirtual)
        return call->opcode == BC_invokedynamic;
    const ConstantPool *pool = &method->holder->pool;
    const Symbol *named = pool_text(pool, pool->entries[call->operand].first);
    const char *name = pool_member_name(pool, (unsigned)call->operand)->text;
    /* The class may not be loaded yet, so this goes by names. A needless yes costs only a null argument. */
    if (symbol_is(named, "java/lang/invoke/MethodHandle"))
        return strcmp(name, "invoke") == 0 || strcmp(name, "invokeExact") == 0;
    return symbol_is(named, "java/lang/invoke/VarHandle") &&
           (starts_with(name, "get") || starts_with(name, "set") || strstr(name, "ompareAnd") != NULL);
}

static bool link_through_library(Thread *self, Class *holder, const Bytecode *call, CallSite *linked)
{
    ROOT_SCOPE(self);
    Handle appendix = roots_push(self, NULL);
    unsigned index = (unsigned)call->operand;
    linked->kind = CALL_LINKED;
    linked->target = call->opcode == BC_invokedynamic
                         ? invoke_link_call_site(self, holder, index, appendix)
                         : invoke_link_polymorphic(self, holder, index, appendix);
    if (linked->target != NULL && handle_get(appendix) != NULL)
        linked->appendix = anchor_add(self, holder->space, appendix);
    return !error_pending(self);
}

static CallKind dispatched_kind(const Method *method)
{
    if ((method->access & (ACC_PRIVATE | ACC_FINAL)) != 0 || (method->holder->access & ACC_FINAL) != 0)
        return CALL_DIRECT;
    return method->vtable_index == NO_VTABLE_INDEX ? CALL_INTERFACE : CALL_VIRTUAL;
}

static bool link_named_call(Thread *self, Class *holder, const Bytecode *call, Readying *ready,
                            CallSite *linked)
{
    Method *method = resolve_method(self, holder, (unsigned)call->operand);
    if (method == NULL)
        return false;
    if ((call->opcode == BC_invokestatic) != ((method->access & ACC_STATIC) != 0)) {
        throw_wrong_method_kind(self, method, call->opcode);
        return false;
    }

    Class *named = resolved_class(holder, holder->pool.entries[call->operand].first);
    linked->target = method;
    if ((method->traits & METHOD_SIGNATURE_POLYMORPHIC) != 0) {
        linked->kind = CALL_PRIMITIVE;
        return invoke_primitive_of(method) != PRIMITIVE_NONE ||
               link_through_library(self, holder, call, linked);
    }
    switch (call->opcode) {
    case BC_invokestatic:
        linked->kind = CALL_STATIC;
        return ready(self, method->holder);
    case BC_invokespecial:
        linked->kind = CALL_DIRECT;
        linked->target = select_special_method(self, holder, named, method);
        return linked->target != NULL;
    default:
        linked->kind = dispatched_kind(method);
        if (call->opcode == BC_invokeinterface && (linked->kind != CALL_INTERFACE || named != method->holder))
            linked->required = named;
        return true;
    }
}

static void mark_linked(MethodProfile *profile, int32_t bci)
{
    fetch_or(&profile->linked[bci / 8], (uint8_t)(1U << (bci % 8)));
}

/* Threads may race to link one site. The first outcome is everyone's (JVMS 5.4.3, 6.5 invokedynamic). */
static bool link_call(Thread *self, const Method *method, const Bytecode *call, Readying *ready)
{
    CallSite *site = profile_site(method->profile, call->bci), linked = {0};
    Class *holder = method->holder;
    if (load_acquire(&site->failure) == 0) {
        if (call->opcode != BC_invokedynamic) {
            if (!link_named_call(self, holder, call, ready, &linked))
                return false;
        } else if (!link_through_library(self, holder, call, &linked)) {
            linked.failure = resolution_failure(self, holder);
            if (linked.failure == 0)
                return false;
        }
        bool enters_code =
            linked.kind == CALL_STATIC || linked.kind == CALL_DIRECT || linked.kind == CALL_LINKED;
        if (linked.failure == 0 && enters_code &&
            (!class_link(self, linked.target->holder) || method_code(self, linked.target) == NULL))
            return false;

        lock_acquire(LOCK_CODE);
        if (site->target == NULL && site->failure == 0) {
            site->kind = linked.kind;
            site->required = linked.required;
            site->appendix = linked.appendix;
            site->target = linked.target;
            store_release(&site->failure, linked.failure);
        }
        lock_release(LOCK_CODE);
    }

    uintptr_t failure = load_acquire(&site->failure);
    if (failure == 0)
        error_clear(self);
    else if (failure != linked.failure)
        resolution_rethrow(self, holder, failure);
    return failure == 0;
}

static bool link_bytecode(Thread *self, const Method *method, const Bytecode *bytecode, Readying *ready)
{
    switch (bytecode->opcode) {
    case BC_ldc: {
        Slot ignored;
        return resolve_constant(self, method->holder, (unsigned)bytecode->operand, &ignored);
    }
    case BC_getstatic ... BC_putfield:
        return link_field(self, method, bytecode, ready);
    case BC_invokevirtual ... BC_invokedynamic:
        return link_call(self, method, bytecode, ready);
    default:
        return link_class(self, method, bytecode, ready);
    }
}

/* checkcast and instanceof resolve their class only for an object (JVMS 6.5). Null stays null, or gives
 * false. */
static bool passes_null_unresolved(Thread *self, const Bytecode *bytecode)
{
    Slot *slots = (Slot *)self->frame;
    if ((bytecode->opcode != BC_checkcast && bytecode->opcode != BC_instanceof) ||
        slots[self->pc->b].ref != 0)
        return false;
    slots[self->pc->a] = NO_VALUE;
    self->pc++;
    return true;
}

/* `link` reads no operand, so a thread that races with this sees either it or the whole new instruction. */
static void rewrite(Code *code, uint32_t index, const Plan *plan)
{
    instruction_set_operands(&code->instructions[index], plan);
    store_release(&code->info[index].operation, (uint8_t)plan->operation);
    if (code->instructions[index].handler == handlers.of_form[FORM(OP_link, FROM_SLOTS)])
        store_release(&code->instructions[index].handler, unfused_handler(&code->info[index]));
}

static void link_at(Thread *self, Code *code, uint32_t index, Readying *ready)
{
    const InstructionInfo *info = &code->info[index];
    const Method *method = code->scopes[info->scope].method;
    Bytecode bytecode;
    vm_check(bytecode_decode(method, info->bci, &bytecode));

    if (!profile_is_linked(method->profile, bytecode.bci)) {
        bool is_executing = ready == class_initialize;
        if (is_executing && passes_null_unresolved(self, &bytecode))
            return;
        if (!link_bytecode(self, method, &bytecode, ready))
            return;
        mark_linked(method->profile, bytecode.bci);
    }

    Linkage linkage = link_plan(method, &bytecode, code->tier);
    uint32_t last = index + link_has_prelude(bytecode.opcode);
    lock_acquire(LOCK_CODE);
    if (info->operation == OP_link) {
        rewrite(code, last, &linkage.main);
        if (last != index)
            rewrite(code, index, &linkage.prelude);
        if (code->tier == TIER_OPTIMIZED && !load_relaxed(&code->being_replaced))
            fusion_apply(code, index - MIN_OF(index, LONGEST_FUSION - 1U), last);
    }
    lock_release(LOCK_CODE);
}

static void link_lastingly(Thread *self, const LastingWork *work)
{
    const Instruction *pc = work->subject;
    Code *code = work->code;
    link_at(self, code, (uint32_t)(pc - code->instructions), class_link);
}

void link_instruction(Thread *self)
{
    Code *code = frame_code(self->frame);
    PROBE(lasting_work, self,
          &(LastingWork){link_lastingly, .klass = code->method->holder, .code = code,
                         .subject = (void *)self->pc});
    link_at(self, code, (uint32_t)(self->pc - code->instructions), class_initialize);
}

/* Whether linking it could run the code of java.lang.invoke. */
static bool needs_library(const Method *method, int32_t bci)
{
    Bytecode bytecode;
    vm_check(bytecode_decode(method, bci, &bytecode));
    if (bytecode.opcode == BC_ldc)
        return method->holder->pool.tags[bytecode.operand] >= CONSTANT_METHOD_HANDLE;
    return link_may_append(method, &bytecode);
}

bool link_ahead(Thread *self, Method *method, const bool *wanted)
{
    Code *code = method_code(self, method);
    for (uint32_t index = 0; code != NULL && index < code->count && !error_pending(self); index++) {
        const InstructionInfo *info = &code->info[index];
        if (info->operation == OP_link && info->scope == 0 && wanted[info->bci] &&
            !needs_library(method, info->bci))
            link_at(self, code, index, class_link);
    }
    return !error_pending(self);
}
