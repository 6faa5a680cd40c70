/* runtime/invoke/direct/concatenate.c: one pass to size the result, one allocation, and one pass to fill it.
 */
#include "runtime/invoke/direct/concatenate.h"

#include "gc/copy.h"
#include "runtime/fill.h"
#include "runtime/interpreter/code.h"
#include "runtime/intrinsics/sequences.h"
#include "runtime/invoke/direct/decimal.h"

#define LATIN1_MAX 0xff

/* Characters as a String holds them. */
typedef struct Piece {
    const void *chars;
    size_t length;
    bool is_utf16;
} Piece;

/* Room for the characters of a value that is not a String. */
typedef union Spelling {
    char digits[MOST_DECIMAL_LENGTH];
    uint16_t wide;
} Spelling;

ALWAYS_INLINE Piece spell_integer(int64_t value, Spelling *room)
{
    size_t length = decimal_length(value);
    decimal_write_before(room->digits + length, value);
    return (Piece){room, length, false};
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
    if (likely(piece.is_utf16 == is_utf16))
        copy_primitives(out, piece.chars, size);
    else
        widen(piece.chars, (uint16_t *)out, piece.length);
    return out + size;
}

typedef struct Spelled {
    Piece piece;
    Spelling room;
} Spelled;

/* Spells each argument, and returns the length and the coding of the result. No GC. */
ALWAYS_INLINE Piece measure(Thread *self, const Recipe *recipe, const Slot *arguments, Spelled *spelled)
{
    Piece whole = {NULL, recipe->text_length, recipe->is_utf16};
    for (const RecipePart *part = recipe->parts; part->type != TYPE_VOID; part++, spelled++) {
        Piece piece = spelled->piece = spell(self, part->type, *arguments, &spelled->room);
        whole.length += piece.length;
        whole.is_utf16 |= piece.is_utf16;
        arguments = &ARGUMENT(arguments, type_slots(part->type));
    }
    return whole;
}

/* Puts the result together in a new String and its new array. No GC. */
ALWAYS_INLINE Slot fill(Thread *self, Object *string, Object *bytes, bool is_utf16, const Recipe *recipe,
                        const Spelled *spelled)
{
    const char *text = (const char *)&recipe->parts[recipe->part_count];
    char *out = array_data(bytes);
    for (const RecipePart *part = recipe->parts;; part++, spelled++) {
        if (part->text_length != 0)
            out = put_piece(out, is_utf16, (Piece){text, part->text_length, recipe->is_utf16});
        if (part->type == TYPE_VOID)
            break;
        text += (size_t)part->text_length << recipe->is_utf16;
        out = put_piece(out, is_utf16, spelled->piece);
    }
    object_store_ref(self, string, KNOWN_OFFSET(String, value), bytes);
    object_store_byte(self, string, KNOWN_OFFSET(String, coder), is_utf16);
    fence_store_store();
    return slot_of_object(string);
}

/* Allocating may move the arguments, so they are spelled again. May GC. */
NOINLINE static Slot concatenate_outside_tlab(Thread *self, Slot *arguments, unsigned recipe_slot,
                                              size_t size, Spelled *spelled)
{
    if (size > INT32_MAX) {
        throw_new(self, ERROR_OutOfMemoryError, "Overflow: String length out of range");
        return NO_VALUE;
    }
    ROOT_SCOPE(self);
    Handle bytes = roots_push(self, array_new(self, vm->known.arrays[TYPE_BYTE], (int32_t)size));
    Object *string = handle_get(bytes) == NULL ? NULL : object_new(self, LOADED_CLASS(String));
    if (string == NULL)
        return NO_VALUE;
    const Recipe *recipe = array_data(object_argument(arguments, recipe_slot));
    return fill(self, string, handle_get(bytes), measure(self, recipe, arguments, spelled).is_utf16, recipe,
                spelled);
}

Slot concatenate(Thread *self, Slot *arguments)
{
    unsigned recipe_slot = running_method(self->frame, self->pc)->argument_slots - 1U;
    const Recipe *recipe = array_data(object_argument(arguments, recipe_slot));
    Spelled spelled[recipe->part_count];
    Piece whole = measure(self, recipe, arguments, spelled);
    size_t size = whole.length << whole.is_utf16,
           array_size = align_up(ARRAY_DATA_OFFSET + size, OBJECT_ALIGNMENT);
    const Class *strings = LOADED_CLASS(String);
    Object *bytes = tlab_try_allocate(self, array_size + strings->instance_size,
                                      (uint64_t)vm->known.arrays[TYPE_BYTE]->index << HEADER_CLASS_SHIFT);
    if (bytes == NULL)
        return concatenate_outside_tlab(self, arguments, recipe_slot, size, spelled);
    *(int32_t *)access_address(bytes, ARRAY_LENGTH_OFFSET) = (int32_t)size;
    Object *string = access_address(bytes, array_size);
    string->header = (uint64_t)strings->index << HEADER_CLASS_SHIFT;
    return fill(self, string, bytes, whole.is_utf16, recipe, spelled);
}
