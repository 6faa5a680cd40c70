/* lab/explore/machine/context.c: switching C stacks. swapcontext makes a system call each time, so x86-64 has
 * its own, which saves only the registers that a call must preserve. */
#include "lab/explore/machine/context.h"

#ifdef HAVE_X86_64_ASSEMBLY

#define SAVED_REGISTERS 6

void context_prepare(Context *context, char *stack, size_t size, void (*body)(void))
{
    uintptr_t *top = (uintptr_t *)(stack + size);
    *--top = 0; /* The return address of `body`, which ends a debugger's walk. */
    *--top = (uintptr_t)body;
    for (int i = 0; i < SAVED_REGISTERS; i++)
        *--top = 0;
    context->stack_pointer = top;
}

__asm__(".pushsection .text\n"
        ".globl context_switch\n"
        ".hidden context_switch\n"
        ".type context_switch, @function\n"
        "context_switch:\n"
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, (%rdi)\n"
        "mov (%rsi), %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        ".size context_switch, . - context_switch\n"
        ".popsection");

#else

void context_prepare(Context *context, char *stack, size_t size, void (*body)(void))
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    context->uc_link = NULL;
    makecontext(context, body, 0);
}

void context_switch(Context *from, Context *to)
{
    swapcontext(from, to);
}

#endif
