/* lab/explore/machine/spin.c: comparing a thread's state with those it has been in since its last change. */
#include "lab/explore/machine/spin.h"

#include "lab/explore/machine/machine.h"
#include "runtime/interpreter/code.h"

void spin_note_read(Spin *spin, const void *address, size_t size)
{
    if (size > sizeof(uint64_t) || spin->read_count == SPIN_MOST_READS) {
        spin_note_change(spin);
        return;
    }
    uint64_t value = peek_bytes(address, size);
    unsigned index = 0;
    while (index < spin->read_count && spin->reads[index].address != address)
        index++;
    if (index == spin->read_count)
        spin->read_count++;
    else if (spin->reads[index].value != value)
        spin->saw_change = true;
    spin->reads[index].address = address;
    spin->reads[index].value = value;
    spin->reads[index].size = (unsigned)size;
}

bool spin_reads_are_current(const Spin *spin)
{
    for (unsigned i = 0; i < spin->read_count; i++) {
        if (peek_bytes(spin->reads[i].address, spin->reads[i].size) != spin->reads[i].value)
            return false;
    }
    return true;
}

/* Dead slots count too. They are the same in every run, as each thread starts on a zeroed stack. */
uint64_t spin_hash_frames(const Thread *thread)
{
    const Frame *frame = thread->frame;
    if (frame == NULL || frame_is_entry(frame))
        return 0;
    uint64_t hash = (uintptr_t)thread->pc;
    for (const Slot *slot = (const Slot *)((const char *)frame - frame_code(frame)->operand_bytes);
         (const char *)slot < thread->stack_base; slot++)
        hash = hash_mix(hash, slot->bits);
    return hash;
}

/* A spinner is stopped where it holds the fewest monitors, or it would keep out the thread that it
 * waits for. */
static bool holds_fewest_since(const Spin *spin, unsigned first)
{
    for (unsigned i = first + 1; i < spin->point_count; i++) {
        if (spin->points[i].lock_count < spin->points[first].lock_count)
            return false;
    }
    return true;
}

static void add_point(Spin *spin, const Thread *thread, uint32_t code, uint64_t state)
{
    if (spin->point_count == SPIN_MOST_POINTS)
        spin->point_count = spin->read_count = 0;
    spin->points[spin->point_count].state = state;
    spin->points[spin->point_count].code = code;
    spin->points[spin->point_count++].lock_count = (uint32_t)(thread->locks_top - thread->locks);
}

bool spin_arrive(Spin *spin, const Thread *thread, uint32_t code, uint64_t action)
{
    for (unsigned i = 0; !spin->is_looping && i < spin->point_count; i++) {
        if (spin->points[i].code == code) {
            spin->is_looping = true;
            spin->point_count = 0;
        }
    }
    uint64_t state = spin->is_looping ? spin_hash_frames(thread) : 0;
    if (state != 0)
        state = hash_mix(state, action);
    for (unsigned i = spin->point_count; state != 0 && i-- > 0;) {
        if (spin->points[i].state != state)
            continue;
        if (spin->saw_change || !spin_reads_are_current(spin)) {
            spin_note_change(spin);
            spin->is_looping = spin->sees_newest = true;
        } else if (holds_fewest_since(spin, i)) {
            return true;
        }
        break;
    }
    add_point(spin, thread, code, state);
    return false;
}
