/* runtime/interpreter/operations/calls.h: calls and returns. None of them recurses in C. */
#pragma once

#include "runtime/bindings.h"
#include "runtime/dispatch.h"
#include "runtime/interpreter/operations/objects.h"
#include "runtime/interpreter/profile.h"
#include "runtime/invoke/linkage.h"
#include "threads/error.h"

/* One comparison notices an overflow, a safepoint request and code that has been superseded. */
ALWAYS_INLINE Outcome enter_code(Registers *r, const Code *code)
{
    Frame *frame = callee_frame(r->fp + r->pc->b, code);
    if (unlikely((intptr_t)frame - load_relaxed(&code->checked_bytes) <
                 (intptr_t)load_relaxed(&r->self->stack_limit)))
        return SLOW;
    frame_initialize(frame, code, r->fp, r->pc);
    r->fp = (Slot *)frame;
    r->pc = code->instructions;
    return JUMPED;
}

ALWAYS_INLINE Outcome enter_method(Registers *r, const Method *method)
{
    const Code *code = load_acquire(&method->code);
    return unlikely(code == NULL) ? SLOW : enter_code(r, code);
}

DEFINE_OPERATION(call_static)
{
    return enter_code(r, (const Code *)((const char *)r->pc + load_acquire(&r->pc->y)));
}

DEFINE_OPERATION(call_direct)
{
    return unlikely(ref_b(r, source) == 0) ? SLOW : op_call_static(r, source);
}

DEFINE_OPERATION(call_virtual)
{
    Ref receiver = ref_b(r, source);
    if (unlikely(receiver == 0))
        return SLOW;
    return enter_method(r, object_class(object_at(r, receiver))->vtable[r->pc->x]);
}

DEFINE_OPERATION(call_interface)
{
    Ref receiver = ref_b(r, source);
    if (unlikely(receiver == 0))
        return SLOW;
    const Class *klass = object_class(object_at(r, receiver));
    const Method *method = interface_table_find(klass, instruction_address(r->pc), (uint32_t)r->pc->x);
    return unlikely(method == NULL) ? SLOW : enter_method(r, method);
}

/* The fields of java.lang.invoke that lead to a call's target are part of the call, so they are not
 * probed. */
ALWAYS_INLINE Object *linked_object(const Object *object, uint32_t offset)
{
    return ref_decode_nonnull(load_acquire((const Ref *)((const char *)object + offset)));
}

ALWAYS_INLINE Method *member_target(const Object *member)
{
    return *(Method *const *)((const char *)member + KNOWN_OFFSET(MemberName, vmtarget));
}

ALWAYS_INLINE Method *handle_target(const Object *handle)
{
    const Object *form = linked_object(handle, KNOWN_OFFSET(MethodHandle, form));
    return member_target(linked_object(form, KNOWN_OFFSET(LambdaForm, vmentry)));
}

DEFINE_OPERATION(call_handle)
{
    Ref handle = ref_b(r, source);
    return unlikely(handle == 0) ? SLOW : enter_method(r, handle_target(object_at(r, handle)));
}

DEFINE_OPERATION(call_member)
{
    const Method *method = member_target(object_at(r, r->fp[r->pc->b - r->pc->x].ref));
    if (r->pc->y == PRIMITIVE_LINK_TO_STATIC)
        return enter_method(r, method);
    Ref receiver = ref_b(r, source);
    if (unlikely(receiver == 0))
        return SLOW;
    if (r->pc->y != PRIMITIVE_LINK_TO_SPECIAL) {
        method = select_known_method(object_class(object_at(r, receiver)), method);
        if (unlikely(method == NULL))
            return SLOW;
    }
    return enter_method(r, method);
}

DEFINE_OPERATION(call_trampoline)
{
    return SLOW;
}

DEFINE_OPERATION(finish_trampoline)
{
    return SLOW;
}

ALWAYS_INLINE Outcome native_returned(Registers *r, Slot result)
{
    return error_pending(r->self) ? SLOW : set_any(r, result);
}

DEFINE_OPERATION(call_vm)
{
    publish_position(r);
    return native_returned(r, bindings[r->pc->x].function(r->self, r->fp + r->pc->b));
}

DEFINE_OPERATION(call_jni)
{
    publish_position(r);
    return native_returned(r, call_jni_hook(r->self, instruction_address(r->pc), r->fp + r->pc->b));
}

DEFINE_OPERATION(unless_shortcut)
{
    ShortcutResult result = bindings[r->pc->x].shortcut(r->self, r->fp + r->pc->b);
    set_accumulators(r, result.value);
    return result.done ? set_any(r, result.value) : branch_if(r, true);
}

DEFINE_OPERATION(unless_class)
{
    Ref receiver = ref_b(r, source);
    return branch_if(r, unlikely(receiver == 0) ||
                            object_class_index(object_at(r, receiver)) != (uint32_t)r->pc->x);
}

DEFINE_OPERATION(unless_method)
{
    Ref receiver = ref_b(r, source);
    return branch_if(r, unlikely(receiver == 0) || object_class(object_at(r, receiver))->vtable[r->pc->a] !=
                                                       metadata_at((uint32_t)r->pc->x));
}

/* A null receiver is left for the call to report. */
DEFINE_OPERATION(check_interface)
{
    Ref receiver = ref_b(r, source);
    const Class *required = ((const CallSite *)instruction_address(r->pc))->required;
    if (receiver != 0 && required != NULL &&
        !class_is_subtype(object_class(object_at(r, receiver)), required))
        return SLOW;
    return forget_accumulators(r);
}

DEFINE_OPERATION(profile_receiver)
{
    Ref receiver = ref_b(r, source);
    if (receiver != 0)
        profile_record_receiver(instruction_address(r->pc), object_class(object_at(r, receiver)));
    return op_check_interface(r, source);
}

ALWAYS_INLINE void pop_frame(Registers *r)
{
    const Frame *frame = (const Frame *)r->fp;
    r->pc = frame->caller_pc;
    r->fp = (Slot *)((char *)frame + frame->caller_distance);
}

/* The call instruction says where its result goes. */
ALWAYS_INLINE Outcome return_value(Registers *r, int64_t value)
{
    pop_frame(r);
    set_wide(r, value);
    r->pc++;
    return JUMPED;
}

DEFINE_OPERATION(return )
{
    return return_value(r, LB);
}

DEFINE_OPERATION(return_k)
{
    return return_value(r, LK);
}

DEFINE_OPERATION(return_void)
{
    pop_frame(r);
    r->pc++;
    return JUMPED;
}
