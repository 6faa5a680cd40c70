/* core/system.h: the questions about a process that POSIX has no call for. Each has an answer on any system,
 * if a poorer one; docs/porting.md lists them. */
#pragma once

#include "core/text.h"

/* A positive number for the calling OS thread: the kernel's, where it tells. Safe in a signal handler. */
int32_t system_thread_id(void);

/* How many processors this process may run on. */
unsigned system_processor_count(void);

/* Appends the file /proc/self/`name`. Returns false if it cannot be read. */
bool system_describe_process(const char *name, Text *out);

/* Appends a line for each mapping of memory, or at least for each library. */
void system_describe_mappings(Text *out);

/* The bytes that malloc has handed out, in all or for one block. They are 0 if the C library does
 * not tell. */
size_t system_malloc_total(void);
size_t system_malloc_size(void *block);

/* Returns whether the other end of a local socket is known to belong to another user. */
bool system_peer_is_stranger(int connection);

/* Ends this process, which was just forked by the process `parent`, as soon as that has ended. */
void system_end_with_parent(int32_t parent);
