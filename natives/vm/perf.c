/* natives/vm/perf.c: jdk.internal.perf.Perf. The library's counters work, but Heddle does not publish them in
 * an hsperfdata file. So they are ordinary heap buffers, which a boot image can hold. */
#include "core/vm.h"
#include "gc/heap.h"
#include "natives/natives.h"
#include "runtime/calls.h"
#include "threads/blocking.h"
#include "threads/error.h"

#define PERF "jdk/internal/perf/Perf"
#define BUFFER "Ljava/nio/ByteBuffer;"

/* Returns a ByteBuffer around `array`, which may be NULL with an exception pending. May GC. */
static Slot wrap(Thread *self, Object *array)
{
    if (array == NULL)
        return NO_VALUE;
    ROOT_SCOPE(self);
    Argument bytes = {.l = roots_push(self, array)};
    return call_static_named(self, "java/nio/ByteBuffer", "wrap", "([B)" BUFFER, &bytes);
}

/* (name, variability, units, value) */
static Slot create_long(Thread *self, Slot *arguments)
{
    Object *array = array_new(self, vm->known.arrays[TYPE_BYTE], sizeof(int64_t));
    if (array != NULL)
        *(int64_t *)array_data(array) = ARGUMENT(arguments, 4).j;
    return wrap(self, array);
}

/* (name, variability, units, value, maximum length) */
static Slot create_byte_array(Thread *self, Slot *arguments)
{
    if (object_argument(arguments, 4) == NULL) {
        throw_plain(self, ERROR_NullPointerException);
        return NO_VALUE;
    }
    Object *array = array_new(self, vm->known.arrays[TYPE_BYTE], ARGUMENT(arguments, 5).i);
    const Object *value = object_argument(arguments, 4);
    if (array != NULL)
        memcpy(array_data(array), array_data(value),
               (size_t)MIN_OF(array_length(array), array_length(value)));
    return wrap(self, array);
}

static Slot attach(Thread *self, Slot *arguments)
{
    throw_new(self, ERROR_IllegalArgumentException,
              "Heddle neither publishes nor reads performance counters");
    return NO_VALUE;
}

static Slot high_resolution_counter(Thread *self, Slot *arguments)
{
    return slot_of_long(clock_monotonic_nanos());
}

static Slot high_resolution_frequency(Thread *self, Slot *arguments)
{
    return slot_of_long(NANOS_PER_SECOND);
}

const VmMethod perf_methods[] = {
    {PERF, "registerNatives", "()V", natives_are_bound, NULL},
    {PERF, "createLong", "(Ljava/lang/String;IIJ)" BUFFER, create_long, NULL},
    {PERF, "createByteArray", "(Ljava/lang/String;II[BI)" BUFFER, create_byte_array, NULL},
    {PERF, "attach", "(Ljava/lang/String;II)" BUFFER, attach, NULL},
    {PERF, "attach0", "(I)" BUFFER, attach, NULL},
    {PERF, "highResCounter", "()J", high_resolution_counter, NULL},
    {PERF, "highResFrequency", "()J", high_resolution_frequency, NULL},
    {0},
};
