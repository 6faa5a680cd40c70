/* lab/inspect/escapes.c: how far each object that the user's code made has gone in this run.
 *
 * This is what a compiler's escape analysis tries to prove in advance, for all runs. Here it is only watched.
 * An object's reach never shrinks, and whatever cannot be watched counts as REACH_UNKNOWN. */
#include "lab/inspect/describe.h"
#include "runtime/interpreter/interpreter.h"

static bool any_has_widened;

static void widen(Escape *escape, Reach reach)
{
    if (escape == NULL || escape->reach == REACH_NOT_WATCHED || escape->reach >= reach)
        return;
    escape->reach = reach;
    any_has_widened = true;
}

bool escapes_have_widened(void)
{
    return exchange(&any_has_widened, false);
}

const char *escape_name(const Escape *escape)
{
    static const char *const names[] = {"", "frame", "thread", "unknown", "shared"};
    return names[escape->reach];
}

void escape_note_birth(const Object *object, const Thread *thread, const Frame *frame)
{
    Escape *escape = object_escape(object);
    if (escape != NULL)
        *escape = (Escape){.reach = REACH_FRAME, .thread = thread->id, .depth = frame_depth(thread, frame)};
}

void escape_note_slot(const Object *object, const Thread *thread, const Frame *frame)
{
    Escape *escape = object_escape(object);
    if (escape != NULL && escape->thread != thread->id)
        widen(escape, REACH_SHARED);
    else if (escape != NULL && frame_depth(thread, frame) < escape->depth)
        widen(escape, REACH_THREAD);
}

void escape_note_member(const Object *holder, const Object *object)
{
    const Escape *outer = object_escape(holder);
    Reach reach = outer == NULL || outer->reach == REACH_NOT_WATCHED ? REACH_UNKNOWN : outer->reach;
    widen(object_escape(object),
          object_class(holder)->shape == SHAPE_MIRROR ? REACH_SHARED : MAX_OF(reach, REACH_THREAD));
}

void escape_note_loss(const Object *object)
{
    widen(object_escape(object), REACH_UNKNOWN);
}

static void lose(Escape *escape, void *context)
{
    widen(escape, REACH_UNKNOWN);
}

void escapes_note_gap(void)
{
    objects_each_escape(lose, NULL);
}

/* ---- Calls. An argument is lent until the thread's next steps show whose code was called. */

static size_t loan_count; /* It may be too high, when a lent object dies. */

void escape_note_argument(const Object *object, const Thread *thread)
{
    Escape *escape = object_escape(object);
    if (escape == NULL || escape->reach == REACH_NOT_WATCHED || escape->reach >= REACH_UNKNOWN ||
        escape->lent_by != 0)
        return;
    escape->lent_by = frame_depth(thread, thread->frame);
    loan_count++;
}

static void settle_loan(Escape *escape, void *context)
{
    const Thread *self = context;
    if (escape->lent_by != 0 && escape->thread == self->id) {
        bool is_back = frame_depth(self, self->frame) <= escape->lent_by;
        if (is_back)
            widen(escape, REACH_UNKNOWN);
        if (is_back || frame_depth(self, frame_caller(self->frame)) == escape->lent_by)
            escape->lent_by = 0;
    }
    loan_count += escape->lent_by != 0;
}

void escapes_note_step(Thread *self)
{
    if (exchange(&loan_count, 0) > 0)
        objects_each_escape(settle_loan, self);
}
