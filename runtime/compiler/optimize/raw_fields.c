/* runtime/compiler/optimize/raw_fields.c: raw accesses that turn out to be of a known field.
 *
 * Unsafe and VarHandles name a field by its offset. As an ordinary access it no longer lets its object
 * escape, nor seems to change every other field. */
#include "core/vm.h"
#include "runtime/compiler/optimize/passes.h"

static const Field *instance_field_at(const Class *klass, int64_t offset)
{
    for (; klass != NULL; klass = klass->super) {
        for (const Field *field = klass->fields; field != klass->fields + klass->field_count; field++) {
            if (field->offset == offset && (field->access & ACC_STATIC) == 0)
                return field;
        }
    }
    return NULL;
}

static bool name_field(IrNode *access)
{
    const IrNode *object = access->inputs[0], *offset = access->inputs[1];
    if (!is_nonnull(object) || !ir_is_constant(offset) || access->state != NULL)
        return false;
    /* The VM itself changes the referent of a Reference, and some final fields. */
    const Field *field = instance_field_at(object->klass, offset->bits);
    if (field == NULL || field->type != access->detail || (field->access & ACC_FINAL) != 0 ||
        field->holder == LOADED_CLASS(Reference) || field->holder == LOADED_CLASS(CallSite))
        return false;
    access->operation = access->operation == IR_LOAD_RAW ? IR_LOAD : IR_STORE;
    access->field = field;
    access->bits = field->offset;
    access->inputs[1] = access->inputs[--access->input_count];
    return true;
}

bool name_raw_fields(IrGraph *graph)
{
    bool changed = false;
    for (uint32_t index = 0; graph->has_raw_accesses && index < graph->block_count; index++) {
        for (IrNode *node = graph->blocks[index]->first; node != NULL; node = node->next) {
            if (node->operation == IR_LOAD_RAW || node->operation == IR_STORE_RAW)
                changed |= name_field(node);
        }
    }
    return changed;
}
