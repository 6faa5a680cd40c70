/* lab/explore/machine/places.c: a table with a word for every instruction, filled at first use. The explorer
 * runs the exact translation, which is never replaced. */
#include "lab/explore/machine/places.h"

#include "core/opcodes.h"
#include "core/prefix.h"
#include "gc/side_table.h"
#include "lab/explore/machine/machine.h"
#include "lab/jdk_rules.h"
#include "lab/lab.h"
#include "runtime/interpreter/code.h"
#include "runtime/resolve.h"

enum {
    PLACE_KNOWN = 1 << 5,
    PLACE_IN_JDK = 1 << 6,
    PLACE_FORWARDS = 1 << 7, /* It acts for its caller. */
    INHERITED = PLACE_QUIET | PLACE_TRUSTED | PLACE_EXCUSED,
};

#define NAME_COUNT (UINT32_C(1) << (32 - PLACE_NAME_SHIFT))
#define METADATA_GRAIN 8

static uint32_t *notes;
static uint8_t *racy_names;
static VECTOR(uint32_t) suspects;

enum { NAME_IS_RACY = 1, NAME_IS_SUSPECT };

void places_create(void)
{
    notes = side_table_create(((size_t)UINT32_MAX + 1) / METADATA_GRAIN * sizeof *notes);
    racy_names = side_table_create(NAME_COUNT);
}

uint32_t *method_note(const Method *method)
{
    return &notes[metadata_offset(method) / METADATA_GRAIN];
}

static unsigned traits_of_jdk_method(const Method *method)
{
    const Class *holder = method->holder;
    unsigned traits = PLACE_IN_JDK;
    if (method->bytecode == NULL || starts_with(holder->name->text, "java/lang/invoke/VarHandle") ||
        starts_with(holder->name->text, "java/lang/invoke/LambdaForm$") ||
        symbol_is(holder->name, "jdk/internal/misc/Unsafe") || symbol_is(holder->name, "sun/misc/Unsafe"))
        return traits | PLACE_FORWARDS;
    if (jdk_rule_applies(RULE_HEARD, holder, method->name))
        return 0; /* Like the user's code, it inherits nothing. */
    traits |= jdk_rule_applies(RULE_QUIET, holder, method->name) ? PLACE_QUIET : 0;
    traits |= jdk_rule_applies(RULE_RACY_CODE, holder, method->name) ? PLACE_EXCUSED | PLACE_TRUSTED : 0;
    traits |= jdk_rule_applies(RULE_RACY_FIELD, holder, method->name) ? PLACE_TRUSTED : 0;
    return traits | (jdk_rule_applies(RULE_STRONG, holder, method->name) ? PLACE_STRONG : 0);
}

static bool accesses_final_field(const Method *method, int32_t bci)
{
    Bytecode bytecode;
    if (method->bytecode == NULL || !bytecode_decode(method, bci, &bytecode) ||
        (bytecode.opcode != BC_getfield && bytecode.opcode != BC_putfield))
        return false;
    const Field *field = resolved_field(method->holder, (unsigned)bytecode.operand);
    return field != NULL && (field->access & ACC_FINAL) != 0;
}

static NOINLINE Place describe(const Code *code, const Instruction *pc)
{
    const Method *method = code->method;
    int32_t bci = code_info(code, pc)->bci;
    const char *holder = method->holder->name->text;
    size_t stable_length =
        (method->holder->traits & CLASS_HIDDEN) != 0 ? strcspn(holder, "$+") : strlen(holder);
    uint64_t hash = hash_bytes((uint64_t)bci, holder, stable_length);
    hash = hash_bytes(hash, method->name->text, method->name->length);
    hash = hash_bytes(hash, method->descriptor->text, method->descriptor->length);

    unsigned traits = PLACE_KNOWN | (accesses_final_field(method, bci) ? PLACE_FINAL : 0);
    if (lab_is_jdk_class(method->holder))
        traits |= traits_of_jdk_method(method);
    else if (method->bytecode == NULL)
        traits |= PLACE_IN_JDK | PLACE_FORWARDS;
    return (Place)hash << PLACE_NAME_SHIFT | traits;
}

ALWAYS_INLINE Place place_of(const Frame *frame, const Instruction *pc)
{
    if (frame_is_entry(frame))
        return PLACE_IN_JDK | PLACE_FORWARDS;
    uint32_t *note = &notes[metadata_offset(pc) / METADATA_GRAIN];
    if (unlikely(*note == 0))
        *note = describe(frame_code(frame), pc);
    return *note;
}

/* The traits of JDK code pass to the JDK code that it calls, and stop at the user's. */
Place place_here(const Thread *thread)
{
    Place here = 0;
    const Instruction *pc = thread->pc;
    for (const Frame *frame = thread->frame; frame != NULL;
         pc = frame->caller_pc, frame = frame_caller(frame)) {
        Place place = place_of(frame, pc);
        if (here != 0)
            here |= place & INHERITED;
        else if ((place & PLACE_FORWARDS) == 0)
            here = place;
        if ((place & PLACE_IN_JDK) == 0 || (place & PLACE_QUIET) != 0)
            break;
    }
    return here;
}

bool place_is_racy(Place place)
{
    return racy_names[place_name(place)] == NAME_IS_RACY;
}

void place_suspect(Place place)
{
    if (racy_names[place_name(place)] == 0) {
        racy_names[place_name(place)] = NAME_IS_SUSPECT;
        vector_push(&suspects, place_name(place));
    }
}

bool places_have_suspects(void)
{
    return suspects.count != 0;
}

static void settle_suspects(uint8_t standing)
{
    while (suspects.count > 0)
        racy_names[suspects.items[--suspects.count]] = standing;
}

size_t places_confirm_suspects(void)
{
    size_t count = suspects.count;
    settle_suspects(NAME_IS_RACY);
    return count;
}

void places_drop_suspects(void)
{
    settle_suspects(0);
}

uint64_t run_stack_hash(ThreadIndex index)
{
    const Thread *thread = machine.actors[index]->thread;
    uint64_t hash = 0;
    const Instruction *pc = thread->pc;
    for (const Frame *frame = thread->frame; frame != NULL;
         pc = frame->caller_pc, frame = frame_caller(frame))
        hash = hash_mix(hash, place_name(place_of(frame, pc)));
    return hash;
}
