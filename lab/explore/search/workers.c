/* lab/explore/search/workers.c: searching in several processes. */
#include "lab/explore/search/workers.h"

#include "core/output.h"
#include "core/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

Tally *tally;
unsigned worker_number;

static VECTOR(pid_t) children;

void workers_prepare(void)
{
    tally = mmap(NULL, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED)
        vm_fatal("no memory for the explorer's counts");
}

void workers_start(unsigned count)
{
    fflush(NULL);
    pid_t parent = getpid();
    for (unsigned number = 1; number < count; number++) {
        pid_t child = fork();
        if (child == 0) {
            system_end_with_parent(parent);
            worker_number = number;
            return;
        }
        if (child < 0) {
            vm_warning("Exploring with %u jobs, as no more could be started: %s", number, strerror(errno));
            return;
        }
        vector_push(&children, child);
    }
}

/* A worker that crashed has said why, and the search cannot be called a pass. */
static int await_worker(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void workers_finish(bool has_result)
{
    uint32_t nobody = 0;
    bool reports = has_result && compare_and_swap(&tally->reporter, &nobody, worker_number + 1);
    if (worker_number != 0) {
        if (!reports)
            _exit(EXIT_SUCCESS);
        return;
    }
    int worst = EXIT_SUCCESS;
    for (size_t index = 0; index < children.count; index++) {
        int status = await_worker(children.items[index]);
        worst = MAX_OF(worst, status);
    }
    if (!reports && (worst != EXIT_SUCCESS || load_acquire(&tally->reporter) != 0))
        _exit(worst);
}
