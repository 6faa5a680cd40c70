/* runtime/interpreter/translator/values.c: the abstract frame, and the map of roots that follows from it.
 *
 * Invariant: a slot is a root exactly if the value at its position is a reference that is at home. Across
 * the edge between two blocks, all the locals that a method writes and all its operands are at home. */
#include "runtime/interpreter/translator/translator.h"

static const Value nothing = {.type = TYPE_VOID};

void value_set(Translator *t, int position, Value value)
{
    t->values[position] = value;
    uint32_t *word = &t->root_words[position / 32], bit = 1U << (position % 32);
    bool is_root = value.type == TYPE_REFERENCE && value.whereabouts == AT_HOME;
    if (is_root != ((*word & bit) != 0)) {
        *word ^= bit;
        t->roots_changed = true;
    }
}

static RootMap map_with_primitives(Translator *t)
{
    uint32_t length = (uint32_t)t->top / 32 + 1, start = (uint32_t)t->large_maps.count;
    vector_push(&t->large_maps, length);
    for (uint32_t word = 0; word < 2 * length; word++)
        vector_push(&t->large_maps, word < length ? t->root_words[word] : 0);
    for (int position = 0; position < t->top; position++) {
        const Value *value = &t->values[position];
        if (value->whereabouts == AT_HOME && value->type >= TYPE_BOOLEAN && value->type <= TYPE_LONG)
            t->large_maps.items[start + 1 + length + position / 32] |= 1U << (position % 32);
    }
    return ROOT_MAP_IS_LARGE | start;
}

RootMap current_roots(Translator *t)
{
    if (probes.wants_primitive_maps)
        return map_with_primitives(t);
    if (!t->roots_changed)
        return t->roots;
    t->roots_changed = false;
    uint32_t length = (uint32_t)t->highest_top / 32 + 1;
    while (length > 1 && t->root_words[length - 1] == 0)
        length--;
    if (length == 1 && (t->root_words[0] & ROOT_MAP_IS_LARGE) == 0)
        return t->roots = t->root_words[0];

    t->roots = ROOT_MAP_IS_LARGE | (uint32_t)t->large_maps.count;
    vector_push(&t->large_maps, length);
    for (uint32_t word = 0; word < length; word++)
        vector_push(&t->large_maps, t->root_words[word]);
    return t->roots;
}

static void push_slot(Translator *t, Value value)
{
    value_set(t, t->top++, value);
    t->highest_top = MAX_OF(t->highest_top, t->top);
}

void push_value(Translator *t, Value value)
{
    int position = t->top;
    push_slot(t, value);
    if (type_slots(value.type) == 2)
        push_slot(t, nothing);
    if (t->tier == TIER_EXACT)
        bring_home(t, position);
}

void push_constant(Translator *t, JavaType type, int64_t bits)
{
    push_value(t, (Value){.type = type,
                          .whereabouts = AS_CONSTANT,
                          .bits = type_slots(type) == 2 ? bits : (int32_t)bits});
}

static Value copy_of(const Translator *t, int position)
{
    Value value = t->values[position];
    if (value.whereabouts == AT_HOME && value.type != TYPE_VOID) {
        value.whereabouts = AS_ALIAS;
        value.source = position;
    }
    return value;
}

void push_copy(Translator *t, int position, JavaType type)
{
    Value value = copy_of(t, position);
    if (type != TYPE_INT)
        value.type = type; /* An int keeps its narrower type, which can save narrowing a result. */
    push_value(t, value);
}

void pop_to(Translator *t, int position)
{
    while (t->top > position)
        value_set(t, --t->top, nothing);
}

/* Emits the instruction that puts `value`, which is at position `from`, into the slot of position `to`. */
static void copy_into_slot(Translator *t, int to, Value value, int from)
{
    Node *node;
    if (value.whereabouts == AS_CONSTANT) {
        node = emit_operation(t, OP_constant, home_slot(t, to), 0, value.bits);
        value.exact = NULL;
    } else {
        node = emit_operation(t, OP_move, home_slot(t, to),
                              home_slot(t, value.whereabouts == AS_ALIAS ? value.source : from), 0);
    }
    value.whereabouts = AT_HOME;
    value_set(t, to, value);
    t->producers = (Producers){node, to};
}

void bring_home(Translator *t, int position)
{
    if (t->values[position].whereabouts != AT_HOME)
        copy_into_slot(t, position, t->values[position], position);
}

void bring_range_home(Translator *t, int first, int end)
{
    for (int position = first; position < end; position++)
        bring_home(t, position);
}

int16_t operand_slot(Translator *t, int position)
{
    if (t->values[position].whereabouts == AS_ALIAS)
        return home_slot(t, t->values[position].source);
    bring_home(t, position);
    return home_slot(t, position);
}

static bool is_alias_of(const Translator *t, int position, int source)
{
    return t->values[position].whereabouts == AS_ALIAS && t->values[position].source == source;
}

/* Before the slot of `position` is overwritten. An outer method's operands cannot refer to it. */
void protect_aliases(Translator *t, int position)
{
    for (int operand = t->activation->stack_base; operand < t->top; operand++) {
        if (is_alias_of(t, operand, position))
            bring_home(t, operand);
    }
}

/* Makes the instructions that have just computed the operand at `home` write to `to` instead. */
static void redirect_producers(Translator *t, int to, int home)
{
    for (Node *node = t->producers.nodes; node != NULL; node = node->next_producer)
        node->a = home_slot(t, to);
    t->producers.position = to;
    value_set(t, to, t->values[home]);
    for (int operand = home; operand < t->top; operand++) {
        if (operand == home || is_alias_of(t, operand, home)) {
            Value value = t->values[operand];
            value.whereabouts = AS_ALIAS;
            value.source = to;
            value_set(t, operand, value);
        }
    }
}

/* Copies the operand at `from` to a lower position. */
void value_assign(Translator *t, int to, int from)
{
    Value value = t->values[from];
    int home = value.whereabouts == AS_ALIAS ? value.source : from;
    if (value.whereabouts == AS_CONSTANT || home != to) {
        protect_aliases(t, to);
        bool just_computed = value.whereabouts != AS_CONSTANT && t->producers.nodes != NULL &&
                             t->producers.position == home && home >= t->activation->stack_base;
        if (just_computed && t->tier != TIER_EXACT)
            redirect_producers(t, to, home);
        else
            copy_into_slot(t, to, value, from);
    }
    t->values[to].type = value.type;
    if (type_slots(value.type) == 2 && to + 1 != from)
        value_set(t, to + 1, nothing);
}

/* One step of a permutation. Only a value that lives below the permuted operands stays lazy. */
static void shift_operand(Translator *t, int to, int from)
{
    Value value = t->values[from];
    if (value.whereabouts == AT_HOME && value.type != TYPE_VOID)
        copy_into_slot(t, to, value, from);
    else
        value_set(t, to, value);
}

static void prepare_permutation(Translator *t, int bottom, int extra)
{
    for (int position = bottom; position < t->top; position++) {
        if (t->values[position].whereabouts == AS_ALIAS && t->values[position].source >= bottom)
            bring_home(t, position);
    }
    for (int slot = 0; slot < extra; slot++)
        push_slot(t, nothing);
}

void operands_duplicate(Translator *t, Duplication duplication)
{
    int count = duplication.count, top = t->top, bottom = top - count - duplication.under;
    if (duplication.under == 0) {
        for (int position = bottom; position < top; position++)
            push_slot(t, copy_of(t, position));
        if (t->tier == TIER_EXACT)
            bring_range_home(t, top, t->top);
        return;
    }
    prepare_permutation(t, bottom, count);
    for (int position = top - 1; position >= bottom; position--)
        shift_operand(t, position + count, position);
    for (int slot = 0; slot < count; slot++)
        shift_operand(t, bottom + slot, top + slot);
}

void operands_swap(Translator *t)
{
    operands_duplicate(t, bytecode_duplication(BC_dup_x1));
    pop_to(t, t->top - 1);
}
