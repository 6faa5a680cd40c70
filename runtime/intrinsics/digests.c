/* runtime/intrinsics/digests.c: Adler-32, CRC-32, and the rounds of MD5 and the SHA families.
 *
 * The rounds are Nettle's, which uses the processor's own instructions where it has some. That library is
 * loaded for the first digest, so that no other program's start pays for it. Without it, the JDK's
 * code runs. */
#include "core/vectors.h"
#include "runtime/intrinsics/intrinsics.h"

#include <zlib.h>

#define ADLER_MODULUS 65521
#define ADLER_LANES 32
#define ADLER_MOST_ROWS 22 /* With more, a lane's sum of sums could pass 16 bits. */

/* Adler-32 is the sum of the bytes and the sum of those sums. Each lane takes every nth byte. */
VECTOR_FUNCTION(uint32_t, adler32_of, (uint32_t adler, const uint8_t *bytes, size_t count),
                (adler, bytes, count))
{
    uint32_t sum = adler & UINT16_MAX, sum_of_sums = adler >> 16;
    while (count >= ADLER_LANES) {
        size_t rows = MIN_OF(count / ADLER_LANES, ADLER_MOST_ROWS);
        uint16_t sums[ADLER_LANES] = {0}, earlier_sums[ADLER_LANES] = {0};
        for (size_t row = 0; row < rows; row++, bytes += ADLER_LANES) {
            _Pragma("GCC unroll 1") for (size_t lane = 0; lane < ADLER_LANES; lane++)
            {
                earlier_sums[lane] += sums[lane];
                sums[lane] += bytes[lane];
            }
        }
        sum_of_sums += sum * (uint32_t)rows * ADLER_LANES;
        for (uint32_t lane = 0; lane < ADLER_LANES; lane++) {
            sum += sums[lane];
            sum_of_sums += earlier_sums[lane] * ADLER_LANES + sums[lane] * (ADLER_LANES - lane);
        }
        sum %= ADLER_MODULUS;
        sum_of_sums %= ADLER_MODULUS;
        count -= rows * ADLER_LANES;
    }
    for (size_t index = 0; index < count; index++) {
        sum += bytes[index];
        sum_of_sums += sum;
    }
    return sum_of_sums % ADLER_MODULUS << 16 | sum % ADLER_MODULUS;
}

/* updateBytes(adler, bytes, offset, count) */
static ShortcutResult adler32_update(Thread *self, Slot *arguments)
{
    int32_t count = int_argument(arguments, 3);
    const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);
    if (bytes == NULL)
        return DECLINED;
    return int_result((int32_t)adler32_of((uint32_t)int_argument(arguments, 0), bytes, (size_t)count));
}

/* updateByteBuffer(adler, address, offset, count) */
static Slot adler32_at_address(Thread *self, Slot *arguments)
{
    return slot_of_int((int32_t)adler32_of((uint32_t)int_argument(arguments, 0), address_from(arguments, 1),
                                           (size_t)int_argument(arguments, 4)));
}

static Slot adler32_buffer(Thread *self, Slot *arguments)
{
    return throw_on_fault(self, arguments, adler32_at_address);
}

/* update(adler, byte) */
static ShortcutResult adler32_byte(Thread *self, Slot *arguments)
{
    uint8_t byte = (uint8_t)int_argument(arguments, 1);
    return int_result((int32_t)adler32_of((uint32_t)int_argument(arguments, 0), &byte, 1));
}

#ifndef HAVE_X86_64_ASSEMBLY
int32_t crc32_of(int32_t crc, const uint8_t *bytes, int32_t count)
{
    return (int32_t)crc32_z((uint32_t)crc, bytes, (size_t)count);
}
#endif

/* CRC32.updateByteBuffer0(crc, address, offset, count) */
static Slot crc32_at_address(Thread *self, Slot *arguments)
{
    return slot_of_int(
        crc32_of(int_argument(arguments, 0), address_from(arguments, 1), int_argument(arguments, 4)));
}

static Slot crc32_buffer(Thread *self, Slot *arguments)
{
    return throw_on_fault(self, arguments, crc32_at_address);
}

#if __has_include(<nettle/sha3.h>)
#include <dlfcn.h>
#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>
#include <pthread.h>

/* The library's own loop takes longer input, and polls for a safepoint between blocks. */
#define MOST_BYTES_AT_ONCE MIB

static struct {
    __typeof__(md5_update) *md5;
    __typeof__(sha1_update) *sha1;
    __typeof__(sha256_update) *sha256;
    __typeof__(sha512_update) *sha512;
    __typeof__(sha3_permute) *sha3;
} nettle;

static void load_nettle(void)
{
    void *library = dlopen("libnettle.so.8", RTLD_LAZY | RTLD_LOCAL);
    if (library == NULL)
        return;
    nettle.md5 = dlsym(library, "nettle_md5_update");
    nettle.sha1 = dlsym(library, "nettle_sha1_update");
    nettle.sha256 = dlsym(library, "nettle_sha256_update");
    nettle.sha512 = dlsym(library, "nettle_sha512_update");
    nettle.sha3 = dlsym(library, "nettle_sha3_permute");
}

static bool has_nettle(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_nettle);
    return nettle.md5 != NULL;
}

/* Runs the rounds on each block that begins from `first` up to `last`, and gives the offset after them. It
 * declines if the digest is of another kind. */
#define DEFINE_DIGEST(kind, holder, descriptor)                                                         \
    static ShortcutResult kind##_blocks(Slot *arguments, int64_t last)                                  \
    {                                                                                                   \
        static LibraryField state_field = {"sun/security/provider/" holder, "state", descriptor, NULL}; \
        struct kind##_ctx context;                                                                      \
        int64_t first = int_argument(arguments, 2), block = sizeof context.block;                       \
        int64_t count = last < first ? 0 : ((last - first) / block + 1) * block;                        \
        void *state = array_range(library_field_object(&state_field, object_argument(arguments, 0)),    \
                                  sizeof context.state[0], 0, 1, sizeof context.state);                 \
        const uint8_t *bytes = ELEMENTS_FROM(uint8_t, arguments, 1, count);                             \
        if (state == NULL || bytes == NULL || (size_t)count > MOST_BYTES_AT_ONCE || !has_nettle())      \
            return DECLINED;                                                                            \
        memset(&context, 0, offsetof(struct kind##_ctx, block));                                        \
        context.index = 0;                                                                              \
        memcpy(context.state, state, sizeof context.state);                                             \
        nettle.kind(&context, (size_t)count, bytes);                                                    \
        memcpy(state, context.state, sizeof context.state);                                             \
        return int_result((int32_t)(first + count));                                                    \
    }                                                                                                   \
    static ShortcutResult kind##_block(Thread *self, Slot *arguments)                                   \
    {                                                                                                   \
        return kind##_blocks(arguments, int_argument(arguments, 2));                                    \
    }

DEFINE_DIGEST(md5, "MD5", "[I")
DEFINE_DIGEST(sha1, "SHA", "[I")
DEFINE_DIGEST(sha256, "SHA2", "[I")
DEFINE_DIGEST(sha512, "SHA5", "[J")

/* digest.implCompressMultiBlock0(bytes, first, last) */
static ShortcutResult digest_blocks(Thread *self, Slot *arguments)
{
    static ShortcutResult (*const kinds[])(Slot *, int64_t) = {sha256_blocks, sha1_blocks, md5_blocks,
                                                               sha512_blocks};
    ShortcutResult result = DECLINED;
    for (size_t kind = 0; kind < COUNT_OF(kinds) && !result.done; kind++)
        result = kinds[kind](arguments, int_argument(arguments, 3));
    return result;
}

static ShortcutResult keccak(Thread *self, Slot *arguments)
{
    uint64_t *lanes = ELEMENTS(uint64_t, object_argument(arguments, 0), 0, SHA3_STATE_LENGTH);
    if (lanes == NULL || !has_nettle())
        return DECLINED;
    nettle.sha3((struct sha3_state *)lanes);
    return DONE;
}
#endif

#define PROVIDER "sun/security/provider/"

const Binding digest_intrinsics[] = {
    {"java/util/zip/Adler32", "updateBytes", "(I[BII)I", .shortcut = adler32_update, .only_reads = true},
    {"java/util/zip/Adler32", "update", "(II)I", .shortcut = adler32_byte, .only_reads = true},
    {"java/util/zip/Adler32", "updateByteBuffer", "(IJII)I", .function = adler32_buffer},
    {"java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I", .function = crc32_buffer},
#if __has_include(<nettle/sha3.h>)
    {PROVIDER "MD5", "implCompress0", "([BI)V", .shortcut = md5_block},
    {PROVIDER "SHA", "implCompress0", "([BI)V", .shortcut = sha1_block},
    {PROVIDER "SHA2", "implCompress0", "([BI)V", .shortcut = sha256_block},
    {PROVIDER "SHA5", "implCompress0", "([BI)V", .shortcut = sha512_block},
    {PROVIDER "DigestBase", "implCompressMultiBlock0", "([BII)I", .shortcut = digest_blocks},
    {PROVIDER "SHA3", "keccak", "([J)V", .shortcut = keccak},
#endif
    {0},
};
