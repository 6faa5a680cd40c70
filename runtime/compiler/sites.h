/* runtime/compiler/sites.h: recording the places in machine code where the VM may look at a frame. */
#pragma once

#include "runtime/compiler/ir/ir.h"

typedef enum SiteKind {
    SITE_DIRECT_CALL,    /* See machine_redirect_call(). */
    SITE_SELECTING_CALL, /* Its first argument is the receiver. */
    SITE_OTHER_CALL,
    SITE_VM_CALL,
    SITE_SLOW_PATH, /* Also one that has no state, and so only tells stack walks where the frame is. */
    SITE_GUARD,     /* Also DEOPTIMIZE. */
    SITE_THROW,
    SITE_RAW_ACCESS, /* Its offset is one past the start of the instruction that may fault. Also a null check.
                      */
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

/* In any order. */
void sites_add(Sites *sites, const SiteReport *report);

/* ---- What is kept of them */

/* States are stored as 16-bit words, and equal ones only once. A frame is a StoredFrame and then a
 * StoredValue for each of its `values`. The objects are a count, and for each a StoredObject with its
 * StoredFields. */
typedef uint16_t StoredValue;

enum {
    STORED_NOTHING = 0,
    STORED_NUMBER = 0 << 14,    /* At the position before this index. */
    STORED_REFERENCE = 1 << 14, /* At this position. */
    STORED_CONSTANT = 2 << 14,
    STORED_OBJECT = 3 << 14,
    STORED_INDEX = (1 << 14) - 1,
};

typedef struct __attribute__((packed, aligned(2))) StoredFrame {
    uint32_t caller; /* The index of its first word, or 0. */
    Origin origin;
    uint16_t resumption, locals, operands, locks;
    StoredValue values[];
} StoredFrame;

typedef struct __attribute__((packed, aligned(2))) StoredField {
    uint32_t offset;
    uint16_t type;
    StoredValue value;
} StoredField;

typedef struct __attribute__((packed, aligned(2))) StoredObject {
    uint32_t klass; /* As an offset from `vm`. */
    int32_t length;
    StoredValue box_cache;
    uint16_t field_count;
    StoredField fields[];
} StoredObject;

typedef struct StoredConstant {
    int64_t bits;
    bool is_cell; /* Then `bits` is its index. */
} StoredConstant;

typedef struct SiteDetail {
    uint32_t frame, objects; /* The index of the first word, or 0. */
    uint32_t landing : 28;
    uint32_t kind : 3;
    uint32_t has_handlers : 1; /* One of its frames is inside a `try`. */
} SiteDetail;

/* Sorted by offset, like the `info` of the Code. */
typedef struct SiteTable {
    uint32_t count;
    const uint32_t *offsets;
    const SiteDetail *details;
    const uint16_t *words;
    const StoredConstant *constants;
} SiteTable;

Sites *sites_new(IrGraph *graph);
void sites_free(Sites *sites);

/* Whether some index did not fit its word. */
bool sites_overflowed(const Sites *sites);

/* Copies them into `arena`, and sets the maps of `code`. Returns the bytes that this took. */
size_t sites_keep(Sites *sites, Arena *arena, Code *code, SiteTable *table);

/* `pc` is one of the sites of compiled code. */
const SiteDetail *site_at(const Code *code, const void *pc);

/* The scope that entered a monitor of a frame that waits at `pc`, given how many of its others are older. */
unsigned site_scope_of_lock(const Code *code, const void *pc, unsigned older);

/* A local of one scope of a compiled frame that waits at `pc`. It is null, or an object that exists. */
Ref site_local_reference(const Frame *frame, const void *pc, unsigned scope, unsigned local);

/* Whether a frame that waits at `pc` could go on in the interpreter although its code's guest was unloaded.
 */
bool site_needs_no_guest(const Code *code, const void *pc);

/* Whether installed code has a SITE_RAW_ACCESS at `pc`. `code_offset` is its Frame.code. Signal-safe. */
bool site_is_raw_access(uint32_t code_offset, const void *pc);
