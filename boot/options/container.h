/* boot/options/container.h: the limits that Linux control groups, version 1 or 2, put on this process. */
#pragma once

#include "core/base.h"

typedef struct ContainerLimits {
    size_t memory;       /* SIZE_MAX if there is no limit. */
    unsigned processors; /* The CPU quota rounded up, or UINT_MAX if there is none. */
} ContainerLimits;

/* `root` is put before each path that is read: empty for the machine's own /proc and /sys. */
ContainerLimits container_limits(const char *root);
