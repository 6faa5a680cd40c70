/* lab/inspect/class_files.c: the bytes of the user's class files, labelled as in JVMS 4.1, and the code that
 * the verifier refuses.
 *
 * The parser decides what is well formed. This walk only names the parts, so it takes any bytes, and stops
 * where it cannot go on. It runs on the loading thread with no stop, and so defers its rows. */
#include "core/prefix.h"
#include "core/utf8.h"
#include "lab/explore/hash.h"
#include "lab/inspect/describe.h"
#include "lab/lab.h"
#include "lab/report/frames.h"
#include "loader/classfile/class_file.h"
#include "threads/error.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_FILES 200 /* That were accepted; and as many refusals. */
#define MOST_PARTS 400 /* From the start of a file, and before its fault. */
#define MOST_BYTES_SHOWN 16
#define MOST_TEXT_SHOWN 60

static unsigned accepted_count, refused_count;

typedef struct Part {
    size_t offset, size;
    unsigned constant; /* Its index in the pool, or 0. */
    Text label;
} Part;

typedef struct Walk {
    Bytes file;
    size_t at;
    bool has_stopped;
    VECTOR(Part) parts;
    VECTOR(Bytes) texts; /* By index in the pool. Empty but for Utf8 entries. */
} Walk;

/* Zero beyond the end of the file. */
static uint32_t number_ahead(const Walk *walk, size_t distance, size_t size)
{
    uint32_t number = 0;
    for (size_t at = walk->at + distance; at < walk->at + distance + size; at++)
        number = number << 8 | (at < walk->file.length ? walk->file.data[at] : 0);
    return number;
}

/* Returns NULL if the walk cannot go on. */
PRINTF_LIKE(3, 4) static Part *take_part(Walk *walk, size_t size, const char *format, ...)
{
    if (walk->has_stopped)
        return NULL;
    Part part = {.offset = walk->at, .size = MIN_OF(size, walk->file.length - walk->at)};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&part.label, format, arguments);
    va_end(arguments);
    walk->has_stopped = part.size < size;
    if (walk->has_stopped)
        text_printf(&part.label, " (the file ends here, too soon)");
    walk->at += part.size;
    vector_push(&walk->parts, part);
    return walk->has_stopped ? NULL : &walk->parts.items[walk->parts.count - 1];
}

static unsigned take_number(Walk *walk, const char *name)
{
    unsigned number = number_ahead(walk, 0, 2);
    return take_part(walk, 2, "%s: %u", name, number) == NULL ? 0 : number;
}

static Bytes text_at(const Walk *walk, unsigned index)
{
    return index < walk->texts.count ? walk->texts.items[index] : (Bytes){0};
}

static void add_text(Part *part, Bytes text)
{
    if (part == NULL || text.length == 0)
        return;
    if (!utf8_is_valid(text.data, text.length, true)) {
        text_printf(&part->label, " (not UTF-8)");
        return;
    }
    text_printf(&part->label, " ");
    print_abridged(&part->label, (const char *)text.data, text.length, MOST_TEXT_SHOWN);
}

/* ---- The ClassFile structure */

static void take_constant(Walk *walk, unsigned index)
{
    static const struct {
        const char *name;
        uint8_t size, indices; /* After the tag; the indices into the pool come last. */
    } kinds[] = {
        [1] = {"Utf8", 2, 0},           [3] = {"Integer", 4, 0},
        [4] = {"Float", 4, 0},          [5] = {"Long", 8, 0},
        [6] = {"Double", 8, 0},         [7] = {"Class", 2, 1},
        [8] = {"String", 2, 1},         [9] = {"Fieldref", 4, 2},
        [10] = {"Methodref", 4, 2},     [11] = {"InterfaceMethodref", 4, 2},
        [12] = {"NameAndType", 4, 2},   [15] = {"MethodHandle", 3, 1},
        [16] = {"MethodType", 2, 1},    [17] = {"Dynamic", 4, 1},
        [18] = {"InvokeDynamic", 4, 1}, [19] = {"Module", 2, 1},
        [20] = {"Package", 2, 1},
    };
    unsigned tag = number_ahead(walk, 0, 1);
    if (tag >= COUNT_OF(kinds) || kinds[tag].name == NULL) {
        take_part(walk, 1, "constant #%u: no kind has the tag %u", index, tag);
        walk->has_stopped = true;
        return;
    }
    uint32_t length = tag == CONSTANT_UTF8 ? number_ahead(walk, 1, 2) : 0;
    Part *part = take_part(walk, 1U + kinds[tag].size + length, "constant #%u: %s", index, kinds[tag].name);
    if (part == NULL)
        return;
    part->constant = index;
    const uint8_t *end = walk->file.data + walk->at;
    for (size_t left = kinds[tag].indices; left > 0; left--)
        text_printf(&part->label, " #%u", read_u2(end - 2 * left));
    Bytes text = {end - length, length};
    add_text(part, text);
    vector_push(&walk->texts, text);
    if (tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE)
        vector_push(&walk->texts, (Bytes){0});
}

/* What follows the name and length of a Code attribute (JVMS 4.7.3). */
static void take_code(Walk *walk, size_t size)
{
    size_t end = walk->at + size;
    take_number(walk, "max_stack");
    take_number(walk, "max_locals");
    uint32_t length = number_ahead(walk, 0, 4);
    take_part(walk, 4, "code_length: %u", length);
    take_part(walk, length, "the bytecode");
    if (walk->at < end)
        take_part(walk, end - walk->at, "exception table, and attributes of the code");
}

static void take_attributes(Walk *walk)
{
    for (unsigned left = take_number(walk, "attributes_count"); left > 0 && !walk->has_stopped; left--) {
        Bytes name = text_at(walk, number_ahead(walk, 0, 2));
        size_t size = number_ahead(walk, 2, 4);
        bool is_code = name.length == strlen("Code") && memcmp(name.data, "Code", name.length) == 0;
        add_text(take_part(walk, 6 + (is_code ? 0 : size), "attribute"), name);
        if (is_code)
            take_code(walk, size);
    }
}

static void take_members(Walk *walk, const char *count_name, const char *kind)
{
    for (unsigned left = take_number(walk, count_name); left > 0 && !walk->has_stopped; left--) {
        Bytes name = text_at(walk, number_ahead(walk, 2, 2)), type = text_at(walk, number_ahead(walk, 4, 2));
        Part *part = take_part(walk, 6, "flags, name and type of the %s", kind);
        add_text(part, name);
        add_text(part, type);
        take_attributes(walk);
    }
}

static void take_class_file(Walk *walk)
{
    take_part(walk, 4, "magic, which must be cafebabe");
    take_part(walk, 4, "version: %u.%u", number_ahead(walk, 2, 2), number_ahead(walk, 0, 2));
    unsigned count = take_number(walk, "constant_pool_count");
    vector_push(&walk->texts, (Bytes){0});
    while (walk->texts.count < count && !walk->has_stopped)
        take_constant(walk, (unsigned)walk->texts.count);
    take_part(walk, 2, "access_flags");
    take_part(walk, 2, "this_class: #%u", number_ahead(walk, 0, 2));
    take_part(walk, 2, "super_class: #%u", number_ahead(walk, 0, 2));
    for (unsigned left = take_number(walk, "interfaces_count"); left > 0; left--)
        take_part(walk, 2, "interface: #%u", number_ahead(walk, 0, 2));
    take_members(walk, "fields_count", "field");
    take_members(walk, "methods_count", "method");
    take_attributes(walk);
}

/* ---- Rows */

/* The parser had just read the part at fault, unless that is a constant which it came back to check. */
static size_t find_fault(const Walk *walk, const ClassFile *file)
{
    size_t index = 0, read = (size_t)(file->refused_at - file->bytes.data);
    for (; index + 1 < walk->parts.count; index++) {
        const Part *part = &walk->parts.items[index];
        if (file->refused_constant != 0 ? part->constant == file->refused_constant
                                        : part->offset + part->size >= read && read < file->bytes.length)
            break;
    }
    return index;
}

static void add_part(Row *row, const Walk *walk, const Part *part, bool is_fault)
{
    text_printf(row, "%c %zu %zu 0 ", is_fault ? 'X' : 'P', part->offset, part->offset + part->size);
    for (size_t at = 0; at < MIN_OF(part->size, MOST_BYTES_SHOWN); at++)
        text_printf(row, "%02x", walk->file.data[part->offset + at]);
    row_add(row, "%s %s", part->size > MOST_BYTES_SHOWN ? "..." : "", part->label.chars);
}

static void add_parts(Row *row, const ClassFile *file)
{
    Walk walk = {.file = file->bytes};
    take_class_file(&walk);
    size_t end = walk.at, fault = file->refused_at == NULL ? SIZE_MAX : find_fault(&walk, file);
    if (end < file->bytes.length) {
        bool is_extra = !walk.has_stopped;
        walk.has_stopped = false;
        take_part(&walk, file->bytes.length - end, "%s",
                  is_extra ? "extra bytes, after the end of the class" : "the rest, which cannot be read");
        if (is_extra && file->refused_at == file->bytes.data + end)
            fault = walk.parts.count - 1;
    }
    for (size_t index = 0; index < walk.parts.count; index++) {
        if (index < MOST_PARTS || (index <= fault && fault - index < MOST_PARTS))
            add_part(row, &walk, &walk.parts.items[index], index == fault);
        text_release(&walk.parts.items[index].label);
    }
    free(walk.parts.items);
    free(walk.texts.items);
}

bool anything_was_refused(void)
{
    return load_relaxed(&refused_count) > 0;
}

/* An error that is an object came from Java code or from another class, and says nothing of these bytes. */
void class_file_describe(Thread *self, const ClassFile *file, const Class *klass)
{
    bool is_refused = klass == NULL && error_pending(self) && self->error_kind != ERROR_OBJECT &&
                      self->error_kind != ERROR_OutOfMemoryError &&
                      self->error_kind != ERROR_StackOverflowError;
    if (file->bytes.data == NULL || !(is_refused || (klass != NULL && class_is_shown(klass))) ||
        fetch_add(is_refused ? &refused_count : &accepted_count, 1) >= MOST_FILES)
        return;
    Row row = {0};
    row_add(&row, "%c%" PRIu64, KEY_CLASS_FILE, hash_bytes(is_refused, file->bytes.data, file->bytes.length));
    const char *name = file->draft != NULL && file->draft->name != NULL ? file->draft->name->text
                                                                        : file->expected_name ?: "(unnamed)";
    descriptor_print_name(&row, name, strlen(name));
    row_end_cell(&row);
    if (is_refused)
        error_print_recorded(self, &row);
    row_end_cell(&row);
    row_add(&row, "%u", file->bytes.length);
    add_parts(&row, file);
    stream_defer(&row);
}

/* The lines of the verifier's message that the listing does not make needless. */
static void add_explanation(Row *row, const char *message)
{
    static const char *const needless[] = {"Exception Details:", "Location:", "bci:", "flags: { }"};
    bool is_location = false;
    for (const char *line = message; *line != '\0' && !starts_with(line, "Bytecode:");) {
        size_t length = strcspn(line, "\n");
        bool is_needed = !is_location;
        for (size_t index = 0; index < COUNT_OF(needless); index++)
            is_needed &= !starts_with(line, needless[index]);
        is_location = starts_with(line, "Location:");
        if (is_needed)
            row_add(row, "W 0 0 0 %.*s", (int)length, line);
        line += length + strspn(line + length, "\n ");
    }
}

void refused_code_describe(const Method *method, int32_t bci, const char *message)
{
    unsigned number = lab_is_jdk_class(method->holder) ? MOST_FILES : fetch_add(&refused_count, 1);
    if (number >= MOST_FILES)
        return;
    Row row = {0};
    row_add(&row, "%c%u", KEY_REFUSED_CODE, number);
    print_method_name(&row, method);
    row_end_cell(&row);
    row_add(&row, "%d", bci);
    row_add_listing(&row, method);
    add_explanation(&row, message);
    stream_defer(&row);
}
