/* lab/inspect/describe.h: turning the VM's data areas into patches of the model.
 *
 * Unless a function says otherwise the world is stopped, which is all that guards their state. No GC. */
#pragma once

#include "core/class.h"
#include "core/probes.h"
#include "lab/inspect/inspect.h"
#include "lab/inspect/stream.h"
#include "runtime/compiler/compiler_probes.h"

/* ---- threads.c */

/* `has_gap` says that steps went by undescribed, so no frame can be taken to be as it was. */
void threads_describe(Thread *self, ThreadLister *each_thread, bool has_gap);

/* The threads that the OS runs. */
ThreadLister each_os_thread;

/* Notes what the bytecode that `self` is about to run does with objects. Call it after the picture's threads
 * are described. */
void thread_note_step(Thread *self);

/* Only a thread itself knows where its native stack ends. */
void native_stack_describe(Thread *self);

/* Whether there are threads on show, and all of them wait without a time limit. */
bool threads_are_stuck(void);

/* These need no stop. */
void thread_print_name(Text *out, const Thread *thread);
const char *thread_status_name(uint32_t status);
void stack_overflow_describe(Thread *self);

/* ---- escapes.c. An object may be NULL, or one that is not followed. */

typedef enum Reach {
    REACH_NOT_WATCHED, /* The JDK made it, or it was made between pictures. */
    REACH_FRAME,       /* The frame that made it, and its callees. */
    REACH_THREAD,
    REACH_UNKNOWN,
    REACH_SHARED,
} Reach;

typedef struct Escape {
    Reach reach;
    uint32_t depth; /* Of the frame that made it. */
    uint64_t thread;
    uint32_t lent_by; /* The depth of a frame that has passed it to code not yet seen, or 0. */
} Escape;

const char *escape_name(const Escape *escape);
void escape_note_birth(const Object *object, const Thread *thread, const Frame *frame);
void escape_note_slot(const Object *object, const Thread *thread, const Frame *frame);
void escape_note_member(const Object *holder, const Object *object);
void escape_note_argument(const Object *object, const Thread *thread);
void escape_note_loss(const Object *object); /* It goes where it cannot be followed. */
void escapes_note_step(Thread *self);
void escapes_note_gap(void);

/* Whether any has, since this was last asked. */
bool escapes_have_widened(void);

/* ---- objects.c */

#define MOST_OBJECTS 4000
#define MOST_ELEMENTS 64
#define MOST_CHARACTERS 200

/* Adds a cell: the letter of the type and then the value, which for a reference is an object's number. That
 * object is described from then on. */
void row_add_value(Row *row, JavaType type, Slot value);
void row_add_object(Row *row, const Object *object);

/* `field` is NULL for an element. */
void object_note_access(const Object *object, const Symbol *field, const Thread *thread, bool writes);

void objects_describe(Thread *self);
void objects_sweep(bool full, WeakResolver *resolve, void *context);
void objects_expect_threshold(unsigned threshold); /* The next young collection promotes from this age. */

Escape *object_escape(const Object *object); /* NULL unless it is followed. */
void objects_each_escape(void (*visit)(Escape *escape, void *context), void *context);

/* These need no stop, and no other tool sees them. `string` may be NULL. */
Object *object_peek_reference(const Object *object, size_t offset);

/* ---- areas.c */

uint64_t collections_so_far(void);
void areas_describe(void);
void ages_describe(void);

/* ---- class_files.c. These need no stop. */

void class_file_describe(Thread *self, const struct ClassFile *file, const Class *klass);
void refused_code_describe(const Method *method, int32_t bci, const char *message);
bool anything_was_refused(void);

/* ---- classes.c */

/* Whether the method's bytecodes are steps. It needs no stop. */
bool method_is_stepped(const Method *method);
bool class_is_shown(const Class *klass);

/* Adds a cell with the key of the method, and brings its row and its class's constant pool up to date. */
void row_add_method(Row *row, const Method *method);

void classes_describe(Thread *self);
void classes_sweep(WeakResolver *resolve, void *context);

/* ---- compilations.c. Only the last needs a stop. */

bool compiled_is_shown(const struct Compiled *compiled);
void compiled_announce(const struct Compiled *compiled, const struct Account *account);
void compiled_announce_end(const struct Compiled *compiled, const char *why);

/* For the timeline. A `start_nanos` of 0 makes it an instant, and no `thread` one of the whole VM. */
void compiled_announce_span(const struct Compiled *compiled, const char *verb, const Thread *thread,
                            int64_t start_nanos);

void fallback_announce(const Thread *thread, const Fallback *fallback);
bool fallback_is_first_there(const Fallback *fallback);

/* ---- listing.c */

/* Appends about `most` bytes of UTF-8 at most, and dots for the rest. */
void print_abridged(Text *out, const char *text, size_t length, size_t most);

/* Appends the symbol or the constant in an entry of the class file's pool. */
void pool_entry_print(Text *out, const ConstantPool *pool, unsigned index);

/* Adds the cells of a method's row: its sizes, bytecode, names of locals and handlers. */
void row_add_listing(Row *row, const Method *method);
