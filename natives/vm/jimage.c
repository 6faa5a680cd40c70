/* natives/vm/jimage.c: jdk.internal.jimage.NativeImageBuffer, through which the library shares the VM's
 * mapping of lib/modules. Its own native is in libjimage, which knows only the files that HotSpot opened
 * through it. */
#include "core/options.h"
#include "loader/sources/boot_path.h"
#include "natives/jni/objects.h"
#include "natives/natives.h"
#include "runtime/strings.h"

#define IMAGE_BUFFER "jdk/internal/jimage/NativeImageBuffer"

/* The initialiser would only load libjimage, and libstdc++ with it. */
static Slot initialize(Thread *self, Slot *arguments)
{
    return NO_VALUE;
}

static bool names_own_jimage(Thread *self, const Object *path)
{
    Text given = {0}, own = {0};
    string_print(self, &given, path);
    text_printf(&own, "%s/lib/modules", options.java_home);
    bool same = strcmp(text_chars(&given), text_chars(&own)) == 0;
    text_release(&given);
    text_release(&own);
    return same;
}

/* Null makes the library map the file itself. */
static Slot get_native_map(Thread *self, Slot *arguments)
{
    const MappedFile *file = boot_path_jimage();
    const Object *path = object_argument(arguments, 0);
    if (path == NULL || file->size > INT32_MAX || !names_own_jimage(self, path))
        return NO_VALUE;
    return slot_of_object(direct_buffer_new(self, file->data, (int64_t)file->size));
}

const VmMethod jimage_methods[] = {
    {IMAGE_BUFFER, "<clinit>", "()V", initialize, NULL},
    {IMAGE_BUFFER, "getNativeMap", "(Ljava/lang/String;)Ljava/nio/ByteBuffer;", get_native_map, NULL},
    {0},
};
