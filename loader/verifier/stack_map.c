/* loader/verifier/stack_map.c: reading the StackMapTable attribute (JVMS 4.7.4). */
#include "loader/verifier/state.h"

/* The first frame_type of each form. */
enum {
    SAME = 0,
    SAME_LOCALS_ONE_ITEM = 64,
    RESERVED = 128,
    SAME_LOCALS_ONE_ITEM_EXTENDED = 247,
    CHOP = 248,
    SAME_EXTENDED = 251,
    APPEND = 252,
    FULL = 255,
};

enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED = 8, ITEM_COUNT };

static const struct {
    const char *name;
    Kind kind;
} items[ITEM_COUNT] = {
    {"Top", KIND_TOP},
    {"Integer", KIND_INT},
    {"Float", KIND_FLOAT},
    {"Double", KIND_DOUBLE},
    {"Long", KIND_LONG},
    {"Null", KIND_NULL},
    {"UninitializedThis", KIND_UNINITIALIZED_THIS},
    {"Object", KIND_CLASS},
    {"Uninitialized", KIND_UNINITIALIZED},
};

/* A run of verification_type_info, known to lie within the attribute. */
typedef struct ItemList {
    const uint8_t *first;
    int32_t count;
    bool complete; /* If not, the reader has a problem to report. */
} ItemList;

/* One stack_map_frame as it is written. */
typedef struct Entry {
    unsigned form;
    int32_t bci;
    ItemList locals, stack;
} Entry;

typedef struct Reader {
    const uint8_t *at, *end;
    const char *problem; /* The first one. Reading goes on, and yields zeroes. */
} Reader;

static unsigned complain(Reader *reader, const char *problem)
{
    if (reader->problem == NULL)
        reader->problem = problem;
    reader->at = reader->end;
    return 0;
}

static unsigned next_u1(Reader *reader)
{
    return reader->at < reader->end ? *reader->at++ : complain(reader, "access beyond the end of attribute");
}

static unsigned next_u2(Reader *reader)
{
    unsigned high = next_u1(reader);
    return high << 8 | next_u1(reader);
}

static const uint8_t *skip_item(const uint8_t *item)
{
    return item + (*item >= ITEM_OBJECT ? 3 : 1);
}

static ItemList next_items(Reader *reader, unsigned count)
{
    ItemList list = {.first = reader->at};
    for (; count > 0 && reader->problem == NULL; count--) {
        unsigned tag = next_u1(reader);
        if (tag >= ITEM_COUNT)
            complain(reader, "bad verification type");
        else if (tag >= ITEM_OBJECT)
            next_u2(reader);
        list.count += reader->problem == NULL;
    }
    list.complete = reader->problem == NULL;
    return list;
}

/* `previous_bci` is -1 for the first entry. */
static Entry next_entry(Reader *reader, int32_t previous_bci)
{
    unsigned form = next_u1(reader);
    if (form >= RESERVED && form < SAME_LOCALS_ONE_ITEM_EXTENDED)
        complain(reader, "reserved frame type");
    unsigned distance = form < RESERVED ? form % SAME_LOCALS_ONE_ITEM : next_u2(reader);

    Entry entry = {.form = form, .bci = previous_bci + (int32_t)distance + 1};
    if (form == FULL) {
        entry.locals = next_items(reader, next_u2(reader));
        entry.stack = next_items(reader, next_u2(reader));
    } else if (form >= APPEND) {
        entry.locals = next_items(reader, form - SAME_EXTENDED);
    } else if (form >= SAME_LOCALS_ONE_ITEM && form < CHOP) {
        entry.stack = next_items(reader, 1);
    }
    return entry;
}

/* Returns the number of entries. */
static unsigned open_table(Reader *reader, const Method *method)
{
    Bytes table = class_attribute(method->holder, method->code_attributes, "StackMapTable");
    *reader = (Reader){0};
    if (table.length == 0)
        return 0;
    *reader = (Reader){table.data, table.data + table.length, NULL};
    return next_u2(reader);
}

/* ---- From entries to frames */

static bool refuse_table(Verifier *verifier, const char *problem)
{
    return verifier_refuse_format(verifier, "StackMapTable format error: %s", problem);
}

/* Unlike a refusal, this is final: not even a class of version 50 gets a second try by inference. */
static bool throw_unreadable(Verifier *verifier, const char *problem)
{
    verifier->refusal = ERROR_NONE;
    throw_new(verifier->types.self, ERROR_ClassFormatError, "StackMapTable format error: %s", problem);
    return false;
}

static bool resolve_item(Verifier *verifier, const uint8_t *item, Type *type)
{
    *type = items[*item].kind;
    if (*item == ITEM_OBJECT) {
        const ConstantPool *pool = &verifier->types.klass->pool;
        unsigned index = read_u2(item + 1);
        if (index >= pool->count || pool->tags[index] != CONSTANT_CLASS)
            return throw_unreadable(verifier, "bad class index");
        *type = types_pool_class(&verifier->types, index);
    } else if (*item == ITEM_UNINITIALIZED) {
        int32_t bci = read_u2(item + 1);
        if (!is_instruction_start(verifier, bci) || instruction_at(verifier, bci)->opcode != BC_new)
            return refuse_table(verifier, "bad offset for Uninitialized");
        *type = make_type(KIND_UNINITIALIZED, 0, (uint32_t)bci);
    }
    return true;
}

/* Replaces `*slots` by a longer copy. It goes on after a refused item, as something worse may follow. */
static bool append_items(Verifier *verifier, ItemList list, Type **slots, int32_t *count, int32_t limit)
{
    if (list.count == 0)
        return true;
    Type *longer =
        verifier_save(verifier, *slots, sizeof(Type) * (size_t)*count, 2 * sizeof(Type) * (size_t)list.count);
    if (longer == NULL)
        return false;
    *slots = longer;
    for (const uint8_t *item = list.first; list.count > 0; list.count--, item = skip_item(item)) {
        Type type;
        if (!resolve_item(verifier, item, &type) && error_pending(verifier->types.self))
            return false;
        longer[(*count)++] = type;
        if (is_category_2(type))
            longer[(*count)++] = second_half_of(type);
    }
    if (*count > limit && list.complete)
        return refuse_table(verifier, "bad type array size");
    return verifier->refusal == ERROR_NONE || !list.complete;
}

static bool chop_locals(Verifier *verifier, TypeFrame *frame, unsigned count)
{
    for (; count > 0; count--) {
        if (frame->local_count == 0)
            return refuse_table(verifier, "bad chop");
        frame->local_count -= is_second_half(frame->locals[frame->local_count - 1]) ? 2 : 1;
    }
    return true;
}

/* Turns the previous frame into the one that `entry` describes. Frames share locals that are the same. */
static bool apply_entry(Verifier *verifier, TypeFrame *frame, const Entry *entry)
{
    frame->bci = entry->bci;
    frame->depth = 0;
    if (entry->form == FULL)
        frame->local_count = 0;
    if (entry->form >= CHOP && entry->form < SAME_EXTENDED &&
        !chop_locals(verifier, frame, SAME_EXTENDED - entry->form))
        return false;
    const Method *method = verifier->method;
    if (!append_items(verifier, entry->locals, &frame->locals, &frame->local_count, method->max_locals))
        return false;
    if (entry->form >= CHOP) {
        frame->this_uninitialized = false;
        for (int32_t index = 0; index < frame->local_count; index++)
            frame->this_uninitialized |= frame->locals[index] == KIND_UNINITIALIZED_THIS;
    }
    return append_items(verifier, entry->stack, &frame->stack, &frame->depth, method->max_stack);
}

bool stack_map_read(Verifier *verifier, const TypeFrame **frames)
{
    Reader reader;
    unsigned count = open_table(&reader, verifier->method);
    bool checks_size = count > 0 || JDK_CHECKS_EMPTY_STACK_MAPS;
    if (count > 0) {
        /* Each frame needs an instruction of its own, so a table that claims more is refused on the way. */
        TypeFrame *next =
            scratch_array(&verifier->memory, TypeFrame, MIN_OF(count, verifier->instructions.count));
        TypeFrame frame = verifier->frame;
        frame.bci = -1;
        frame.locals = verifier_save(verifier, frame.locals, sizeof(Type) * (size_t)frame.local_count, 0);
        for (; count > 0; count--, next++) {
            Entry entry = next_entry(&reader, frame.bci);
            if (!apply_entry(verifier, &frame, &entry))
                return false;
            if (reader.problem != NULL)
                break;
            if (!is_instruction_start(verifier, frame.bci))
                return verifier_refuse(verifier, &(Fault){.cause = CAUSE_BAD_FRAME, .current = &frame},
                                       "StackMapTable error: bad offset");
            *next = frame;
            frames[verifier->positions[frame.bci] - 1] = next;
        }
    }
    if (checks_size && reader.at != reader.end)
        complain(&reader, "wrong attribute size");
    return reader.problem == NULL || throw_unreadable(verifier, reader.problem);
}

/* ---- Listing */

static void print_items(Text *out, ItemList list)
{
    for (const uint8_t *item = list.first; list.count > 0; list.count--, item = skip_item(item)) {
        text_printf(out, "%s%s", item == list.first ? "" : ",", items[*item].name);
        if (*item >= ITEM_OBJECT)
            text_printf(out, "[#%d]", read_u2(item + 1));
    }
}

static const char *form_name(unsigned form)
{
    if (form < RESERVED)
        return form < SAME_LOCALS_ONE_ITEM ? "same_frame" : "same_locals_1_stack_item_frame";
    if (form < SAME_EXTENDED)
        return form < CHOP ? "same_locals_1_stack_item_extended" : "chop_frame";
    if (form == SAME_EXTENDED)
        return "same_frame_extended";
    return form == FULL ? "full_frame" : "append_frame";
}

static void print_entry(Text *out, const Entry *entry)
{
    text_printf(out, "    %s(@%d", form_name(entry->form), entry->bci);
    if (entry->form == FULL) {
        text_printf(out, ",{");
        print_items(out, entry->locals);
        text_printf(out, "},{");
        print_items(out, entry->stack);
        text_printf(out, "}");
    } else if (entry->form >= CHOP && entry->form < SAME_EXTENDED) {
        text_printf(out, ",%u", SAME_EXTENDED - entry->form);
    } else if (entry->locals.count + entry->stack.count > 0) {
        text_printf(out, ",");
        print_items(out, entry->locals);
        print_items(out, entry->stack);
    }
    text_printf(out, ")\n");
}

void stack_map_print(const Method *method, Text *out)
{
    Reader reader;
    unsigned count = open_table(&reader, method);
    if (reader.end != NULL)
        text_printf(out, "  Stackmap Table:\n");
    for (int32_t bci = -1; count > 0 && bci < INT32_MAX - UINT16_MAX - 1; count--) {
        Entry entry = next_entry(&reader, bci);
        if (reader.problem != NULL)
            return;
        print_entry(out, &entry);
        bci = entry.bci;
    }
}
