/* runtime/compiler/build/constants.c: objects as constants, and the fields and elements that never change. */
#include "gc/access.h"
#include "loader/anchors.h"
#include "runtime/compiler/build/builder.h"
#include "runtime/resolve.h"

IrNode *object_constant(Builder *b, Object *object, bool is_anchored)
{
    IrGraph *graph = b->graph;
    if (object == NULL)
        return null_constant(b);
    for (size_t index = 0; index < graph->objects.count; index++) {
        if (handle_get(graph->objects.items[index].handle) == object)
            return graph->objects.items[index].node;
    }
    const Class *klass = object_class(object);
    IrObject named = {.handle = roots_push(b->self, object),
                      .mirrored = klass->shape == SHAPE_MIRROR ? mirror_class(object) : NULL,
                      .length = class_is_array(klass) ? array_length(object) : 0,
                      .node = ir_constant(graph, TYPE_REFERENCE, (int64_t)graph->objects.count + 1)};
    named.node->klass = klass;
    named.node->flags = IR_EXACT | IR_NONNULL;
    vector_push(&graph->objects, named);
    vector_push(&b->stable_dimensions, 0);
    if (!is_anchored && (named.mirrored == NULL || (named.mirrored->traits & CLASS_UNLOADABLE) != 0))
        vector_push(&b->built->unanchored, named.handle);
    return named.node;
}

IrNode *mirror_constant(Builder *b, const Class *klass)
{
    return object_constant(b, class_mirror(klass),
                           klass->space == b->graph->scopes.items[0].method->holder->space);
}

Object *constant_object(const Builder *b, IrNode *value)
{
    value = ir_unrefined(value);
    return ir_is_constant(value) && value->type == TYPE_REFERENCE && value->bits != 0
               ? handle_get(ir_object(b->graph, value)->handle)
               : NULL;
}

const Class *constant_class(const Builder *b, IrNode *value)
{
    return constant_object(b, value) == NULL ? NULL : ir_object(b->graph, ir_unrefined(value))->mirrored;
}

static IrNode *constant_of(Builder *b, Slot value, JavaType type)
{
    return type == TYPE_REFERENCE ? object_constant(b, slot_object(value), false)
                                  : ir_constant(b->graph, computational_type(type), value.j);
}

IrNode *pool_constant(Builder *b, const Class *holder, unsigned index)
{
    const ConstantPool *pool = &holder->pool;
    Slot value = {.bits = pool->entries[index].bits};
    if (pool->tags[index] == CONSTANT_CLASS)
        return mirror_constant(b, resolved_class(holder, index));
    if (pool->tags[index] <= CONSTANT_DOUBLE || resolved_primitive(holder, index, &value))
        return constant_of(b, value, pool_constant_type(pool, index));
    uint32_t anchor = resolved_anchor(holder, index);
    return object_constant(b, anchor == 0 ? NULL : anchor_get(holder->space, anchor), true);
}

/* Reflection may change a final instance field, except in these classes. */
static bool has_trusted_finals(const Class *klass)
{
    static const char prefixes[][40] = {
        "java/lang/invoke/",     "sun/invoke/",       "jdk/internal/foreign/",
        "jdk/internal/reflect/", "java/lang/String",  "java/lang/Integer",
        "java/lang/Long",        "java/lang/Boolean", "java/util/concurrent/atomic/"};
    if ((klass->traits & (CLASS_HIDDEN | CLASS_RECORD)) != 0)
        return true;
    for (size_t index = 0; klass->space == vm->boot_space && index < COUNT_OF(prefixes); index++) {
        if (strncmp(klass->name->text, prefixes[index], strlen(prefixes[index])) == 0)
            return true;
    }
    return false;
}

static bool is_settled(const Field *field)
{
    if ((field->access & ACC_FINAL) == 0)
        return false;
    if ((field->access & ACC_STATIC) == 0)
        return has_trusted_finals(field->holder);
    return class_is_initialized(field->holder) &&
           field->holder != LOADED_CLASS(System); /* See System.setOut. */
}

static IrNode *mark_stable(Builder *b, IrNode *constant, size_t dimensions)
{
    if (constant->type == TYPE_REFERENCE && constant->bits != 0 && dimensions != 0)
        b->stable_dimensions.items[constant->bits - 1] = (uint8_t)dimensions;
    return constant;
}

IrNode *fold_field(Builder *b, IrNode *object, const Field *field)
{
    const Object *owner = constant_object(b, object);
    bool is_stable = (field->traits & FIELD_STABLE) != 0;
    if (owner == NULL || (!is_stable && !is_settled(field)) ||
        ((field->access & ACC_STATIC) == 0 && !class_is_subtype(object_class(owner), field->holder)))
        return NULL;
    Slot value = access_peek(owner, field->offset, field->type, ACCESS_VOLATILE);
    if (value.bits == 0 && !is_settled(field))
        return NULL;
    return mark_stable(b, constant_of(b, value, field->type),
                       is_stable ? strspn(field->descriptor->text, "[") : 0);
}

IrNode *fold_element(Builder *b, IrNode *array, IrNode *index, JavaType type)
{
    const Object *owner = constant_object(b, array);
    index = ir_unrefined(index);
    if (owner == NULL || !ir_is_constant(index))
        return NULL;
    size_t dimensions = b->stable_dimensions.items[ir_unrefined(array)->bits - 1];
    if (dimensions == 0 || object_class(owner)->element_type != type || index->bits < 0 ||
        index->bits >= array_length(owner))
        return NULL;
    Slot value = access_peek(owner, ARRAY_DATA_OFFSET + ((size_t)index->bits << type_size_log2(type)), type,
                             ACCESS_VOLATILE);
    return value.bits == 0 ? NULL : mark_stable(b, constant_of(b, value, type), dimensions - 1);
}
