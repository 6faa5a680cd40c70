/* runtime/compiler/compiled.c: the list of all compiled code, and its life from installation to unloading. */
#include "runtime/compiler/compiled.h"

#include "core/lock.h"
#include "core/options.h"
#include "core/output.h"
#include "gc/heap.h"
#include "gc/statistics.h"
#include "runtime/compiler/compiler.h"
#include "runtime/compiler/compiler_probes.h"
#include "runtime/compiler/transfer.h"
#include "runtime/interpreter/tiers.h"
#include "threads/safepoint.h"

#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

typedef VECTOR(Compiled *) CompiledList;

/* Retired code is left alone while there is less of it. */
#define LEAST_WASTE (4 * MIB)

static size_t retired_bytes; /* Since the last reclaiming. */
static CompiledList everything, with_guests;
static CompiledList naming_young; /* Those with a cell that a young collection may have to change. */

CompilerRecord *record_of(Method *method)
{
    CompilerRecord *record = load_acquire(&method->profile->compiler);
    if (record != NULL)
        return record;
    CompilerRecord *made = arena_allocate(&method->holder->space->state,
                                          sizeof(CompilerRecord) + method->bytecode_length / 8U + 1);
    return compare_and_swap(&method->profile->compiler, &record, made) ? made : record;
}

size_t compiled_count(void)
{
    return everything.count;
}

static void print_name(Text *out, const Method *method, EntryPoint entry)
{
    class_print_name(out, method->holder);
    text_printf(out, "::%s", method->name->text);
    if (entry.bci != NO_LOOP)
        text_printf(out, " @ %d", entry.bci);
}

void compiled_print_event(const Method *method, EntryPoint entry, uint32_t number, const char *format, ...)
{
    static int64_t first;
    if (!options.PrintCompilation)
        return;
    int64_t now = clock_real_nanos(), none = 0;
    compare_and_swap(&first, &none, now);

    char event[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(event, sizeof event, format, arguments);
    va_end(arguments);
    Text name = {0};
    print_name(&name, method, entry);
    output_printf(output_stream(), "%7d %5u %c  %s (%u bytes)   %s\n",
                  (int)((now - load_relaxed(&first)) / NANOS_PER_MILLI), number,
                  entry.bci == NO_LOOP ? ' ' : '%', text_chars(&name), method->bytecode_length, event);
    text_release(&name);
}

/* A call of superseded code fails its stack check, and is then linked to the method's `code`. */
static void send_calls_to(Method *method, Code *code)
{
    Code *old = method->code;
    if (old == code)
        return;
    store_relaxed(&code->checked_bytes, code->operand_bytes);
    store_release(&method->code, code);
    store_relaxed(&old->checked_bytes, INTPTR_MAX);
}

static void retire_locked(Compiled *compiled)
{
    if (compiled->standing != STANDING_CURRENT)
        return;
    store_relaxed(&compiled->standing, STANDING_RETIRED);
    store_relaxed(&retired_bytes, retired_bytes + compiled->machine.size);
    Method *method = compiled->code->method;
    CompilerRecord *record = method->profile->compiler;
    if (compiled->entry.bci != NO_LOOP) {
        Compiled **link = &record->loops;
        while (*link != compiled)
            link = &(*link)->next_loop;
        store_release(link, compiled->next_loop);
        return;
    }
    if (record->gate->compiled == compiled) {
        store_release(&record->gate->compiled, NULL);
        store_release(&method->machine_entry, 0);
        send_calls_to(method, method->profile->interpreted);
    }
    machine_forbid_entry(&compiled->machine);
}

static void tell_of_end(const Compiled *compiled, const char *standing, const char *why)
{
    compiled_print_event(compiled->code->method, compiled->entry, compiled->number, "%s: %s", standing, why);
    if (compiler_probes.given_up != NULL)
        compiler_probes.given_up(compiled, why);
}

void compiled_retire(Compiled *compiled, const char *why)
{
    lock_acquire(LOCK_CODE);
    bool was_current = compiled->standing == STANDING_CURRENT;
    retire_locked(compiled);
    lock_release(LOCK_CODE);
    if (was_current)
        tell_of_end(compiled, "retired", why);
}

static bool names_young_object(const Compiled *compiled)
{
    for (uint32_t cell = 0; cell < compiled->machine.cell_count; cell++) {
        if (heap_is_young(compiled->machine.cells[cell]))
            return true;
    }
    return false;
}

bool compiled_install(Compiled *compiled)
{
    if (!assumptions_hold(compiled->assumptions, compiled->assumption_count))
        return false;
    Method *method = compiled->code->method;
    CompilerRecord *record = record_of(method);
    if (record->gate == NULL)
        store_release(&record->gate, transfer_make_gate(method));

    lock_acquire(LOCK_CODE);
    vector_push(&everything, compiled);
    heap_note_code_size(machine_cache_used());
    if (compiled->guest != NULL)
        vector_push(&with_guests, compiled);
    if (names_young_object(compiled))
        vector_push(&naming_young, compiled);
    store_relaxed(&record->loop_notices, 0);
    if (compiled->entry.bci != NO_LOOP) {
        compiled->next_loop = record->loops;
        store_release(&record->loops, compiled);
    } else {
        Compiled *replaced = record->gate->compiled;
        store_release(&method->profile->interpreted, tiers_newest(method));
        store_release(&record->gate->compiled, compiled);
        store_release(&method->machine_entry, compiled->machine.entry_offset);
        send_calls_to(method, record->gate);
        if (replaced != NULL)
            retire_locked(replaced);
    }
    lock_release(LOCK_CODE);
    return true;
}

/* A frame that waits for a Java call finds out from its return address, and one that waits for C from this.
 */
static void warn_waiting_frame(Thread *thread, void *context)
{
    if (thread->frame != NULL && frame_is_compiled(thread->frame) &&
        compiled_is_invalid(frame_code(thread->frame)))
        thread->must_leave_code = true;
}

static void invalidate(Compiled *compiled, const char *why)
{
    retire_locked(compiled);
    store_relaxed(&compiled->standing, STANDING_INVALID);
    for (uint32_t site = 0; site < compiled->sites.count; site++) {
        if (compiled->sites.details[site].kind <= SITE_OTHER_CALL)
            machine_forbid_return(compiled->machine.start + compiled->sites.offsets[site]);
    }
    tell_of_end(compiled, "invalid", why);
}

void compiled_invalidate(bool (*is_wrong)(const Compiled *compiled), const char *why)
{
    for (size_t index = 0; index < everything.count; index++) {
        if (everything.items[index]->standing != STANDING_INVALID && is_wrong(everything.items[index]))
            invalidate(everything.items[index], why);
    }
    threads_each(warn_waiting_frame, NULL);
}

void compiled_lose_guest(const Class *klass)
{
    size_t before = with_guests.count;
    for (size_t index = before; index-- > 0;) {
        Compiled *compiled = with_guests.items[index];
        if (compiled->guest != klass)
            continue;
        CompilerRecord *record = record_of(compiled->code->method);
        record->lost_guests += compiled->standing == STANDING_CURRENT;
        if (compiled->standing != STANDING_INVALID)
            invalidate(compiled, "a class that it names is unloaded");
        compiled->guest = NULL;
        with_guests.items[index] = with_guests.items[--with_guests.count];
    }
    if (with_guests.count != before)
        threads_each(warn_waiting_frame, NULL);
}

static void note_frames(Thread *thread, void *context)
{
    for (const Frame *frame = thread->frame; frame != NULL; frame = frame_caller(frame)) {
        if (frame_is_compiled(frame))
            frame_code(frame)->compiled->has_frame = true;
    }
}

bool compiled_reclaim(Thread *self)
{
    world_stop(self, "ReclaimCode");
    size_t used = machine_cache_used();
    threads_each(note_frames, NULL);
    for (size_t index = 0; index < everything.count; index++) {
        Compiled *compiled = everything.items[index];
        if (compiled->standing != STANDING_CURRENT && !compiled->has_frame && !compiled->may_be_parked) {
            store_relaxed(&compiled->standing, STANDING_INVALID); /* So its returns are never patched. */
            machine_keep_only_entry(&compiled->machine);
        }
        compiled->has_frame = false;
    }
    store_relaxed(&retired_bytes, 0);
    bool has_freed = machine_cache_used() < used;
    heap_note_code_size(machine_cache_used());
    world_resume(self);
    return has_freed;
}

bool compiled_is_mostly_waste(void)
{
    return load_relaxed(&retired_bytes) > MAX_OF(LEAST_WASTE, machine_cache_used() / 3);
}

void compiler_sweep(bool full, WeakResolver *resolve, void *context)
{
    const CompiledList swept = full ? everything : naming_young;
    naming_young.count = 0;
    for (size_t index = 0; index < swept.count; index++) {
        Compiled *compiled = swept.items[index];
        for (uint32_t cell = 0; cell < compiled->machine.cell_count; cell++)
            compiled->machine.cells[cell] = resolve(compiled->machine.cells[cell], context);
        if (names_young_object(compiled))
            vector_push(&naming_young, compiled);
    }
}

/* Returns how many are left. */
static size_t drop_code_of(const Class *klass, const CompiledList *list, bool releases)
{
    size_t kept = 0;
    for (size_t index = 0; index < list->count; index++) {
        Compiled *compiled = list->items[index];
        if (compiled->code->method->holder != klass) {
            list->items[kept++] = compiled;
        } else if (releases) {
            machine_release(&compiled->machine);
            metaspace_exempt(-(ptrdiff_t)compiled->footprint);
        }
    }
    return kept;
}

void compiled_release(const Class *klass)
{
    naming_young.count = drop_code_of(klass, &naming_young, false);
    everything.count = drop_code_of(klass, &everything, true);
    heap_note_code_size(machine_cache_used());
}

void compiler_list_code(Text *out)
{
    enum { HOTSPOT_TOP_TIER = 4 };
    lock_acquire(LOCK_CODE);
    for (size_t index = 0; index < everything.count; index++) {
        const Compiled *compiled = everything.items[index];
        const Method *method = compiled->code->method;
        size_t start = (size_t)compiled->machine.start;
        text_printf(out, "%u %d %d ", compiled->number, HOTSPOT_TOP_TIER, load_relaxed(&compiled->standing));
        class_print_name(out, method->holder);
        text_printf(out, ".%s%s [0x%016zx, 0x%016zx - 0x%016zx]\n", method->name->text,
                    method->descriptor->text, start, start, start + compiled->machine.size);
    }
    lock_release(LOCK_CODE);
}

bool compiler_write_perf_map(void)
{
    Text map = {0};
    lock_acquire(LOCK_CODE);
    for (size_t index = 0; index < everything.count; index++) {
        const Compiled *compiled = everything.items[index];
        text_printf(&map, "%zx %x ", (size_t)compiled->machine.start, compiled->machine.size);
        print_name(&map, compiled->code->method, compiled->entry);
        text_printf(&map, "\n");
    }
    lock_release(LOCK_CODE);

    /* perf fixes the name, in a folder where anyone may have left a link. */
    char path[40];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    bool written = file >= 0 && dprintf(file, "%s", text_chars(&map)) >= 0;
    if (file >= 0)
        close(file);
    text_release(&map);
    return written;
}
