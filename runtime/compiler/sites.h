/* runtime/compiler/sites.h: recording the places in machine code where the VM may look at a frame. */
#pragma once

#include "runtime/compiler/ir/ir.h"

typedef enum SiteKind {
    SITE_DIRECT_CALL, /* See machine_redirect_call(). */
    SITE_OTHER_CALL,
    SITE_VM_CALL,
    SITE_SLOW_PATH, /* Also one that has no state, and so only tells stack walks where the frame is. */
    SITE_GUARD,     /* Also DEOPTIMIZE. */
    SITE_THROW,
    SITE_RAW_ACCESS, /* Its offset is one past the start of the instruction that may fault. */
} SiteKind;

typedef struct Sites Sites;

/* The position in the frame of a value that is neither a constant nor a VIRTUAL. */
typedef uint32_t PositionOf(const IrNode *value, void *context);

typedef struct SiteReport {
    SiteKind kind;
    const IrNode *node; /* It gives the origin and any state. */
    uint32_t offset;    /* Of the return address, from the code's start. No two sites have the same. */
    uint32_t landing;   /* The offset of the second successor of a CATCH, or 0. */

    /* Each position that holds a live reference, as bits. Only a call or a slow path that may collect needs
     * them. They include the references that the state names, and the arguments of a CALL_VM. */
    const uint32_t *root_words;
    uint32_t root_word_count;

    PositionOf *position_of;
    void *context;
} SiteReport;

/* In any order. Returns the site's number, for sites_move(). */
uint32_t sites_add(Sites *sites, const SiteReport *report);

/* For a generator that settles its offsets late. */
void sites_move(Sites *sites, uint32_t site, uint32_t offset, uint32_t landing);

/* Whether installed code has a SITE_RAW_ACCESS at `pc`. `code_offset` is its Frame.code. Signal-safe. */
bool site_is_raw_access(uint32_t code_offset, const void *pc);
