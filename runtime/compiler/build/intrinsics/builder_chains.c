/* runtime/compiler/build/intrinsics/builder_chains.c: the `+` of class files for Java 8 and before.
 *
 * It is `new StringBuilder().append(x).append(y).toString()`, or the same with a StringBuffer. If each
 * operand is only a read of a constant, a local or fields, the whole chain counts as one bytecode that makes
 * no builder. It has no effect before its end, so any guard can have the interpreter start again at the
 * `new`. */
#include "core/vm.h"
#include "runtime/compiler/build/intrinsics/concatenation.h"
#include "runtime/resolve.h"

#define MOST_FIELDS 3

/* A local, a constant or a static field, and then the fields that lead on from it. */
typedef struct Operand {
    Bytecode start;
    const Field *fields[MOST_FIELDS];
    unsigned field_count;
    JavaType type; /* As it is appended. */
} Operand;

typedef struct Chain {
    const Activation *activation;
    const Class *builder;
    Bytecode next;
    Operand operands[MOST_PARTS];
    unsigned count;
} Chain;

/* Past the end of the block there seems to be a nop. */
static void advance(Chain *chain)
{
    if (chain->next.next < chain->activation->region->block->end)
        bytecode_decode(chain->activation->method, chain->next.next, &chain->next);
    else
        chain->next.opcode = BC_nop;
}

static bool is_linked(const Chain *chain)
{
    return profile_is_linked(chain->activation->method->profile, chain->next.bci);
}

/* `parameters` is how the descriptor begins. */
static bool take_call(Chain *chain, const char *name, const char *parameters)
{
    if ((chain->next.opcode != BC_invokevirtual && chain->next.opcode != BC_invokespecial) ||
        !is_linked(chain))
        return false;
    const Method *target = profile_site(chain->activation->method->profile, chain->next.bci)->target;
    if (target->holder != chain->builder || !symbol_is(target->name, name) ||
        strncmp(target->descriptor->text, parameters, strlen(parameters)) != 0)
        return false;
    advance(chain);
    return true;
}

/* Returns NULL unless the bytecode is this one, and needs neither linking nor a class to be initialised. */
static const Field *readable_field(const Chain *chain, Opcode opcode)
{
    if (chain->next.opcode != opcode || !is_linked(chain))
        return NULL;
    const Field *field = resolved_field(chain->activation->method->holder, (unsigned)chain->next.operand);
    return class_is_initialized(field->holder) ? field : NULL;
}

static bool take_operand(Chain *chain)
{
    if (chain->count == MOST_PARTS)
        return false;
    Operand *operand = &chain->operands[chain->count++];
    *operand = (Operand){.start = chain->next};
    Opcode opcode = chain->next.opcode;
    const uint8_t *tags = chain->activation->method->holder->pool.tags;
    const Field *field = readable_field(chain, BC_getstatic);
    if (field != NULL)
        operand->fields[operand->field_count++] = field;
    else if (opcode != BC_iload && opcode != BC_lload && opcode != BC_aload && opcode != BC_bipush &&
             (opcode != BC_ldc || tags[chain->next.operand] != CONSTANT_STRING || !is_linked(chain)))
        return false;
    for (advance(chain);
         operand->field_count < MOST_FIELDS && (field = readable_field(chain, BC_getfield)) != NULL;
         advance(chain))
        operand->fields[operand->field_count++] = field;
    return true;
}

static bool take_append(Chain *chain)
{
    static const struct {
        const char *parameters;
        JavaType type;
    } kinds[] = {
        {"(Ljava/lang/String;)", TYPE_REFERENCE}, {"(C)", TYPE_CHAR}, {"(I)", TYPE_INT}, {"(J)", TYPE_LONG}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (take_call(chain, "append", kinds[kind].parameters)) {
            chain->operands[chain->count - 1].type = kinds[kind].type;
            return true;
        }
    }
    return false;
}

/* Returns the bci after the chain, or 0 if there is none. */
static int32_t read_chain(Chain *chain)
{
    advance(chain);
    if (chain->next.opcode != BC_dup)
        return 0;
    advance(chain);
    if (!take_call(chain, "<init>", "()V"))
        return 0;
    while (take_operand(chain) && take_append(chain)) {
        int32_t end = chain->next.next;
        if (take_call(chain, "toString", "()Ljava/lang/String;"))
            return end;
    }
    return 0;
}

static IrNode *read_operand(Builder *b, const Operand *operand)
{
    const Activation *activation = b->activation;
    const Bytecode *start = &operand->start;
    IrNode *value = start->opcode == BC_getstatic ? mirror_constant(b, operand->fields[0]->holder)
                    : start->opcode == BC_ldc
                        ? pool_constant(b, activation->method->holder, (unsigned)start->operand)
                    : start->opcode == BC_bipush ? int_constant(b, start->operand)
                                                 : known(b, activation->values[start->operand]);
    for (unsigned index = 0; index < operand->field_count; index++) {
        value = check_null(b, value);
        if (b->block != NULL)
            value = load_field(b, value, operand->fields[index]);
    }
    return value;
}

bool try_builder_chain(Builder *b)
{
    Activation *activation = b->activation;
    const Class *klass = resolved_class(activation->method->holder, (unsigned)activation->bytecode.operand);
    bool is_builder =
        symbol_is(klass->name, "java/lang/StringBuilder") || symbol_is(klass->name, "java/lang/StringBuffer");
    if (!is_builder || klass->space != vm->boot_space || !may_speculate(b) || !is_worth_concatenating(b))
        return false;
    Chain chain = {.activation = activation, .builder = klass, .next = activation->bytecode};
    int32_t end = read_chain(&chain);
    if (end == 0)
        return false;
    Concatenation site = {0};
    for (const Operand *operand = chain.operands; operand < chain.operands + chain.count && b->block != NULL;
         operand++)
        concatenation_add(b, &site, operand->type, read_operand(b, operand));
    push(b, concatenation_finish(b, &site));
    activation->bytecode.next = end;
    return true;
}
