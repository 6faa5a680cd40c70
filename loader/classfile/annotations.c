/* loader/classfile/annotations.c: the annotations by which the JDK speaks to the VM (JVMS 4.7.16).
 * A malformed one is no format error, so it just ends the search. */
#include "loader/classfile/parser.h"

#define DEEPEST_NESTING 32

static const struct {
    const char *type;
    Place place;
    unsigned trait;
} meanings[] = {
    {"Ljdk/internal/vm/annotation/ForceInline;", IN_METHOD, METHOD_FORCE_INLINE},
    {"Ljdk/internal/vm/annotation/Hidden;", IN_METHOD, METHOD_HIDDEN},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", IN_METHOD, METHOD_LAMBDA_FORM},
    {"Ljdk/internal/reflect/CallerSensitive;", IN_METHOD, METHOD_CALLER_SENSITIVE},
    {"Ljdk/internal/vm/annotation/DontInline;", IN_METHOD, METHOD_DONT_INLINE},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", IN_METHOD, METHOD_RESERVED_STACK},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", IN_METHOD, METHOD_SCOPED},
    {"Ljdk/internal/vm/annotation/Stable;", IN_FIELD, FIELD_STABLE},
    {"Ljdk/internal/vm/annotation/Contended;", IN_FIELD, FIELD_CONTENDED},
    {"Ljdk/internal/vm/annotation/Contended;", IN_CLASS, CLASS_CONTENDED},
};

/* Skips a count and as many element values, each perhaps after its name. Returns NULL if they overrun. */
static const uint8_t *skip_values(const uint8_t *at, const uint8_t *end, bool named, unsigned depth)
{
    if (end - at < 2 || depth > DEEPEST_NESTING)
        return NULL;
    unsigned count = read_u2(at);
    for (at += 2; count > 0 && at != NULL; count--) {
        if (end - at < (named ? 5 : 3))
            return NULL;
        at += named ? 2 : 0;
        uint8_t tag = *at++;
        if (tag == '[')
            at = skip_values(at, end, false, depth + 1);
        else if (tag == '@')
            at = skip_values(at + 2, end, true, depth + 1);
        else if (tag == 'e')
            at = end - at < 4 ? NULL : at + 4;
        else
            at += 2;
    }
    return at;
}

static unsigned trait_of(const Symbol *type, Place place)
{
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        if (meanings[i].place == place && strcmp(type->text, meanings[i].type) == 0)
            return meanings[i].trait;
    }
    return 0;
}

unsigned annotation_traits(const Parser *parser, const Attributes *walk)
{
    if (!parser->file->privileged || walk->annotations.data == NULL || walk->annotations.length < 2)
        return 0;
    const uint8_t *at = walk->annotations.data + 2, *end = walk->annotations.data + walk->annotations.length;
    unsigned traits = 0;
    for (unsigned count = read_u2(walk->annotations.data); count > 0 && at != NULL && end - at >= 4;
         count--) {
        if (tag_at(parser, read_u2(at)) == CONSTANT_UTF8)
            traits |= trait_of(utf8_at(parser, read_u2(at)), walk->place);
        at = skip_values(at + 2, end, true, 0);
    }
    return traits;
}
