/* runtime/invoke/primitives.h: invokeBasic and the linkTo methods, for any descriptor. */
#pragma once

#include "runtime/invoke/linkage.h"

/* The one Method that stands for `declared` with a descriptor of basic types. It is never freed. No GC. */
Method *invoke_primitive_method(const Method *declared, const Symbol *descriptor);
