/* natives/jni/mangle.h: the C name of a native method (JNI, "Resolving Native Method Names"). */
#pragma once

#include "core/class.h"

/* Appends the short name, or the long one that overloads need. Returns false if the method has none, because
 * a part of its name would read as an escape. */
bool mangle_method(Text *out, const Method *method, bool with_parameters);
