/* runtime/null_message.c: helpful NullPointerException messages, worded as HotSpot's.
 *
 * The method's bytecode is simulated to learn which instruction pushed each operand. The expression that was
 * null is then printed by following those producers backward. It happens only when someone asks for the
 * message, so throwing costs nothing extra. */
#include "runtime/null_message.h"

#include "core/opcodes.h"
#include "core/scratch.h"

#define UNKNOWN_PRODUCER UINT16_MAX
#define MOST_STEPS 5       /* Of a.b.c or a[i][j] that are shown. */
#define MOST_NESTING 64    /* Of a[b[c[i]]]. */
#define MOST_SLOTS 1000000 /* Over all simulated stacks; beyond it the message leaves out the cause. */
#define TRACKED_LOCALS 64

typedef struct State {
    uint64_t written; /* The locals that no longer hold the arguments. */
    int32_t depth;
    uint16_t producers[]; /* By stack slot: a bci. */
} State;

typedef struct Analysis {
    const Method *method;
    const ConstantPool *pool;
    State **states; /* Before each instruction; NULL if it was not reached. */
    State *current;
    size_t slot_count;
    bool reached_more;
    Scratch memory;
} Analysis;

/* ---- Simulation */

/* dup and swap move values without producing any. Swap is dup_x1 and then a pop. */
static void shuffle(State *state, Opcode opcode)
{
    Duplication dup = bytecode_duplication(opcode == BC_swap ? BC_dup_x1 : opcode);
    int32_t copied = dup.count, moved = dup.count + dup.under;
    if (state->depth < moved)
        return;
    uint16_t *base = state->producers + state->depth - moved;
    memmove(base + copied, base, sizeof *base * (size_t)moved);
    memcpy(base, base + moved, sizeof *base * (size_t)copied);
    state->depth += opcode == BC_swap ? 0 : copied;
}

static void apply(Analysis *analysis, const Bytecode *instruction)
{
    State *state = analysis->current;
    Opcode opcode = instruction->opcode;
    if (opcode >= BC_dup && opcode <= BC_swap) {
        shuffle(state, opcode);
        return;
    }
    if (opcode == BC_checkcast)
        return;

    /* A return address takes one slot, as an int does. */
    Effect effect = opcode == BC_jsr ? (Effect){0, TYPE_INT} : bytecode_effect(analysis->method, instruction);
    state->depth -= MIN_OF(effect.pops, state->depth);
    for (unsigned slot = type_slots(effect.pushes); slot > 0; slot--)
        state->producers[state->depth++] = (uint16_t)instruction->bci;
    for (int32_t slot = 0; opcode >= BC_istore && opcode <= BC_astore && slot < effect.pops; slot++) {
        uint32_t local = (uint32_t)(instruction->operand + slot);
        if (local < TRACKED_LOCALS)
            state->written |= UINT64_C(1) << local;
    }
}

static size_t state_size(int32_t depth)
{
    return sizeof(State) + sizeof(uint16_t) * (size_t)depth;
}

/* A slot that two paths fill differently has no known producer. */
static void flow_to(Analysis *analysis, int32_t bci)
{
    const State *state = analysis->current;
    if (bci < 0 || bci >= analysis->method->bytecode_length || state->depth > analysis->method->max_stack)
        return;
    State *known = analysis->states[bci];
    if (known == NULL) {
        size_t size = state_size(state->depth);
        analysis->states[bci] = memcpy(scratch_allocate(&analysis->memory, size), state, size);
        analysis->slot_count += (size_t)state->depth;
        analysis->reached_more = true;
        return;
    }
    known->written |= state->written;
    for (int32_t slot = 0; slot < MIN_OF(known->depth, state->depth); slot++) {
        if (known->producers[slot] != state->producers[slot])
            known->producers[slot] = UNKNOWN_PRODUCER;
    }
}

static void simulate(Analysis *analysis, const Bytecode *instruction)
{
    const State *before = analysis->states[instruction->bci];
    memcpy(analysis->current, before, state_size(before->depth));
    apply(analysis, instruction);
    if (bytecode_falls_through(instruction))
        flow_to(analysis, instruction->next);
    if (bytecode_is_branch(instruction) || bytecode_is_switch(instruction))
        flow_to(analysis, instruction->operand);
    for (int32_t index = 0; bytecode_is_switch(instruction) && index < instruction->extra; index++)
        flow_to(analysis, bytecode_switch_case(analysis->method, instruction, index).target);
}

/* Sweeps the code in order until it arrives at `goal` with a stack. */
static void analyze(Analysis *analysis, int32_t goal)
{
    const Method *method = analysis->method;
    analysis->states = scratch_array(&analysis->memory, State *, method->bytecode_length);
    analysis->current = scratch_allocate(&analysis->memory, state_size(method->max_stack + 2));
    flow_to(analysis, 0);
    analysis->current->depth = 1;
    analysis->current->producers[0] = UNKNOWN_PRODUCER;
    for (unsigned index = 0; index < method->handler_count; index++)
        flow_to(analysis, method->handlers[index].handler);

    while (analysis->reached_more) {
        analysis->reached_more = false;
        Bytecode instruction;
        for (int32_t bci = 0; bytecode_decode(method, bci, &instruction); bci = instruction.next) {
            if (analysis->states[bci] == NULL)
                continue;
            if (bci == goal || analysis->slot_count > MOST_SLOTS)
                return;
            simulate(analysis, &instruction);
        }
    }
}

/* Finds what pushed the slot `from_top` places below the top of the stack that `bci` starts with. */
static bool find_producer(const Analysis *analysis, int32_t bci, int32_t from_top, Bytecode *producer)
{
    const State *state = analysis->states[bci];
    return state != NULL && from_top < state->depth &&
           bytecode_decode(analysis->method, state->producers[state->depth - 1 - from_top], producer);
}

/* ---- Printing */

#define CORE_PACKAGE "java/lang/"

static void print_holder(Text *out, const ConstantPool *pool, int32_t member)
{
    const Symbol *name = pool_text(pool, pool->entries[member].first);
    bool is_familiar = symbol_is(name, CORE_PACKAGE "Object") || symbol_is(name, CORE_PACKAGE "String");
    size_t skipped = is_familiar ? strlen(CORE_PACKAGE) : 0;
    descriptor_print_name(out, name->text + skipped, name->length - skipped);
    text_printf(out, ".%s", pool_member_name(pool, member)->text);
}

/* HotSpot also shortens every name that merely starts like Object or String. */
static void print_parameter(Text *out, const char *type)
{
    const char *element = type + strspn(type, "[");
    size_t start = out->length, prefix = strlen("L" CORE_PACKAGE "Object");
    descriptor_print_type(out, type);
    if (strncmp(element, "L" CORE_PACKAGE "Object", prefix) == 0 ||
        strncmp(element, "L" CORE_PACKAGE "String", prefix) == 0) {
        out->length -= strlen(CORE_PACKAGE);
        memmove(out->chars + start, out->chars + start + strlen(CORE_PACKAGE), out->length - start + 1);
    }
}

static void print_method(Text *out, const ConstantPool *pool, int32_t member)
{
    print_holder(out, pool, member);
    text_printf(out, "(");
    const char *first = pool_member_descriptor(pool, member)->text + 1;
    for (const char *type = first; *type != ')'; type = descriptor_skip(type)) {
        text_printf(out, "%s", type == first ? "" : ", ");
        print_parameter(out, type);
    }
    text_printf(out, ")");
}

/* From the LocalVariableTable (JVMS 4.7.13), or NULL. */
static const Symbol *local_name(const Method *method, const Bytecode *load)
{
    enum { ROW_SIZE = 10 };
    Bytes table = class_attribute(method->holder, method->code_attributes, "LocalVariableTable");
    for (uint32_t at = 2; at + ROW_SIZE <= table.length; at += ROW_SIZE) {
        const uint8_t *row = table.data + at;
        int32_t start = read_u2(row);
        if (read_u2(row + 8) == load->operand && load->bci >= start && load->bci <= start + read_u2(row + 2))
            return pool_utf8(&method->holder->pool, read_u2(row + 4));
    }
    return NULL;
}

/* Counts from 1, and gives 0 for the receiver. `local` is one of the arguments. */
static int parameter_number(const Method *method, int32_t local)
{
    int number = 0;
    int32_t next_local = (method->access & ACC_STATIC) == 0;
    for (const char *type = method->descriptor->text + 1; next_local <= local; type = descriptor_skip(type)) {
        next_local += (int32_t)type_slots(type_of_letter(*type));
        number++;
    }
    return number;
}

static void print_local(Text *out, const Method *method, const Bytecode *load, uint64_t written)
{
    const Symbol *name = local_name(method, load);
    int32_t local = load->operand;
    if (name != NULL)
        text_printf(out, "%s", name->text);
    else if (local >= MIN_OF(method->argument_slots, TRACKED_LOCALS) || (written >> local & 1) != 0)
        text_printf(out, "<local%d>", local);
    else if (parameter_number(method, local) == 0)
        text_printf(out, "this");
    else
        text_printf(out, "<parameter%d>", parameter_number(method, local));
}

static bool is_named_call(Opcode opcode)
{
    return opcode >= BC_invokevirtual && opcode <= BC_invokeinterface;
}

/* Prints the expression that gave an operand of the instruction at `bci`, or returns false. */
static bool print_operand(Text *out, const Analysis *analysis, int32_t bci, int32_t from_top, int steps,
                          int nesting)
{
    Bytecode producer;
    if (steps == 0 || nesting == 0 || !find_producer(analysis, bci, from_top, &producer))
        return false;
    switch (producer.opcode) {
    case BC_iload:
    case BC_aload:
        print_local(out, analysis->method, &producer, analysis->states[bci]->written);
        return true;
    case BC_aconst_null:
        text_printf(out, "null");
        return true;
    case BC_iconst_m1 ... BC_iconst_5:
        text_printf(out, "%d", (int)producer.opcode - BC_iconst_0);
        return true;
    case BC_bipush:
    case BC_sipush:
        text_printf(out, "%d", producer.operand);
        return true;
    case BC_iaload:
    case BC_aaload:
        text_printf(out,
                    print_operand(out, analysis, producer.bci, 1, steps - 1, nesting) ? "[" : "<array>[");
        text_printf(out, print_operand(out, analysis, producer.bci, 0, steps, nesting - 1) ? "]" : "...]");
        return true;
    case BC_getstatic:
        print_holder(out, analysis->pool, producer.operand);
        return true;
    case BC_getfield:
        if (print_operand(out, analysis, producer.bci, 0, steps - 1, nesting))
            text_printf(out, ".");
        text_printf(out, "%s", pool_member_name(analysis->pool, producer.operand)->text);
        return true;
    case BC_invokevirtual ... BC_invokeinterface:
        print_method(out, analysis->pool, producer.operand);
        return true;
    default:
        return false;
    }
}

static bool print_action(Text *out, const ConstantPool *pool, const Bytecode *instruction)
{
    static const char *const elements[] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
    Opcode opcode = instruction->opcode;
    if (opcode >= BC_iaload && opcode <= BC_saload) {
        text_printf(out, "Cannot load from %s array", elements[opcode - BC_iaload]);
    } else if (opcode >= BC_iastore && opcode <= BC_sastore) {
        text_printf(out, "Cannot store to %s array", elements[opcode - BC_iastore]);
    } else if (opcode == BC_arraylength) {
        text_printf(out, "Cannot read the array length");
    } else if (opcode == BC_athrow) {
        text_printf(out, "Cannot throw exception");
    } else if (opcode == BC_monitorenter || opcode == BC_monitorexit) {
        text_printf(out, "Cannot %s synchronized block", opcode == BC_monitorenter ? "enter" : "exit");
    } else if (opcode == BC_getfield || opcode == BC_putfield) {
        text_printf(out, "Cannot %s field \"%s\"", opcode == BC_getfield ? "read" : "assign",
                    pool_member_name(pool, instruction->operand)->text);
    } else if (is_named_call(opcode) && opcode != BC_invokestatic &&
               !symbol_is(pool_member_name(pool, instruction->operand), "<init>")) {
        text_printf(out, "Cannot invoke \"");
        print_method(out, pool, instruction->operand);
        text_printf(out, "\"");
    } else {
        return false;
    }
    return true;
}

bool null_message_print(Text *out, const Method *method, int32_t bci)
{
    Analysis analysis = {.method = method, .pool = &method->holder->pool};
    Bytecode failed, producer;
    if (bci < 0 || method->bytecode == NULL || !bytecode_decode(method, bci, &failed) ||
        !print_action(out, analysis.pool, &failed))
        return false;

    /* The reference is the deepest operand of every instruction that needs one. */
    analyze(&analysis, bci);
    int32_t from_top = bytecode_effect(method, &failed).pops - 1;
    Text cause = {0};
    if (find_producer(&analysis, bci, from_top, &producer) &&
        print_operand(&cause, &analysis, bci, from_top, MOST_STEPS, MOST_NESTING))
        text_printf(out, " because %s\"%s\" is null",
                    is_named_call(producer.opcode) ? "the return value of " : "", text_chars(&cause));
    text_release(&cause);
    scratch_release(&analysis.memory);
    return true;
}
