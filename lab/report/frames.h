/* lab/report/frames.h: what every form of report says about a stack. No GC. */
#pragma once

#include "core/text.h"
#include "lab/sites.h"

/* Whether stack traces leave it out. */
bool frame_is_hidden(const TraceFrame *frame);
bool frame_is_users(const TraceFrame *frame);

/* The newest frame of the user's code, or NULL. */
const TraceFrame *stack_user_frame(const Stack *stack);

/* The frame of the JDK's method that this one called, or NULL if the user's is the newest. */
const TraceFrame *stack_library_call(const Stack *stack);

/* Returns -1 if it is not known. */
int frame_line(const TraceFrame *frame);

/* Append "a.B[]", "a.B.run" and "a.B.run(B.java:12)". */
void print_type_name(Text *out, const Class *klass);
void print_method_name(Text *out, const Method *method);
void frame_print(Text *out, const TraceFrame *frame);

/* Appends a name for the instruction that is the same in every stack. */
void frame_print_key(Text *out, const TraceFrame *frame);

/* Appends the name of a held lock's class. */
void lock_print_class(Text *out, const LockInSet *lock);

/* Appends where the frame's source file is, or else its path within a source folder. Returns false, having
 * appended nothing, if the class names no file. */
bool frame_print_source_path(Text *out, const TraceFrame *frame);

/* Appends the frame's line of source without its indentation. Returns false if that cannot be found. */
bool frame_print_source(Text *out, const TraceFrame *frame);
