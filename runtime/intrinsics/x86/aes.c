/* runtime/intrinsics/x86/aes.c: AES (FIPS 197) and its ECB, CBC and counter modes, by the processor's
 * instructions.
 *
 * A round takes several cycles, but one can begin in each. So a mode whose blocks do not depend on each other
 * does several side by side, and with AVX-512 each instruction takes a row of four. */
#include "runtime/intrinsics/intrinsics.h"

#ifdef HAVE_X86_64_ASSEMBLY
#include "runtime/intrinsics/x86/blocks.h"

#define WITH_AES USING("aes,ssse3")

#define WITH_VAES USING(AVX512 ",aes,vaes")

#define ABREAST 8

/* Chained encryption is too slow to take more between two safepoints. The library's own loop does
 * the rest. */
#define MOST_CHAINED_BYTES (4 * MIB)

#define PROVIDER "com/sun/crypto/provider/"
#define SYMMETRIC_CIPHER "L" PROVIDER "SymmetricCipher;"

typedef struct Schedule {
    const uint8_t *keys;
    size_t rounds;
} Schedule;

/* Returns false if the cipher is not AES. */
ALWAYS_INLINE bool find_schedule(Schedule *schedule, const Object *cipher)
{
    static LibraryField keys_field = {PROVIDER "AESCrypt", "K", "[I", NULL};
    const Object *keys = library_field_object(&keys_field, cipher);
    size_t count = keys == NULL ? 0 : (size_t)array_length(keys) * sizeof(int32_t) / BLOCK;
    if (count < 2)
        return false;
    *schedule = (Schedule){array_data(keys), count - 1};
    return true;
}

/* The library has the round keys as big-endian ints, and for decryption it puts the last one first. */
WITH_AES ALWAYS_INLINE Block round_key(Schedule schedule, size_t round, bool decrypts)
{
    size_t place = !decrypts ? round : round < schedule.rounds ? round + 1 : 0;
    return _mm_shuffle_epi8(load_block(schedule.keys, place),
                            _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

/* `spread` makes a Type of a key, and `prefix` begins the names of the instructions for that type. */
#define DEFINE_ROUNDS(name, Type, spread, prefix, suffix)                                                 \
    ALWAYS_INLINE void name(Schedule schedule, Type states[], size_t count, bool decrypts)                \
    {                                                                                                     \
        Type key = spread(round_key(schedule, 0, decrypts));                                              \
        UNROLLED for (size_t i = 0; i < count; i++) states[i] ^= key;                                     \
        for (size_t round = 1; round < schedule.rounds; round++) {                                        \
            key = spread(round_key(schedule, round, decrypts));                                           \
            UNROLLED for (size_t i = 0; i < count; i++) states[i] =                                       \
                decrypts ? prefix##dec##suffix(states[i], key) : prefix##enc##suffix(states[i], key);     \
        }                                                                                                 \
        key = spread(round_key(schedule, schedule.rounds, decrypts));                                     \
        UNROLLED for (size_t i = 0; i < count; i++) states[i] =                                           \
            decrypts ? prefix##declast##suffix(states[i], key) : prefix##enclast##suffix(states[i], key); \
    }

WITH_AES DEFINE_ROUNDS(run_rounds, Block, (Block), _mm_aes, _si128)
WITH_VAES DEFINE_ROUNDS(run_rounds_on_rows, Row, repeat_block, _mm512_aes, _epi128)

    /* One call's work. It may be done in place, but the ranges overlap in no other way. */
    typedef struct Job {
    Schedule schedule;
    const uint8_t *from;
    uint8_t *to;
    size_t size; /* What is left. */
    Block chain; /* In CBC, the last block of ciphertext. */
    unsigned __int128 counter;
} Job;

typedef enum Mode { ECB_ENCRYPT, ECB_DECRYPT, CBC_ENCRYPT, CBC_DECRYPT, COUNTER } Mode;

ALWAYS_INLINE bool mode_decrypts(Mode mode)
{
    return mode == ECB_DECRYPT || mode == CBC_DECRYPT;
}

ALWAYS_INLINE bool begin_job(Job *job, const Object *cipher, Mode mode, const uint8_t *from, uint8_t *to,
                             int32_t size)
{
    job->from = from;
    job->to = to;
    job->size = (size_t)size;
    return from != NULL && to != NULL && (from == to || !ranges_overlap(from, job->size, to, job->size)) &&
           (mode == COUNTER || size % BLOCK == 0) && PROCESSOR_HAS(AES) &&
           find_schedule(&job->schedule, cipher);
}

/* Every mode's method takes (from, its offset, size, to, its offset). */
ALWAYS_INLINE bool begin_job_of_mode(Job *job, Slot *arguments, Mode mode)
{
    static LibraryField cipher_field = {PROVIDER "FeedbackCipher", "embeddedCipher", SYMMETRIC_CIPHER, NULL};
    int32_t size = int_argument(arguments, 3);
    return begin_job(job, library_field_object(&cipher_field, object_argument(arguments, 0)), mode,
                     ELEMENTS_FROM(uint8_t, arguments, 1, size), ELEMENTS_FROM(uint8_t, arguments, 4, size),
                     size);
}

WITH_AES ALWAYS_INLINE Block counter_block(unsigned __int128 counter)
{
    return reverse_bytes(_mm_set_epi64x((int64_t)(counter >> 64), (int64_t)counter));
}

/* Takes `count` blocks at a time, for as long as there are so many. */
WITH_AES ALWAYS_INLINE void run_groups(Job *job, Mode mode, size_t count)
{
    const uint8_t *from = job->from;
    uint8_t *to = job->to, *end = to + job->size / (count * BLOCK) * (count * BLOCK);
    Block chain = mode == CBC_ENCRYPT || mode == CBC_DECRYPT ? job->chain : (Block){0};
    unsigned __int128 counter = mode == COUNTER ? job->counter : 0;
    Schedule schedule = job->schedule;
    for (; to < end; from += count * BLOCK, to += count * BLOCK) {
        Block blocks[ABREAST];
        UNROLLED for (size_t i = 0; i < count; i++)
        {
            blocks[i] = mode == COUNTER ? counter_block(counter++) : load_block(from, i);
            if (mode == CBC_ENCRYPT)
                blocks[i] ^= chain;
        }
        run_rounds(schedule, blocks, count, mode_decrypts(mode));
        UNROLLED for (size_t i = 0; i < count; i++)
        {
            Block input = load_block(from, i);
            store_block(to, i,
                        blocks[i] ^ (mode == COUNTER       ? input
                                     : mode == CBC_DECRYPT ? chain
                                                           : (Block){0}));
            chain = mode == CBC_DECRYPT ? input : blocks[i];
        }
    }
    job->size -= (size_t)(to - job->to);
    job->from = from;
    job->to = to;
    job->chain = chain;
    job->counter = counter;
}

/* The same for `count` rows at a time. Only the low half of the counter changes. */
WITH_VAES ALWAYS_INLINE void run_row_groups(Job *job, Mode mode, size_t count)
{
    const size_t step = count * sizeof(Row), size = job->size / step * step;
    const uint8_t *from = job->from;
    uint8_t *to = job->to;
    Schedule schedule = job->schedule;
    Row previous = mode == CBC_DECRYPT ? repeat_block(job->chain) : (Row){0},
        counters = mode == COUNTER
                       ? _mm512_add_epi64(repeat_block((Block)job->counter), (Row){0, 0, 1, 0, 2, 0, 3, 0})
                       : (Row){0};
    for (const uint8_t *end = to + size; to < end; from += step, to += step) {
        Row rows[ABREAST];
        UNROLLED for (size_t i = 0; i < count; i++)
        {
            rows[i] = mode == COUNTER ? reverse_each_block(counters) : load_row(from, i);
            counters = _mm512_add_epi64(counters, repeat_block((Block){BLOCKS_IN_ROW, 0}));
        }
        run_rounds_on_rows(schedule, rows, count, mode_decrypts(mode));
        UNROLLED for (size_t i = 0; i < count; i++)
        {
            Row input = load_row(from, i), one_block_earlier = _mm512_alignr_epi64(input, previous, 6);
            _mm512_storeu_si512(to + i * sizeof(Row), rows[i] ^ (mode == COUNTER       ? input
                                                                 : mode == CBC_DECRYPT ? one_block_earlier
                                                                                       : (Row){0}));
            previous = input;
        }
    }
    job->size -= size;
    job->from = from;
    job->to = to;
    job->chain = last_block(previous);
    if (mode == COUNTER)
        job->counter += size / BLOCK;
}

WITH_VAES ALWAYS_INLINE void run_rows_in_mode(Job *job, Mode mode)
{
    run_row_groups(job, mode, ABREAST);
    run_row_groups(job, mode, 1);
}

/* Each mode gets loops of its own. */
WITH_VAES static void run_rows(Job *job, Mode mode)
{
    if (mode == ECB_ENCRYPT)
        run_rows_in_mode(job, ECB_ENCRYPT);
    else if (mode == ECB_DECRYPT)
        run_rows_in_mode(job, ECB_DECRYPT);
    else if (mode == CBC_DECRYPT)
        run_rows_in_mode(job, CBC_DECRYPT);
    else if ((uint64_t)job->counter <= UINT64_MAX - job->size)
        run_rows_in_mode(job, COUNTER);
}

WITH_AES ALWAYS_INLINE void run_blocks(Job *job, Mode mode)
{
    if (mode != CBC_ENCRYPT && job->size >= ABREAST * BLOCK) {
        if (PROCESSOR_HAS_AVX512 && PROCESSOR_HAS(VAES))
            run_rows(job, mode);
        run_groups(job, mode, ABREAST);
    }
    run_groups(job, mode, 1);
}

/* cipher.implEncryptBlock(from, its offset, to, its offset), and its inverse. */
WITH_AES ALWAYS_INLINE ShortcutResult one_block(Slot *arguments, Mode mode)
{
    Job job;
    if (!begin_job(&job, object_argument(arguments, 0), mode, ELEMENTS_FROM(uint8_t, arguments, 1, BLOCK),
                   ELEMENTS_FROM(uint8_t, arguments, 3, BLOCK), BLOCK))
        return DECLINED;
    run_groups(&job, mode, 1);
    return DONE;
}

WITH_AES ALWAYS_INLINE ShortcutResult code_book(Slot *arguments, Mode mode)
{
    Job job;
    if (!begin_job_of_mode(&job, arguments, mode))
        return DECLINED;
    run_blocks(&job, mode);
    return int_result(int_argument(arguments, 3));
}

ALWAYS_INLINE uint8_t *block_field(LibraryField *field, Slot *arguments)
{
    return ELEMENTS(uint8_t, library_field_object(field, object_argument(arguments, 0)), 0, BLOCK);
}

WITH_AES ALWAYS_INLINE ShortcutResult block_chaining(Slot *arguments, Mode mode)
{
    static LibraryField chain_field = {PROVIDER "CipherBlockChaining", "r", "[B", NULL};
    uint8_t *chain = block_field(&chain_field, arguments);
    Job job;
    if (chain == NULL || !begin_job_of_mode(&job, arguments, mode) ||
        (mode == CBC_ENCRYPT && job.size > MOST_CHAINED_BYTES))
        return DECLINED;
    job.chain = load_block(chain, 0);
    run_blocks(&job, mode);
    store_block(chain, 0, job.chain);
    return int_result(int_argument(arguments, 3));
}

/* Uses what is left of a block of key stream, and returns how much of it is then used. */
ALWAYS_INLINE int32_t use_key_stream(Job *job, const uint8_t *stream, int32_t used)
{
    for (; used < BLOCK && job->size > 0; job->size--)
        *job->to++ = *job->from++ ^ stream[used++];
    return used;
}

WITH_AES static ShortcutResult counter_mode(Thread *self, Slot *arguments)
{
    static LibraryField counter_field = {PROVIDER "CounterMode", "counter", "[B", NULL},
                        stream_field = {PROVIDER "CounterMode", "encryptedCounter", "[B", NULL},
                        used_field = {PROVIDER "CounterMode", "used", "I", NULL};
    uint8_t *counter = block_field(&counter_field, arguments),
            *stream = block_field(&stream_field, arguments);
    int32_t *used_cell = library_field_address(&used_field, object_argument(arguments, 0));
    int32_t used = used_cell == NULL ? -1 : load_relaxed(used_cell);
    Job job;
    if (counter == NULL || stream == NULL || used < 0 || !begin_job_of_mode(&job, arguments, COUNTER))
        return DECLINED;

    job.counter = (unsigned __int128)reverse_bytes(load_block(counter, 0));
    used = use_key_stream(&job, stream, used);
    run_blocks(&job, COUNTER);
    if (job.size > 0) {
        Block last = counter_block(job.counter++);
        run_rounds(job.schedule, &last, 1, false);
        store_block(stream, 0, last);
        used = use_key_stream(&job, stream, 0);
    }
    store_block(counter, 0, counter_block(job.counter));
    store_relaxed(used_cell, used);
    return int_result(int_argument(arguments, 3));
}

#define IN_MODE(name, function, mode)                                  \
    WITH_AES static ShortcutResult name(Thread *self, Slot *arguments) \
    {                                                                  \
        return function(arguments, mode);                              \
    }

IN_MODE(encrypt_block, one_block, ECB_ENCRYPT)
IN_MODE(decrypt_block, one_block, ECB_DECRYPT)
IN_MODE(ecb_encrypt, code_book, ECB_ENCRYPT)
IN_MODE(ecb_decrypt, code_book, ECB_DECRYPT)
IN_MODE(cbc_encrypt, block_chaining, CBC_ENCRYPT)
IN_MODE(cbc_decrypt, block_chaining, CBC_DECRYPT)

const Binding aes_intrinsics[] = {
    {PROVIDER "AESCrypt", "implEncryptBlock", "([BI[BI)V", .shortcut = encrypt_block},
    {PROVIDER "AESCrypt", "implDecryptBlock", "([BI[BI)V", .shortcut = decrypt_block},
    {PROVIDER "ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I", .shortcut = ecb_encrypt},
    {PROVIDER "ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I", .shortcut = ecb_decrypt},
    {PROVIDER "CipherBlockChaining", "implEncrypt", "([BII[BI)I", .shortcut = cbc_encrypt},
    {PROVIDER "CipherBlockChaining", "implDecrypt", "([BII[BI)I", .shortcut = cbc_decrypt},
    {PROVIDER "CounterMode", "implCrypt", "([BII[BI)I", .shortcut = counter_mode, .writes_fields = true},
    {0},
};
#endif
