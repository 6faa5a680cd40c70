/* runtime/compiler/build/exceptions.c: throwing as a jump.
 *
 * Whatever a region throws meets in one join, since all of a region lies under the same handlers. From there
 * it is tested against each, and what is left goes to the caller's join, or out of the frame. A handler that
 * has never run is left to the interpreter. */
#include "loader/loader.h"
#include "runtime/compiler/build/builder.h"
#include "runtime/compiler/helpers.h"
#include "runtime/resolve.h"
#include "threads/error.h"

/* The locals that any of the region's handlers reads, the monitors, and the exception. */
static void throw_in(Builder *b, Activation *activation, IrNode *exception)
{
    const Method *method = activation->method;
    const Analysis *analysis = activation->analysis;
    uint64_t live[analysis->live_words];
    memset(live, 0, sizeof live);
    for (const ExceptionHandler *row = method->handlers; row != method->handlers + method->handler_count;
         row++) {
        for (uint32_t word = 0; handler_covers(row, activation->region->block) && word < analysis->live_words;
             word++)
            live[word] |= live_locals(analysis, row->handler)[word];
    }
    IrNode *values[activation->stack_base + 1];
    memcpy(values, activation->values, sizeof(IrNode *) * (size_t)activation->stack_base);
    forget_dead_locals(activation, values, live);
    values[activation->stack_base] = exception;
    join_arrive(b, &activation->thrown, values, activation->stack_base + 1);
}

void throw_value(Builder *b, IrNode *exception)
{
    throw_in(b, b->activation, exception);
}

/* Returns the handler that will catch an exception of this class, if it drops it unread, and else NULL. Moves
 * `*catcher` to the handler's activation. */
static const ExceptionHandler *dropping_handler(const Activation **catcher, const Class *thrown)
{
    const Activation *activation = *catcher;
    if (activation == NULL || activation->region == NULL)
        return NULL;
    const Method *method = activation->method;
    for (const ExceptionHandler *row = method->handlers; row != method->handlers + method->handler_count;
         row++) {
        if (!handler_covers(row, activation->region->block))
            continue;
        if (row->catch_type != 0 && resolution_state(method->holder, row->catch_type) != RESOLUTION_DONE)
            return NULL;
        if (row->catch_type != 0 &&
            !class_is_subtype(thrown, resolved_class(method->holder, row->catch_type)))
            continue;
        Bytecode first;
        bytecode_decode(method, row->handler, &first);
        bool drops = first.opcode == BC_pop ||
                     (first.opcode == BC_astore &&
                      !has_local(live_locals(activation->analysis, first.next), first.operand));
        return drops ? row : NULL;
    }
    *catcher = activation->caller;
    return dropping_handler(catcher, thrown);
}

/* Returns NULL if no such exception has been made yet. */
static const Class *class_made_by(VmFunction *helper)
{
    ErrorKind kind = helper == helper_null_pointer ? ERROR_NullPointerException
                     : helper == helper_bad_index  ? ERROR_ArrayIndexOutOfBoundsException
                     : helper == helper_bad_cast   ? ERROR_ClassCastException
                     : helper == helper_bad_store  ? ERROR_ArrayStoreException
                                                   : ERROR_ArithmeticException;
    const Class *klass = class_find_loaded(loader_boot(), symbol_of(error_class_name(kind)));
    return klass != NULL && class_is_initialized(klass) ? klass : NULL;
}

static void catch_nothing(Builder *b, const Region *handler)
{
    Activation *activation = b->activation;
    IrNode *lowest = activation->values[activation->stack_base];
    int top = activation->top;
    activation->values[activation->stack_base] = null_constant(b);
    activation->top = activation->stack_base + 1;
    go_to_region(b, handler);
    activation->values[activation->stack_base] = lowest;
    activation->top = top;
}

/* An exception that is never read needs no message and no stack trace. One that stays in its method is not
 * made. */
static void fail_check(Builder *b, VmFunction *helper, unsigned count, IrNode *const *arguments)
{
    const Class *klass = probes.seeking_handler == NULL ? class_made_by(helper) : NULL;
    const Activation *catcher = b->activation;
    const ExceptionHandler *row = klass == NULL ? NULL : dropping_handler(&catcher, klass);
    const Region *handler =
        row != NULL && catcher == b->activation ? region_successor(catcher->region, row->handler) : NULL;
    if (handler != NULL) {
        catch_nothing(b, handler);
    } else if (row != NULL) {
        throw_value(b, emit_allocation(b, node_new(b, IR_NEW, TYPE_REFERENCE, 0, NULL), klass));
    } else {
        IrNode *exception = node_new(b, IR_CALL_VM, TYPE_REFERENCE, count, arguments);
        exception->function = (void (*)(void))helper;
        exception->flags = IR_NONNULL;
        exception->state = state_at(b, RESUME_THROW, b->activation->bytecode.bci, b->activation->stack_base);
        throw_value(b, add(b, exception));
    }
}

void require(Builder *b, IrTest test, VmFunction *helper, unsigned count, IrNode *const *arguments)
{
    FrameState *still_valid = b->checkpoint;
    Otherwise passes =
        branch_on(b, (IrTest){ir_negated(test.condition, test.left->type), test.left, test.right}, RARELY);
    if (b->block != NULL)
        fail_check(b, helper, count, arguments);
    resume(b, passes);
    b->checkpoint = still_valid;
}

static bool has_compiled_handler(const Activation *activation)
{
    const Method *method = activation->method;
    for (const ExceptionHandler *row = method->handlers; row != method->handlers + method->handler_count;
         row++) {
        if (activation->region != NULL && handler_covers(row, activation->region->block) &&
            region_successor(activation->region, row->handler) != NULL)
            return true;
    }
    return activation->caller != NULL && has_compiled_handler(activation->caller);
}

void catch_after_call(Builder *b)
{
    if (b->block == NULL || b->activation->region == NULL || !has_compiled_handler(b->activation))
        return;
    add(b, node_new(b, IR_CATCH, TYPE_VOID, 0, NULL));
    IrBlock *returned = successor_new(b, 1), *threw = successor_new(b, 0.05F);
    enter_block(b, threw);
    IrNode *exception = node_new(b, IR_EXCEPTION, TYPE_REFERENCE, 0, NULL);
    exception->flags = IR_NONNULL;
    throw_value(b, add(b, exception));
    enter_block(b, returned);
}

static void throw_in_interpreter(Builder *b)
{
    const Activation *activation = b->activation;
    if (b->block != NULL)
        end_with_deoptimization(b, state_at(b, RESUME_THROW, activation->bytecode.bci, activation->top));
}

static void try_handler(Builder *b, const ExceptionHandler *row, IrNode *exception)
{
    const Activation *activation = b->activation;
    const Class *holder = activation->method->holder;
    Otherwise other = {0};
    if (row->catch_type != 0) {
        if (resolution_state(holder, row->catch_type) != RESOLUTION_DONE) {
            throw_in_interpreter(b);
            return;
        }
        IrNode *matches = emit_instance_of(b, known(b, exception), resolved_class(holder, row->catch_type));
        other = branch_on(b, (IrTest){IF_NOT_EQUAL, matches, int_constant(b, 0)}, 0.8F);
    }
    const Region *handler = region_successor(activation->region, row->handler);
    if (handler != NULL)
        go_to_region(b, handler);
    else
        throw_in_interpreter(b);
    resume(b, other);
}

void dispatch_thrown(Builder *b)
{
    Activation *activation = b->activation;
    const Method *method = activation->method;
    if (!join_merge(b, &activation->thrown, activation->values))
        return;
    activation->top = activation->stack_base + 1;
    IrNode *exception = activation->values[activation->stack_base];
    for (unsigned row = 0; row < method->handler_count && b->block != NULL; row++) {
        if (handler_covers(&method->handlers[row], activation->region->block))
            try_handler(b, &method->handlers[row], exception);
    }

    int own_locks = (method->access & ACC_SYNCHRONIZED) != 0;
    if (lock_count(activation) != own_locks)
        throw_in_interpreter(b);
    if (b->block == NULL)
        return;
    if (own_locks != 0)
        exit_newest_monitor(b);
    if (activation->caller != NULL) {
        throw_in(b, activation->caller, exception);
    } else {
        emit(b, IR_THROW, TYPE_VOID, exception);
        b->block = NULL;
    }
}
