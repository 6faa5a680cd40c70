/* boot/start.h: from settled options to a VM that is ready to run `main`. */
#pragma once

#include "core/base.h"

#include <jni.h>

/* Returns the calling thread, as the Java thread "main" in the Java state. Half a VM cannot be taken down
 * again, so on failure it prints why and exits the process, as HotSpot does. */
Thread *vm_start(JavaVM *java_vm);
