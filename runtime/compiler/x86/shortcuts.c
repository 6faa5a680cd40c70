/* runtime/compiler/x86/shortcuts.c: which Shortcuts have a routine, and the way from each into C. */
#include "runtime/compiler/x86/shortcuts.h"

#include "core/descriptor.h"
#include "runtime/bindings.h"
#include "runtime/compiler/x86/routines/routines.h"

#include <string.h>

#define LATIN1 "java/lang/StringLatin1"
#define UTF16 "java/lang/StringUTF16"
#define CODING "java/lang/StringCoding"
#define ARRAYS "java/util/Arrays"
#define UNSAFE "jdk/internal/misc/Unsafe"
#define CRC32C "java/util/zip/CRC32C"

/* A routine also serves the other methods that have the same Shortcut. All but Unsafe's are static. */
static const struct Routine {
    const char *holder, *name, *descriptor;
    RoutineGenerator *generate;
    unsigned log2;
} routines[] = {
    {"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", generate_arraycopy, 0},
    {UTF16, "getChars", "([BII[CI)V", generate_get_chars, 1},
    {UTF16, "putChars", "([BI[CII)V", generate_put_chars, 1},
    {LATIN1, "inflate", "([BI[BII)V", generate_inflate, 0},
    {LATIN1, "inflate", "([BI[CII)V", generate_inflate, 1},
    {UTF16, "compress", "([BI[BII)I", generate_compress, 0},
    {UTF16, "compress", "([CI[BII)I", generate_compress, 1},
    {CODING, "implEncodeAsciiArray", "([CI[BII)I", generate_encode_ascii, 1},
    {ARRAYS, "equals", "([B[B)Z", generate_equals, 0},
    {ARRAYS, "equals", "([C[C)Z", generate_equals, 1},
    {ARRAYS, "equals", "([I[I)Z", generate_equals, 2},
    {ARRAYS, "equals", "([J[J)Z", generate_equals, 3},
    {LATIN1, "compareTo", "([B[B)I", generate_compare, 0},
    {UTF16, "compareTo", "([B[B)I", generate_compare, 1},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
     generate_mismatch, 0},
    {LATIN1, "indexOfChar", "([BIII)I", generate_index_of_char, 0},
    {UTF16, "indexOfChar", "([BIII)I", generate_index_of_char, 1},
    {LATIN1, "indexOf", "([BI[BII)I", generate_index_of, 0},
    {UTF16, "indexOfUnsafe", "([BI[BII)I", generate_index_of, 1},
    {UTF16, "indexOfLatin1Unsafe", "([BI[BII)I", generate_index_of_latin1, 1},
    {UNSAFE, "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", generate_copy_memory, 0},
    {UNSAFE, "setMemory0", "(Ljava/lang/Object;JJB)V", generate_set_memory, 0},
    {CRC32C, "updateBytes", "(I[BII)I", generate_crc32c, 0},
    {CRC32C, "updateDirectByteBuffer", "(IJII)I", generate_direct_crc32c, 0},
    {CODING, "countPositives", "([BII)I", generate_count_positives, 0},
    {CODING, "hasNegatives", "([BII)Z", generate_has_negatives, 0},
};

_Static_assert(COUNT_OF(routines) == MACHINE_SHORTCUT_COUNT, "each routine has a stub");

static Shortcut *replaced[MACHINE_SHORTCUT_COUNT];

static Shortcut *shortcut_of(const struct Routine *routine)
{
    for (const Binding *binding = bindings; binding != bindings + MOST_BINDINGS; binding++) {
        if (binding->shortcut != NULL && strcmp(binding->name, routine->name) == 0 &&
            strcmp(binding->holder, routine->holder) == 0 &&
            strcmp(binding->descriptor, routine->descriptor) == 0)
            return binding->shortcut;
    }
    vm_fatal("%s.%s has no shortcut", routine->holder, routine->name);
}

/* Leaves the arguments' address in RSI, and the Shortcut in SCRATCH. */
static void prepare_call(Assembler *a, const struct Routine *routine, Shortcut *shortcut)
{
    unsigned slot = strcmp(routine->holder, UNSAFE) == 0; /* No Shortcut reads that receiver. */
    unsigned first = slot + (unsigned)descriptor_parameter_slots(routine->descriptor) - 1;
    const Register *argument = argument_registers + slot;
    for (const char *type = routine->descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        asm_store(a, QWORD, thread_argument(first - slot), *argument++);
        slot += type_slots(type_of_letter(*type));
    }
    asm_op(a, X86_LEA, QWORD, RSI, thread_argument(first));
    asm_load(a, QWORD, SCRATCH, immediate((intptr_t)shortcut));
}

Label generate_shortcut_call(Assembler *a)
{
    Label start = asm_here(a);
    RegisterSet kept = ALLOCATABLE & ~SHORTCUT_CLOBBERS & ~KEPT_BY_C;
    save_registers(a, kept);
    asm_load(a, QWORD, RDI, in_register(THREAD_REGISTER));
    call_on_c_stack(a);
    take_shortcut_result(a);
    restore_registers(a, kept);
    asm_bytes(a, BYTE_RET, 1);
    return start;
}

void generate_shortcut(Assembler *a, unsigned number, Label call)
{
    const struct Routine *routine = &routines[number];
    Label otherwise = asm_label(a);
    replaced[number] = shortcut_of(routine);
    routine->generate(a, routine->log2, otherwise);
    asm_bind(a, otherwise);
    prepare_call(a, routine, replaced[number]);
    asm_jump(a, CC_ALWAYS, call);
}

void generate_decline(Assembler *a)
{
    asm_load(a, DWORD, RAX, immediate(false));
    asm_bytes(a, BYTE_RET, 1);
}

const uint8_t *machine_shortcut_for(const IrNode *call)
{
    for (unsigned number = 0;
         call->operation == IR_CALL_SHORTCUT && probes.access == NULL && number < MACHINE_SHORTCUT_COUNT;
         number++) {
        if (call->function == (void (*)(void))replaced[number])
            return stubs.shortcuts[number];
    }
    return NULL;
}

void take_shortcut_result(Assembler *a)
{
    asm_store(a, QWORD, thread_argument(0), RAX);
    asm_op(a, X86_MOVZX_BYTE, DWORD, RAX, in_register(RDX));
}
