/* boot/image/file.h: an image on disk.
 *
 *     header | text | cell map | heap | Metaspace, without its long stretches of zeroes */
#pragma once

#include "boot/image/kinds.h"

#define MOST_IMAGE_THREADS 8
#define MOST_REPLAYED_NATIVES 32

/* What the process that made the image held outside Metaspace and the heap. */
typedef struct ProcessState {
    uint32_t hash_state[4];

    /* Anchors of the main Thread, then of those that the library started but that have not run; then
     * zeroes. */
    uint32_t threads[MOST_IMAGE_THREADS];
    Method *replayed_natives[MOST_REPLAYED_NATIVES]; /* Those that set up libjava's own state; then NULLs. */
} ProcessState;

/* What the library looked at while it booted, as words with a space before and after each. */
typedef struct BootInputs {
    Text literals;          /* Every string constant that could have been a property's key. */
    Text asserting_classes; /* Those that fixed their assertion status: 'B' if a boot class or 'U', and the
                               name. */
} BootInputs;

/* Writes this process's Metaspace and heap as `path`, which is replaced all at once or not at all. The world
 * must be stopped, after a full collection. Returns false with errno set. */
bool image_file_write(const char *path, const ProcessState *state, const BootInputs *inputs);

typedef enum ImageVerdict {
    IMAGE_MAPPED,
    IMAGE_UNSUITABLE, /* It is sound, but not for this run. */
    IMAGE_INVALID,
} ImageVerdict;

/* Maps the open file, or else changes nothing and sets `*reason`. */
ImageVerdict image_file_map(int file, ProcessState *state, const char **reason);
