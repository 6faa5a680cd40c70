/* runtime/compiler/build/native_calls.c: the node that calls a native method or a foreign function. */
#include "runtime/compiler/build/native_calls.h"

#include "runtime/bindings.h"
#include "runtime/invoke/primitives.h"
#include "runtime/native_call.h"

/* The code is generated later, while the world may stop and the original be freed. */
static NativeCall *copy_of(Builder *b, const NativeCall *original)
{
    NativeCall *copy = scratch_array(&b->graph->scratch, NativeCall, 1);
    *copy = *original;
    copy->places = scratch_array(&b->graph->scratch, uint16_t, copy->piece_count);
    memcpy(copy->places, original->places, sizeof(uint16_t) * copy->piece_count);
    return copy;
}

IrNode *direct_native_call(Builder *b, const Call *call)
{
    bool is_downcall = invoke_is_downcall(call->target);
    const Object *entry_point = is_downcall ? constant_object(b, call->arguments[call->count - 1]) : NULL;
    if (!os_can_fence_others || (is_downcall ? entry_point == NULL : !may_speculate(b)))
        return NULL;
    const NativeCall *described = describe_call_hook(b->self, call->target, entry_point);
    if (described == NULL)
        return NULL;

    IrNode *inputs[MOST_MACHINE_ARGUMENTS + 2];
    unsigned count = 0;
    if (!is_downcall && (call->target->access & ACC_STATIC) != 0)
        inputs[count++] = mirror_constant(b, call->target->holder);
    for (unsigned index = 0; count < described->piece_count; index++)
        inputs[count++] = call->arguments[index];
    if (!is_downcall) {
        IrNode *cell = long_constant(b, (intptr_t)described->jni_function);
        inputs[count] = emit_native_load(b, cell, 0, TYPE_LONG, false);
        speculate(b, (IrTest){IF_NOT_EQUAL, inputs[count++], long_constant(b, 0)});
    }

    IrNode *node = node_new(b, IR_CALL_VM, call->result, count, inputs);
    node->detail = true;
    node->subject_address = copy_of(b, described);
    return node;
}
