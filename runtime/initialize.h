/* runtime/initialize.h: class initialisation (JVMS 5.5). */
#pragma once

#include "core/class.h"

/* Links and initialises `klass`, or waits for the thread that does. It also succeeds if this thread is in
 * the middle of doing so. Returns false with an exception pending. May GC. */
bool class_initialize(Thread *self, Class *klass);

/* Returns false with InstantiationError pending for an abstract class or an interface. No GC. */
bool class_check_instantiable(Thread *self, const Class *klass);
