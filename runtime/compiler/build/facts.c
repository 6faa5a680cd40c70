/* runtime/compiler/build/facts.c: what is known of references while the graph is being built.
 *
 * Inlining depends on it, so it cannot wait for the optimiser. A fact holds wherever its block dominates. */
#include "loader/loader.h"
#include "runtime/compiler/build/builder.h"
#include "runtime/interpreter/link.h"

/* Of those about one value, which keeps the time for each question constant. */
#define FACTS_CONSULTED 32

void enter_block(Builder *b, IrBlock *block)
{
    b->block = block;
    b->checkpoint = NULL;
    size_t valid = b->dominators.count;
    while (b->dominators.count <= block->dominator_depth)
        vector_push(&b->dominators, NULL);
    b->dominators.count = block->dominator_depth + 1;
    for (; block != NULL &&
           (block->dominator_depth >= valid || b->dominators.items[block->dominator_depth] != block);
         block = block->dominator)
        b->dominators.items[block->dominator_depth] = block;
}

static const Fact *newest_fact(const Builder *b, const IrNode *value)
{
    return value->id < b->facts.count ? b->facts.items[value->id] : NULL;
}

static bool holds_here(const Builder *b, const Fact *fact)
{
    uint32_t depth = fact->block->dominator_depth;
    return depth < b->dominators.count && b->dominators.items[depth] == fact->block;
}

static void add_fact(Builder *b, const IrNode *value, IrNode *node, const Field *field)
{
    while (b->facts.count <= value->id)
        vector_push(&b->facts, NULL);
    Fact *fact = scratch_array(&b->graph->scratch, Fact, 1);
    *fact = (Fact){b->block, node, field, b->unseen_stores, b->facts.items[value->id]};
    b->facts.items[value->id] = fact;
}

IrNode *known(const Builder *b, IrNode *value)
{
    if (value == NULL || value->type != TYPE_REFERENCE)
        return value;
    const Fact *fact = newest_fact(b, ir_unrefined(value));
    for (int count = 0; fact != NULL && count < FACTS_CONSULTED; fact = fact->older, count++) {
        if (fact->field == NULL && holds_here(b, fact))
            return fact->node;
    }
    return value;
}

void note_refinement(Builder *b, IrNode *refined)
{
    add_fact(b, ir_unrefined(refined), refined, NULL);
}

static const Fact *newest_store(const Builder *b, const IrNode *object, const Field *field)
{
    const Fact *fact = newest_fact(b, object);
    while (fact != NULL && fact->field != field)
        fact = fact->older;
    return fact;
}

/* Only a constructor's bytecode may store the field, so a store that is the last one seen is also the last
 * one made. */
void note_final_store(Builder *b, IrNode *object, const Field *field, IrNode *value)
{
    const Class *holder = field->holder;
    object = ir_unrefined(object);
    if (b->block != NULL && object->operation == IR_NEW && field->type == TYPE_REFERENCE &&
        (field->access & ACC_FINAL) != 0 && !b->activation->analysis->flow.has_loops &&
        (holder->major_version >= STRICT_FINALS_VERSION || (holder->traits & CLASS_HIDDEN) != 0))
        add_fact(b, object, value, field);
}

/* Libraries that inject or deserialise set a program's own final fields by reflection (JLS 17.5.3). */
static bool may_be_set_by_reflection(const Field *field)
{
    return field->holder->space != vm->boot_space && (field->access & ACC_SYNTHETIC) == 0 &&
           (field->holder->traits & (CLASS_HIDDEN | CLASS_RECORD)) == 0;
}

IrNode *known_final_field(const Builder *b, IrNode *object, const Field *field)
{
    const Fact *store = newest_store(b, ir_unrefined(object), field);
    if (store == NULL || !holds_here(b, store))
        return NULL;
    return store->unseen_stores == b->unseen_stores || !may_be_set_by_reflection(field) ? store->node : NULL;
}

void refine(IrNode *refined, const Class *klass, unsigned flags)
{
    const IrNode *value = refined->inputs[0];
    refined->klass = value->klass;
    refined->flags |= (value->flags & (IR_NONNULL | IR_EXACT)) | (flags & IR_NONNULL);
    bool says_more =
        klass != NULL && (value->klass == NULL || (flags & IR_EXACT) != 0 ||
                          class_is_interface(value->klass) || class_is_subtype(klass, value->klass));
    if (says_more && (value->flags & IR_EXACT) == 0) {
        refined->klass = klass;
        refined->flags |= flags & IR_EXACT;
    }
}

IrNode *assume(Builder *b, IrNode *value, IrNode *guard, const Class *klass, unsigned flags)
{
    IrNode *inputs[] = {known(b, value), guard};
    IrNode *node = node_new(b, IR_ASSUME, value->type, guard == NULL ? 1 : 2, inputs);
    refine(node, klass, flags);
    return add(b, node);
}

bool is_known_instance(const IrNode *value, const Class *klass)
{
    for (;; value = value->inputs[0]) {
        if (ir_is_null(value) || instance_verdict(value, klass) == VERDICT_TRUE ||
            (value->operation == IR_CHECK_SUBTYPE && class_is_subtype(value->subject, klass)))
            return true;
        if (!ir_has(value, IR_REFINES))
            return false;
    }
}

static const Class *find_loaded(const Class *user, const char *descriptor)
{
    if (*descriptor == '[') {
        const Class *component = find_loaded(user, descriptor + 1);
        return component == NULL ? NULL : load_acquire(&component->array_class);
    }
    if (*descriptor != 'L')
        return vm->known.primitives[type_of_letter(*descriptor)];
    const Symbol *name = symbol_find(descriptor + 1, strcspn(descriptor, ";") - 1);
    return name == NULL ? NULL : class_find_loaded(user->space->loader, name);
}

/* The verifier lets any object pass for an interface, so those promise nothing. */
void declare_type(IrNode *value, const Class *user, const char *descriptor)
{
    if (value == NULL || value->type != TYPE_REFERENCE || value->klass != NULL || ir_is_constant(value))
        return;
    const Class *klass = find_loaded(user, descriptor);
    if (klass != NULL && klass->super != NULL && !class_is_interface(class_element(klass)))
        value->klass = klass;
}

static bool rely_on(Builder *b, const uint8_t *hierarchy)
{
    Assumption assumption = {(uint8_t *)hierarchy};
    if (!assumption_make(assumption))
        return false;
    for (size_t index = 0; index < b->built->assumptions.count; index++) {
        if (b->built->assumptions.items[index].hierarchy == hierarchy)
            return true;
    }
    vector_push(&b->built->assumptions, assumption);
    return true;
}

bool assume_leaf_class(Builder *b, const Class *klass)
{
    if (class_cannot_have_subtypes(klass))
        return true;
    /* An array of a subclass can be made without initialising that. */
    return !class_is_array(klass) && (klass->access & (ACC_INTERFACE | ACC_ABSTRACT)) == 0 &&
           rely_on(b, &klass->hierarchy);
}

bool assume_not_overridden(Builder *b, Method *method)
{
    return (method->access & ACC_ABSTRACT) == 0 &&
           ((method->access & ACC_FINAL) != 0 || rely_on(b, &method->hierarchy));
}
