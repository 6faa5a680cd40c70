/* core/output.h: what the VM itself prints. A program that embeds the VM may take it over. */
#pragma once

#include "core/base.h"

#include <stdarg.h>
#include <stdio.h>

/* The invocation API's "vfprintf" option, or NULL. */
extern HIDDEN int (*output_hook)(FILE *stream, const char *format, va_list arguments);

/* Standard output, unless -XX:+DisplayVMOutputToStderr. */
FILE *output_stream(void);

/* These flush, so that their text keeps its place among the program's. */
int output_vprintf(FILE *stream, const char *format, va_list arguments);
int output_printf(FILE *stream, const char *format, ...) PRINTF_LIKE(2, 3);

/* One line on standard error, unless -XX:-PrintWarnings. */
void vm_warning(const char *format, ...) PRINTF_LIKE(1, 2);
