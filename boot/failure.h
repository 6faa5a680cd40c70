/* boot/failure.h: giving up during start-up, when too little of the library may work to print anything. */
#pragma once

#include "core/class.h"

/* Prints HotSpot's heading and `reason`, unless that is NULL, and exits with status 1. */
__attribute__((noreturn)) void start_fail(const char *reason);

/* The same if an exception is pending, with its stack trace as the reason. No GC. */
void start_check(Thread *self);
