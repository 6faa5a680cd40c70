/* boot/crash.h: the report that a fault of the VM, or of a native library, ends with. */
#pragma once

/* From here on, a fatal signal or vm_fatal prints the failing thread's Java and C stacks. */
void crash_handlers_install(void);

/* Prints the calling thread's C stack on standard error, with the names of static functions too. */
void crash_print_c_stack(void);
