/* runtime/interpreter/operations/arithmetic.h: moves, arithmetic and conversions. */
#pragma once

#include "runtime/arithmetic.h"
#include "runtime/interpreter/operations/registers.h"

/* The operands of the instruction being defined. */
#define IB int_b(r, source)
#define IX int_x(r, source)
#define IK (r->pc->x)
#define LB long_b(r, source)
#define LX long_x(r, source)
#define LK (r->pc->wide)
#define FB float_b(r, source)
#define FX float_x(r, source)
#define DB double_b(r, source)
#define DX double_x(r, source)
#define DK slot_of_long(r->pc->wide).d

#define COMPUTE(name, type, expression)   \
    DEFINE_OPERATION(name)                \
    {                                     \
        return set_##type(r, expression); \
    }

#define DIVIDE(name, type, dividend, divisor)                                                   \
    DEFINE_OPERATION(name)                                                                      \
    {                                                                                           \
        return unlikely((divisor) == 0) ? SLOW : set_##type(r, java_##name(dividend, divisor)); \
    }

COMPUTE(move, long, LB)
COMPUTE(constant, long, LK)

COMPUTE(iadd, int, java_iadd(IB, IX))
COMPUTE(isub, int, java_isub(IB, IX))
COMPUTE(imul, int, java_imul(IB, IX))
DIVIDE(idiv, int, IB, IX)
DIVIDE(irem, int, IB, IX)
COMPUTE(iand, int, (IB & IX))
COMPUTE(ior, int, IB | IX)
COMPUTE(ixor, int, IB ^ IX)
COMPUTE(ishl, int, java_ishl(IB, IX))
COMPUTE(ishr, int, java_ishr(IB, IX))
COMPUTE(iushr, int, java_iushr(IB, IX))
COMPUTE(imin, int, MIN_OF(IB, IX))
COMPUTE(imax, int, MAX_OF(IB, IX))
COMPUTE(iadd_k, int, java_iadd(IB, IK))
COMPUTE(isub_from_k, int, java_isub(IK, IB))
COMPUTE(imul_k, int, java_imul(IB, IK))
COMPUTE(idiv_k, int, IB / IK)
COMPUTE(irem_k, int, IB % IK)
COMPUTE(iand_k, int, (IB & IK))
COMPUTE(ior_k, int, IB | IK)
COMPUTE(ixor_k, int, IB ^ IK)
COMPUTE(ishl_k, int, java_ishl(IB, IK))
COMPUTE(ishr_k, int, java_ishr(IB, IK))
COMPUTE(iushr_k, int, java_iushr(IB, IK))

COMPUTE(ladd, long, java_ladd(LB, LX))
COMPUTE(lsub, long, java_lsub(LB, LX))
COMPUTE(lmul, long, java_lmul(LB, LX))
DIVIDE(ldiv, long, LB, LX)
DIVIDE(lrem, long, LB, LX)
COMPUTE(land, long, (LB & LX))
COMPUTE(lor, long, LB | LX)
COMPUTE(lxor, long, LB ^ LX)
COMPUTE(lshl, long, java_lshl(LB, IX))
COMPUTE(lshr, long, java_lshr(LB, IX))
COMPUTE(lushr, long, java_lushr(LB, IX))
COMPUTE(lcmp, int, java_lcmp(LB, LX))
COMPUTE(ladd_k, long, java_ladd(LB, LK))
COMPUTE(lmul_k, long, java_lmul(LB, LK))
COMPUTE(ldiv_k, long, LB / LK)
COMPUTE(lrem_k, long, LB % LK)
COMPUTE(land_k, long, (LB & LK))
COMPUTE(lor_k, long, LB | LK)
COMPUTE(lxor_k, long, LB ^ LK)
COMPUTE(lshl_k, long, java_lshl(LB, IK))
COMPUTE(lshr_k, long, java_lshr(LB, IK))
COMPUTE(lushr_k, long, java_lushr(LB, IK))

COMPUTE(fadd, float, FB + FX)
COMPUTE(fsub, float, FB - FX)
COMPUTE(fmul, float, (FB * FX))
COMPUTE(fdiv, float, FB / FX)
COMPUTE(frem, any, slot_of_float(fmodf(FB, FX)))
COMPUTE(fcmpl, int, java_dcmp(FB, FX, -1))
COMPUTE(fcmpg, int, java_dcmp(FB, FX, 1))

COMPUTE(dadd, double, DB + DX)
COMPUTE(dsub, double, DB - DX)
COMPUTE(dmul, double, (DB * DX))
COMPUTE(ddiv, double, DB / DX)
COMPUTE(drem, any, slot_of_double(java_drem(DB, DX)))
COMPUTE(dcmpl, int, java_dcmp(DB, DX, -1))
COMPUTE(dcmpg, int, java_dcmp(DB, DX, 1))
COMPUTE(dadd_k, double, DB + DK)
COMPUTE(dmul_k, double, (DB * DK))
COMPUTE(ddiv_k, double, DB / DK)
COMPUTE(dsqrt, double, sqrt(DB))

COMPUTE(i2l, long, IB)
COMPUTE(i2f, float, (float)IB)
COMPUTE(i2d, double, IB)
COMPUTE(l2f, float, (float)LB)
COMPUTE(l2d, double, (double)LB)
COMPUTE(f2i, int, java_d2i(FB))
COMPUTE(f2l, long, java_d2l(FB))
COMPUTE(f2d, double, FB)
COMPUTE(d2i, int, java_d2i(DB))
COMPUTE(d2l, long, java_d2l(DB))
COMPUTE(d2f, float, (float)DB)
COMPUTE(i2b, int, (int8_t)IB)
COMPUTE(i2s, int, (int16_t)IB)
