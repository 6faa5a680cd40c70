/* boot/image/class_list.h: what a training run used of the JDK, so that an image can have it ready.
 *
 * Loading, linking, translating and resolving leave no trace that a program could find, so an image may do
 * any amount of them. Nor does initialising a class that has no initialiser. Failure here ends the process.
 * May GC. */
#pragma once

#include "boot/image/image.h"

/* Loads and links the listed classes. A missing list is an empty one, and a missing class is passed over. */
void class_list_load(Thread *self, const char *path);

/* Initialises the listed classes for which that runs no code. */
void class_list_initialize(Thread *self, const char *path);

/* Translates the listed methods, and resolves the bytecodes of theirs that the training run executed. */
void class_list_translate(Thread *self, const char *path);
