/* core/utf8.h: one UTF-16 code unit, to and from modified UTF-8 (JVMS 4.4.7). */
#pragma once

#include "core/base.h"

/* Writes one to three bytes, and returns how many. */
static inline size_t utf8_encode(uint16_t unit, char *out)
{
    if (unit != 0 && unit < 0x80) {
        out[0] = (char)unit;
        return 1;
    }
    if (unit < 0x800) {
        out[0] = (char)(0xc0 | unit >> 6);
        out[1] = (char)(0x80 | (unit & 0x3f));
        return 2;
    }
    out[0] = (char)(0xe0 | unit >> 12);
    out[1] = (char)(0x80 | (unit >> 6 & 0x3f));
    out[2] = (char)(0x80 | (unit & 0x3f));
    return 3;
}

/* Reads well-formed text, such as a Symbol's, and moves `*at` past the unit. */
static inline uint16_t utf8_decode(const char **at)
{
    const uint8_t *bytes = (const uint8_t *)*at;
    if (bytes[0] < 0x80) {
        *at += 1;
        return bytes[0];
    }
    if (bytes[0] < 0xe0) {
        *at += 2;
        return (uint16_t)((bytes[0] & 0x1f) << 6 | (bytes[1] & 0x3f));
    }
    *at += 3;
    return (uint16_t)((bytes[0] & 0x0f) << 12 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f));
}
