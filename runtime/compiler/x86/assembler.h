/* runtime/compiler/x86/assembler.h: encoding x86-64 instructions.
 *
 * Code goes into one of a few sections, which end up one after another. Jumps take no room until
 * asm_settle() has chosen the short form wherever it reaches. Operands are in Intel's order. */
#pragma once

#include "runtime/compiler/registers/program.h"

enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    R12,
    R13,
    R14,
    R15,
    XMM0,
    XMM15 = XMM0 + 15
};

typedef enum Width { BYTE = 1, WORD = 2, DWORD = 4, QWORD = 8 } Width;

/* Each is beside its negation. */
typedef enum Flags {
    CC_OVERFLOW,
    CC_NO_OVERFLOW,
    CC_BELOW,
    CC_ABOVE_EQUAL,
    CC_EQUAL,
    CC_NOT_EQUAL,
    CC_BELOW_EQUAL,
    CC_ABOVE,
    CC_SIGN,
    CC_NO_SIGN,
    CC_PARITY,
    CC_NO_PARITY,
    CC_LESS,
    CC_GREATER_EQUAL,
    CC_LESS_EQUAL,
    CC_GREATER,
    CC_ALWAYS,
} Flags;

/* The last byte of an opcode, its escape, and its mandatory prefix, the last two as VEX numbers them. */
enum {
    MAP_0F = 1 << 8,
    MAP_0F38 = 2 << 8,
    MAP_0F3A = 3 << 8,
    PREFIX_66 = 1 << 10,
    PREFIX_F3 = 2 << 10,
    PREFIX_F2 = 3 << 10,
    READS_BYTE = 1 << 12,
    VEX_256 = 1 << 13,
};

typedef enum Opcode {
    X86_MOVSXD = 0x63,
    X86_TEST = 0x85,
    X86_XCHG = 0x87,
    X86_STORE = 0x89,
    X86_LOAD = 0x8b,
    X86_LEA = 0x8d,
    X86_CMOV = MAP_0F | 0x40,             /* Plus the Flags. */
    X86_SET = MAP_0F | READS_BYTE | 0x90, /* The same. */
    X86_IMUL = MAP_0F | 0xaf,
    X86_CMPXCHG = MAP_0F | 0xb1,
    X86_MOVZX_BYTE = MAP_0F | READS_BYTE | 0xb6,
    X86_MOVZX_WORD = MAP_0F | 0xb7,
    X86_MOVSX_BYTE = MAP_0F | READS_BYTE | 0xbe,
    X86_MOVSX_WORD = MAP_0F | 0xbf,
    X86_XADD = MAP_0F | 0xc1,
    X86_POPCNT = PREFIX_F3 | MAP_0F | 0xb8,
    X86_TZCNT = PREFIX_F3 | MAP_0F | 0xbc,
    X86_LZCNT = PREFIX_F3 | MAP_0F | 0xbd,

    VEX_ANDN = MAP_0F38 | 0xf2,
    VEX_PDEP = PREFIX_F2 | MAP_0F38 | 0xf5,
    VEX_PEXT = PREFIX_F3 | MAP_0F38 | 0xf5,
    VEX_SHLX = PREFIX_66 | MAP_0F38 | 0xf7,
    VEX_SARX = PREFIX_F3 | MAP_0F38 | 0xf7,
    VEX_SHRX = PREFIX_F2 | MAP_0F38 | 0xf7,
    VEX_RORX = PREFIX_F2 | MAP_0F3A | 0xf0,
    VEX_MOVAPS = MAP_0F | 0x28,
    VEX_UCOMISS = MAP_0F | 0x2e,
    VEX_UCOMISD = PREFIX_66 | MAP_0F | 0x2e,
    VEX_ANDPS = MAP_0F | 0x54,
    VEX_XORPS = MAP_0F | 0x57,
    VEX_MOVD_IN = PREFIX_66 | MAP_0F | 0x6e,
    VEX_MOVD_OUT = PREFIX_66 | MAP_0F | 0x7e,
    VEX_FMADD213 = PREFIX_66 | MAP_0F38 | 0xa9,
    VEX_FMADD231 = PREFIX_66 | MAP_0F38 | 0xb9,
    VEX_CVTPH2PS = PREFIX_66 | MAP_0F38 | 0x13,
    VEX_CVTPS2PH = PREFIX_66 | MAP_0F3A | 0x1d,
    VEX_ROUNDSD = PREFIX_66 | MAP_0F3A | 0x0b,
    VEX_BLENDVPS = PREFIX_66 | MAP_0F3A | 0x4a,
    VEX_BLENDVPD = PREFIX_66 | MAP_0F3A | 0x4b,

    /* These need the prefix that scalar() adds. */
    REAL_LOAD = MAP_0F | 0x10,
    REAL_STORE = MAP_0F | 0x11,
    REAL_FROM_INTEGER = MAP_0F | 0x2a,
    REAL_TRUNCATE = MAP_0F | 0x2c,
    REAL_SQRT = MAP_0F | 0x51,
    REAL_ADD = MAP_0F | 0x58,
    REAL_MUL = MAP_0F | 0x59,
    REAL_RESIZE = MAP_0F | 0x5a,
    REAL_SUB = MAP_0F | 0x5c,
    REAL_DIV = MAP_0F | 0x5e,
    REAL_COMPARE = MAP_0F | 0xc2,
} Opcode;

static inline Opcode scalar(Opcode opcode, Width width)
{
    return opcode | (width == QWORD ? PREFIX_F2 : PREFIX_F3);
}

/* Members of groups that share an opcode. */
typedef enum Alu { ALU_ADD, ALU_OR, ALU_ADC, ALU_SBB, ALU_AND, ALU_SUB, ALU_XOR, ALU_CMP } Alu;
typedef enum Shift { SHIFT_ROL = 0, SHIFT_SHL = 4, SHIFT_SHR = 5, SHIFT_SAR = 7 } Shift;
typedef enum Unary { UNARY_NOT = 2, UNARY_NEG, UNARY_MUL, UNARY_IMUL, UNARY_DIV, UNARY_IDIV } Unary;

enum {
    BYTE_RET = 0xc3,
    BYTE_TRAP = 0xcc,
    BYTE_CALL = 0xe8,
    BYTE_JUMP = 0xe9,
    BYTE_SHORT_JUMP = 0xeb,
    BYTE_LOCK = 0xf0
};

#define CALL_BYTES 5

typedef uint32_t Label; /* Zero is none. */

typedef enum OperandKind {
    OPERAND_REGISTER,
    OPERAND_IMMEDIATE,
    OPERAND_MEMORY,
    OPERAND_LABEL,   /* The memory there. */
    OPERAND_ADDRESS, /* Memory within 2 GiB of the code. */
} OperandKind;

typedef struct Operand {
    uint8_t kind;
    Register base, index; /* Either may be NO_REGISTER. `base` is also the register itself. */
    uint8_t scale_log2;
    int64_t value; /* The immediate, displacement, label or address. */
} Operand;

static inline Operand in_register(Register reg)
{
    return (Operand){OPERAND_REGISTER, reg, NO_REGISTER, 0, 0};
}

static inline Operand immediate(int64_t value)
{
    return (Operand){OPERAND_IMMEDIATE, NO_REGISTER, NO_REGISTER, 0, value};
}

static inline Operand at_index(Register base, Register index, unsigned scale_log2, int64_t displacement)
{
    return (Operand){OPERAND_MEMORY, base, index, (uint8_t)scale_log2, displacement};
}

static inline Operand at(Register base, int64_t displacement)
{
    return at_index(base, NO_REGISTER, 0, displacement);
}

static inline Operand at_label(Label label)
{
    return (Operand){OPERAND_LABEL, NO_REGISTER, NO_REGISTER, 0, label};
}

static inline Operand at_address(const void *address)
{
    return (Operand){OPERAND_ADDRESS, NO_REGISTER, NO_REGISTER, 0, (intptr_t)address};
}

static inline bool is_memory(Operand operand)
{
    return operand.kind >= OPERAND_MEMORY;
}

static inline bool is_register(Operand operand, Register reg)
{
    return operand.kind == OPERAND_REGISTER && operand.base == reg;
}

static inline bool depends_on(Operand operand, Register reg)
{
    return operand.base == reg || operand.index == reg;
}

static inline bool fits_32_bits(int64_t value)
{
    return value == (int32_t)value;
}

typedef enum SectionName {
    SECTION_MAIN,
    SECTION_SLOW,
    SECTION_EXITS,
    SECTION_DATA,
    SECTION_COUNT
} SectionName;

typedef struct Section {
    VECTOR(uint8_t) bytes;
    VECTOR(struct Fixup) fixups;
    uint32_t start;
} Section;

typedef struct Literal {
    uint64_t bits;
    Label label;
} Literal;

/* A test that the next instruction may make unnecessary: see asm_test_unless_accessed(). */
typedef struct Probation {
    Label exit; /* Zero if there is no such test. */
    Operand start;
    uint32_t before, after; /* In the main section's `bytes`. */
} Probation;

/* A zeroed one is ready. */
typedef struct Assembler {
    Section sections[SECTION_COUNT];
    SectionName current;
    VECTOR(struct Place) labels;
    Probation probation;
    Literal literals[32]; /* A cache. */
} Assembler;

/* Returns the section that was current. */
static inline SectionName asm_enter(Assembler *a, SectionName section)
{
    SectionName previous = a->current;
    a->current = section;
    return previous;
}

Label asm_label(Assembler *a);
void asm_bind(Assembler *a, Label label);
Label asm_here(Assembler *a);

/* Eight bytes of data, of which sixteen may be read. */
Operand asm_literal(Assembler *a, uint64_t bits);

Operand asm_data(Assembler *a, const void *bytes, unsigned size); /* The size is 8, 16 or 32. */

/* Eight bytes with the address of `target`. */
void asm_table_entry(Assembler *a, Label target);

void asm_bytes(Assembler *a, uint64_t bits, unsigned count);
void asm_align(Assembler *a, unsigned alignment, unsigned most_padding);

/* With the width BYTE, `opcode` is the one for a wider operand. */
void asm_op(Assembler *a, Opcode opcode, Width width, Register reg, Operand operand);

/* `second` is the extra operand that VEX has, or NO_REGISTER. `is_wide` is its bit W. */
void asm_vex(Assembler *a, Opcode opcode, bool is_wide, Register reg, Register second, Operand operand);
void asm_vex_immediate(Assembler *a, Opcode opcode, bool is_wide, Register reg, Register second,
                       Operand operand, uint8_t value);

/* These take general registers. At most one operand is in memory, and only a move to a register takes an
 * immediate of 64 bits. A move leaves the flags alone. */
void asm_move(Assembler *a, Width width, Operand to, Operand from);
void asm_alu(Assembler *a, Alu operation, Width width, Operand left, Operand right);
void asm_test(Assembler *a, Width width, Operand left, Operand right);

void asm_shift(Assembler *a, Shift shift, Width width, Register reg, unsigned distance);
void asm_unary(Assembler *a, Unary operation, Width width, Operand operand);
void asm_multiply(Assembler *a, Width width, Register result, Operand left, int32_t right);
void asm_rotate_left_by_cl(Assembler *a, Width width, Register reg);
void asm_swap_bytes(Assembler *a, Width width, Register reg);
void asm_extend_into_rdx(Assembler *a, Width width);
void asm_push(Assembler *a, Register reg);
void asm_pop(Assembler *a, Register reg);

void asm_jump(Assembler *a, Flags flags, Label target);

/* Jumps to `exit` if the index register of `start` is zero. But if the very next instruction accesses the
 * page at `start`, and so would fault instead, the test is taken out again and `exit` is bound to that
 * instruction. */
void asm_test_unless_accessed(Assembler *a, Operand start, Label exit);
bool asm_is_bound(const Assembler *a, Label label);

void asm_jump_to(Assembler *a, Flags flags, const void *target);

/* A short jump to `distance` bytes before the code. Only instructions of a fixed size may precede it. */
void asm_jump_before_start(Assembler *a, Flags flags, unsigned distance);
void asm_jump_through(Assembler *a, Operand target);

/* The target is at_label() or at_address(), and is the code there. */
void asm_call(Assembler *a, Operand target);
void asm_call_through(Assembler *a, Operand target);

/* The same, with its distance inside an aligned word, so that one store changes it. */
void asm_patchable_call(Assembler *a, Operand target);

/* Fixes every size and offset, and returns the size of the whole. */
uint32_t asm_settle(Assembler *a);
uint32_t asm_offset(const Assembler *a, Label label);

/* Writes settled code that will run at `address`, to `out`. */
void asm_write(const Assembler *a, uint8_t *out, const uint8_t *address);
void asm_release(Assembler *a);

static inline void asm_load(Assembler *a, Width width, Register to, Operand from)
{
    asm_move(a, width, in_register(to), from);
}

static inline void asm_store(Assembler *a, Width width, Operand to, Register from)
{
    asm_move(a, width, to, in_register(from));
}

static inline void asm_load_address(Assembler *a, Register to, const void *address)
{
    asm_load(a, QWORD, to, immediate((intptr_t)address));
}

static inline void asm_compute(Assembler *a, Alu operation, Width width, Register left, Operand right)
{
    asm_alu(a, operation, width, in_register(left), right);
}

static inline void asm_jump_if_zero(Assembler *a, Width width, Register reg, Label target)
{
    asm_test(a, width, in_register(reg), in_register(reg));
    asm_jump(a, CC_EQUAL, target);
}
