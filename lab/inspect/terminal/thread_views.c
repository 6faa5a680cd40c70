/* lab/inspect/terminal/thread_views.c: what each thread owns, and the monitors between threads. */
#include "core/frame.h"
#include "lab/inspect/terminal/views.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FRAMES 30
#define MOST_REPEATS 3

/* `number` is -1 for any. */
static Item find_item(const Row *method, char kind, long bci, long number)
{
    Item item;
    EACH_ITEM (item, method, METHOD_ITEMS) {
        if (item.kind == kind && item.start <= bci && bci < item.end && (number < 0 || item.number == number))
            return item;
    }
    return (Item){.text = ""};
}

uint64_t view_find_thread(const char *name)
{
    EACH_ROW (thread, KEY_THREAD) {
        if (strcmp(thread->chars + 1, name) == 0 || cell_is(thread, THREAD_NAME, name))
            return strtoull(thread->chars + 1, NULL, 10);
    }
    return 0;
}

static const Row *find_thread(uint64_t id)
{
    return model_find("%c%" PRIu64, KEY_THREAD, id);
}

const Row *top_frame(const Row *thread)
{
    return thread == NULL ? NULL : model_find("%s", row_cell(thread, THREAD_FRAME));
}

const Row *caller_of(const Row *frame)
{
    return model_find("%s", row_cell(frame, FRAME_CALLER));
}

const Row *method_of(const Row *frame)
{
    return frame == NULL ? NULL : model_find("%s", row_cell(frame, FRAME_METHOD));
}

/* ---- Frames */

static Item instruction_of(const Row *frame)
{
    return find_item(method_of(frame), 'B', number_in(frame, FRAME_BCI), -1);
}

static void print_pc(Text *out, const Row *frame)
{
    if (method_of(frame) == NULL) {
        bool is_native = cell_is(frame, FRAME_METHOD, "native");
        text_printf(out, "%s (%s)", row_cell(frame, FRAME_BCI),
                    is_native ? "native: the PC is undefined" : "JDK");
        return;
    }
    Item instruction = instruction_of(frame);
    text_printf(out, "%s", row_cell(method_of(frame), METHOD_NAME));
    if (instruction.number >= 0)
        text_printf(out, " line %ld", instruction.number);
    text_printf(out, ", pc %ld: %s", instruction.start, instruction.text);
}

static void say_pc(const Row *frame)
{
    Text pc = {0};
    print_pc(&pc, frame);
    say("%s\n", pc.chars);
    text_release(&pc);
}

void print_position(Text *out, const Row *thread)
{
    if (top_frame(thread) != NULL)
        print_pc(out, top_frame(thread));
}

/* A slot that is unset goes by its next variable, and a stale one by its last. */
void print_local_name(Text *out, const Row *frame, long slot)
{
    long bci = number_in(frame, FRAME_BCI);
    bool is_unset = cell_is(frame, FRAME_VALUES + (size_t)slot, "-");
    Item item, best = find_item(method_of(frame), 'V', bci, slot);
    bool is_live = best.kind == 'V';
    EACH_ITEM (item, method_of(frame), METHOD_ITEMS) {
        if (is_live || item.kind != 'V' || item.number != slot)
            continue;
        if (is_unset ? item.start > bci && (best.kind != 'V' || item.start < best.start)
                     : item.end <= bci && item.end >= best.end)
            best = item;
    }
    if (best.kind == 'V')
        text_printf(out, " %s%s", is_live || is_unset ? "" : "formerly ", best.text);
}

static void say_slots(const Row *frame)
{
    long locals = number_in(method_of(frame), METHOD_LOCALS),
         count = (long)row_cell_count(frame) - FRAME_VALUES;
    say("    locals:  %s", locals == 0 ? " (none)" : "");
    for (long slot = 0; slot < count; slot++) {
        const char *value = row_cell(frame, FRAME_VALUES + (size_t)slot);
        bool is_wide = value[0] == 'J' || value[0] == 'D';
        if (slot < locals) {
            Text name = {0};
            if (is_wide)
                text_printf(&name, "-%ld", slot + 1);
            print_local_name(&name, frame, slot);
            say(" [%ld%s] ", slot, text_chars(&name));
            text_release(&name);
        } else if (slot == locals) {
            say("\n");
            say("    operands: ");
        } else {
            say(", ");
        }
        say_value(value);
        slot += is_wide;
    }
    say("\n");
    if (count <= locals)
        say("    operands: (empty)\n");
}

/* ---- Threads */

static void say_thread(const Row *thread)
{
    say("Thread %s \"%s\", %s: ", thread->chars + 1, row_cell(thread, THREAD_NAME),
        row_cell(thread, THREAD_STATUS));
    if (top_frame(thread) == NULL)
        say("no frames\n");
    else
        say_pc(top_frame(thread));
}

void view_threads(void)
{
    EACH_ROW (thread, KEY_THREAD)
        say_thread(thread);
}

void view_position(uint64_t thread)
{
    const Row *frame = top_frame(find_thread(thread)), *method = method_of(frame);
    if (method == NULL)
        return;
    say_thread(find_thread(thread));
    long line = instruction_of(frame).number;
    const Row *source = model_find("%c%s", KEY_SOURCE, row_cell(method, METHOD_CLASS));
    const char *text = line < 1 ? "" : row_cell(source, (size_t)line + 1);
    if (*text != '\0')
        say("    source:   %s\n", text + strspn(text, " \t"));
    say_slots(frame);
}

/* A frame's key has its distance from the base of the stack, and its operands lie beyond that. */
static long java_stack_used_by(const Row *thread)
{
    const Row *frame = top_frame(thread), *method = method_of(frame);
    if (frame == NULL)
        return 0;
    return strtol(strchr(frame->chars, '.') + 1, NULL, 10) +
           (method == NULL ? 0 : number_in(method, METHOD_STACK) * (long)sizeof(Slot));
}

static const Row *native_stack_of(const Row *thread)
{
    return model_find("%c%s", KEY_NATIVE_STACK, thread->chars + 1);
}

long stacks_used_by(const Row *thread)
{
    const Row *native = native_stack_of(thread);
    return java_stack_used_by(thread) + (native == NULL ? 0 : number_in(native, NATIVE_USED));
}

void say_overflow(const Row *overflow)
{
    say("The %s stack of \"%s\" ran out: StackOverflowError\n", row_cell(overflow, OVERFLOW_STACK),
        row_cell(overflow, OVERFLOW_THREAD));
}

/* Returns the first older frame that is of another method, and counts those before it. */
static const Row *skip_repeats(const Row *frame, int *count)
{
    const Row *older = caller_of(frame);
    for (*count = 0; older != NULL && method_of(older) == method_of(frame); older = caller_of(older))
        ++*count;
    return older;
}

void view_stack(uint64_t id)
{
    const Row *thread = find_thread(id), *frame = top_frame(thread);
    if (frame == NULL) {
        say("Name a thread, as in \"stack 1\".\n");
        return;
    }
    say_gauge("Java stack", java_stack_used_by(thread), number_in(thread, THREAD_STACK));
    const Row *native = native_stack_of(thread);
    if (native != NULL)
        say_gauge("Native stack", number_in(native, NATIVE_USED), number_in(native, NATIVE_SIZE));
    for (int count = 0; frame != NULL && count < MOST_FRAMES; count++) {
        say("  ");
        say_pc(frame);
        int repeats = 0;
        const Row *beyond = method_of(frame) == NULL ? NULL : skip_repeats(frame, &repeats);
        if (method_of(frame) != NULL)
            say_slots(frame);
        if (repeats > MOST_REPEATS)
            say("  %d more frames of %s\n", repeats, row_cell(method_of(frame), METHOD_NAME));
        frame = repeats > MOST_REPEATS ? beyond : caller_of(frame);
    }
    if (frame != NULL)
        say("  ... and older frames\n");
}

void say_listing(const Row *method, long bci)
{
    Item item;
    EACH_ITEM (item, method, METHOD_ITEMS) {
        if (item.kind == 'B')
            say("%s %4ld: %s\n", item.start == bci ? "=>" : "  ", item.start, item.text);
        else if (item.kind == 'H')
            say("   from %ld to %ld, %s goes to %ld\n", item.start, item.end, item.text, item.number);
    }
}

void view_code(uint64_t thread)
{
    const Row *frame = top_frame(find_thread(thread));
    if (method_of(frame) != NULL)
        say_listing(method_of(frame), number_in(frame, FRAME_BCI));
}

void view_monitors(void)
{
    bool any = false;
    EACH_ROW (thread, KEY_THREAD) {
        for (size_t cell = THREAD_AWAITS, count = row_cell_count(thread); cell < count; cell++) {
            if (cell_is(thread, cell, "L0"))
                continue;
            any = true;
            say("\"%s\" ", row_cell(thread, THREAD_NAME));
            if (cell > THREAD_AWAITS)
                say("owns ");
            else if (cell_is(thread, THREAD_STATUS, "waiting"))
                say("is in the wait set of ");
            else
                say("is in the entry queue of ");
            say_value(row_cell(thread, cell));
            say("\n");
        }
    }
    if (!any)
        say("No monitor is held or awaited.\n");
}
