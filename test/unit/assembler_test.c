/* test/unit/assembler_test.c: x86-64 encodings, against what the GNU assembler makes of the same text. */
#include "runtime/compiler/x86/assembler.h"
#include "test/tap.h"

#include <string.h>

static Assembler assembler, *const a = &assembler;
static uint8_t code[1024];

/* Returns the size of what has been assembled into `code`, and starts afresh. */
static uint32_t finish(void)
{
    uint32_t size = asm_settle(a);
    vm_check(size <= sizeof code);
    asm_write(a, code, code);
    asm_release(a);
    assembler = (Assembler){0};
    return size;
}

static void expect(const char *text, const char *expected)
{
    char got[2 * sizeof code + 1] = "";
    for (size_t index = 0, size = finish(); index < size; index++)
        snprintf(got + 2 * index, 3, "%02x", code[index]);
    if (!tap_ok(strcmp(got, expected) == 0, "%s", text))
        printf("# got %s\n", got);
}

static void test_addresses(void)
{
    asm_load(a, QWORD, RAX, at(RSP, 0));
    expect("mov rax, [rsp]", "488b0424");
    asm_load(a, DWORD, R9, at(R12, -128));
    expect("mov r9d, [r12-128]", "458b4c2480");
    asm_load(a, DWORD, RCX, at(R13, 0));
    expect("mov ecx, [r13]", "418b4d00");
    asm_store(a, DWORD, at_index(R15, R12, 3, 128), RBP);
    expect("mov [r15+r12*8+128], ebp", "4389ace780000000");
    asm_op(a, X86_LEA, QWORD, RDX, at_index(NO_REGISTER, RSI, 2, 7));
    expect("lea rdx, [rsi*4+7]", "488d14b507000000");
    asm_op(a, X86_LEA, QWORD, RAX, at(NO_REGISTER, 16));
    expect("lea rax, [16]", "488d042510000000");
    asm_alu(a, ALU_CMP, DWORD, at_address(code + 100), immediate(1));
    expect("cmp dword ptr [rip+93], 1", "833d5d00000001");
}

static void test_widths(void)
{
    asm_store(a, BYTE, at(RAX, 0), RSI);
    expect("mov [rax], sil", "408830");
    asm_op(a, X86_MOVZX_BYTE, DWORD, RAX, in_register(RDI));
    expect("movzx eax, dil", "400fb6c7");
    asm_move(a, WORD, at(R8, 2), immediate(-2));
    expect("mov word ptr [r8+2], -2", "6641c74002feff");
    asm_alu(a, ALU_CMP, BYTE, at(RAX, 0), immediate(0));
    expect("cmp byte ptr [rax], 0", "803800");
    asm_compute(a, ALU_SUB, QWORD, R10, immediate(128));
    expect("sub r10, 128", "4981ea80000000");
    asm_op(a, X86_POPCNT, QWORD, R8, in_register(RCX));
    expect("popcnt r8, rcx", "f34c0fb8c1");
    asm_swap_bytes(a, QWORD, R11);
    expect("bswap r11", "490fcb");
    asm_load(a, QWORD, R8, immediate(UINT32_MAX));
    expect("mov r8d, 0xffffffff", "41b8ffffffff");
    asm_load(a, QWORD, RCX, immediate(-1));
    expect("mov rcx, -1", "48c7c1ffffffff");
    asm_load(a, QWORD, RCX, immediate(INT64_MIN));
    expect("movabs rcx, 0x8000000000000000", "48b90000000000000080");
}

static void test_vex(void)
{
    asm_vex(a, scalar(REAL_ADD, QWORD), false, XMM15, XMM0 + 9, in_register(XMM0 + 1));
    expect("vaddsd xmm15, xmm9, xmm1", "c53358f9");
    asm_vex(a, scalar(REAL_LOAD, DWORD), false, XMM0, NO_REGISTER, at_index(R15, RCX, 3, 8));
    expect("vmovss xmm0, [r15+rcx*8+8]", "c4c17a1044cf08");
    asm_vex(a, VEX_MOVD_OUT, true, XMM0 + 2, NO_REGISTER, in_register(RAX));
    expect("vmovq rax, xmm2", "c4e1f97ed0");
    asm_vex(a, VEX_SARX, true, RBX, R9, in_register(RSI));
    expect("sarx rbx, rsi, r9", "c4e2b2f7de");
    asm_vex_immediate(a, VEX_RORX, false, RAX, NO_REGISTER, in_register(R8), 5);
    expect("rorx eax, r8d, 5", "c4c37bf0c005");
    asm_vex(a, VEX_XORPS | VEX_256, false, XMM0, XMM0 + 1, in_register(XMM0 + 2));
    expect("vxorps ymm0, ymm1, ymm2", "c5f457c2");
}

static uint32_t size_of_jump_over(unsigned bytes)
{
    Label target = asm_label(a);
    asm_jump(a, CC_LESS, target);
    for (unsigned index = 0; index < bytes; index++)
        asm_bytes(a, BYTE_TRAP, 1);
    asm_bind(a, target);
    return finish() - bytes;
}

static void test_layout(void)
{
    tap_equal(size_of_jump_over(127), 2, "a jump is short as far as that reaches");
    tap_equal(size_of_jump_over(128), 6, "and long beyond");

    Label slow = asm_label(a), start = asm_here(a);
    asm_enter(a, SECTION_SLOW);
    asm_bind(a, slow);
    asm_jump(a, CC_ALWAYS, start);
    asm_enter(a, SECTION_MAIN);
    asm_jump(a, CC_EQUAL, slow);
    asm_bytes(a, BYTE_RET, 1);
    expect("0: je 1f; ret; 1: jmp 0b", "7401c3ebfb");

    bool are_patchable = true;
    for (unsigned before = 0; before < 8; before++) {
        asm_bytes(a, 0, before);
        asm_patchable_call(a, at_address(code));
        uint32_t end = finish();
        are_patchable &= code[end - CALL_BYTES] == BYTE_CALL && (end - 4) / 8 == (end - 1) / 8;
    }
    tap_ok(are_patchable, "a patchable call has its distance in one word, wherever it falls");
}

int main(void)
{
    test_addresses();
    test_widths();
    test_vex();
    test_layout();
    return tap_done();
}
