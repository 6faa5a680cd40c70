/* runtime/compiler/build/watched.c: the reports that a listening tool gets from compiled code.
 *
 * They are those of runtime/interpreter/link_plan.c: after a read, and before a write. Without a tool,
 * nothing here adds a node. */
#include "gc/access.h"
#include "runtime/bindings.h"
#include "runtime/compiler/build/builder.h"
#include "runtime/compiler/compiler_probes.h"
#include "runtime/interpreter/link.h"

CompilerProbes compiler_probes;

/* An IR_REPORT's function. */
typedef void Reporter(Thread *self, Ref object, int64_t subject, int64_t bits);

static void report_field(Thread *self, Ref object, int64_t subject, int64_t writes)
{
    const Field *field = (const Field *)(intptr_t)subject;
    access_probe_typed(self, ref_decode_nonnull(object), field->offset, field->type,
                       (field->access & ACC_VOLATILE) != 0 ? ACCESS_VOLATILE : ACCESS_PLAIN, writes == 0,
                       writes != 0);
}

static void report_fence(Thread *self, Ref object, int64_t subject, int64_t mode)
{
    probes.fence(self, mode != ACCESS_RELEASE, mode != ACCESS_ACQUIRE);
}

static void report_class(Thread *self, Ref object, int64_t subject, int64_t bits)
{
    probes.class_used(self, (const Class *)(intptr_t)subject);
}

static IrNode *emit_report(Builder *b, Reporter *reporter, IrNode *object, const void *subject, int64_t bits)
{
    IrNode *report = make(b, IR_REPORT, TYPE_VOID, object, long_constant(b, (intptr_t)subject));
    report->function = (void (*)(void))reporter;
    report->bits = bits;
    return add(b, report);
}

/* No load or report is moved across it, or merged with one on its other side. */
static void emit_barrier(Builder *b)
{
    add(b, node_new(b, IR_FENCE, TYPE_VOID, 0, NULL))->mode = ACCESS_ACQUIRE;
}

static PlainAccesses plain_accesses_here(Builder *b)
{
    Activation *activation = b->activation;
    if (activation->plain_accesses == 0)
        activation->plain_accesses =
            (uint8_t)(1 + compiler_probes.plain_accesses_in(b->graph->scopes.items, activation->scope));
    return activation->plain_accesses - 1;
}

static bool watches_plain(Builder *b, const Field *field)
{
    return plain_accesses_here(b) != PLAIN_ARE_IGNORED && probes.watches_access(b->activation->method, field);
}

static void watch_stamps(Builder *b, IrNode *object, IrNode *index, bool writes)
{
    IrNode *watch = make(b, writes ? IR_WATCH_WRITE : IR_WATCH_READ, TYPE_VOID, object, index);
    watch->function =
        (void (*)(void))(writes ? compiler_probes.unstamped_write : compiler_probes.unstamped_read);
    add(b, watch);
    if (plain_accesses_here(b) == PLAIN_SYNCHRONIZE)
        emit_barrier(b);
}

void watch_field(Builder *b, IrNode *object, const Field *field, bool writes)
{
    bool is_volatile = (field->access & ACC_VOLATILE) != 0;
    if (probes.access == NULL || (!is_volatile && !watches_plain(b, field)))
        return;
    if (!is_volatile && field->offset % sizeof(uint32_t) == 0) {
        watch_stamps(b, object, int_constant(b, (int32_t)field_stamps_index(field->offset)), writes);
        return;
    }
    emit_report(b, report_field, object, field, writes);
    if (is_volatile || plain_accesses_here(b) == PLAIN_SYNCHRONIZE)
        emit_barrier(b);
}

void watch_element(Builder *b, IrNode *array, IrNode *index, bool writes)
{
    if (probes.access != NULL && watches_plain(b, NULL))
        watch_stamps(b, array, index, writes);
}

void watch_fence(Builder *b, AccessMode mode)
{
    if (probes.fence == NULL)
        return;
    emit_report(b, report_fence, null_constant(b), NULL, mode);
    emit_barrier(b);
}

void watch_class_use(Builder *b, const Class *klass)
{
    if (b->block == NULL || !link_watches_class_use(b->activation->method, klass))
        return;
    Join seen = {0}, unseen = {0};
    IrNode *lab = emit_thread_load(b, offsetof(Thread, lab), TYPE_LONG);
    Otherwise has_no_lab = branch_on(b, (IrTest){IF_NOT_EQUAL, lab, long_constant(b, 0)}, USUALLY);
    IrNode *index = emit_native_load(b, lab, sizeof(uint32_t) * used_class_place(klass), TYPE_INT, false);
    Otherwise differs =
        branch_on(b, (IrTest){IF_EQUAL, index, int_constant(b, (int32_t)klass->index)}, USUALLY);
    result_arrive(b, &seen, NULL);

    resume(b, has_no_lab);
    result_arrive(b, &unseen, NULL);
    resume(b, differs);
    result_arrive(b, &unseen, NULL);
    result_merge(b, &unseen);
    emit_report(b, report_class, null_constant(b), klass, 0);
    result_arrive(b, &seen, NULL);
    result_merge(b, &seen);
}

/* A racy loop that waits for a plain field must still end, or its program could not be judged. */
void watch_loop_turn(Builder *b)
{
    if (probes.wants_frame_slot)
        emit_barrier(b);
}

bool may_take_shortcut(const Method *method)
{
    const MethodProfile *profile = load_acquire(&method->profile);
    return profile != NULL && bindings[profile->binding].shortcut != NULL &&
           (probes.access == NULL || !probes.watches_access(method, NULL));
}
