/* boot/options/container.c: the limits that Linux control groups put on this process.
 *
 * /proc/self/cgroup names our group in each hierarchy, and /proc/self/mountinfo says which part of each
 * hierarchy is mounted where. A group is bound by its ancestors' limits too. */
#include "boot/options/container.h"

#include "core/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void read_file(const char *folder, const char *name, Text *contents)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path)
        text_append_file(contents, path);
}

/* Returns 0 if the file's word at `position` is missing, or says "max" or -1 for no limit. */
static uint64_t read_limit(const char *folder, const char *name, int position)
{
    Text contents = {0};
    read_file(folder, name, &contents);
    const char *word = position == 0 ? text_chars(&contents) : strchr(text_chars(&contents), ' ');
    long long limit = word == NULL ? 0 : strtoll(word, NULL, 10);
    text_release(&contents);
    return limit > 0 ? (uint64_t)limit : 0;
}

typedef void LimitReader(const char *group, int version, ContainerLimits *limits);

static void read_memory_limit(const char *group, int version, ContainerLimits *limits)
{
    uint64_t bytes = read_limit(group, version == 1 ? "memory.limit_in_bytes" : "memory.max", 0);
    bool means_unlimited = bytes == 0 || bytes > INT64_MAX / 2; /* Version 1 rounds INT64_MAX to a page. */
    if (!means_unlimited)
        limits->memory = MIN_OF(limits->memory, bytes);
}

static void read_processor_limit(const char *group, int version, ContainerLimits *limits)
{
    uint64_t quota = read_limit(group, version == 1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
    if (quota == 0)
        return;
    uint64_t period =
        version == 1 ? read_limit(group, "cpu.cfs_period_us", 0) : read_limit(group, "cpu.max", 1);
    if (period != 0)
        limits->processors = (unsigned)MIN_OF(limits->processors, (quota + period - 1) / period);
}

static bool list_has(const char *list, const char *item)
{
    size_t length = strlen(item);
    for (const char *at = list; (at = strstr(at, item)) != NULL; at++)
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0'))
            return true;
    return false;
}

/* Splits a copy of `line` at the first `count - 1` separators. Returns false if there are fewer. */
static bool split_line(const char *line, const char *separator, char copy[PATH_MAX], char **fields, int count)
{
    size_t length = strcspn(line, "\n");
    if (length >= PATH_MAX)
        return false;
    memcpy(copy, line, length);
    copy[length] = '\0';
    for (int i = 0; i < count - 1; i++)
        fields[i] = strsep(&copy, separator);
    fields[count - 1] = copy;
    return copy != NULL;
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line == '\0' ? line : line + 1;
}

/* mountinfo writes a space or a backslash in a path as three octal digits. */
static char *unescape(char *path)
{
    char *out = path;
    for (const char *in = path; *in != '\0'; out++) {
        bool escaped = in[0] == '\\' && strspn(in + 1, "01234567") >= 3;
        *out = (char)(escaped ? (in[1] - '0') << 6 | (in[2] - '0') << 3 | (in[3] - '0') : in[0]);
        in += escaped ? 4 : 1;
    }
    *out = '\0';
    return path;
}

typedef struct Hierarchies {
    const char *root;
    Text groups, mounts;
    ContainerLimits limits;
} Hierarchies;

/* Returns the version of the hierarchy that holds `controller`, or 0. Lines are "ID:CONTROLLERS:GROUP". */
static int find_group(const Hierarchies *hierarchies, const char *controller, char group[PATH_MAX])
{
    int version = 0;
    for (const char *line = text_chars(&hierarchies->groups); *line != '\0' && version != 1;
         line = next_line(line)) {
        char copy[PATH_MAX], *fields[3];
        if (split_line(line, ":", copy, fields, 3) &&
            (*fields[1] == '\0' || list_has(fields[1], controller))) {
            version = *fields[1] == '\0' ? 2 : 1;
            snprintf(group, PATH_MAX, "%s", fields[2]);
        }
    }
    return version;
}

/* `tail` is "[TAGS] - TYPE SOURCE OPTIONS". */
static bool mounts_controller(const char *tail, int version, const char *controller)
{
    if (version == 2)
        return strstr(tail, "- cgroup2 ") != NULL;
    return strstr(tail, "- cgroup ") != NULL && list_has(strrchr(tail, ' ') + 1, controller);
}

static void read_controller(Hierarchies *hierarchies, const char *controller, LimitReader *read_limits)
{
    char group[PATH_MAX];
    int version = find_group(hierarchies, controller, group);
    for (const char *line = text_chars(&hierarchies->mounts); version != 0 && *line != '\0';
         line = next_line(line)) {
        char copy[PATH_MAX], *fields[7], folder[PATH_MAX];
        if (!split_line(line, " ", copy, fields, 7) || !mounts_controller(fields[6], version, controller))
            continue;

        /* In a container, only the part of the hierarchy from the container's own group down is mounted. */
        const char *mounted = unescape(fields[3]), *mount_point = unescape(fields[4]);
        size_t skipped = strcmp(mounted, "/") == 0 ? 0 : strlen(mounted);
        const char *below = strncmp(group, mounted, skipped) == 0 ? group + skipped : "";
        if (strcmp(below, "/") == 0)
            below = "";
        if (snprintf(folder, sizeof folder, "%s%s%s", hierarchies->root, mount_point, below) >= PATH_MAX)
            continue;

        char *top = folder + strlen(folder) - strlen(below);
        for (char *end = folder + strlen(folder); end != NULL; end = strrchr(top, '/')) {
            *end = '\0';
            read_limits(folder, version, &hierarchies->limits);
        }
        return;
    }
}

ContainerLimits container_limits(const char *root)
{
    Hierarchies hierarchies = {.root = root, .limits = {SIZE_MAX, UINT_MAX}};
    read_file(root, "proc/self/cgroup", &hierarchies.groups);
    read_file(root, "proc/self/mountinfo", &hierarchies.mounts);
    read_controller(&hierarchies, "memory", read_memory_limit);
    read_controller(&hierarchies, "cpu", read_processor_limit);
    text_release(&hierarchies.groups);
    text_release(&hierarchies.mounts);
    return hierarchies.limits;
}
