/* runtime/compiler/x86/stubs.h: the roles of the registers, and the routines that all machine code shares. */
#pragma once

#include "runtime/compiler/machine.h"
#include "runtime/compiler/x86/assembler.h"

/* The allocator has every other register but the stack pointer. */
#define HEAP_REGISTER R15
#define THREAD_REGISTER R14
#define SCRATCH RAX /* Also a call's result. */
#define REAL_SCRATCH XMM15
#define ALLOCATABLE                                                                          \
    (~(register_bit(HEAP_REGISTER) | register_bit(THREAD_REGISTER) | register_bit(SCRATCH) | \
       register_bit(REAL_SCRATCH) | register_bit(RSP)))

#define KEPT_BY_C (register_bit(RBX) | register_bit(RBP) | register_bit(R12) | register_bit(R13))

#define ARGUMENT_REGISTER_COUNT 8
extern HIDDEN const Register argument_registers[ARGUMENT_REGISTER_COUNT];

/* These are free once a call's arguments are in place. */
#define CALL_TARGET R11
#define CALL_SPARE R10

#define IN_THREAD(field) at(THREAD_REGISTER, offsetof(Thread, field))

static inline Operand thread_argument(unsigned index)
{
    return at(THREAD_REGISTER, (int64_t)(offsetof(Thread, arguments) + sizeof(Slot) * index));
}

/* Slow paths pass their helper's arguments here, so as to disturb no register. */
#define MOST_HELPER_ARGUMENTS 4
#define HELPER_ARGUMENT(index) thread_argument(MOST_MACHINE_ARGUMENTS - MOST_HELPER_ARGUMENTS + (index))

/* A word of the object that a register refers to. */
static inline Operand in_object(Register ref, int64_t offset)
{
    return at_index(HEAP_REGISTER, ref, 3, offset);
}

/* The stubs that show the frame to the VM. They are called with its size in SCRATCH, and its `code` set. */
typedef enum FrameStub {
    STUB_DEOPTIMIZE,
    STUB_THROW,   /* The exception is in CALL_TARGET. */
    STUB_CALL_VM, /* The function is in CALL_TARGET, and its arguments' address in RSI. It keeps no register.
                   */
    STUB_NEW,     /* The rest call a helper, and keep every register but the scratch ones. */
    STUB_NEW_ARRAY,
    STUB_POLL,
    STUB_MONITOR_ENTER,
    STUB_MONITOR_EXIT,
    STUB_REPORT,               /* Its helper is the last of the arguments. */
    STUB_REPORT_WITHOUT_REALS, /* The same for when no vector register is in use. */
    FRAME_STUB_COUNT
} FrameStub;

#define MACHINE_SHORTCUT_COUNT 26

typedef struct Stubs {
    const uint8_t *frame[FRAME_STUB_COUNT];
    const uint8_t *call, *resume; /* C functions. */
    const uint8_t *exit_invalid;
    const uint8_t *shortcuts[MACHINE_SHORTCUT_COUNT];
    const uint8_t *decline; /* Directly after those, for one that has faulted. */

    /* Leads to helper_call() for the method whose metadata_offset() is in SCRATCH. */
    const uint8_t *exit_direct_call;

    /* Given a resolved Method * in SCRATCH and the arguments in place, it sets SCRATCH and CALL_TARGET for
     * the call. */
    const uint8_t *select;

    /* Whether the Class * in SCRATCH is a subtype of the first helper argument, as CC_EQUAL. */
    const uint8_t *is_subtype;
} Stubs;

extern HIDDEN Stubs stubs;

/* The element `index` of a table that never moves. This may change `index`. */
Operand table_element(Assembler *a, const void *table, Register index, unsigned scale_log2);

void load_class_index(Assembler *a, Register to, Register ref);
void load_class(Assembler *a, Register to, Register ref);

/* Sets CALL_TARGET to the machine code of the Method * in SCRATCH. */
void load_machine_entry(Assembler *a);

/* For a stub. These move the stack pointer past the positions of all registers, and back. */
void save_registers(Assembler *a, RegisterSet registers);
void restore_registers(Assembler *a, RegisterSet registers);

/* Calls the C function in SCRATCH, on the C stack. */
void call_on_c_stack(Assembler *a);

/* As Unsafe has it: with a null base, the offset is an address. This changes SCRATCH. */
static inline void locate_raw(Assembler *a, Register to, Register base, Register offset)
{
    asm_op(a, X86_LEA, QWORD, SCRATCH, in_object(base, 0));
    asm_test(a, DWORD, in_register(base), in_register(base));
    asm_op(a, X86_CMOV + CC_EQUAL, QWORD, SCRATCH, in_register(base));
    asm_op(a, X86_LEA, QWORD, to, at_index(SCRATCH, offset, 0, 0));
}
