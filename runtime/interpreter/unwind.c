/* runtime/interpreter/unwind.c: finding the handler of an exception (JVMS 2.10), and dropping the frames that
 * have none (JVMS 2.6.5). The translator inlines no method with handlers, so only whole frames are
 * searched. */
#include "core/log.h"
#include "core/probes.h"
#include "gc/access.h"
#include "runtime/compiler/transfer.h"
#include "runtime/exceptions.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/slow_path.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"
#include "threads/monitor.h"

static COLD void log_event(Thread *self, const Object *exception, const char *event, const Method *method,
                           unsigned bci)
{
    Text text = {0};
    text_printf(&text, "Exception <a '%s'", object_class(exception)->name->text);
    const Object *message = object_load_ref(self, exception, KNOWN_OFFSET(Throwable, detailMessage));
    if (message != NULL) {
        text_printf(&text, ": ");
        string_print(self, &text, message);
    }
    text_printf(&text, "> %s %s method <", event,
                frame_is_compiled(self->frame) ? "compiled" : "interpreter");
    method_print(&text, method);
    log_write(LOG_EXCEPTIONS, LEVEL_INFO, "%s> at bci %u", text_chars(&text), bci);
    text_release(&text);
}

/* One line for each method in the frame, those inlined into it first. */
static COLD void log_throw(Thread *self, const Object *exception, const Code *code,
                           const InstructionInfo *info)
{
    unsigned bci = info->bci;
    for (unsigned scope = info->scope; scope != 0; scope = code->scopes[scope].caller) {
        log_event(self, exception, "thrown in", code->scopes[scope].method, bci);
        bci = code->scopes[scope].caller_bci;
    }
    log_event(self, exception, "thrown in", code->method, bci);
}

/* The bytecode of the frame's own method, which for inlined code is the call. */
static unsigned outermost_bci(const Code *code, const InstructionInfo *info)
{
    unsigned bci = info->bci;
    for (unsigned scope = info->scope; scope != 0; scope = code->scopes[scope].caller)
        bci = code->scopes[scope].caller_bci;
    return bci;
}

static const Instruction *find_handler(Thread *self, Handle exception)
{
    /* A compiled frame catches the exception itself, has no handler, or turns into interpreted ones. */
    if (frame_is_compiled(self->frame)) {
        if (log_enabled(LOG_EXCEPTIONS, LEVEL_INFO))
            log_throw(self, handle_get(exception), frame_code(self->frame),
                      code_info(frame_code(self->frame), self->pc));
        const Instruction *landing = transfer_catch(self, exception);
        if (landing != NULL)
            return landing;
    }
    const Code *code = frame_code(self->frame);
    if (code->tier >= TIER_BRIDGE)
        return NULL;
    const InstructionInfo *info = code_info(code, self->pc);
    const Method *method = code->method;
    unsigned bci = outermost_bci(code, info);
    if (log_enabled(LOG_EXCEPTIONS, LEVEL_INFO))
        log_throw(self, handle_get(exception), code, info);
    PROBE(seeking_handler, self, exception.cell);

    for (unsigned row = 0; row < method->handler_count; row++) {
        const ExceptionHandler *handler = &method->handlers[row];
        if (bci < handler->start || bci >= handler->end)
            continue;
        if (handler->catch_type != 0) {
            const Class *caught = resolve_class(self, method->holder, handler->catch_type);
            if (caught == NULL) { /* The linkage error takes the exception's place. */
                handle_set(exception, exception_take(self));
                continue;
            }
            if (!class_is_subtype(object_class(handle_get(exception)), caught))
                continue;
        }
        if (log_enabled(LOG_EXCEPTIONS, LEVEL_INFO))
            log_event(self, handle_get(exception), "caught in", method, handler->handler);
        return code_find_entry(code, info->subroutine, handler->handler);
    }
    return NULL;
}

static void release_monitors(Thread *self, Handle exception)
{
    unsigned expected = (frame_code(self->frame)->method->access & ACC_SYNCHRONIZED) != 0, released = 0;
    for (; frame_holds_monitor(self, self->frame); released++)
        monitor_exit(self, ref_decode(self->locks_top[-1].object));
    if (released > expected && !frame_is_compiled(self->frame)) {
        throw_plain(self, ERROR_IllegalMonitorStateException);
        handle_set(exception, exception_take(self));
    }
}

static void clear_cell(Ref *cell, void *first_argument)
{
    if ((void *)cell <= first_argument)
        *cell = 0;
}

/* The callee has overwritten its arguments, which the caller's map at the call still lists. */
static void clear_arguments(Thread *self)
{
    frame_visit_roots(self->frame, self->pc, NULL, clear_cell, &((Slot *)self->frame)[self->pc->b].ref);
}

bool slow_path_unwind(Thread *self)
{
    RootMark mark = roots_mark(self);
    Handle exception = roots_push(self, exception_take(self));
    const Instruction *handler;
    while ((handler = find_handler(self, exception)) == NULL) {
        release_monitors(self, exception);
        self->pc = self->frame->caller_pc;
        self->frame = frame_caller(self->frame);
        if (frame_is_entry(self->frame))
            break;
        if (frame_code(self->frame)->tier >= TIER_BRIDGE)
            continue;
        clear_arguments(self);
        if (code_info(frame_code(self->frame), self->pc)->operation == OP_call_trampoline) {
            throw_object(self, handle_get(exception));
            trampoline_finish(self, NO_VALUE);
            handle_set(exception, exception_take(self));
        }
    }

    if (handler != NULL) {
        ((Slot *)self->frame)[-1] = slot_of_object(handle_get(exception));
        self->pc = handler;
    } else {
        throw_object(self, handle_get(exception));
    }
    roots_release(self, mark);
    return handler != NULL;
}
