/* boot/image/kinds.h: the kinds of image, and which runs each can serve. */
#pragma once

#include "boot/image/image.h"

typedef struct ImageKind {
    const char *name;
    Stage stage;
    const char *added_modules;  /* The --add-modules that it was booted with, or NULL. */
    const char *class_lists[2]; /* What it preloads; the second may be NULL. */
    bool is_for_races;          /* Its translations have the probes of -Xrace, and serve no other run. */
} ImageKind;

#define IMAGE_KIND_COUNT 4

/* The best comes first. */
extern HIDDEN const ImageKind image_kinds[IMAGE_KIND_COUNT];

/* Returns the option that rules out every image, or NULL. */
const char *option_against_images(void);

bool kind_suits_options(const ImageKind *kind);

/* Whether resuming an image gives this system property its full effect, even if the library read it while the
 * image was made. */
bool property_is_resumed(const char *key);
