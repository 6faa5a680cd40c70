/* natives/diagnostics/histogram.c: how much of the reachable heap each class takes. */
#include "natives/diagnostics/histogram.h"

#include "core/scratch.h"
#include "gc/heap.h"
#include "gc/inspect.h"
#include "natives/diagnostics/thread_dump.h"
#include "threads/safepoint.h"

#include <stdlib.h>

typedef struct Row {
    const Class *klass;
    size_t instances, bytes;
} Row;

typedef VECTOR(Row) Rows; /* By class index, until they are sorted. */

static void count_object(Object *object, void *context)
{
    Rows *rows = context;
    const Class *klass = object_class(object);
    while (rows->count <= klass->index)
        vector_push(rows, (Row){0});
    Row *row = &rows->items[klass->index];
    row->klass = klass;
    row->instances++;
    row->bytes += object_size(object);
}

static int larger_first(const void *a, const void *b)
{
    const Row *first = a;
    const Row *second = b;
    if (first->bytes != second->bytes)
        return first->bytes > second->bytes ? -1 : 1;
    return first->bytes == 0 ? 0 : strcmp(first->klass->name->text, second->klass->name->text);
}

void class_histogram(Thread *self, Text *out, bool collect_first)
{
    if (collect_first)
        heap_collect(self, "Heap Inspection Initiated GC", false);
    world_stop(self, "GC_HeapInspection");
    Rows rows = {0};
    heap_each_object(count_object, &rows);
    qsort(rows.items, rows.count, sizeof(Row), larger_first);

    Row total = {0};
    text_printf(out, " num     #instances         #bytes  class name (module)\n"
                     "-------------------------------------------------------\n");
    for (size_t i = 0; i < rows.count && rows.items[i].instances > 0; i++) {
        const Row *row = &rows.items[i];
        text_printf(out, "%4zu: %13zu %14zu  ", i + 1, row->instances, row->bytes);
        class_print_name(out, row->klass);
        print_module_of(out, row->klass, " (", ")");
        text_printf(out, "\n");
        total.instances += row->instances;
        total.bytes += row->bytes;
    }
    world_resume(self);
    text_printf(out, "Total %13zu %14zu\n", total.instances, total.bytes);
    free(rows.items);
}
