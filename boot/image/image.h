/* boot/image/image.h: boot images, which let a VM skip most of its start-up (docs/start-up.md).
 *
 * An image is the Metaspace and the heap of a VM that was started for no one in particular, with the classes
 * that short programs use already loaded and translated. A later VM maps it copy-on-write, and does again the
 * few steps that depend on the run. It is only a cache: whenever it might differ from a cold start, or cannot
 * be trusted, the VM starts cold. */
#pragma once

#include "core/class.h"
#include "threads/handles.h"

/* How far start-up has come. */
typedef enum Stage {
    STAGE_NOTHING,
    STAGE_SYSTEM, /* System.initPhase1 has run; there are no modules yet. */
    STAGE_BOOTED,
} Stage;

/* Maps the best image for this run over the new, empty Metaspace and heap, and returns its stage. If an image
 * is missing or stale, it has new ones made in the background. */
Stage image_map(void);

/* Makes the mapped state this run's own, with `self` as the main thread. Failure ends the process. May GC. */
void image_resume(Thread *self);

/* -Xshare:dump. Returns once in a new process for each kind of image, with `options` set for making it. The
 * calling process waits for them and exits. */
void image_fork_makers(void);

/* Start-up calls this at each stage. A maker whose stage it is writes its image and exits. May GC. */
void image_stage_reached(Thread *self, Stage stage);

/* A maker's NativeHooks.call_jni and LoaderHooks.load_class. */
Slot image_call_native(Thread *self, Method *method, Slot *arguments);
Object *image_load_class(Thread *self, const Symbol *name);

/* -XX:DumpLoadedClassList: adds what this run used of the JDK to a class list. May GC. */
void image_append_class_list(Thread *self, const char *path);
