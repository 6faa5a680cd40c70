/* boot/image/cache.h: where images are kept, and how they come to be made again. */
#pragma once

#include "boot/image/file.h"

/* The folder of libjvm.so, where the build leaves the usual images and the class lists. */
const char *cache_own_folder(void);

/* Maps the first image of this kind that is trustworthy and valid. */
ImageVerdict cache_map(const ImageKind *kind, ProcessState *state);

/* Returns the folder that new images go to, which it creates if need be; or NULL if there is none. */
const char *cache_writable_folder(void);

/* Starts `heddle -Xshare:dump` in the background, unless one is running or failed a moment ago. */
void cache_refill(void);

/* Ends that claim on the folder. */
void cache_refilled(const char *folder);
