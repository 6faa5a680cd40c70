/* natives/jni/globals.h: what the diagnostic tools ask about global references. */
#pragma once

#include "core/base.h"

/* How many global or weak global references are in use. The world must be stopped. */
size_t jni_global_count(bool weak);
