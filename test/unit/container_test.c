/* test/unit/container_test.c: limits are read from control groups of both versions, in made-up trees. */
#include "boot/options/container.h"
#include "test/tap.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[64];

static void put(const char *name, const char *contents)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    vm_check(file != NULL && fputs(contents, file) >= 0 && fclose(file) == 0);
}

static void expect(size_t memory, unsigned processors, const char *claim)
{
    ContainerLimits limits = container_limits(root);
    tap_ok(limits.memory == memory && limits.processors == processors, "%s (%zu bytes, %u processors)", claim,
           limits.memory, limits.processors);
}

static void test_version_2(void)
{
    put("proc/self/cgroup", "0::/a/b\n");
    put("proc/self/mountinfo", "20 1 8:1 / / rw - ext4 /dev/root rw\n"
                               "30 20 0:26 / /two\\040words rw shared:4 - cgroup2 cgroup2 rw\n");
    put("two words/a/b/memory.max", "max\n");
    put("two words/a/b/cpu.max", "max 100000\n");
    expect(SIZE_MAX, UINT_MAX, "\"max\" is no limit");

    put("two words/a/b/memory.max", "536870912\n");
    put("two words/a/b/cpu.max", "150000 100000\n");
    expect(512 * MIB, 2, "a part of a processor counts as one");

    put("two words/a/memory.max", "268435456\n");
    put("two words/a/cpu.max", "800000 100000\n");
    expect(256 * MIB, 2, "the tightest limit among the ancestors holds");

    put("proc/self/cgroup", "0::/\n");
    put("two words/memory.max", "1073741824\n");
    expect(GIB, UINT_MAX, "in a namespace, the group is the root");
}

static void test_version_1(void)
{
    put("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/x\n3:memory:/docker/x\n0::/\n");
    put("proc/self/mountinfo", "30 20 0:26 / /two\\040words rw - cgroup2 cgroup2 rw\n"
                               "31 20 0:27 / /cpuset rw - cgroup cgroup rw,cpuset\n"
                               "32 20 0:28 /docker/x /cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
                               "33 20 0:29 /docker/x /memory rw - cgroup cgroup rw,memory\n");
    put("memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("cpu/cpu.cfs_quota_us", "-1\n");
    put("cpu/cpu.cfs_period_us", "50000\n");
    expect(SIZE_MAX, UINT_MAX, "version 1 has its own words for no limit, and wins over version 2");

    put("memory/memory.limit_in_bytes", "104857600\n");
    put("cpu/cpu.cfs_quota_us", "150000\n");
    expect(100 * MIB, 3, "a container sees only its own part of the hierarchy");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    return remove(path);
}

int main(void)
{
    snprintf(root, sizeof root, "/tmp/heddle-container-XXXXXX");
    vm_check(mkdtemp(root) != NULL);
    expect(SIZE_MAX, UINT_MAX, "without /proc there is no limit");
    test_version_2();
    test_version_1();
    put("proc/self/mountinfo", "nonsense\n\n1 2");
    expect(SIZE_MAX, UINT_MAX, "lines that make no sense are skipped");
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return tap_done();
}
