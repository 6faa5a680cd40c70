/* core/output.c: what the VM itself prints. */
#include "core/output.h"

#include "core/options.h"

int (*output_hook)(FILE *stream, const char *format, va_list arguments);

FILE *output_stream(void)
{
    return options.DisplayVMOutputToStderr ? stderr : stdout;
}

int output_vprintf(FILE *stream, const char *format, va_list arguments)
{
    if (output_hook != NULL)
        return output_hook(stream, format, arguments);
    int length = vfprintf(stream, format, arguments);
    fflush(stream);
    return length;
}

int output_printf(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = output_vprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}

void vm_warning(const char *format, ...)
{
    if (!options.PrintWarnings)
        return;
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    output_printf(stderr, "Heddle warning: %s\n", text_chars(&message));
    text_release(&message);
}
