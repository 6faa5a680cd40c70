/* runtime/compiler/x86/assembler.c: encoding x86-64 instructions (Intel's manual, volume 2, chapter 2). */
#include "runtime/compiler/x86/assembler.h"

#include <stdlib.h>
#include <string.h>

typedef enum FixupKind {
    FIXUP_JUMP, /* These three add `size` bytes of their own. */
    FIXUP_ALIGN,
    FIXUP_ALIGN_CALL,
    FIXUP_TO_LABEL, /* These three fill in the bytes that follow. */
    FIXUP_TO_ADDRESS,
    FIXUP_TABLE_ENTRY,
} FixupKind;

typedef struct Fixup {
    uint32_t at;    /* In the section's `bytes`. */
    uint32_t added; /* By the section's fixups up to and with this one. */
    uint8_t kind, size;
    uint8_t detail; /* A jump's Flags, the most padding, or the bytes from `at` to the instruction's end. */
    Label label;
    intptr_t subject; /* The address or the alignment. */
} Fixup;

typedef struct Place {
    uint32_t at, fixups_before;
    SectionName section;
} Place;

#define LONGEST_PIECE 32 /* Of data, or an instruction with the bytes that put() writes beyond it. */
#define SHORT_JUMP_BYTES 2
#define SMALLEST_PAGE 4096

static bool fits_8_bits(int64_t value)
{
    return value == (int8_t)value;
}

/* Returns where the next instruction goes, which end() then closes. */
static uint8_t *begin(Assembler *a)
{
    Section *section = &a->sections[a->current];
    if (unlikely(section->bytes.count + LONGEST_PIECE > section->bytes.capacity)) {
        section->bytes.capacity = MAX_OF(section->bytes.capacity, KIB);
        section->bytes.items = vector_grow(section->bytes.items, &section->bytes.capacity, 1);
    }
    return section->bytes.items + section->bytes.count;
}

static void end(Assembler *a, const uint8_t *next)
{
    a->sections[a->current].bytes.count = (size_t)(next - a->sections[a->current].bytes.items);
}

static uint8_t *put(uint8_t *next, uint64_t bits, unsigned count)
{
    memcpy(next, &bits, sizeof bits);
    return next + count;
}

void asm_bytes(Assembler *a, uint64_t bits, unsigned count)
{
    end(a, put(begin(a), bits, count));
}

static void add_fixup(Assembler *a, Fixup fixup)
{
    Section *section = &a->sections[a->current];
    if (a->current == SECTION_MAIN)
        a->probation.exit = 0;
    fixup.at = (uint32_t)section->bytes.count;
    vector_push(&section->fixups, fixup);
}

Label asm_label(Assembler *a)
{
    vector_push(&a->labels, (Place){.section = SECTION_COUNT});
    return (Label)a->labels.count;
}

bool asm_is_bound(const Assembler *a, Label label)
{
    return a->labels.items[label - 1].section != SECTION_COUNT;
}

void asm_bind(Assembler *a, Label label)
{
    if (a->current == SECTION_MAIN)
        a->probation.exit = 0;
    const Section *section = &a->sections[a->current];
    a->labels.items[label - 1] =
        (Place){(uint32_t)section->bytes.count, (uint32_t)section->fixups.count, a->current};
}

Label asm_here(Assembler *a)
{
    Label label = asm_label(a);
    asm_bind(a, label);
    return label;
}

void asm_align(Assembler *a, unsigned alignment, unsigned most_padding)
{
    add_fixup(a, (Fixup){.kind = FIXUP_ALIGN,
                         .size = (uint8_t)most_padding,
                         .detail = (uint8_t)most_padding,
                         .subject = alignment});
}

Operand asm_data(Assembler *a, const void *bytes, unsigned size)
{
    SectionName previous = asm_enter(a, SECTION_DATA);
    asm_align(a, size, size - 1);
    Label label = asm_here(a);
    end(a, (uint8_t *)memcpy(begin(a), bytes, size) + size);
    asm_enter(a, previous);
    return at_label(label);
}

Operand asm_literal(Assembler *a, uint64_t bits)
{
    Literal *literal = &a->literals[(bits * UINT64_C(0x9e3779b97f4a7c15) >> 32) % COUNT_OF(a->literals)];
    if (literal->label == 0 || literal->bits != bits)
        *literal = (Literal){bits, (Label)asm_data(a, &bits, sizeof bits).value};
    return at_label(literal->label);
}

void asm_table_entry(Assembler *a, Label target)
{
    add_fixup(a, (Fixup){.kind = FIXUP_TABLE_ENTRY, .label = target});
    asm_bytes(a, 0, sizeof(uint64_t));
}

/* Four bytes with the distance to `target` from the end of an instruction that has `trailing` more. */
static uint8_t *put_distance(Assembler *a, uint8_t *next, Operand target, unsigned trailing)
{
    end(a, next);
    add_fixup(a, (Fixup){.kind = target.kind == OPERAND_LABEL ? FIXUP_TO_LABEL : FIXUP_TO_ADDRESS,
                         .detail = (uint8_t)(4 + trailing),
                         .label = (Label)target.value,
                         .subject = target.value});
    return put(next, 0, 4);
}

/* The ModR/M byte and all that follows it. */
static void put_operands(Assembler *a, uint8_t *next, Register reg, Operand operand, int64_t value,
                         unsigned value_size)
{
    unsigned middle = (reg & 7U) << 3, base = operand.base & 7U;
    if (operand.kind == OPERAND_REGISTER) {
        *next++ = (uint8_t)(0xc0 | middle | base);
    } else if (operand.kind != OPERAND_MEMORY) {
        vm_assert(operand.kind != OPERAND_IMMEDIATE);
        *next++ = (uint8_t)(middle | RBP);
        next = put_distance(a, next, operand, value_size);
    } else {
        vm_assert(fits_32_bits(operand.value));
        unsigned mode = operand.value == 0 && base != RBP ? 0 : fits_8_bits(operand.value) ? 0x40 : 0x80;
        unsigned size = mode == 0 ? 0 : mode == 0x40 ? 1 : 4;
        if (operand.base == NO_REGISTER) {
            mode = 0;
            base = RBP;
            size = 4;
        }
        if (operand.index != NO_REGISTER || operand.base == NO_REGISTER || base == RSP) {
            unsigned index = operand.index == NO_REGISTER ? RSP : operand.index & 7U;
            *next++ = (uint8_t)(mode | middle | RSP);
            *next++ = (uint8_t)((unsigned)operand.scale_log2 << 6 | index << 3 | base);
        } else {
            *next++ = (uint8_t)(mode | middle | base);
        }
        next = put(next, (uint64_t)operand.value, size);
    }
    end(a, put(next, (uint64_t)value, value_size));
}

void asm_test_unless_accessed(Assembler *a, Operand start, Label exit)
{
    const Section *section = &a->sections[SECTION_MAIN];
    uint32_t before = (uint32_t)section->bytes.count;
    asm_jump_if_zero(a, DWORD, start.index, exit);
    a->probation = (Probation){exit, start, before, (uint32_t)section->bytes.count};
}

/* An instruction is about to access `operand`. */
static void end_probation(Assembler *a, Operand operand)
{
    Section *section = &a->sections[SECTION_MAIN];
    Probation test = a->probation;
    if (test.exit == 0 || a->current != SECTION_MAIN || section->bytes.count != test.after ||
        operand.kind != OPERAND_MEMORY || operand.base != test.start.base ||
        operand.index != test.start.index || operand.scale_log2 != test.start.scale_log2 ||
        (uint64_t)(operand.value - test.start.value) >= SMALLEST_PAGE)
        return;
    section->bytes.count = test.before;
    section->fixups.count--;
    asm_bind(a, test.exit);
}

static unsigned high_bit(Register reg)
{
    return reg != NO_REGISTER && (reg & 8) != 0;
}

/* The bits R, X and B. */
static unsigned extensions(Register reg, Operand operand)
{
    return high_bit(reg) << 2 | high_bit(operand.index) << 1 | high_bit(operand.base);
}

static void encode(Assembler *a, unsigned opcode, Width width, Register reg, Operand operand, int64_t value,
                   unsigned value_size)
{
    static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2};
    if (opcode != X86_LEA)
        end_probation(a, operand);
    uint8_t *next = begin(a);
    if (width == WORD)
        *next++ = 0x66;
    if ((opcode >> 10 & 3) != 0)
        *next++ = prefixes[opcode >> 10 & 3];

    /* Without a REX prefix, byte registers 4 to 7 are the second bytes of the first four. */
    bool names_byte = (width == BYTE && value_size == 0 && reg >= RSP) ||
                      ((width == BYTE || (opcode & READS_BYTE) != 0) && operand.kind == OPERAND_REGISTER &&
                       operand.base >= RSP);
    unsigned rex = (width == QWORD ? 8 : 0) | extensions(reg, operand);
    if (rex != 0 || names_byte)
        *next++ = (uint8_t)(0x40 | rex);
    if ((opcode & (MAP_0F | MAP_0F38)) != 0)
        *next++ = 0x0f;
    if ((opcode & MAP_0F38) != 0)
        *next++ = 0x38;
    *next++ = (uint8_t)(width == BYTE ? opcode & ~1U : opcode);
    put_operands(a, next, reg, operand, value, value_size);
}

void asm_op(Assembler *a, Opcode opcode, Width width, Register reg, Operand operand)
{
    encode(a, opcode, width, reg, operand, 0, 0);
}

static uint8_t *put_vex(Assembler *a, unsigned opcode, bool is_wide, Register reg, Register second,
                        Operand operand)
{
    end_probation(a, operand);
    uint8_t *next = begin(a);
    unsigned inverted = ~extensions(reg, operand) & 7, map = opcode >> 8 & 3;
    unsigned last = (second == NO_REGISTER ? 15 : ~second & 15U) << 3 | ((opcode & VEX_256) != 0 ? 4 : 0) |
                    (opcode >> 10 & 3);
    if (map == 1 && !is_wide && (inverted & 3) == 3) {
        *next++ = 0xc5;
        *next++ = (uint8_t)((inverted & 4) << 5 | last);
    } else {
        *next++ = 0xc4;
        *next++ = (uint8_t)(inverted << 5 | map);
        *next++ = (uint8_t)((is_wide ? 0x80 : 0) | last);
    }
    *next++ = (uint8_t)opcode;
    return next;
}

void asm_vex(Assembler *a, Opcode opcode, bool is_wide, Register reg, Register second, Operand operand)
{
    put_operands(a, put_vex(a, opcode, is_wide, reg, second, operand), reg, operand, 0, 0);
}

void asm_vex_immediate(Assembler *a, Opcode opcode, bool is_wide, Register reg, Register second,
                       Operand operand, uint8_t value)
{
    put_operands(a, put_vex(a, opcode, is_wide, reg, second, operand), reg, operand, value, 1);
}

/* For the instructions that have their register in the opcode's last byte. */
static void encode_short(Assembler *a, unsigned opcode, Width width, Register reg)
{
    if (width == QWORD || high_bit(reg))
        asm_bytes(a, (width == QWORD ? 0x48U : 0x40U) | high_bit(reg), 1);
    if ((opcode & MAP_0F) != 0)
        asm_bytes(a, 0x0f, 1);
    asm_bytes(a, opcode | (reg & 7U), 1);
}

void asm_move(Assembler *a, Width width, Operand to, Operand from)
{
    if (from.kind == OPERAND_IMMEDIATE) {
        bool is_unsigned = width == DWORD || from.value == (uint32_t)from.value;
        if (to.kind == OPERAND_REGISTER && (is_unsigned || !fits_32_bits(from.value))) {
            width = is_unsigned ? DWORD : QWORD;
            encode_short(a, 0xb8, width, to.base);
            asm_bytes(a, (uint64_t)from.value, width);
        } else {
            encode(a, 0xc7, width, 0, to, from.value, MIN_OF(width, DWORD));
        }
    } else if (to.kind == OPERAND_REGISTER) {
        asm_op(a, X86_LOAD, width, to.base, from);
    } else {
        asm_op(a, X86_STORE, width, from.base, to);
    }
}

void asm_alu(Assembler *a, Alu operation, Width width, Operand left, Operand right)
{
    if (right.kind == OPERAND_IMMEDIATE) {
        if (width != BYTE && fits_8_bits(right.value))
            encode(a, 0x83, width, (Register)operation, left, right.value, 1);
        else
            encode(a, 0x81, width, (Register)operation, left, right.value, MIN_OF(width, DWORD));
    } else if (left.kind == OPERAND_REGISTER) {
        encode(a, 8 * operation + 3, width, left.base, right, 0, 0);
    } else {
        encode(a, 8 * operation + 1, width, right.base, left, 0, 0);
    }
}

void asm_test(Assembler *a, Width width, Operand left, Operand right)
{
    if (right.kind == OPERAND_IMMEDIATE)
        encode(a, 0xf7, width, 0, left, right.value, MIN_OF(width, DWORD));
    else if (right.kind == OPERAND_REGISTER)
        asm_op(a, X86_TEST, width, right.base, left);
    else
        asm_op(a, X86_TEST, width, left.base, right);
}

void asm_shift(Assembler *a, Shift shift, Width width, Register reg, unsigned distance)
{
    if (distance != 0)
        encode(a, distance == 1 ? 0xd1 : 0xc1, width, (Register)shift, in_register(reg), distance,
               distance == 1 ? 0 : 1);
}

void asm_unary(Assembler *a, Unary operation, Width width, Operand operand)
{
    encode(a, 0xf7, width, (Register)operation, operand, 0, 0);
}

void asm_multiply(Assembler *a, Width width, Register result, Operand left, int32_t right)
{
    encode(a, fits_8_bits(right) ? 0x6b : 0x69, width, result, left, right, fits_8_bits(right) ? 1 : 4);
}

void asm_rotate_left_by_cl(Assembler *a, Width width, Register reg)
{
    encode(a, 0xd3, width, SHIFT_ROL, in_register(reg), 0, 0);
}

void asm_swap_bytes(Assembler *a, Width width, Register reg)
{
    encode_short(a, MAP_0F | 0xc8, width, reg);
}

void asm_extend_into_rdx(Assembler *a, Width width)
{
    encode_short(a, 0x99, width, 0);
}

void asm_push(Assembler *a, Register reg)
{
    encode_short(a, 0x50, DWORD, reg);
}

void asm_pop(Assembler *a, Register reg)
{
    encode_short(a, 0x58, DWORD, reg);
}

void asm_jump(Assembler *a, Flags flags, Label target)
{
    add_fixup(
        a, (Fixup){.kind = FIXUP_JUMP, .size = SHORT_JUMP_BYTES, .detail = (uint8_t)flags, .label = target});
}

static uint8_t *put_long_jump(uint8_t *next, Flags flags)
{
    if (flags != CC_ALWAYS)
        *next++ = 0x0f;
    *next++ = (uint8_t)(flags == CC_ALWAYS ? BYTE_JUMP : 0x80 | flags);
    return next;
}

void asm_jump_to(Assembler *a, Flags flags, const void *target)
{
    end(a, put_distance(a, put_long_jump(begin(a), flags), at_address(target), 0));
}

void asm_jump_before_start(Assembler *a, Flags flags, unsigned distance)
{
    uint8_t back = (uint8_t)(0 - (distance + a->sections[SECTION_MAIN].bytes.count + SHORT_JUMP_BYTES));
    asm_bytes(a, 0x70U | flags | (unsigned)back << 8, SHORT_JUMP_BYTES);
}

void asm_jump_through(Assembler *a, Operand target)
{
    encode(a, 0xff, DWORD, 4, target, 0, 0);
}

void asm_call(Assembler *a, Operand target)
{
    end(a, put_distance(a, put(begin(a), BYTE_CALL, 1), target, 0));
}

void asm_call_through(Assembler *a, Operand target)
{
    encode(a, 0xff, DWORD, 2, target, 0, 0);
}

void asm_patchable_call(Assembler *a, Operand target)
{
    add_fixup(a, (Fixup){.kind = FIXUP_ALIGN_CALL, .size = 3});
    asm_call(a, target);
}

uint32_t asm_offset(const Assembler *a, Label label)
{
    const Place *place = &a->labels.items[label - 1];
    vm_assert(place->section != SECTION_COUNT);
    const Section *section = &a->sections[place->section];
    return section->start + place->at +
           (place->fixups_before == 0 ? 0 : section->fixups.items[place->fixups_before - 1].added);
}

static uint8_t padding_at(const Fixup *fixup, uint32_t offset)
{
    if (fixup->kind == FIXUP_ALIGN_CALL) {
        uint32_t distance = (offset + 1) % 8;
        return (uint8_t)(distance > 4 ? 8 - distance : 0);
    }
    size_t padding = align_up(offset, (size_t)fixup->subject) - offset;
    return (uint8_t)(padding <= fixup->detail ? padding : 0);
}

/* Until it is the last time, padding counts in full, so that a jump that reaches will always reach. */
static uint32_t add_up(Assembler *a, bool is_last_time)
{
    uint32_t size = 0;
    for (Section *section = a->sections; section != a->sections + SECTION_COUNT; section++) {
        uint32_t added = 0;
        section->start = size;
        for (size_t index = 0; index < section->fixups.count; index++) {
            Fixup *fixup = &section->fixups.items[index];
            if (is_last_time && (fixup->kind == FIXUP_ALIGN || fixup->kind == FIXUP_ALIGN_CALL))
                fixup->size = padding_at(fixup, size + fixup->at + added);
            fixup->added = added += fixup->size;
        }
        size += (uint32_t)section->bytes.count + added;
    }
    return size;
}

static bool lengthen_jumps(Assembler *a)
{
    bool changed = false;
    for (Section *section = a->sections; section != a->sections + SECTION_COUNT; section++) {
        for (size_t index = 0; index < section->fixups.count; index++) {
            Fixup *fixup = &section->fixups.items[index];
            if (fixup->kind == FIXUP_JUMP && fixup->size == SHORT_JUMP_BYTES &&
                !fits_8_bits((int64_t)asm_offset(a, fixup->label) -
                             (section->start + fixup->at + fixup->added))) {
                fixup->size = fixup->detail == CC_ALWAYS ? 5 : 6;
                changed = true;
            }
        }
    }
    return changed;
}

uint32_t asm_settle(Assembler *a)
{
    do
        add_up(a, false);
    while (lengthen_jumps(a));
    return add_up(a, true);
}

static void write_padding(uint8_t *out, unsigned size)
{
    static const uint64_t nops[] = {0,        0x90,       0x9066,   0x1f0f,  0x401f0f,
                                    0x441f0f, 0x441f0f66, 0x801f0f, 0x841f0f};
    for (unsigned part; size > 0; size -= part, out += part) {
        part = MIN_OF(size, 8);
        memcpy(out, &nops[part], part);
    }
}

static void write_distance(uint8_t *out, int64_t distance)
{
    vm_check(fits_32_bits(distance));
    memcpy(out, &distance, sizeof(int32_t));
}

static void write_fixup(const Assembler *a, const Fixup *fixup, uint8_t *out, int64_t offset,
                        const uint8_t *address)
{
    uint8_t *here = out + offset;
    switch (fixup->kind) {
    case FIXUP_JUMP: {
        int64_t distance = asm_offset(a, fixup->label) - (offset + fixup->size);
        if (fixup->size == SHORT_JUMP_BYTES) {
            here[0] = fixup->detail == CC_ALWAYS ? BYTE_SHORT_JUMP : 0x70 | fixup->detail;
            here[1] = (uint8_t)distance;
        } else {
            write_distance(put_long_jump(here, fixup->detail), distance);
        }
        break;
    }
    case FIXUP_TO_LABEL:
        write_distance(here, asm_offset(a, fixup->label) - (offset + fixup->detail));
        break;
    case FIXUP_TO_ADDRESS:
        write_distance(here, fixup->subject - ((intptr_t)address + offset + fixup->detail));
        break;
    case FIXUP_TABLE_ENTRY:
        put(here, (uintptr_t)address + asm_offset(a, fixup->label), sizeof(uint64_t));
        break;
    default:
        write_padding(here, fixup->size);
    }
}

void asm_write(const Assembler *a, uint8_t *out, const uint8_t *address)
{
    for (const Section *section = a->sections; section != a->sections + SECTION_COUNT; section++) {
        /* Backward, so that the bytes which a fixup fills in have been copied before it. */
        size_t until = section->bytes.count;
        for (size_t index = section->fixups.count; index-- > 0;) {
            const Fixup *fixup = &section->fixups.items[index];
            uint32_t after = section->start + fixup->at + fixup->added;
            if (until > fixup->at)
                memcpy(out + after, section->bytes.items + fixup->at, until - fixup->at);
            write_fixup(a, fixup, out, after - fixup->size, address);
            until = fixup->at;
        }
        if (until > 0)
            memcpy(out + section->start, section->bytes.items, until);
    }
}

void asm_release(Assembler *a)
{
    for (Section *section = a->sections; section != a->sections + SECTION_COUNT; section++) {
        free(section->bytes.items);
        free(section->fixups.items);
    }
    free(a->labels.items);
}
