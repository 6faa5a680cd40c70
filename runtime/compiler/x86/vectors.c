/* runtime/compiler/x86/vectors.c: a VECTOR_LOOP in AVX2.
 *
 * The whole loop is one step, which clobbers the registers that it needs. So the allocator knows nothing of
 * vectors, and none is ever live at a site. */
#include "runtime/compiler/ir/vector_loop.h"
#include "runtime/compiler/x86/generator.h"

#include <string.h>

#define TURN R13 /* The turns that are done, times the direction. */
#define TURN_COUNT R12
#define SPARE REAL_SCRATCH
#define OTHER_SPARE (XMM15 - 1)
#define HALF_BYTES (VECTOR_BYTES / 2)
#define VZEROUPPER 0x77f8c5

static const Register stream_registers[MOST_STREAMS] = {R11, R10, R9, R8, RDI, RBP};

#define PACKED(last_byte) (PREFIX_66 | MAP_0F | (last_byte))
#define PACKED_38(last_byte) (PREFIX_66 | MAP_0F38 | (last_byte))
#define PACKED_3A(last_byte) (PREFIX_66 | MAP_0F3A | (last_byte))

enum {
    PAND = PACKED(0xdb),
    POR = PACKED(0xeb),
    PXOR = PACKED(0xef),
    PADDQ = PACKED(0xd4),
    PMULUDQ = PACKED(0xf4),
    PMULDQ = PACKED_38(0x28),
    PABSD = PACKED_38(0x1e),
    PCMPEQD = PACKED(0x76),
    PCMPEQQ = PACKED_38(0x29),
    PCMPGTD = PACKED(0x66),
    PCMPGTQ = PACKED_38(0x37),
    PSHUFB = PACKED_38(0x00),
    PSHUFD = PACKED(0x70),
    PSHIFTD = PACKED(0x72), /* By an immediate. The register field says which way. */
    PSHIFTQ = PACKED(0x73),
    PSLLVD = PACKED_38(0x47),
    PSRAVD = PACKED_38(0x46),
    PSRLVD = PACKED_38(0x45),
    PMOVSXDQ = PACKED_38(0x25),
    PBLENDVB = PACKED_3A(0x4c),
    PERMQ = PACKED_3A(0x00),
    EXTRACTI128 = PACKED_3A(0x39),
    FMADD231P = PACKED_38(0xb8),
    CVTDQ2PS = MAP_0F | 0x5b,
    CVTDQ2PD = PREFIX_F3 | MAP_0F | 0xe6,
};

typedef enum Direction { RIGHT_LOGICAL = 2, RIGHT_ARITHMETIC = 4, LEFT = 6 } Direction;

typedef struct Lanes {
    Generator *g;
    const IrNode *node;
    const VectorLoop *loop;
} Lanes;

static Register vector_register(unsigned number)
{
    return (Register)(OTHER_SPARE - 1 - number);
}

static void select_vector_loop(Generator *g, const IrNode *node)
{
    const VectorLoop *loop = node->subject_address;
    g->step->clobbered = register_bit(TURN) | register_bit(TURN_COUNT) | register_bit(OTHER_SPARE);
    for (unsigned index = 0; index < loop->stream_count; index++)
        g->step->clobbered |= register_bit(stream_registers[index]);
    for (unsigned index = 0; index < loop->register_count; index++)
        g->step->clobbered |= register_bit(vector_register(index));
    for (unsigned index = 0; index < node->input_count; index++) {
        if (!ir_is_constant(node->inputs[index]))
            use_value(g, node->inputs[index], NEED_NOTHING);
    }
}

static Width lane_width(const Lanes *l, JavaType type)
{
    return l->loop->narrow_bytes != 0 ? l->loop->narrow_bytes : type_width(type);
}

/* Beside longs or doubles, ints and floats fill only half a register. */
static Opcode sized(const Lanes *l, unsigned opcode, JavaType type)
{
    return lane_width(l, type) * l->loop->lanes == VECTOR_BYTES ? opcode | VEX_256 : opcode;
}

static void emit(const Lanes *l, unsigned opcode, JavaType type, Register result, Register left,
                 Operand right)
{
    asm_vex(l->g->a, sized(l, opcode, type), false, result, left, right);
}

static void shift(const Lanes *l, Direction direction, JavaType type, Register result, Register input,
                  int distance)
{
    asm_vex_immediate(l->g->a, sized(l, type == TYPE_LONG ? PSHIFTQ : PSHIFTD, type), false,
                      (Register)direction, result, in_register(input), (uint8_t)distance);
}

/* Lane n is `first` + n * `step`. */
static Operand series(const Lanes *l, Width width, uint64_t first, uint64_t step)
{
    uint8_t bytes[VECTOR_BYTES];
    for (unsigned offset = 0; offset < VECTOR_BYTES; offset += width, first += step)
        memcpy(bytes + offset, &first, width);
    return asm_data(l->g->a, bytes, sizeof bytes);
}

static const VectorStep *input_of(const Lanes *l, const VectorStep *step, unsigned index)
{
    return &l->loop->steps[step->inputs[index]];
}

static Register input_register(const Lanes *l, const VectorStep *step, unsigned index)
{
    return vector_register(input_of(l, step, index)->reg);
}

static unsigned for_reals(Opcode opcode, JavaType type)
{
    return type == TYPE_DOUBLE ? opcode | PREFIX_66 : opcode;
}

static unsigned binary_opcode(IrOperation operation, JavaType type, Width width)
{
    /* By the logarithm of the width. */
    static const uint16_t for_integers[][4] = {
        [IR_ADD] = {PACKED(0xfc), PACKED(0xfd), PACKED(0xfe), PADDQ},
        [IR_SUB] = {PACKED(0xf8), PACKED(0xf9), PACKED(0xfa), PACKED(0xfb)},
        [IR_MUL] = {0, PACKED(0xd5), PACKED_38(0x40), PMULDQ},
        [IR_AND] = {PAND, PAND, PAND, PAND},
        [IR_OR] = {POR, POR, POR, POR},
        [IR_XOR] = {PXOR, PXOR, PXOR, PXOR},
        [IR_MIN] = {[2] = PACKED_38(0x39)},
        [IR_MAX] = {[2] = PACKED_38(0x3d)}};
    return type_is_real(type) ? for_reals(real_opcode(operation), type)
                              : for_integers[operation][__builtin_ctz(width)];
}

static int lane_of_first_turn(const Lanes *l)
{
    return l->loop->direction > 0 ? 0 : l->loop->lanes - 1;
}

static Operand element_of(const Lanes *l, const VectorStep *access)
{
    Width width = type_width(access->detail);
    return at_index(stream_registers[access->source], TURN, (unsigned)__builtin_ctz(width),
                    ((int64_t)access->bits - lane_of_first_turn(l)) * width);
}

static void emit_load(const Lanes *l, const VectorStep *step)
{
    static const uint16_t widening[TYPE_LIMIT] = {[TYPE_BOOLEAN] = PACKED_38(0x31),
                                                  [TYPE_BYTE] = PACKED_38(0x21),
                                                  [TYPE_CHAR] = PACKED_38(0x33),
                                                  [TYPE_SHORT] = PACKED_38(0x23)};
    bool widens = type_width(step->detail) < lane_width(l, step->type);
    if (l->node->state != NULL)
        add_site(l->g, SITE_RAW_ACCESS);
    emit(l, widens ? widening[step->detail] : REAL_LOAD, step->type, vector_register(step->reg), NO_REGISTER,
         element_of(l, step));
}

/* A shuffle stays within each half of a register, so each packs its part into place and the two are merged.
 */
static void pack_into_spare(const Lanes *l, Register ints, Width width)
{
    uint8_t picks[VECTOR_BYTES];
    memset(picks, UINT8_MAX, sizeof picks);
    for (unsigned lane = 0; lane < l->loop->lanes; lane++) {
        for (unsigned byte = 0; byte < width; byte++)
            picks[lane / 4 * HALF_BYTES + lane * width + byte] = (uint8_t)(lane % 4 * DWORD + byte);
    }
    emit(l, PSHUFB, TYPE_INT, SPARE, ints, asm_data(l->g->a, picks, sizeof picks));
    if (l->loop->lanes > 4) {
        asm_vex_immediate(l->g->a, (Opcode)EXTRACTI128 | VEX_256, false, SPARE, NO_REGISTER,
                          in_register(OTHER_SPARE), 1);
        asm_vex(l->g->a, (Opcode)POR, false, SPARE, SPARE, in_register(OTHER_SPARE));
    }
}

static void emit_store(const Lanes *l, const VectorStep *step)
{
    Register value = input_register(l, step, 0);
    Width width = type_width(step->detail);
    unsigned bytes = width * l->loop->lanes;
    if (width < lane_width(l, step->type)) {
        pack_into_spare(l, value, width);
        value = SPARE;
    }
    Opcode opcode = bytes == VECTOR_BYTES ? REAL_STORE | VEX_256
                    : bytes == HALF_BYTES ? REAL_STORE
                                          : scalar(REAL_STORE, bytes);
    asm_vex(l->g->a, opcode, false, value, NO_REGISTER, element_of(l, step));
}

static void emit_long_product(const Lanes *l, Register result, Register left, Register right)
{
    shift(l, RIGHT_LOGICAL, TYPE_LONG, SPARE, left, 32);
    shift(l, RIGHT_LOGICAL, TYPE_LONG, result, right, 32);
    emit(l, PMULUDQ, TYPE_LONG, SPARE, SPARE, in_register(right));
    emit(l, PMULUDQ, TYPE_LONG, result, result, in_register(left));
    emit(l, PADDQ, TYPE_LONG, SPARE, SPARE, in_register(result));
    shift(l, LEFT, TYPE_LONG, SPARE, SPARE, 32);
    emit(l, PMULUDQ, TYPE_LONG, result, left, in_register(right));
    emit(l, PADDQ, TYPE_LONG, result, result, in_register(SPARE));
}

static void emit_shift(const Lanes *l, const VectorStep *step, Register result, Register input)
{
    JavaType type = step->type;
    if (step->input_count == 2) {
        emit(l, PAND, type, SPARE, input_register(l, step, 1), series(l, DWORD, 31, 0));
        emit(l,
             step->operation == IR_SHL   ? PSLLVD
             : step->operation == IR_SHR ? PSRAVD
                                         : PSRLVD,
             type, result, input, in_register(SPARE));
    } else if (step->operation == IR_ROTATE_LEFT) {
        shift(l, LEFT, type, result, input, step->bits);
        shift(l, RIGHT_LOGICAL, type, SPARE, input, 8 * (int)type_width(type) - step->bits);
        emit(l, POR, type, result, result, in_register(SPARE));
    } else if (step->operation == IR_SHR && type == TYPE_LONG) {
        /* There is no such instruction, so it extends the sign from where that has moved to. */
        Operand sign = series(l, QWORD, UINT64_C(1) << (63 - step->bits), 0);
        shift(l, RIGHT_LOGICAL, type, result, input, step->bits);
        emit(l, PXOR, type, result, result, sign);
        emit(l, binary_opcode(IR_SUB, type, QWORD), type, result, result, sign);
    } else {
        shift(l,
              step->operation == IR_SHL   ? LEFT
              : step->operation == IR_SHR ? RIGHT_ARITHMETIC
                                          : RIGHT_LOGICAL,
              type, result, input, step->bits);
    }
}

static void emit_conversion(const Lanes *l, JavaType from, JavaType to, Register result, Register input)
{
    if (to == TYPE_INT) {
        asm_vex_immediate(l->g->a, (Opcode)PSHUFD | VEX_256, false, result, NO_REGISTER, in_register(input),
                          0x88);
        asm_vex_immediate(l->g->a, (Opcode)PERMQ | VEX_256, true, result, NO_REGISTER, in_register(result),
                          0x08);
    } else if (from == TYPE_INT) {
        emit(l,
             to == TYPE_LONG    ? PMOVSXDQ
             : to == TYPE_FLOAT ? CVTDQ2PS
                                : CVTDQ2PD,
             to, result, NO_REGISTER, in_register(input));
    } else {
        emit(l, for_reals(REAL_RESIZE, from), TYPE_DOUBLE, result, NO_REGISTER, in_register(input));
    }
}

/* Sets SPARE's lanes where the condition holds, and returns false; or where it does not, and returns true. */
static bool compare_lanes(const Lanes *l, IrCondition condition, JavaType type, Register left, Register right)
{
    static const uint8_t predicates[] = {0x00, 0x04, 0x11, 0x1d, 0x1e, 0x12, 0x19, 0x15, 0x16, 0x1a};
    if (type_is_real(type)) {
        asm_vex_immediate(l->g->a, sized(l, for_reals(REAL_COMPARE, type), type), false, SPARE, left,
                          in_register(right), predicates[condition]);
        return false;
    }
    bool swaps = condition == IF_LESS || condition == IF_GREATER_EQUAL;
    unsigned opcode = condition <= IF_NOT_EQUAL ? (type == TYPE_LONG ? PCMPEQQ : PCMPEQD)
                                                : (type == TYPE_LONG ? PCMPGTQ : PCMPGTD);
    emit(l, opcode, type, SPARE, swaps ? right : left, in_register(swaps ? left : right));
    return condition % 2 != 0;
}

static void emit_select(const Lanes *l, const VectorStep *step, Register result)
{
    JavaType compared = input_of(l, step, 0)->type;
    bool is_negated =
        compare_lanes(l, step->detail, compared, input_register(l, step, 0), input_register(l, step, 1));
    if (type_width(compared) < type_width(step->type))
        emit(l, PMOVSXDQ, step->type, SPARE, NO_REGISTER, in_register(SPARE));
    asm_vex_immediate(l->g->a, sized(l, PBLENDVB, step->type), false, result,
                      input_register(l, step, is_negated ? 2 : 3),
                      in_register(input_register(l, step, is_negated ? 3 : 2)), (SPARE - XMM0) << 4);
}

static void emit_unary(const Lanes *l, const VectorStep *step, Register result, Register input)
{
    JavaType type = step->type;
    Width width = lane_width(l, type);
    uint64_t sign = UINT64_C(1) << (8 * width - 1);
    if (step->operation == IR_SQRT) {
        emit(l, for_reals(REAL_SQRT, type), type, result, NO_REGISTER, in_register(input));
    } else if (step->operation == IR_BIT_CAST || l->loop->narrow_bytes != 0) {
        emit(l, VEX_MOVAPS, type, result, NO_REGISTER, in_register(input));
    } else if (step->operation == IR_REVERSE_BYTES) {
        uint8_t picks[VECTOR_BYTES];
        for (unsigned byte = 0; byte < VECTOR_BYTES; byte++)
            picks[byte] = (uint8_t)(byte % HALF_BYTES ^ (width - 1));
        emit(l, PSHUFB, type, result, input, asm_data(l->g->a, picks, sizeof picks));
    } else if (step->operation == IR_NARROW) {
        int distance = 8 * (int)(DWORD - type_width(step->detail));
        shift(l, LEFT, type, result, input, distance);
        shift(l, step->detail == TYPE_CHAR ? RIGHT_LOGICAL : RIGHT_ARITHMETIC, type, result, result,
              distance);
    } else if (type_is_real(type)) {
        emit(l, step->operation == IR_NEG ? VEX_XORPS : VEX_ANDPS, type, result, input,
             series(l, width, step->operation == IR_NEG ? sign : sign - 1, 0));
    } else if (step->operation == IR_ABS) {
        emit(l, PABSD, type, result, NO_REGISTER, in_register(input));
    } else {
        emit(l, PXOR, type, result, result, in_register(result));
        emit(l, binary_opcode(IR_SUB, type, width), type, result, result, in_register(input));
    }
}

static void emit_operation(const Lanes *l, const VectorStep *step)
{
    Register result = vector_register(step->reg), first = input_register(l, step, 0);
    JavaType type = step->type;
    if (step->operation >= IR_SHL && step->operation <= IR_ROTATE_LEFT) {
        emit_shift(l, step, result, first);
    } else if (step->operation == IR_CONVERT) {
        emit_conversion(l, input_of(l, step, 0)->type, type, result, first);
    } else if (step->operation == IR_SELECT) {
        emit_select(l, step, result);
    } else if (step->operation == IR_FMA) {
        emit(l, VEX_MOVAPS, type, result, NO_REGISTER, in_register(input_register(l, step, 2)));
        asm_vex(l->g->a, sized(l, FMADD231P, type), type == TYPE_DOUBLE, result, first,
                in_register(input_register(l, step, 1)));
    } else if (step->input_count == 1) {
        emit_unary(l, step, result, first);
    } else if (step->operation == IR_MUL && type == TYPE_LONG && step->detail == 0) {
        emit_long_product(l, result, first, input_register(l, step, 1));
    } else {
        emit(l, binary_opcode(step->operation, type, lane_width(l, type)), type, result, first,
             in_register(input_register(l, step, 1)));
    }
}

static Operand source(const Lanes *l, unsigned input)
{
    return source_of(l->g, l->node->inputs[input]);
}

static void count_turns(const Lanes *l, Label none)
{
    Assembler *a = l->g->a;
    asm_load(a, DWORD, SCRATCH, source(l, 0));
    asm_op(a, X86_MOVSXD, QWORD, SCRATCH, in_register(SCRATCH));
    asm_load(a, DWORD, TURN_COUNT, source(l, 1));
    asm_op(a, X86_MOVSXD, QWORD, TURN_COUNT, in_register(TURN_COUNT));
    asm_compute(a, ALU_SUB, QWORD, TURN_COUNT, in_register(SCRATCH));
    if (l->loop->includes_limit)
        asm_compute(a, ALU_ADD, QWORD, TURN_COUNT, immediate(1));
    if (l->loop->step_log2 != 0)
        asm_shift(a, SHIFT_SAR, QWORD, TURN_COUNT, l->loop->step_log2);
    asm_compute(a, ALU_AND, QWORD, TURN_COUNT, immediate(-l->loop->lanes));
    asm_jump(a, CC_LESS_EQUAL, none);
    if (l->loop->direction < 0)
        asm_unary(a, UNARY_NEG, QWORD, in_register(TURN_COUNT));
}

/* This changes TURN. */
static void locate_streams(const Lanes *l)
{
    Assembler *a = l->g->a;
    for (unsigned index = 0; index < l->loop->stream_count; index++) {
        const Stream *stream = &l->loop->streams[index];
        Register reg = stream_registers[index];
        asm_load(a, DWORD, reg, source(l, stream->array));
        if (stream->is_raw) {
            emit_move(l->g, TYPE_LONG, in_register(TURN), source(l, stream->first_index));
            locate_raw(a, reg, reg, TURN);
            continue;
        }
        asm_op(a, X86_LEA, QWORD, reg, in_object(reg, ARRAY_DATA_OFFSET));
        if (!is_constant_of(l->node->inputs[stream->first_index], 0)) {
            asm_load(a, DWORD, SCRATCH, source(l, stream->first_index));
            asm_op(a, X86_LEA, QWORD, reg, at_index(reg, SCRATCH, type_size_log2(stream->type), 0));
        }
    }
}

/* Two streams may be of one array. */
static void check_overlaps(const Lanes *l, Label none)
{
    Assembler *a = l->g->a;
    const VectorStep *steps = l->loop->steps;
    for (const VectorStep *later = steps; later != steps + l->loop->step_count; later++) {
        for (const VectorStep *earlier = steps; earlier != later; earlier++) {
            if (!steps_conflict(earlier, later) || earlier->source == later->source)
                continue;
            int64_t width = type_width(later->detail);
            const VectorStep *high = l->loop->direction > 0 ? later : earlier,
                             *low = high == later ? earlier : later;
            asm_op(a, X86_LEA, QWORD, SCRATCH,
                   at(stream_registers[high->source], (high->bits - low->bits) * width - 1));
            asm_compute(a, ALU_SUB, QWORD, SCRATCH, in_register(stream_registers[low->source]));
            asm_compute(a, ALU_CMP, QWORD, SCRATCH, immediate((l->loop->lanes - 1) * width));
            asm_jump(a, CC_BELOW, none);
        }
    }
}

static void fill_lanes(const Lanes *l, const VectorStep *step)
{
    static const uint16_t broadcasts[] = {PACKED_38(0x78), PACKED_38(0x79), PACKED_38(0x58), PACKED_38(0x59)};
    Register reg = vector_register(step->reg);
    Width width = lane_width(l, step->type);
    emit_move(l->g, step->type, in_register(reg), source(l, step->source));
    emit(l, broadcasts[__builtin_ctz(width)], step->type, reg, NO_REGISTER, in_register(reg));
    if (step->operation == LANES_COUNTER) {
        emit(l, binary_opcode(IR_ADD, TYPE_INT, width), TYPE_INT, reg, reg,
             series(l, width, (uint64_t)step->bits * (uint64_t)lane_of_first_turn(l),
                    (uint64_t)step->bits * (uint64_t)l->loop->direction));
    } else if (step->operation == LANES_ACCUMULATOR && (step->detail == IR_ADD || step->detail == IR_XOR)) {
        /* The start must count only once. */
        uint8_t last_lane[VECTOR_BYTES] = {0};
        memset(last_lane + (size_t)(l->loop->lanes - 1) * width, UINT8_MAX, width);
        emit(l, PAND, step->type, reg, reg, asm_data(l->g->a, last_lane, sizeof last_lane));
    }
}

static void emit_turn(const Lanes *l)
{
    const VectorStep *end = l->loop->steps + l->loop->step_count;
    for (const VectorStep *step = l->loop->steps; step != end; step++) {
        if (step->operation == IR_LOAD_ELEMENT)
            emit_load(l, step);
        else if (step->operation == IR_STORE_ELEMENT)
            emit_store(l, step);
        else if (step->operation < LANES_INVARIANT)
            emit_operation(l, step);
    }
    for (const VectorStep *step = l->loop->steps; step != end; step++) {
        Register reg = vector_register(step->reg);
        Width width = lane_width(l, TYPE_INT);
        if (step->operation == LANES_COUNTER)
            emit(l, binary_opcode(IR_ADD, TYPE_INT, width), TYPE_INT, reg, reg,
                 series(l, width, (uint64_t)step->bits * l->loop->lanes, 0));
        else if (step->operation == LANES_ACCUMULATOR)
            emit(l, VEX_MOVAPS, step->type, reg, NO_REGISTER, in_register(input_register(l, step, 0)));
    }
}

/* Leaves the whole in the first lane. */
static void gather_shares(const Lanes *l, const VectorStep *step)
{
    Assembler *a = l->g->a;
    Register reg = vector_register(step->reg);
    Width width = type_width(step->type);
    if (step->bits != 1) {
        int32_t weights[VECTOR_BYTES / DWORD] = {0};
        for (unsigned lane = 0; lane < l->loop->lanes; lane++)
            weights[lane] = wrapped_power(step->bits, l->loop->lanes - 1U - lane);
        emit(l, binary_opcode(IR_MUL, TYPE_INT, DWORD), TYPE_INT, reg, reg,
             asm_data(a, weights, sizeof weights));
    }
    for (unsigned half = width * l->loop->lanes / 2; half >= width; half /= 2) {
        if (half == HALF_BYTES)
            asm_vex_immediate(a, (Opcode)EXTRACTI128 | VEX_256, false, reg, NO_REGISTER, in_register(SPARE),
                              1);
        else
            asm_vex_immediate(a, (Opcode)PSHUFD, false, SPARE, NO_REGISTER, in_register(reg),
                              half == QWORD ? 0x0e : 0x01);
        asm_vex(a, binary_opcode(step->detail, step->type, width), false, reg, reg, in_register(SPARE));
    }
}

static void leave_accumulators(const Lanes *l, bool has_run)
{
    unsigned slot = 1;
    for (const VectorStep *step = l->loop->steps; step != l->loop->steps + l->loop->step_count; step++) {
        if (step->operation != LANES_ACCUMULATOR)
            continue;
        if (has_run)
            gather_shares(l, step);
        emit_move(l->g, step->type, thread_argument(slot++),
                  has_run ? in_register(vector_register(step->reg)) : source(l, step->source));
    }
}

/* If a safepoint is wanted it stops early, and the scalar loop polls. */
static void emit_vector_loop(Generator *g, const IrNode *node)
{
    Assembler *a = g->a;
    Lanes lanes = {g, node, node->subject_address}, *l = &lanes;
    Label none = asm_label(a), finished = asm_label(a);
    count_turns(l, none);
    locate_streams(l);
    check_overlaps(l, none);
    for (const VectorStep *step = l->loop->steps; step != l->loop->steps + l->loop->step_count; step++) {
        if (step->operation >= LANES_INVARIANT)
            fill_lanes(l, step);
    }

    emit_move(g, TYPE_INT, in_register(TURN), immediate(0));
    asm_align(a, 32, 31);
    Label again = asm_here(a);
    emit_turn(l);
    asm_compute(a, ALU_ADD, QWORD, TURN, immediate((int64_t)l->loop->lanes * l->loop->direction));
    asm_compute(a, ALU_CMP, QWORD, RSP, IN_THREAD(stack_limit));
    asm_jump(a, CC_BELOW_EQUAL, finished);
    asm_compute(a, ALU_CMP, QWORD, TURN, in_register(TURN_COUNT));
    asm_jump(a, CC_NOT_EQUAL, again);
    asm_bind(a, finished);
    leave_accumulators(l, true);
    asm_bytes(a, VZEROUPPER, 3);
    Label done = asm_here(a);
    if (l->loop->direction < 0)
        asm_unary(a, UNARY_NEG, DWORD, in_register(TURN));
    asm_store(a, DWORD, thread_argument(0), TURN);

    asm_enter(a, SECTION_SLOW);
    asm_bind(a, none);
    emit_move(g, TYPE_INT, in_register(TURN), immediate(0));
    leave_accumulators(l, false);
    asm_jump(a, CC_ALWAYS, done);
    asm_enter(a, SECTION_MAIN);
}

const Rule vector_loop_rule = {select_vector_loop, emit_vector_loop};
