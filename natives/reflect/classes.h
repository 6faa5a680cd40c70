/* natives/reflect/classes.h: what java.lang.Class asks about a class itself. */
#pragma once

#include "core/class.h"

/* Class.getName(), which the mirror remembers. Returns NULL with an exception pending. May GC. */
Object *class_name_string(Thread *self, const Class *klass);
