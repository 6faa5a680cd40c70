/* natives/vm/loading.h: what the natives that find and define classes share. */
#pragma once

#include "loader/loader.h"

/* Returns NULL with an exception pending. May GC. */
Loader *system_class_loader(Thread *self);

/* Appends a String that names a class or package, in the class file's form. No GC. */
void print_name_with_slashes(Thread *self, Text *out, const Object *name);
