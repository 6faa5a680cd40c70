/* boot/image/resume.c: choosing an image for this run, and carrying on from where its maker stopped. */
#include "boot/failure.h"
#include "boot/image/cache.h"
#include "boot/image/library.h"
#include "core/log.h"
#include "core/options.h"
#include "core/vm.h"
#include "loader/anchors.h"
#include "runtime/calls.h"
#include "runtime/java_thread.h"

static Stage mapped_stage;
static ProcessState state;

static Stage map_best_image(void)
{
    const char *obstacle = metaspace_is_at_home() ? option_against_images() : "another address for Metaspace";
    if (obstacle != NULL) {
        log_at(LOG_IMAGE, LEVEL_INFO, "No image can be used with %s", obstacle);
        return STAGE_NOTHING;
    }

    Stage stage = STAGE_NOTHING;
    bool needs_refill = false;
    for (const ImageKind *kind = image_kinds; kind < image_kinds + IMAGE_KIND_COUNT && stage == STAGE_NOTHING;
         kind++) {
        if (!kind_suits_options(kind))
            continue;
        ImageVerdict verdict = cache_map(kind, &state);
        needs_refill |= verdict == IMAGE_INVALID;
        if (verdict == IMAGE_MAPPED)
            stage = kind->stage;
    }
    if (needs_refill && !options.RequireSharedSpaces)
        cache_refill();
    return stage;
}

Stage image_map(void)
{
    if (!options.DumpSharedSpaces)
        mapped_stage = map_best_image();
    if (mapped_stage == STAGE_NOTHING && options.RequireSharedSpaces)
        start_fail("Unable to use a boot image; -Xlog:cds says why");
    return mapped_stage;
}

static Object *take_thread(Thread *self, uint32_t anchor)
{
    Object *thread = anchor_get(vm->boot_space, anchor);
    anchor_set(self, vm->boot_space, anchor, NULL);
    return thread;
}

void image_resume(Thread *self)
{
    ROOT_SCOPE(self);
    java_thread_bind(self, self, take_thread(self, state.threads[0]));
    for (Method *const *native = state.replayed_natives; *native != NULL; native++) {
        call_method(self, *native, NULL);
        start_check(self);
    }
    library_adopt_run(self, mapped_stage);
    memcpy(self->hash_state, state.hash_state, sizeof self->hash_state);
    for (const uint32_t *anchor = &state.threads[1]; *anchor != 0; anchor++) {
        java_thread_start(self, roots_push(self, take_thread(self, *anchor)));
        start_check(self);
    }
}
