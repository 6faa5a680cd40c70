/* lab/report/text_format.c: a finding as people read it, with the JDK's frames folded away. */
#include "lab/printable.h"
#include "lab/report/formats.h"
#include "lab/report/frames.h"

#include <stdlib.h>

#define MOST_LINES_OF_STACK 16
#define MOST_BYTES_OF_SOURCE 160

typedef enum Style { PLAIN, ALARM, BOLD, FAINT } Style;

typedef struct Page {
    Text *out;
    bool colour;
    Text line; /* Being written. */
} Page;

static void end_line(Page *page, int indent, Style style)
{
    static const char codes[][8] = {[ALARM] = "\33[1;31m", [BOLD] = "\33[1m", [FAINT] = "\33[2m"};
    bool styled = page->colour && style != PLAIN;
    text_printf(page->out, "%*s%s", indent, "", styled ? codes[style] : "");
    printable_append_escaped(page->out, text_chars(&page->line));
    text_printf(page->out, "%s\n", styled ? "\33[0m" : "");
    text_release(&page->line);
}

static void print_source(Page *page, const TraceFrame *frame)
{
    Text source = {0};
    if (frame_print_source(&source, frame)) {
        size_t length = MIN_OF(source.length, MOST_BYTES_OF_SOURCE);
        while (length < source.length && ((uint8_t)source.chars[length] & 0xc0) == 0x80)
            length++;
        text_printf(&page->line, "| %.*s", (int)length, text_chars(&source));
        end_line(page, 7, BOLD);
    }
    text_release(&source);
}

/* Frames from `first` up to the user's next become one line, which names the method that the user called.
 * Returns that next frame. */
static const TraceFrame *print_folded(Page *page, const TraceFrame *first, const TraceFrame *end)
{
    const TraceFrame *frame = first, *outermost = NULL;
    int count = 0;
    for (; frame < end && !frame_is_users(frame); frame++) {
        if (!frame_is_hidden(frame)) {
            outermost = frame;
            count++;
        }
    }
    if (outermost != NULL) {
        text_printf(&page->line, "in ");
        print_method_name(&page->line, outermost->method);
        if (count > 1)
            text_printf(&page->line, " (%d JDK frames)", count);
        end_line(page, 4, FAINT);
    }
    return frame;
}

static void print_stack(Page *page, const Stack *stack)
{
    const TraceFrame *frame = stack->frames.items, *users = stack_user_frame(stack);
    const TraceFrame *end = frame == NULL ? NULL : frame + stack->frames.count;
    for (int lines = 0; frame != end && lines < MOST_LINES_OF_STACK; lines++) {
        if (users != NULL && !frame_is_users(frame)) {
            frame = print_folded(page, frame, end);
            continue;
        }
        text_printf(&page->line, "at ");
        frame_print(&page->line, frame);
        end_line(page, 4, PLAIN);
        if (frame++ == users)
            print_source(page, users);
    }
    if (frame != end || stack->incomplete) {
        text_printf(&page->line, "... further frames left out");
        end_line(page, 4, FAINT);
    }
}

/* Appends " at " and the user's frame, or else the newest. */
static void print_place(Page *page, Site site)
{
    Stack stack = site_stack(site);
    const TraceFrame *frame = stack_user_frame(&stack) ?: stack.frames.items;
    if (frame != NULL) {
        text_printf(&page->line, " at ");
        frame_print(&page->line, frame);
    }
    free(stack.frames.items);
}

static void print_locks(Page *page, LockSet locks)
{
    if (locks == 0) {
        text_printf(&page->line, "holding no lock");
        end_line(page, 4, PLAIN);
    }
    for (LockInSet lock; locks != 0; locks = lock.older) {
        lock = lock_set_newest(locks);
        text_printf(&page->line, "holding a ");
        lock_print_class(&page->line, &lock);
        text_printf(&page->line, ", locked");
        print_place(page, lock.taken);
        end_line(page, 4, PLAIN);
    }
}

static void print_thread(Page *page, const FindingThread *thread)
{
    if (thread->name != NULL)
        text_printf(&page->line, "Thread \"%s\" %s", thread->name, thread->action);
    else
        text_printf(&page->line, "A thread that has ended %s", thread->action);
    end_line(page, 2, BOLD);
    print_stack(page, &thread->stack);
    if (thread->knows_locks)
        print_locks(page, thread->locks);
    if (thread->started != 0) {
        text_printf(&page->line, "started");
        print_place(page, thread->started);
        end_line(page, 4, PLAIN);
    }
}

void finding_print_text(Text *out, const Finding *finding, bool colour)
{
    Page page = {.out = out, .colour = colour};
    text_printf(&page.line, "heddle: %s", finding->summary);
    end_line(&page, 0, ALARM);
    for (size_t index = 0; index < finding->thread_count; index++)
        print_thread(&page, &finding->threads[index]);
    if (finding->advice != NULL) {
        text_printf(&page.line, "Fix: %s", finding->advice);
        end_line(&page, 2, PLAIN);
    }
    end_line(&page, 0, PLAIN);
}
