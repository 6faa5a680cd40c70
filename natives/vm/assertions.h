/* natives/vm/assertions.h: what -ea, -da, -esa and -dsa mean for a class (JLS 14.10). */
#pragma once

#include "core/base.h"

/* `class_name` has dots. A system class is one of the boot loader. */
bool assertions_are_wanted(const char *class_name, bool is_system);
