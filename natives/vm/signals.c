/* natives/vm/signals.c: delivering the process's signals to Java (jdk.internal.misc.Signal).
 *
 * A handler may interrupt any code, so it only counts the signal and posts a semaphore. The dispatcher thread
 * does the rest. */
#include "natives/vm/signals.h"

#include "core/options.h"
#include "core/output.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "runtime/calls.h"
#include "runtime/java_thread.h"
#include "threads/error.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>

/* Signal.handle0 passes one of these, or SIG_DFL (0), SIG_IGN (1) or the address of a C function. */
#define JAVA_HANDLER ((void *)2)
#define REFUSED ((void *)-1)

static unsigned pending[NSIG];
static sem_t arrivals;

static void note_signal(int number)
{
    int saved_errno = errno;
    fetch_add(&pending[number], 1);
    sem_post(&arrivals);
    errno = saved_errno;
}

static int await_signal(void)
{
    while (sem_wait(&arrivals) != 0)
        continue;
    int number = 1;
    while (load_acquire(&pending[number]) == 0)
        number = number % (NSIG - 1) + 1;
    fetch_add(&pending[number], -1);
    return number;
}

static void dispatch(Thread *self, int number)
{
    ROOT_SCOPE(self);
    if (number == SIGQUIT)
        diagnostics_handle_quit(self);
    else
        call_static_named(self, "jdk/internal/misc/Signal", "dispatch", "(I)V", &(Argument){.i = number});
    if (error_pending(self))
        vm_warning("An exception occurred dispatching signal %d to its handler; the VM may need to be "
                   "forcibly terminated",
                   number);
    error_clear(self);
}

static void run_dispatcher(Thread *self)
{
    for (;;) {
        safe_state_enter(self);
        int number = await_signal();
        safe_state_leave(self);
        dispatch(self, number);
    }
}

static void *set_handler(int number, void *handler)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, previous;
    sigfillset(&action.sa_mask);
    return sigaction(number, &action, &previous) == 0 ? (void *)previous.sa_handler : REFUSED;
}

bool signals_start(Thread *self)
{
    return java_thread_start_daemon(self, "Signal Dispatcher", run_dispatcher);
}

static void do_nothing(int number)
{
}

void signals_prepare(void)
{
    sem_init(&arrivals, 0, 0);

    /* A write then fails with an error. SIG_IGN would do that too, but child processes would inherit it. */
    set_handler(SIGPIPE, do_nothing);
    set_handler(SIGXFSZ, do_nothing);

    if (!options.ReduceSignalUsage) {
        set_handler(SIGQUIT, note_signal);
        sigset_t wanted;
        sigemptyset(&wanted);
        sigaddset(&wanted, SIGHUP);
        sigaddset(&wanted, SIGINT);
        sigaddset(&wanted, SIGQUIT);
        sigaddset(&wanted, SIGTERM);
        pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
    }
}

static bool asks_for_shutdown(int number)
{
    return number == SIGHUP || number == SIGINT || number == SIGTERM;
}

/* As under nohup, whose wish the VM respects. */
static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

JNIEXPORT void *JVM_RegisterSignal(jint number, void *handler)
{
    if (number == SIGSEGV || number == SIGILL || number == SIGFPE || number == SIGQUIT)
        return REFUSED;
    if (asks_for_shutdown(number) && options.ReduceSignalUsage)
        return REFUSED;
    if (asks_for_shutdown(number) && is_ignored(number))
        return (void *)SIG_IGN;
    void *previous = set_handler(number, handler == JAVA_HANDLER ? (void *)note_signal : handler);
    return previous == (void *)note_signal ? JAVA_HANDLER : previous;
}

JNIEXPORT jboolean JVM_RaiseSignal(jint number)
{
    if (options.ReduceSignalUsage && (asks_for_shutdown(number) || number == SIGQUIT))
        return JNI_FALSE;
    if (asks_for_shutdown(number) && is_ignored(number))
        return JNI_FALSE;
    raise(number);
    return JNI_TRUE;
}

/* clang-format off */
#define SIGNAL(name) {#name, SIG##name}
/* clang-format on */

static const struct {
    char name[8];
    int number;
} signal_names[] = {
    SIGNAL(ABRT), SIGNAL(ALRM), SIGNAL(BUS),    SIGNAL(CHLD),  SIGNAL(CLD),  SIGNAL(CONT),   SIGNAL(FPE),
    SIGNAL(HUP),  SIGNAL(ILL),  SIGNAL(INT),    SIGNAL(IO),    SIGNAL(IOT),  SIGNAL(KILL),   SIGNAL(PIPE),
    SIGNAL(POLL), SIGNAL(PROF), SIGNAL(PWR),    SIGNAL(QUIT),  SIGNAL(SEGV), SIGNAL(STKFLT), SIGNAL(STOP),
    SIGNAL(SYS),  SIGNAL(TERM), SIGNAL(TRAP),   SIGNAL(TSTP),  SIGNAL(TTIN), SIGNAL(TTOU),   SIGNAL(URG),
    SIGNAL(USR1), SIGNAL(USR2), SIGNAL(VTALRM), SIGNAL(WINCH), SIGNAL(XCPU), SIGNAL(XFSZ),
};

const char *signal_name(int number)
{
    for (size_t i = 0; i < COUNT_OF(signal_names); i++)
        if (signal_names[i].number == number)
            return signal_names[i].name;
    return "?";
}

JNIEXPORT jint JVM_FindSignal(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(signal_names); i++)
        if (strcmp(signal_names[i].name, name) == 0)
            return signal_names[i].number;
    return -1;
}
