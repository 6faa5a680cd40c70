/* runtime/compiler/optimize/effects.h: which loads a node may give another value.
 *
 * Memory is divided into alias classes, a bit each: elements by their type, and fields by a hash. */
#pragma once

#include "runtime/compiler/optimize/passes.h"

typedef uint64_t Effects;

#define ELEMENT_CLASSES 10
#define FIELD_CLASSES 52
#define ALL_ELEMENTS ((UINT64_C(1) << ELEMENT_CLASSES) - 1)
#define CHANGES_ANYTHING (UINT64_C(1) << 62) /* Anything but what is IR_IMMUTABLE. */
#define SYNCHRONIZES (UINT64_C(1) << 63)

/* For a load or store of a field or an element. */
static inline Effects alias_class(const IrNode *access)
{
    if (!ir_is_element_access(access))
        return UINT64_C(1) << (ELEMENT_CLASSES + (uintptr_t)access->field / sizeof(Field) % FIELD_CLASSES);

    /* Strings keep chars in arrays of bytes, and one pair of bytecodes serves bytes and booleans. */
    bool is_bytes = access->detail == TYPE_BOOLEAN || access->detail == TYPE_CHAR;
    return UINT64_C(1) << ((is_bytes ? TYPE_BYTE : access->detail) - TYPE_BOOLEAN);
}

static inline bool is_heap_store(const IrNode *node)
{
    return node->operation == IR_STORE_ELEMENT || (node->operation == IR_STORE && node->field != NULL);
}

static inline bool is_heap_load(const IrNode *node)
{
    return node->operation == IR_LOAD_ELEMENT || (node->operation == IR_LOAD && node->field != NULL);
}

static inline bool is_plain_load(const IrNode *node)
{
    return is_heap_load(node) && node->mode == ACCESS_PLAIN;
}

/* Splits an index into a node, which is NULL for a constant, and what is added to it. */
static inline IrNode *index_base(IrNode *index, int64_t *offset)
{
    index = ir_underlying(index);
    bool is_sum = has_constant_operand(index, IR_ADD);
    *offset = is_sum ? index->inputs[1]->bits : ir_is_constant(index) ? index->bits : 0;
    return is_sum ? ir_underlying(index->inputs[0]) : ir_is_constant(index) ? NULL : index;
}

/* A load whose value depends on its inputs alone. */
static inline bool is_constant_load(const IrNode *node)
{
    return (node->flags & IR_IMMUTABLE) != 0 &&
           (node->operation == IR_LOAD_NATIVE || (node->operation == IR_LOAD && node->field == NULL));
}

/* The effects that a plain load cannot move across. */
static inline Effects load_dependence(const IrNode *load)
{
    return alias_class(load) | ((load->flags & IR_IMMUTABLE) != 0 ? 0 : CHANGES_ANYTHING);
}

/* For the object of a raw access. */
static inline bool has_no_fields(const IrNode *object)
{
    return ir_is_null(object) || (object->klass != NULL && class_is_array(object->klass));
}

/* A later load may move above a release, so that alone makes nothing visible (JLS 17.4). */
static inline Effects effects_of(const IrNode *node)
{
    if (!ir_has(node, IR_READS | IR_WRITES))
        return 0;
    bool releases = node->mode == ACCESS_RELEASE || node->operation == IR_MONITOR_EXIT;
    Effects effects = 0;
    if (ir_has(node, IR_ORDERS) || node->mode != ACCESS_PLAIN)
        effects = releases ? SYNCHRONIZES : SYNCHRONIZES | CHANGES_ANYTHING;
    if (is_heap_store(node))
        return effects | alias_class(node);
    switch (node->operation) {
    case IR_STORE:
        return CHANGES_ANYTHING | effects;
    case IR_STORE_RAW ... IR_FETCH_ADD:
        return effects | (has_no_fields(node->inputs[0]) ? ALL_ELEMENTS : CHANGES_ANYTHING);
    case IR_CALL_SHORTCUT:
        return (node->flags & IR_ONLY_READS) != 0 ? 0 : ALL_ELEMENTS;
    case IR_REPORT:
        return SYNCHRONIZES;
    default:
        return effects;
    }
}
