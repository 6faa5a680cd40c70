/* runtime/invoke/direct/concatenate.c: one pass to size the result, one allocation, and one pass to fill it.
 */
#include "runtime/invoke/direct/concatenate.h"

#include "runtime/fill.h"
#include "runtime/interpreter/code.h"

#define LATIN1_MAX 0xff
#define MAX_DIGITS 20

/* Characters as a String holds them. */
typedef struct Piece {
    const void *chars;
    size_t length;
    bool is_utf16;
} Piece;

/* Room for the characters of a value that is not a String. */
typedef union Spelling {
    char digits[MAX_DIGITS];
    uint16_t wide;
} Spelling;

ALWAYS_INLINE Piece spell_integer(int64_t value, Spelling *room)
{
    char *end = room->digits + MAX_DIGITS, *start = end;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude != 0);
    if (value < 0)
        *--start = '-';
    return (Piece){start, (size_t)(end - start), false};
}

/* The piece lasts until the next collection. No GC. */
ALWAYS_INLINE Piece spell(Thread *self, JavaType type, Slot value, Spelling *room)
{
    if (type == TYPE_REFERENCE) {
        const Object *string = slot_object(value);
        if (string == NULL)
            return (Piece){"null", 4, false};
        const Object *bytes = object_load_ref(self, string, KNOWN_OFFSET(String, value));
        bool is_utf16 = object_load_byte(self, string, KNOWN_OFFSET(String, coder)) != 0;
        return (Piece){array_data(bytes), (size_t)array_length(bytes) >> is_utf16, is_utf16};
    }
    if (type == TYPE_BOOLEAN)
        return value.i != 0 ? (Piece){"true", 4, false} : (Piece){"false", 5, false};
    if (type != TYPE_CHAR)
        return spell_integer(type == TYPE_LONG ? value.j : value.i, room);
    if (value.i > LATIN1_MAX)
        room->wide = (uint16_t)value.i;
    else
        room->digits[0] = (char)value.i;
    return (Piece){room, 1, value.i > LATIN1_MAX};
}

/* Returns the end of what it wrote. */
ALWAYS_INLINE char *put_piece(char *out, bool is_utf16, Piece piece)
{
    size_t size = piece.length << is_utf16;
    if (likely(piece.is_utf16 == is_utf16)) {
        if (size != 0)
            memcpy(out, piece.chars, size);
    } else {
        for (size_t i = 0; i < piece.length; i++)
            ((uint16_t *)out)[i] = ((const uint8_t *)piece.chars)[i];
    }
    return out + size;
}

/* The length and the coding of the result. No GC. */
static Piece measure(Thread *self, const Recipe *recipe, const Slot *arguments)
{
    Piece whole = {NULL, recipe->text_length, recipe->is_utf16};
    for (const RecipePart *part = recipe->parts; part->type != TYPE_VOID; part++) {
        Spelling room;
        Piece piece = spell(self, part->type, *arguments, &room);
        whole.length += piece.length;
        whole.is_utf16 |= piece.is_utf16;
        arguments = &ARGUMENT(arguments, type_slots(part->type));
    }
    return whole;
}

/* No GC. */
static void fill(Thread *self, char *out, bool is_utf16, const Recipe *recipe, const Slot *arguments)
{
    const char *text = (const char *)&recipe->parts[recipe->part_count];
    for (const RecipePart *part = recipe->parts;; part++) {
        out = put_piece(out, is_utf16, (Piece){text, part->text_length, recipe->is_utf16});
        if (part->type == TYPE_VOID)
            return;
        text += (size_t)part->text_length << recipe->is_utf16;
        Spelling room;
        out = put_piece(out, is_utf16, spell(self, part->type, *arguments, &room));
        arguments = &ARGUMENT(arguments, type_slots(part->type));
    }
}

Slot concatenate(Thread *self, Slot *arguments)
{
    unsigned recipe_slot = running_method(self->frame, self->pc)->argument_slots - 1U;
    Piece whole = measure(self, array_data(object_argument(arguments, recipe_slot)), arguments);
    size_t size = whole.length << whole.is_utf16;
    if (size > INT32_MAX) {
        throw_new(self, ERROR_OutOfMemoryError, "Overflow: String length out of range");
        return NO_VALUE;
    }
    Object *bytes = array_new(self, vm->known.arrays[TYPE_BYTE], (int32_t)size);
    if (bytes == NULL)
        return NO_VALUE;
    fill(self, array_data(bytes), whole.is_utf16, array_data(object_argument(arguments, recipe_slot)),
         arguments);

    ROOT_SCOPE(self);
    Handle value = roots_push(self, bytes);
    Object *string = object_new(self, LOADED_CLASS(String));
    if (string == NULL)
        return NO_VALUE;
    object_store_ref(self, string, KNOWN_OFFSET(String, value), handle_get(value));
    object_store_byte(self, string, KNOWN_OFFSET(String, coder), whole.is_utf16);
    return slot_of_object(string);
}
