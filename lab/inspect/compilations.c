/* lab/inspect/compilations.c: what the compiler does, as rows of the stream.
 *
 * The timeline hears of all code, and the page only of code that holds a method of the user's. */
#include "core/options.h"
#include "lab/inspect/describe.h"
#include "lab/report/frames.h"
#include "runtime/compiler/account.h"
#include "runtime/compiler/compiled.h"

#include <inttypes.h>

#define MOST_ITEMS 60

bool compiled_is_shown(const Compiled *compiled)
{
    for (unsigned scope = 0; scope < compiled->code->scope_count; scope++) {
        if (class_is_shown(compiled->code->scopes[scope].method->holder))
            return true;
    }
    return false;
}

void compiled_announce_span(const Compiled *compiled, const char *verb, const Thread *thread,
                            int64_t start_nanos)
{
    if (options.timeline == NULL)
        return;
    Row row = {0};
    row_add(&row, "%c", KEY_COMPILER_SPAN);
    text_printf(&row, "%s ", verb);
    print_method_name(&row, compiled->code->method);
    text_printf(&row, "%s", compiled->entry.bci == NO_LOOP ? "" : " (at a loop)");
    row_end_cell(&row);
    row_add(&row, "%" PRId64, start_nanos);
    row_add(&row, "%" PRIu64, thread == NULL ? 0 : thread->id);
    stream_announce(&row);
}

static Row begin_event(const Compiled *compiled, const char *kind)
{
    Row row = {0};
    row_add(&row, "%c", KEY_COMPILER);
    row_add(&row, "%s", kind);
    row_add(&row, "%u", compiled->number);
    return row;
}

/* Ends a cell with the line and the name of the method. */
static void add_place(Row *row, const Code *code, unsigned scope, unsigned bci)
{
    const Method *method = code->scopes[scope].method;
    text_printf(row, "%d ", method_line_number(method, (int32_t)bci));
    print_method_name(row, method);
    row_end_cell(row);
}

static void add_inlined(Row *row, const Code *code)
{
    for (unsigned scope = 1; scope < MIN_OF(code->scope_count, MOST_ITEMS + 1U); scope++) {
        const Scope *inlined = &code->scopes[scope];
        if (inlined->method->bytecode == NULL) /* Its scope only names it in stack traces. */
            continue;
        row_add(row, "inlined");
        print_method_name(row, inlined->method);
        row_end_cell(row);
        add_place(row, code, inlined->caller, inlined->caller_bci);
    }
}

static void add_decisions(Row *row, const Code *code, const Account *account)
{
    for (size_t index = 0; index < MIN_OF(account->decisions.count, MOST_ITEMS); index++) {
        const Decision *decision = &account->decisions.items[index];
        if (decision->klass == NULL) {
            row_add(row, "%s", decision->is_removed ? "elided" : "locked");
        } else {
            row_add(row, "%s", decision->is_removed ? "removed" : "allocated");
            print_type_name(row, decision->klass);
        }
        row_end_cell(row);
        add_place(row, code, decision->origin.scope, decision->origin.bci);
    }
}

void compiled_announce(const Compiled *compiled, const Account *account)
{
    const Code *code = compiled->code;
    Row row = begin_event(compiled, "compiled");
    print_method_name(&row, code->method);
    row_end_cell(&row);
    row_add(&row, "%s", code->method->descriptor->text);
    if (compiled->entry.bci != NO_LOOP)
        text_printf(&row, "%d", method_line_number(code->method, compiled->entry.bci));
    row_end_cell(&row);
    row_add(&row, "%u", code->method->bytecode_length);
    row_add(&row, "%u", compiled->machine.size);
    row_add(&row, "%u", compiled->assumption_count);
    row_add(&row, "%d", code->scope_count > MOST_ITEMS + 1 || account->decisions.count > MOST_ITEMS);
    add_inlined(&row, code);
    add_decisions(&row, code, account);
    stream_announce(&row);
}

void compiled_announce_end(const Compiled *compiled, const char *why)
{
    Row row = begin_event(compiled, compiled->standing == STANDING_INVALID ? "invalid" : "retired");
    row_add(&row, "%s", why);
    stream_announce(&row);
}

void fallback_announce(const Thread *thread, const Fallback *fallback)
{
    Row row = begin_event(fallback->compiled, fallback->guard_failed ? "guard" : "left");
    row_add(&row, "%" PRIu64, thread->id);
    add_place(&row, fallback->compiled->code, fallback->scope, fallback->bci);
    row_add(&row, "%u", fallback->frames);
    row_add(&row, "%u", fallback->objects);
    stream_announce(&row);
}

bool fallback_is_first_there(const Fallback *fallback)
{
    static VECTOR(uint64_t) seen;
    uint64_t place = (uint64_t)fallback->compiled->number << 32 | fallback->scope << 16 | fallback->bci;
    for (size_t index = 0; index < seen.count; index++) {
        if (seen.items[index] == place)
            return false;
    }
    vector_push(&seen, place);
    return true;
}
