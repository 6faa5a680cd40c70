/* lab/inspect/terminal/commands.c: -Xstep, the commands. They come from standard input, and the views go to
 * standard error.
 *
 * The state changes only while the world is stopped. Stepping chooses one thread, and holds the others back
 * at their next steps until that one waits or ends. In a schedule of -Xexplore or -Xreplay the order is
 * fixed, so the others run on as it says, and only the chosen one stops. */
#include "core/scratch.h"
#include "lab/explore/explore.h"
#include "lab/inspect/describe.h"
#include "lab/inspect/sinks.h"
#include "lab/inspect/terminal/views.h"
#include "lab/report/frames.h"
#include "runtime/interpreter/interpreter.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_COMMAND 256

/* The lulls for which the chosen thread may wait, since it may only be slow to wake. */
#define PATIENCE 8

static const char help[] =
    "step, or Enter  run one bytecode          threads      every thread and its PC\n"
    "next            run to the next line      stack        frames, locals and operands\n"
    "over            the same, over calls      code         the method's bytecode\n"
    "finish          run until this returns    monitors     owners and waiters\n"
    "continue        let all threads run       heap         spaces and objects\n"
    "thread NAME     let only that one run     tlabs, ages  Eden by thread; the age table\n"
    "break LINE      also Class:LINE           object N     all that is known of object #N\n"
    "break METHOD    also Class.METHOD         why N        its path from a root\n"
    "delete          remove all breakpoints    classes      loaders, stages and statics\n"
    "quit            run on without stopping   pool CLASS   its run-time constant pool\n"
    "where NAME      where a variable lives    file CLASS   the bytes of its class file\n"
    "                                          strings      the intern table\n"
    "                                          memory       all areas, and direct buffers\n";

typedef enum Goal { GOAL_STEP, GOAL_LINE, GOAL_LINE_HERE, GOAL_RETURN, GOAL_BREAKPOINT, GOAL_END } Goal;

typedef struct Position {
    const Method *method;
    int bci, line;
    uint32_t depth;
} Position;

static bool any_is_held_back; /* Set by any thread. */
static Goal goal;
static unsigned lulls;  /* Since the last stop. */
static uint64_t chosen; /* The id of the one thread that may step, or 0. */
static Position origin; /* Where the goal was set. */
static VECTOR(char *) breakpoints;

static Position position_of(const Thread *thread)
{
    const Code *code = frame_code(thread->frame);
    int bci = code_info(code, thread->pc)->bci;
    return (Position){code->method, bci, method_line_number(code->method, bci),
                      frame_depth(thread, thread->frame)};
}

/* Whether `wanted` is `name`, or the end of it after a dot. */
static bool names(const char *wanted, const char *name)
{
    size_t length = strlen(wanted), whole = strlen(name);
    return length <= whole && strcmp(name + whole - length, wanted) == 0 &&
           (length == whole || strchr(".:$", name[whole - length - 1]) != NULL);
}

static bool is_breakpoint(Position at)
{
    if (breakpoints.count == 0 || (at.bci != 0 && method_line_number(at.method, at.bci - 1) == at.line))
        return false;
    Text line = {0}, method = {0};
    class_print_name(&line, at.method->holder);
    text_printf(&line, ":%d", at.line);
    print_method_name(&method, at.method);
    bool found = false;
    for (size_t index = 0; index < breakpoints.count; index++)
        found |= names(breakpoints.items[index], line.chars) ||
                 (at.bci == 0 && names(breakpoints.items[index], method.chars));
    text_release(&line);
    text_release(&method);
    return found;
}

bool terminal_has_quit(void)
{
    return goal == GOAL_END;
}

bool terminal_holds_back(const Thread *thread)
{
    if (chosen == 0 || chosen == thread->id || explore_is_wanted())
        return false;
    store_relaxed(&any_is_held_back, true);
    return true;
}

bool terminal_wants_step(const Thread *thread)
{
    if (goal == GOAL_END || (goal == GOAL_BREAKPOINT && breakpoints.count == 0))
        return false;
    Position at = position_of(thread);
    if (chosen != 0 && chosen != thread->id)
        return is_breakpoint(at);
    bool is_new_line = at.line != origin.line || at.depth != origin.depth || at.line < 0;
    return goal == GOAL_STEP || (goal == GOAL_LINE && is_new_line) ||
           (goal == GOAL_LINE_HERE && is_new_line && at.depth <= origin.depth) ||
           (goal == GOAL_RETURN && at.depth < origin.depth) || is_breakpoint(at);
}

/* It reads no further than the line, since the program shares the input. While the world is stopped no Java
 * handler can run, so an interrupt ends the process at once. Returns false at the end of the input. */
static bool read_command(char *line)
{
    page_flush();
    fputs("(heddle) ", stderr);
    struct sigaction by_default = {.sa_handler = SIG_DFL}, interrupt, terminate;
    sigaction(SIGINT, &by_default, &interrupt);
    sigaction(SIGTERM, &by_default, &terminate);
    size_t length = 0;
    char next = '\0';
    while (read(STDIN_FILENO, &next, 1) == 1 && next != '\n') {
        if (next != '\r' && length < LONGEST_COMMAND - 1)
            line[length++] = next;
    }
    line[length] = '\0';
    sigaction(SIGINT, &interrupt, NULL);
    sigaction(SIGTERM, &terminate, NULL);
    if (!isatty(STDIN_FILENO))
        fprintf(stderr, "%s\n", line);
    return length > 0 || next == '\n';
}

/* A command may be cut short, and the first that fits is meant. */
static bool is(const char *word, const char *command)
{
    return strncmp(word, command, strlen(word)) == 0;
}

static bool set_goal(const char *word, uint64_t thread)
{
    static const char *const commands[] = {"step", "next", "over", "finish", "continue", "quit"};
    for (Goal each = GOAL_STEP; each <= GOAL_END; each++) {
        if (is(word, commands[each])) {
            goal = thread == 0 && each < GOAL_BREAKPOINT ? GOAL_STEP : each;
            bool follows_schedule = each == GOAL_STEP && explore_is_wanted();
            chosen = each < GOAL_BREAKPOINT && !follows_schedule ? thread : 0;
            return true;
        }
    }
    return false;
}

static bool choose_thread(const char *name)
{
    uint64_t thread = view_find_thread(name);
    if (thread == 0) {
        fprintf(stderr, "There is no thread %s. \"threads\" lists them.\n", name);
        return false;
    }
    goal = GOAL_STEP;
    chosen = thread;
    return true;
}

/* Returns false if the word names none of the views of shared areas. */
static bool show_shared_view(const char *word, const char *argument)
{
    static const struct {
        const char *name;
        void (*show)(void);
        void (*show_one)(const char *argument);
    } views[] = {
        {"heap", view_heap, NULL},       {"object", NULL, view_object},     {"classes", view_classes, NULL},
        {"pool", NULL, view_pool},       {"monitors", view_monitors, NULL}, {"why", NULL, view_why},
        {"tlabs", view_tlabs, NULL},     {"ages", view_ages, NULL},         {"file", NULL, view_class_file},
        {"strings", view_strings, NULL}, {"memory", view_memory, NULL},     {"where", NULL, view_where},
    };
    for (size_t index = 0; index < COUNT_OF(views); index++) {
        if (!is(word, views[index].name))
            continue;
        if (views[index].show != NULL)
            views[index].show();
        else
            views[index].show_one(argument);
        return true;
    }
    return false;
}

static void inspect(const char *word, const char *argument, uint64_t thread)
{
    if (is(word, "break") && *argument != '\0') {
        vector_push(&breakpoints, strdup(argument));
    } else if (is(word, "delete")) {
        while (breakpoints.count > 0)
            free(breakpoints.items[--breakpoints.count]);
    } else if (is(word, "threads")) {
        view_threads();
    } else if (is(word, "stack")) {
        view_stack(*argument != '\0' ? view_find_thread(argument) : thread);
    } else if (is(word, "code")) {
        view_code(thread);
    } else if (!show_shared_view(word, argument)) {
        fputs(help, stderr);
    }
}

/* `thread` is 0 if none is at a step. */
static void take_commands(uint64_t thread)
{
    char line[LONGEST_COMMAND];
    while (read_command(line)) {
        char *argument = line + strspn(line, " ");
        const char *word = strsep(&argument, " ");
        const char *value = argument == NULL ? "" : argument + strspn(argument, " ");
        if (*value == '\0' && set_goal(word, thread))
            return;
        if (*value == '\0' || !is(word, "thread"))
            inspect(word, value, thread);
        else if (choose_thread(value))
            return;
    }
    set_goal("quit", 0);
}

/* What goes wrong is told unasked, since the program may not live to the next stop. */
static void hear(const Row *row)
{
    history_note(row);
    if (goal == GOAL_END)
        return;
    if (row->chars[0] == KEY_CLASS_FILE || row->chars[0] == KEY_REFUSED_CODE)
        say_refusal(row);
    else if (row->chars[0] == KEY_OVERFLOW)
        say_overflow(row);
    else if (row->chars[0] == KEY_OMISSION)
        say("%s\n", row_cell(row, 1));
}

void terminal_open(void)
{
    stream_add_sink(hear);
}

void terminal_stop_at_step(const Thread *thread)
{
    if (origin.method == NULL)
        fputs("Stopped before the first bytecode. Enter takes a step, and \"help\" lists the commands.\n",
              stderr);
    origin = position_of(thread);
    lulls = 0;
    view_position(thread->id);
    take_commands(thread->id);
}

static void stop_without_step(const char *reason)
{
    if (goal == GOAL_END)
        return;
    fprintf(stderr, "%s\n", reason);
    view_threads();
    view_monitors();
    take_commands(0);
}

void terminal_stop_at_end_of_schedule(void)
{
    stop_without_step("The schedule ends here.");
}

void terminal_notice_lull(bool is_newly_stuck)
{
    const Row *thread = model_find("%c%" PRIu64, KEY_THREAD, chosen);
    const char *status = thread == NULL ? "gone" : row_cell(thread, 2);
    bool is_in_the_way = exchange(&any_is_held_back, false) && ++lulls >= PATIENCE;
    if (chosen != 0 && (thread == NULL || is_in_the_way)) {
        fprintf(stderr, "Thread %" PRIu64 " is %s and takes no step, so any thread may.\n", chosen, status);
        goal = GOAL_STEP;
        chosen = 0;
    }
    if (is_newly_stuck)
        stop_without_step("No thread can run.");
}
