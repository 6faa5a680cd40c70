/* lab/explore/machine/natives.h: what stands in for native methods while exploring. natives.def says which
 * for which. */
#pragma once

#include "lab/explore/machine/machine.h"

typedef Slot NativeBody(Thread *self, Method *method, Slot *arguments);

/* ---- natives.c */

/* The first calls the real method. The second ends the search, unless the call is part of hoisted work. May
 * GC. */
NativeBody native_call_through, native_refuse;

/* Finds the method's C function before the checkpoint, once for all runs. May GC. */
void native_bind_lastingly(Thread *self, Method *method);

/* ---- native_io.c */

NativeBody io_open_to_read, io_use_own_stream, io_open_channel_to_read, io_use_own_channel,
    io_read_own_channel, io_read_bytes, io_close_own_file, io_write_bytes, io_write_byte, io_create_inflater,
    io_end_inflater, io_use_inflater;

/* Closes what the last run left open. */
void native_io_reset(void);
