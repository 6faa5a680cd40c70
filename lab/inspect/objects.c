/* lab/inspect/objects.c: the objects that the user's code has met.
 *
 * An object is known by a number, in a table that holds it weakly. Each keeps a copy of its bytes, and is
 * described again when they differ. That catches every writer, System.arraycopy and native code too, and
 * leaves the JDK's code as fast as it always is. */
#include "core/hash.h"
#include "core/prefix.h"
#include "core/scratch.h"
#include "core/utf8.h"
#include "gc/access.h"
#include "gc/heap.h"
#include "gc/inspect.h"
#include "lab/inspect/describe.h"
#include "lab/report/frames.h"
#include "loader/loader.h"
#include "runtime/intern.h"
#include "runtime/strings.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ACCESSES_LENGTH 1000
#define INDEX_BITS 13

typedef struct ShownObject {
    Ref ref;
    bool is_stale;
    uint32_t watched_size; /* Of the bytes after the header that its row depends on. */
    char *copy;
    uint64_t number;
    const char *reason; /* Why it is in its space. */
    Text accesses;      /* ";field thread r" for each kind of access. */
    HeapPool pool;
    unsigned age;
    Escape escape;
    Reach reach; /* As it was last described. */
} ShownObject;

static ShownObject shown[MOST_OBJECTS];
static size_t shown_count;
static uint16_t index_by_ref[1 << INDEX_BITS]; /* Open addressing; a position in `shown` plus one. */
static uint64_t objects_numbered;
static unsigned tenuring_threshold; /* The one that the next young collection uses. */
static size_t interned_count;

/* ---- The table */

static uint16_t *index_cell(Ref ref)
{
    uint32_t at = hash_of_word(ref) >> (32 - INDEX_BITS);
    while (index_by_ref[at] != 0 && shown[index_by_ref[at] - 1].ref != ref)
        at = (at + 1) % COUNT_OF(index_by_ref);
    return &index_by_ref[at];
}

static void note_table_is_full(void)
{
    static bool is_noted;
    if (is_noted)
        return;
    is_noted = true;
    Row row = {0};
    row_add(&row, "%c", KEY_OMISSION);
    row_add(&row, "At most %d objects are followed at a time. Others appear as \"not followed\".",
            MOST_OBJECTS);
    stream_announce(&row);
}

/* Returns NULL if the table is full. */
static ShownObject *shown_object(const Object *object)
{
    uint16_t *cell = index_cell(ref_encode(object));
    if (*cell != 0)
        return &shown[*cell - 1];
    if (shown_count == MOST_OBJECTS) {
        note_table_is_full();
        return NULL;
    }
    const Class *klass = object_class(object);
    size_t size = object_size(object);
    if (class_is_array(klass))
        size = MIN_OF(size, ARRAY_DATA_OFFSET + ((size_t)MOST_ELEMENTS << klass->element_size_log2));
    HeapPool pool = heap_place_of(object).pool;
    const char *reason = pool == POOL_EDEN              ? "new objects start in Eden"
                         : klass->shape == SHAPE_MIRROR ? "Class objects start in the old generation"
                         : pool == POOL_OLD && class_is_array(klass)
                             ? "too large for Eden, or promoted before the program met it"
                             : "already here when the program met it";
    shown[shown_count] = (ShownObject){.ref = ref_encode(object),
                                       .is_stale = true,
                                       .watched_size = (uint32_t)(size - sizeof(Object)),
                                       .copy = native_allocate(size),
                                       .number = ++objects_numbered,
                                       .reason = reason,
                                       .pool = pool};
    *cell = (uint16_t)++shown_count;
    return &shown[shown_count - 1];
}

Escape *object_escape(const Object *object)
{
    uint16_t position = object == NULL ? 0 : *index_cell(ref_encode(object));
    return position == 0 ? NULL : &shown[position - 1].escape;
}

void objects_each_escape(void (*visit)(Escape *escape, void *context), void *context)
{
    for (size_t index = 0; index < shown_count; index++)
        visit(&shown[index].escape, context);
}

void objects_expect_threshold(unsigned threshold)
{
    tenuring_threshold = threshold;
}

static const char *reason_for_move(const ShownObject *known, HeapPool pool, bool full)
{
    if (pool == known->pool && pool == POOL_OLD)
        return known->reason;
    if (full)
        return "promoted: a full collection empties the young generation";
    if (pool == POOL_SURVIVOR)
        return "it survived, and was copied to the empty Survivor";
    return known->age >= tenuring_threshold ? "promoted: its age reached the threshold"
                                            : "promoted: Survivor full";
}

void objects_sweep(bool full, WeakResolver *resolve, void *context)
{
    size_t count = shown_count;
    shown_count = 0;
    memset(index_by_ref, 0, sizeof index_by_ref);
    for (size_t index = 0; index < count; index++) {
        ShownObject known = shown[index];
        known.ref = resolve(known.ref, context);
        if (known.ref == 0) {
            stream_remove("%c%" PRIu64, KEY_OBJECT, known.number);
            free(known.copy);
            text_release(&known.accesses);
            continue;
        }
        const Object *object = ref_decode_nonnull(known.ref);
        HeapPool pool = heap_place_of(object).pool;
        known.reason = reason_for_move(&known, pool, full);
        known.pool = pool;
        known.age = object->header >> HEADER_AGE_SHIFT & MAX_AGE;
        known.is_stale = true;
        shown[shown_count++] = known;
        *index_cell(known.ref) = (uint16_t)shown_count;
    }
}

void object_note_access(const Object *object, const Symbol *field, const Thread *thread, bool writes)
{
    ShownObject *known = shown_object(object);
    if (known == NULL || known->accesses.length > MOST_ACCESSES_LENGTH)
        return;
    Text access = {0};
    text_printf(&access, ";%s %" PRIu64 " %c", field == NULL ? "[]" : field->text, thread->id,
                writes ? 'w' : 'r');
    if (strstr(text_chars(&known->accesses), access.chars) == NULL) {
        text_append(&known->accesses, access.chars, access.length);
        known->is_stale = true;
    }
    text_release(&access);
}

/* ---- Values */

/* With the fewest digits that give the same number back. */
static void add_real(Row *row, JavaType type, double value)
{
    int precision = 6;
    for (char digits[32]; precision < 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (type == TYPE_FLOAT ? strtof(digits, NULL) == (float)value : strtod(digits, NULL) == value)
            break;
    }
    if (isfinite(value))
        row_add(row, "%c%.*g", type_letter(type), precision, value);
    else
        row_add(row, "%c%s", type_letter(type), isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
}

void row_add_object(Row *row, const Object *object)
{
    const ShownObject *known = object == NULL ? NULL : shown_object(object);
    if (object != NULL && known == NULL)
        row_add(row, "L?");
    else
        row_add(row, "L%" PRIu64, known == NULL ? 0 : known->number);
}

void row_add_value(Row *row, JavaType type, Slot value)
{
    if (type == TYPE_REFERENCE)
        row_add_object(row, slot_object(value));
    else if (type == TYPE_FLOAT || type == TYPE_DOUBLE)
        add_real(row, type, type == TYPE_FLOAT ? value.f : value.d);
    else
        row_add(row, "%c%" PRId64, type_letter(type), type == TYPE_LONG ? value.j : value.i);
}

static Slot peek(const Object *object, size_t offset, JavaType type)
{
    return access_peek(object, offset, type, ACCESS_PLAIN);
}

Object *object_peek_reference(const Object *object, size_t offset)
{
    return slot_object(peek(object, offset, TYPE_REFERENCE));
}

static void string_peek_text(Text *out, const Object *string)
{
    const Object *bytes = string == NULL ? NULL : object_peek_reference(string, KNOWN_OFFSET(String, value));
    if (bytes == NULL)
        return;
    bool is_wide = peek(string, KNOWN_OFFSET(String, coder), TYPE_BYTE).i == CODER_UTF16;
    int32_t length = array_length(bytes) >> is_wide;
    for (int32_t index = 0; index < MIN_OF(length, MOST_CHARACTERS); index++) {
        char encoded[3];
        uint16_t unit = is_wide ? ((const uint16_t *)array_data(bytes))[index]
                                : ((const uint8_t *)array_data(bytes))[index];
        text_append(out, encoded, utf8_encode(unit, encoded));
    }
    if (length > MOST_CHARACTERS)
        text_printf(out, "...");
}

/* ---- Objects */

static bool is_a(const Object *object, const Class *klass)
{
    return klass != NULL && class_is_subtype(object_class(object), klass);
}

/* The JDK's collections and boxes hold the user's objects. Most of its other fields lead into the whole
 * library. */
static bool field_is_shown(const Field *field)
{
    const Class *holder = field->holder;
    const char *name = holder->name->text;
    if ((field->traits & FIELD_INJECTED) != 0)
        return false;
    if (class_is_shown(holder) || (holder->traits & CLASS_HIDDEN) != 0)
        return true;
    if (holder == LOADED_CLASS(Reference))
        return field->offset == KNOWN_OFFSET(Reference, referent);
    if (holder == LOADED_CLASS(Buffer))
        return true;
    if (holder == LOADED_CLASS(Thread))
        return symbol_is(field->name, "target");
    if (starts_with(name, "java/util/"))
        return true;
    return holder != LOADED_CLASS(String) && symbol_is(field->name, "value");
}

static void add_member(Row *row, const Object *object, size_t offset, JavaType type)
{
    Slot value = peek(object, offset, type);
    row_add_value(row, type, value);
    if (type == TYPE_REFERENCE)
        escape_note_member(object, slot_object(value));
}

static void add_fields(Row *row, const Object *object, const Class *klass, unsigned is_static)
{
    if (klass->super != NULL && !is_static)
        add_fields(row, object, klass->super, is_static);
    for (const Field *field = klass->fields; field != klass->fields + klass->field_count; field++) {
        if ((field->access & ACC_STATIC) == is_static && field_is_shown(field)) {
            row_add(row, "%s", field->name->text);
            add_member(row, object, field->offset, field->type);
        }
    }
}

static void add_contents(Row *row, const Object *object)
{
    const Class *klass = object_class(object);
    if (class_is_array(klass)) {
        for (int32_t index = 0; index < MIN_OF(array_length(object), MOST_ELEMENTS); index++) {
            size_t offset = ARRAY_DATA_OFFSET + ((size_t)index << klass->element_size_log2);
            row_add(row, "[%d]", index);
            add_member(row, object, offset, klass->element_type);
        }
    } else if (klass->shape != SHAPE_MIRROR) {
        add_fields(row, object, klass, 0);
    } else if (class_is_shown(mirror_class(object))) {
        add_fields(row, object, mirror_class(object), ACC_STATIC);
    }
}

static const char *role_of(Thread *self, const Object *object)
{
    static const char *const strengths[] = {"", "soft", "weak", "final", "phantom"};
    const Class *klass = object_class(object);
    if (klass == LOADED_CLASS(String) && object_peek_reference(object, KNOWN_OFFSET(String, value)) != NULL)
        return intern_table_holds(self, object) ? "interned" : "string";
    if (is_a(object, LOADED_CLASS(Buffer)) && starts_with(klass->name->text, "java/nio/Direct"))
        return "direct";
    return klass->shape == SHAPE_MIRROR ? "class" : strengths[klass->strength];
}

static void add_caption(Row *row, const Object *object)
{
    if (object_class(object)->shape == SHAPE_MIRROR)
        class_print_name(row, mirror_class(object));
    else if (is_a(object, LOADED_CLASS(String)))
        string_peek_text(row, object);
    else if (is_a(object, LOADED_CLASS(Thread)))
        string_peek_text(row, object_peek_reference(object, KNOWN_OFFSET(Thread, name)));
    else if (is_a(object, LOADED_CLASS(Throwable)))
        string_peek_text(row, object_peek_reference(object, KNOWN_OFFSET(Throwable, detailMessage)));
    else if (class_is_array(object_class(object)))
        text_printf(row, "length %d", array_length(object));
    row_end_cell(row);
}

static void describe_object(Thread *self, ShownObject *known)
{
    const Object *object = ref_decode_nonnull(known->ref);
    const Class *klass = object_class(object);
    known->is_stale = false;
    known->reach = known->escape.reach;
    known->age = object->header >> HEADER_AGE_SHIFT & MAX_AGE;
    memcpy(known->copy, object + 1, known->watched_size);

    Row row = {0};
    row_add(&row, "%c%" PRIu64, KEY_OBJECT, known->number);
    print_type_name(&row, klass);
    row_end_cell(&row);
    add_caption(&row, object);
    row_add(&row, "%s", role_of(self, object));
    row_add(&row, "%d", known->pool);
    row_add(&row, "%zu", heap_place_of(object).offset);
    row_add(&row, "%zu", object_size(object));
    row_add(&row, "%u", known->age);
    row_add(&row, "%s", known->reason);
    row_add(&row, "%s", text_chars(&known->accesses));
    row_add(&row, "%s", escape_name(&known->escape));
    add_contents(&row, object);
    stream_patch(&row);
}

/* The table grows while this runs, by the objects that fields lead to. An escape spreads along fields too,
 * perhaps to an object that has had its turn. */
void objects_describe(Thread *self)
{
    size_t interned = intern_table_statistics().entries;
    escapes_have_widened();
    do {
        for (size_t index = 0; index < shown_count; index++) {
            ShownObject *known = &shown[index];
            const Object *object = ref_decode_nonnull(known->ref);
            if (known->is_stale || known->reach != known->escape.reach ||
                memcmp(known->copy, object + 1, known->watched_size) != 0 ||
                (interned != interned_count && object_class(object) == LOADED_CLASS(String)))
                describe_object(self, known);
        }
        interned_count = interned;
    } while (escapes_have_widened());
}
