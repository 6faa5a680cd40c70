/* natives/unsafe/scopes.h: closing memory that several threads share (jdk.internal.misc.ScopedMemoryAccess).
 */
#pragma once

#include "runtime/native_methods.h"

/* closeScope0: true if no thread is in the middle of an access through the scope. May GC. */
VmFunction scope_close;
