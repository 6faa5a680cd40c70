/* loader/verifier/verifier.h: the bytecode verifier (JVMS 4.10). */
#pragma once

#include "core/class.h"

/* Verifies each method of `klass`. Returns false with an exception pending. It may load classes. May GC. */
bool verify_class(Thread *self, Class *klass);
