/* runtime/interpreter/interpreter.c: the dispatch loop.
 *
 * Each operation is an inline function in operations/ that does only its common case. Otherwise it changes
 * nothing and asks for the slow path, which is ordinary C in slow_path.c. This file only gives each form of
 * each operation a label, and does the same for the sequences in superinstructions.def. Every handler ends
 * with its own indirect jump, so that the processor predicts each separately. */
#include "runtime/interpreter/interpreter.h"

#include "runtime/interpreter/link.h"
#include "runtime/interpreter/operations/arithmetic.h"
#include "runtime/interpreter/operations/calls.h"
#include "runtime/interpreter/operations/control.h"
#include "runtime/interpreter/operations/objects.h"
#include "runtime/interpreter/operations/watched.h"
#include "runtime/interpreter/slow_path.h"
#include "runtime/interpreter/tiers.h"

Handlers handlers;

#define JUMP_TO(handler) goto *(base + (handler)) /* NOLINT(bugprone-macro-parentheses) */
#define DISPATCH() JUMP_TO(load_acquire(&r.pc->handler))

#define STEP(name, source)                  \
    switch (op_##name(&r, FROM_##source)) { \
    case NEXT:                              \
        r.pc++;                             \
        break;                              \
    case JUMPED:                            \
        DISPATCH();                         \
    case SLOW:                              \
        goto slow;                          \
    case POLL:                              \
        goto poll;                          \
    }

#define FORMS_PLAIN(apply, name) apply(name, SLOTS)
#define FORMS_B(apply, name) FORMS_PLAIN(apply, name) apply(name, B)
#define FORMS_BX(apply, name) FORMS_B(apply, name) apply(name, X)

#define HANDLER(name, source) name##_##source : STEP(name, source) DISPATCH();
#define HANDLER_OFFSET(name, source) [FORM(OP_##name, FROM_##source)] = OFFSET_OF(name##_##source),
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a label. */
#define OFFSET_OF(label) (int32_t)((char *)&&label - (char *)&&first)

/* With a NULL thread it only fills in `handlers`, since labels are known nowhere else. */
/* NOLINTNEXTLINE(readability-function-size) */
__attribute__((noinline, aligned(64))) void interpreter_run(Thread *self)
{
    static const int32_t offsets[COUNT_OF(handlers.of_form)] = {
#define OPERATION(name, forms, traits) FORMS_##forms(HANDLER_OFFSET, name)
#include "runtime/interpreter/operations.def"
#define FUSED(id, steps) [FORM_COUNT + (id)] = OFFSET_OF(fused_##id),
#include "runtime/interpreter/superinstructions.def"
    };
    static const int32_t others[] = {OFFSET_OF(migrate), OFFSET_OF(tally), OFFSET_OF(link), OFFSET_OF(leave)};
    if (self == NULL) {
        memcpy(handlers.of_form, offsets, sizeof offsets);
        handlers.migrate = others[0];
        handlers.tally = others[1];
        handlers.of_form[FORM(OP_link, FROM_SLOTS)] = others[2];
        handlers.entry[0].a = -1;
        handlers.entry[1].handler = others[3];
        return;
    }

    char *base = &&first;
    KEEP_IN_REGISTER(base);
    Registers r = {.self = self, .heap = heap_base, .fp = (Slot *)self->frame, .pc = self->pc};
    if (unlikely(error_pending(self) || r.pc != frame_code(self->frame)->instructions))
        goto resume;
    DISPATCH();

first:
#define OPERATION(name, forms, traits) FORMS_##forms(HANDLER, name)
#include "runtime/interpreter/operations.def"

#define FUSED(id, steps) fused_##id : steps DISPATCH();
#include "runtime/interpreter/superinstructions.def"

    /* These decide for themselves what happened, because another thread may change the instruction. */
link:
    publish_position(&r);
    link_instruction(self);
    goto resume;
migrate:
    publish_position(&r);
    tiers_migrate(self);
    goto resume;
poll:
    publish_position(&r);
    slow_path_poll(self);
    goto resume;
slow:
    publish_position(&r);
    slow_path(self);
resume:
    if (error_pending(self) && !slow_path_unwind(self))
        return;
    r.fp = (Slot *)self->frame;
    r.pc = self->pc;
    const InstructionInfo *info = code_info(frame_code(self->frame), r.pc);
    set_accumulators(&r, r.fp[info->accumulated]);
    JUMP_TO(unfused_handler(info));

tally:
    tally_instruction(&r);
    JUMP_TO(unfused_handler(code_info(frame_code((Frame *)r.fp), r.pc)));

leave:
    self->frame = (Frame *)r.fp;
}

void interpreter_prepare(void)
{
    interpreter_run(NULL);
}
