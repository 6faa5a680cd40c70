/* natives/jni/mangle.c: the C name of a native method. */
#include "natives/jni/mangle.h"

#include "core/utf8.h"

static bool is_alphanumeric(uint16_t c)
{
    return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

static bool mangle(Text *out, const char *at, const char *end)
{
    for (bool starts_part = true; at < end;) {
        uint16_t c = utf8_decode(&at);
        if (starts_part && c >= '0' && c <= '3')
            return false;
        starts_part = c == '/';
        if (is_alphanumeric(c))
            text_append(out, &(char){(char)c}, 1);
        else if (c == '/')
            text_append(out, "_", 1);
        else if (c == '_')
            text_append(out, "_1", 2);
        else if (c == ';')
            text_append(out, "_2", 2);
        else if (c == '[')
            text_append(out, "_3", 2);
        else
            text_printf(out, "_0%04x", c);
    }
    return true;
}

static bool mangle_symbol(Text *out, const char *prefix, const Symbol *symbol)
{
    text_append(out, prefix, strlen(prefix));
    return mangle(out, symbol->text, symbol->text + symbol->length);
}

bool mangle_method(Text *out, const Method *method, bool with_parameters)
{
    if (!mangle_symbol(out, "Java_", method->holder->name) || !mangle_symbol(out, "_", method->name))
        return false;
    if (!with_parameters)
        return true;
    const char *descriptor = method->descriptor->text;
    text_append(out, "__", 2);
    return mangle(out, descriptor + 1, descriptor_result(descriptor) - 1);
}
