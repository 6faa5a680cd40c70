/* lab/inspect/describe.h: turning the VM's data areas into patches of the model.
 *
 * Unless a function says otherwise the world is stopped, which is all that guards their state. No GC. */
#pragma once

#include "core/class.h"
#include "core/frame.h"
#include "lab/inspect/inspect.h"
#include "lab/inspect/stream.h"

/* ---- threads.c */

/* `has_gap` says that steps went by undescribed, so no frame can be taken to be as it was. */
void threads_describe(Thread *self, ThreadLister *each_thread, bool has_gap);

/* The threads that the OS runs. */
ThreadLister each_os_thread;

/* Notes the field or element that `self` is about to use. */
void thread_note_access(Thread *self);

/* Whether there are threads on show, and all of them wait without a time limit. */
bool threads_are_stuck(void);

/* These need no stop. */
void thread_print_name(Text *out, const Thread *thread);
const char *thread_status_name(uint32_t status);

/* ---- objects.c */

#define MOST_OBJECTS 4000
#define MOST_ELEMENTS 64

/* Adds a cell: the letter of the type and then the value, which for a reference is an object's number. That
 * object is described from then on. */
void row_add_value(Row *row, JavaType type, Slot value);
void row_add_object(Row *row, const Object *object);

/* `field` is NULL for an element. */
void object_note_access(const Object *object, const Symbol *field, const Thread *thread, bool writes);

void objects_describe(Thread *self);
void objects_sweep(bool full, WeakResolver *resolve, void *context);
uint64_t collections_so_far(void);
void areas_describe(void);
void ages_describe(void);

/* These need no stop, and no other tool sees them. `string` may be NULL. */
Object *object_peek_reference(const Object *object, size_t offset);
void string_peek_text(Text *out, const Object *string);

/* ---- classes.c */

/* Whether the method's bytecodes are steps. It needs no stop. */
bool method_is_stepped(const Method *method);
bool class_is_shown(const Class *klass);

/* Adds a cell with the key of the method, and brings its row and its class's constant pool up to date. */
void row_add_method(Row *row, const Method *method);

void classes_describe(Thread *self);
void classes_sweep(WeakResolver *resolve, void *context);

/* ---- listing.c */

/* Appends the symbol or the constant in an entry of the class file's pool. */
void pool_entry_print(Text *out, const ConstantPool *pool, unsigned index);

/* Adds the cells of a method's row: its sizes, bytecode, names of locals and handlers. */
void row_add_listing(Row *row, const Method *method);
