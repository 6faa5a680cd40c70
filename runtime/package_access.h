/* runtime/package_access.h: a security manager's say in which classes a class may name. */
#pragma once

#include "core/class.h"
#include "loader/loader.h"

/* May be null. No GC. */
Object *class_protection_domain(Thread *self, const Class *klass);

/* Checks that `accessor`, which found `klass` through `loader`, may use its package. Returns false with an
 * exception pending. May GC. */
bool package_access_check(Thread *self, const Class *accessor, const Loader *loader, const Class *klass);
