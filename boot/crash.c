/* boot/crash.c: the report that a fault of the VM, or of a native library, ends with.
 *
 * The process is damaged, so the report may itself fault or hang. The C stack, which depends on the least,
 * goes first; a second fault ends the process at once; and an alarm ends a hang. */
#include "boot/crash.h"

#include "boot/failure.h"
#include "core/fatal.h"
#include "core/system.h"
#include "natives/diagnostics/thread_dump.h"
#include "natives/natives.h"
#include "natives/vm/exit.h"
#include "natives/vm/signals.h"
#include "runtime/compiler/machine.h"
#include "runtime/faults.h"
#include "runtime/stack_walk.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_JAVA_FRAMES 100
#define REPORT_SECONDS 10

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static struct sigaction previous_actions[NSIG];

static void print_java_stack(const Thread *thread)
{
    dprintf(STDERR_FILENO, "Java stack:\n");
    int count = 0;
    for (StackWalk walk = stack_walk_begin(thread); stack_walk_next(&walk);) {
        if (count++ == MOST_JAVA_FRAMES) {
            dprintf(STDERR_FILENO, "\t...\n");
            return;
        }
        Text line = {0};
        print_frame_line(&line, walk.method, walk.bci);
        dprintf(STDERR_FILENO, "%s", text_chars(&line));
        text_release(&line);
    }
}

/* Returns false if this thread was already reporting. Any other thread that fails waits for the end. */
static bool begin_report(void)
{
    static int32_t reporter;
    int32_t nobody = 0, me = system_thread_id();
    if (!compare_and_swap(&reporter, &nobody, me)) {
        while (nobody != me)
            pause();
        return false;
    }
    signal(SIGALRM, SIG_DFL);
    alarm(REPORT_SECONDS);
    return true;
}

static void print_stacks(void)
{
    crash_print_c_stack();
    const Thread *self = thread_of_this_os_thread();
    if (self != NULL)
        print_java_stack(self);
    if (exit_hooks.abort != NULL)
        exit_hooks.abort();
}

static void report_fatal_error(void)
{
    if (begin_report())
        print_stacks();
}

/* A handler that was there before the VM, such as an embedding program's or a sanitizer's, gets its turn. */
static void pass_on(int number, siginfo_t *details, void *context)
{
    const struct sigaction *previous = &previous_actions[number];
    if ((previous->sa_flags & SA_SIGINFO) != 0)
        previous->sa_sigaction(number, details, context);
    else
        previous->sa_handler(number);
}

static void handle_fatal_signal(int number, siginfo_t *details, void *context)
{
    if ((number == SIGSEGV || number == SIGBUS) && machine_recover_fault(context))
        return;
    if (number == SIGBUS)
        abandon_faulting_body(context);
    if (previous_actions[number].sa_handler != SIG_DFL && previous_actions[number].sa_handler != SIG_IGN) {
        pass_on(number, details, context);
        return;
    }
    if (begin_report()) {
        dprintf(STDERR_FILENO, "heddle: fatal error: SIG%s at address %p\n", signal_name(number),
                details->si_code > 0 ? details->si_addr : NULL);
        print_stacks();
    }
    signal(SIGABRT, SIG_DFL);
    abort();
}

void crash_handlers_install(void)
{
    fatal_set_hook(report_fatal_error);
    struct sigaction action = {.sa_sigaction = handle_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &previous_actions[fatal_signals[i]]);
}
