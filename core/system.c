/* core/system.c: core/system.h, with each extension that configure found, and else on POSIX alone. */
#include "core/system.h"

#include "core/atomics.h"

#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#if defined(HAVE_MALLINFO2) || defined(HAVE_MALLOC_USABLE_SIZE)
#include <malloc.h>
#endif
#ifdef HAVE_PR_SET_PDEATHSIG
#include <sys/prctl.h>
#endif

int32_t system_thread_id(void)
{
#ifdef HAVE_GETTID
    return gettid();
#else
    /* With this model, a thread's first use of the variable allocates nothing. */
    static _Thread_local __attribute__((tls_model("initial-exec"))) int32_t id;
    static int32_t last_id;
    if (id == 0)
        id = fetch_add(&last_id, 1) + 1;
    return id;
#endif
}

unsigned system_processor_count(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed[16];
    if (sched_getaffinity(0, sizeof allowed, allowed) == 0)
        return (unsigned)CPU_COUNT_S(sizeof allowed, allowed);
#endif
    return (unsigned)sysconf(_SC_NPROCESSORS_ONLN);
}

bool system_describe_process(const char *name, Text *out)
{
#ifdef HAVE_PROC
    char path[64];
    snprintf(path, sizeof path, "/proc/self/%s", name);
    return text_append_file(out, path);
#else
    return false;
#endif
}

static int describe_library(struct dl_phdr_info *library, size_t size, void *out)
{
    text_printf(out, "%012zx %s\n", (size_t)library->dlpi_addr, library->dlpi_name);
    return 0;
}

void system_describe_mappings(Text *out)
{
    if (!system_describe_process("maps", out))
        dl_iterate_phdr(describe_library, out);
}

size_t system_malloc_total(void)
{
#ifdef HAVE_MALLINFO2
    struct mallinfo2 figures = mallinfo2();
    return figures.uordblks + figures.hblkhd;
#else
    return 0;
#endif
}

size_t system_malloc_size(void *block)
{
#ifdef HAVE_MALLOC_USABLE_SIZE
    return malloc_usable_size(block);
#else
    return 0;
#endif
}

bool system_peer_is_stranger(int connection)
{
#ifdef HAVE_SO_PEERCRED
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid();
#else
    return false;
#endif
}

#ifndef HAVE_PR_SET_PDEATHSIG
static void *watch_parent(void *parent)
{
    while (getppid() == (intptr_t)parent)
        sleep(1);
    _exit(EXIT_FAILURE);
}
#endif

void system_end_with_parent(int32_t parent)
{
#ifdef HAVE_PR_SET_PDEATHSIG
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
#else
    /* The watcher must not take the signals that are meant for the caller. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t watcher;
    pthread_create(&watcher, NULL, watch_parent, (void *)(intptr_t)parent);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#endif
}
