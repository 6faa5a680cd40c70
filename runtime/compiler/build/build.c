/* runtime/compiler/build/build.c: the outermost activation, entered by a call or at a loop. */
#include "runtime/compiler/build/builder.h"

#include <stdlib.h>

/* After this many, a method is compiled whole and with no guesses. */
#define RECOMPILATIONS_TO_CAUTION 20

static IrNode *next_parameter(Builder *b, JavaType type)
{
    IrNode *parameter = node_new(b, IR_PARAMETER, type, 0, NULL);
    parameter->bits = b->block->last == NULL ? 0 : b->block->last->bits + 1;
    if (parameter->bits >= MOST_MACHINE_ARGUMENTS)
        b->refusal = "it takes too many values";
    return add(b, parameter);
}

static void declare_receiver(IrNode *receiver, const Class *holder)
{
    receiver->flags = IR_NONNULL;
    receiver->klass = class_is_interface(holder) ? NULL : holder;
}

static void enter_by_call(Builder *b)
{
    Method *method = b->activation->method;
    IrNode *arguments[UINT8_MAX + 1];
    Call call = {method, arguments, 0, method->result_type};
    if ((method->access & ACC_STATIC) == 0)
        declare_receiver(arguments[call.count++] = next_parameter(b, TYPE_REFERENCE), method->holder);
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type))
        declare_type(arguments[call.count++] = next_parameter(b, type_of_letter(*type)), method->holder,
                     type);

    if (may_take_shortcut(method) && (method->access & ACC_SYNCHRONIZED) == 0) {
        IrNode *result;
        Otherwise declined = try_shortcut(b, &call, &result);
        add(b, node_new(b, IR_RETURN, TYPE_VOID, result != NULL, &result));
        resume(b, declined);
        b->block->frequency = 1;
    }
    activation_receive(b, &call);
}

/* An argument that is never written still has the type that it was declared with. */
static void declare_unwritten_arguments(const Activation *activation)
{
    const Method *method = activation->method;
    const uint8_t *is_written = activation->analysis->flow.is_written;
    unsigned local = (method->access & ACC_STATIC) == 0;
    if (local != 0 && !is_written[0] && activation->values[0] != NULL)
        declare_receiver(activation->values[0], method->holder);
    for (const char *type = method->descriptor->text + 1; *type != ')'; type = descriptor_skip(type)) {
        if (!is_written[local])
            declare_type(activation->values[local], method->holder, type);
        local += type_slots(type_of_letter(*type));
    }
}

static void enter_at_loop(Builder *b, EntryPoint entry)
{
    Activation *activation = b->activation;
    Built *built = b->built;
    const SlotType *types = activation->regions->order[0]->block->types;
    for (int local = 0; local < activation->lock_base && b->refusal == NULL; local++) {
        if (!has_local(live_locals(activation->analysis, entry.bci), local) || types[local] == TYPE_VOID)
            continue;
        activation->values[local] = next_parameter(b, types[local]);
        if (b->refusal == NULL)
            built->loop_locals[built->loop_local_count++] =
                (uint16_t)(2 * local + (type_slots(types[local]) == 2));
    }
    declare_unwritten_arguments(activation);
    if (entry.locks > activation->stack_base - activation->lock_base)
        b->refusal = "it holds too many monitors";
    for (int lock = 0; lock < entry.locks && b->refusal == NULL; lock++) {
        activation->values[activation->lock_base + lock] = next_parameter(b, TYPE_REFERENCE);
        activation->values[activation->lock_base + lock]->flags = IR_NONNULL;
    }
}

const char *build_graph(Thread *self, Method *method, EntryPoint entry, Built *built)
{
    Builder b = {.self = self,
                 .built = built,
                 .graph = &built->graph,
                 .is_cautious =
                     load_relaxed(&record_of(method)->recompilations) >= RECOMPILATIONS_TO_CAUTION};
    Activation outermost;
    if (activation_begin(&b, &outermost, method, entry.bci)) {
        enter_block(&b, b.graph->entry = ir_block_new(b.graph, 1));
        if (entry.bci == NO_LOOP) {
            guide_begin(&b, method);
            enter_by_call(&b);
        } else {
            enter_at_loop(&b, entry);
        }
        build_regions(&b);
    } else {
        b.refusal = "it is too large, has subroutines or tangled loops, or its locals must stay readable";
    }
    free(b.dominators.items);
    free(b.facts.items);
    free(b.analyses.items);
    free(b.stable_dimensions.items);
    return b.refusal;
}
