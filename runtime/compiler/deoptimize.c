/* runtime/compiler/deoptimize.c: reading a site's stored state, and building the frames that it describes. */
#include "runtime/compiler/deoptimize.h"

#include "gc/access.h"
#include "gc/heap.h"
#include "runtime/compiler/compiler_probes.h"
#include "runtime/compiler/transfer.h"
#include "runtime/exceptions.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/tiers.h"
#include "runtime/interpreter/translator/flow.h"
#include "runtime/interpreter/translator/translate.h"
#include "threads/monitor.h"

/* A value that has been read out of the compiled frame, which is about to be overwritten. */
typedef struct Saved {
    Slot number;
    Handle reference; /* Unless its cell is NULL. For an object that is yet to be allocated, it is null so
                         far. */
} Saved;

typedef struct SavedFrame {
    const StoredFrame *stored;
    Method *method;
    Saved *values;
    Frame *frame;
} SavedFrame;

typedef struct SavedObject {
    const StoredObject *stored;
    Handle handle;
    Saved box_cache, *fields;
} SavedObject;

typedef struct Deoptimization {
    Thread *self;
    Scratch scratch;
    const Compiled *compiled;
    Frame *place;       /* Of the compiled frame. */
    SavedFrame *frames; /* Outermost first. */
    SavedObject *objects;
    unsigned frame_count, object_count;
    Handle awaited; /* The monitor that a virtual thread has yet to enter, so that it can unmount first. */
} Deoptimization;

static uint64_t count_so_far;

uint64_t deoptimization_count(void)
{
    return load_relaxed(&count_so_far);
}

static Saved saved_reference(const Deoptimization *d, Ref ref)
{
    return (Saved){.reference = roots_push(d->self, ref_decode(ref))};
}

static Saved save_value(const Deoptimization *d, StoredValue value)
{
    int index = value & STORED_INDEX;
    const Slot *slots = (const Slot *)d->place;
    switch (value - index) {
    case STORED_NUMBER:
        return (Saved){.number = index == 0 ? NO_VALUE : slots[slot_at_position(index - 1, 0)]};
    case STORED_REFERENCE:
        return saved_reference(d, slots[slot_at_position(index, 0)].ref);
    case STORED_OBJECT:
        return (Saved){.reference = d->objects[index].handle};
    default: {
        StoredConstant constant = d->compiled->sites.constants[index];
        return constant.is_cell ? saved_reference(d, d->compiled->machine.cells[constant.bits])
                                : (Saved){.number = slot_of_long(constant.bits)};
    }
    }
}

static Slot value_now(Saved saved)
{
    return saved.reference.cell != NULL ? (Slot){.bits = *saved.reference.cell} : saved.number;
}

static void save_objects(Deoptimization *d, const uint16_t *words)
{
    d->object_count = words[0];
    d->objects = scratch_array(&d->scratch, SavedObject, d->object_count);
    const StoredObject *stored = (const StoredObject *)(words + 1);
    for (unsigned index = 0; index < d->object_count; index++) {
        d->objects[index] = (SavedObject){.stored = stored, .handle = roots_push(d->self, NULL)};
        stored = (const StoredObject *)(stored->fields + stored->field_count);
    }
    for (SavedObject *object = d->objects; object < d->objects + d->object_count; object++) {
        object->box_cache = save_value(d, object->stored->box_cache);
        object->fields = scratch_array(&d->scratch, Saved, object->stored->field_count);
        for (unsigned field = 0; field < object->stored->field_count; field++)
            object->fields[field] = save_value(d, object->stored->fields[field].value);
    }
}

static void save_frames(Deoptimization *d, uint32_t at, unsigned callees)
{
    if (at == 0) {
        d->frames = scratch_array(&d->scratch, SavedFrame, callees);
        return;
    }
    const StoredFrame *stored = (const StoredFrame *)(d->compiled->sites.words + at);
    save_frames(d, stored->caller, callees + 1);
    unsigned size = stored->locals + stored->operands + stored->locks;
    Saved *values = scratch_array(&d->scratch, Saved, size);
    for (unsigned index = 0; index < size; index++)
        values[index] = save_value(d, stored->values[index]);
    d->frames[d->frame_count++] =
        (SavedFrame){stored, d->compiled->code->scopes[stored->origin.scope].method, values, NULL};
}

static const Code *resuming_code(Method *method)
{
    CompilerRecord *record = record_of(method);
    Code *code = load_acquire(&record->resuming);
    if (code != NULL)
        return code;
    Code *made = translate_resuming(method);
    tiers_supersede(made); /* A frame leaves it at the next turn of a loop. */
    return compare_and_swap(&record->resuming, &code, made) ? made : code;
}

/* A call that was linked after this translation was made is still a pair of `link` instructions. */
static const Instruction *resumption_place(const Code *code, const StoredFrame *stored)
{
    uint32_t index = code->resumptions[stored->origin.bci];
    for (uint32_t later = index + 1; stored->resumption == RESUME_CALLED && later < code->count &&
                                     code->info[later].bci == stored->origin.bci;
         later++) {
        Operation operation = load_acquire(&code->info[later].operation);
        if (operation == OP_link || operation == OP_new_multi_array || operation_has(operation, IS_CALL))
            index = later;
    }
    return &code->instructions[index];
}

static void write_values(const SavedFrame *saved)
{
    int locals = code_local_count(frame_code(saved->frame));
    for (int index = 0; index < saved->stored->locals + saved->stored->operands; index++) {
        int position = index < saved->stored->locals ? index : locals + index - saved->stored->locals;
        ((Slot *)saved->frame)[slot_at_position(position, locals)] = value_now(saved->values[index]);
    }
}

/* Every slot starts as zero, because the interpreter's maps also list those that are dead. */
static void build_frames(Deoptimization *d)
{
    Thread *self = d->self;
    Frame *caller = d->place, *gate = frame_caller(d->place);
    const Instruction *call;
    Slot *arguments;
    if (frame_is_compiled(gate)) {
        call = transfer_bridge_to(caller, d->frames[0].method);
        arguments = (Slot *)caller + call->b;
    } else {
        caller = frame_caller(gate);
        call = gate->caller_pc;
        arguments = frame_arguments(gate);
    }
    for (SavedFrame *saved = d->frames; saved < d->frames + d->frame_count; saved++) {
        const Code *code = resuming_code(saved->method);
        Frame *frame = saved->frame = callee_frame(arguments, code);
        char *lowest = (char *)frame - code->operand_bytes;
        memset(lowest, 0, (size_t)((char *)(arguments + 1) - lowest));
        frame_initialize(frame, code, caller, call);
        write_values(saved);
        self->frame = caller = frame;
        self->pc = call = resumption_place(code, saved->stored);
        arguments = (Slot *)frame + call->b;
    }
}

static Object *allocate(const Deoptimization *d, const SavedObject *object)
{
    Class *klass = metadata_at(object->stored->klass);
    const Object *cache = handle_get(object->box_cache.reference);
    if (cache != NULL) {
        Slot value = object->stored->field_count == 0 ? NO_VALUE : object->fields[0].number;
        uint64_t index = (uint64_t)(klass == LOADED_CLASS(Long) ? value.j : value.i) - (uint64_t)INT8_MIN;
        if (index < (uint64_t)array_length(cache))
            return ref_decode(((const Ref *)array_data(cache))[index]);
    }
    return object_new_owed(d->self, klass, object->stored->length);
}

static bool allocate_objects(const Deoptimization *d)
{
    for (const SavedObject *object = d->objects; object < d->objects + d->object_count; object++) {
        Object *made = allocate(d, object);
        if (made == NULL)
            return false;
        handle_set(object->handle, made);
    }
    /* A tool saw none of the stores that these stand for, and the objects may now be published. */
    for (const SavedObject *object = d->objects; object < d->objects + d->object_count; object++) {
        for (unsigned index = 0; index < object->stored->field_count; index++) {
            const StoredField *field = &object->stored->fields[index];
            Slot value = value_now(object->fields[index]);
            Object *owner = handle_get(object->handle);
            if (access_peek(owner, field->offset, field->type, ACCESS_PLAIN).bits != value.bits)
                access_store(d->self, owner, field->offset, field->type, ACCESS_PLAIN, value);
        }
    }
    for (unsigned index = 0; d->object_count != 0 && index < d->frame_count; index++)
        write_values(&d->frames[index]);
    return true;
}

/* Gives each monitor to the frame that entered it, and enters those that were elided in their places. */
static void share_out_monitors(const Deoptimization *d, size_t next)
{
    Thread *self = d->self;
    for (const SavedFrame *saved = d->frames; saved < d->frames + d->frame_count; saved++) {
        const Saved *locks = saved->values + saved->stored->locals + saved->stored->operands;
        for (unsigned lock = 0; lock < saved->stored->locks; lock++, next++) {
            if (locks[lock].reference.cell == NULL && self->locks + next == self->locks_top)
                return; /* It is the awaited one. */
            if (locks[lock].reference.cell != NULL) {
                monitor_enter(self, locks[lock].reference, frame_depth(self, saved->frame));
                HeldLock entered = self->locks_top[-1], *place = self->locks + next;
                memmove(place + 1, place, sizeof(HeldLock) * (size_t)(self->locks_top - 1 - place));
                *place = entered;
            }
            self->locks[next].frame = frame_depth(self, saved->frame);
        }
    }
}

static size_t count_real_locks(const Deoptimization *d)
{
    size_t count = 0;
    for (const SavedFrame *saved = d->frames; saved < d->frames + d->frame_count; saved++) {
        for (unsigned lock = 0; lock < saved->stored->locks; lock++)
            count +=
                saved->values[saved->stored->locals + saved->stored->operands + lock].reference.cell == NULL;
    }
    return count;
}

/* The state is the one after entering the monitor, and the instruction that does it is just before. */
static void step_back_to_enter(Thread *self, Handle awaited)
{
    while (code_info(frame_code(self->frame), self->pc)->operation != OP_monitor_enter)
        self->pc--;
    ((Slot *)self->frame)[self->pc->b] = slot_of_object(handle_get(awaited));
}

/* Leaves a gate as the newest frame, since that has no handlers and no roots. */
static void drop_frames(const Deoptimization *d, size_t first_lock)
{
    Thread *self = d->self;
    while (self->locks_top > self->locks + first_lock)
        monitor_exit(self, ref_decode(self->locks_top[-1].object));
    const Code *gate = d->frames[0].method->profile->compiler->gate;
    self->frame = d->frames[0].frame;
    self->frame->code = gate->offset;
    self->pc = &gate->instructions[1];
}

/* Returns the innermost frame, or NULL with an exception pending. */
static const SavedFrame *replace_frame(Deoptimization *d)
{
    Thread *self = d->self;
    d->place = self->frame;
    d->compiled = frame_code(self->frame)->compiled;
    const SiteDetail *site = site_at(d->compiled->code, self->pc);
    vm_check(site->frame != 0);
    InstructionInfo place = *code_info(d->compiled->code, self->pc);
    fetch_add(&count_so_far, 1);
    self->must_leave_code = false;
    roots_push(self, ref_decode(code_keeper(d->compiled->code))); /* For the classes of the objects. */

    size_t held = frame_monitor_count(self, d->place),
           first_lock = (size_t)(self->locks_top - self->locks) - held;

    if (site->objects != 0)
        save_objects(d, d->compiled->sites.words + site->objects);
    save_frames(d, site->frame, 0);
    if (site->kind == SITE_SLOW_PATH && count_real_locks(d) > held)
        d->awaited = roots_push(self, slot_object(self->arguments[0]));
    build_frames(d);
    if (!allocate_objects(d)) {
        drop_frames(d, first_lock);
        return NULL;
    }
    share_out_monitors(d, first_lock);
    if (d->awaited.cell != NULL)
        step_back_to_enter(self, d->awaited);
    if (compiler_probes.fell_back != NULL)
        compiler_probes.fell_back(self, &(Fallback){d->compiled, place.scope, place.bci, d->frame_count,
                                                    d->object_count, site->kind == SITE_GUARD});
    return &d->frames[d->frame_count - 1];
}

static bool returns_reference(const Code *code, const StoredFrame *stored)
{
    Bytecode call;
    const Method *method = code->scopes[stored->origin.scope].method;
    vm_check(bytecode_decode(method, stored->origin.bci, &call));
    return bytecode_effect(method, &call).pushes == TYPE_REFERENCE;
}

void deoptimize(Thread *self, Slot result)
{
    ROOT_SCOPE(self);
    Deoptimization d = {.self = self};
    const Code *code = frame_code(self->frame);
    const StoredFrame *stored =
        (const StoredFrame *)(code->compiled->sites.words + site_at(code, self->pc)->frame);
    Saved returned = {.number = result};
    if (stored->resumption == RESUME_CALLED ? returns_reference(code, stored)
                                            : stored->resumption == RESUME_THROW && stored->operands == 0)
        returned = saved_reference(&d, result.ref);

    const SavedFrame *innermost = replace_frame(&d);
    if (innermost != NULL && stored->resumption == RESUME_CALLED) {
        ((Slot *)self->frame)[slot_at_position(stored->operands, 0)] = value_now(returned);
        self->pc++;
    } else if (innermost != NULL && stored->resumption == RESUME_THROW) {
        throw_object(self, slot_object(value_now(stored->operands == 0 ? returned
                                                                       : innermost->values[stored->locals])));
    }
    scratch_release(&d.scratch);
}

void deoptimize_to_unwind(Thread *self, Handle exception)
{
    ROOT_SCOPE(self);
    Deoptimization d = {.self = self};
    if (replace_frame(&d) == NULL)
        handle_set(exception, exception_take(self));
    scratch_release(&d.scratch);
}
