/* runtime/dispatch.h: selecting the method that a call runs (JVMS 5.4.6). */
#pragma once

#include "core/class.h"

/* For invokevirtual and invokeinterface. Returns NULL with an exception pending if `receiver` lacks the
 * interface or has no single implementation. No GC. */
Method *select_method(Thread *self, Class *receiver, Method *resolved);

/* For invokespecial in `caller` of a method that it named through the class `named`. No GC. */
Method *select_special_method(Thread *self, const Class *caller, const Class *named, Method *resolved);
