/* boot/image/file.c: writing an image, checking one, and mapping it. */
#include "boot/image/file.h"

#include "boot/failure.h"
#include "boot/options/options.h"
#include "core/vm.h"
#include "gc/snapshot.h"
#include "natives/vm/assertions.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_PARTS 16
#define SHORTEST_GAP (512 * KIB)

/* Any write to the file changes its time from this one, which spares each start a checksum of every page. */
#define SEALED_TIME 1000000000

typedef struct FileStamp {
    int64_t size, seconds;
} FileStamp;

/* An image is valid only where all of this is the same. */
typedef struct Identity {
    char magic[16];
    uint8_t build_id[32];
    FileStamp modules, libjava;
    uint64_t page_size;
} Identity;

typedef struct Extent {
    uint64_t position, size;
} Extent;

typedef struct Header {
    Identity identity;
    uint64_t file_size;
    Extent literals, asserting_classes, cell_map, heap;
    uint64_t metaspace_extent;
    struct {
        Extent extent;
        uint64_t offset;
    } parts[MOST_PARTS];
    ProcessState state;
} Header;

/* ---- Identity */

extern HIDDEN const ElfW(Ehdr) __ehdr_start; /* The linker's name for the start of this library. */

/* Translated code names handlers and VM functions by numbers that belong to one build. */
static void read_build_id(Identity *identity)
{
    const char *base = (const char *)&__ehdr_start;
    const ElfW(Phdr) *segment = (const ElfW(Phdr) *)(base + __ehdr_start.e_phoff);
    for (const ElfW(Phdr) *last = segment + __ehdr_start.e_phnum; segment < last; segment++) {
        const char *at = base + segment->p_vaddr,
                   *end = at + (segment->p_type == PT_NOTE ? segment->p_memsz : 0);
        while (at < end) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
            const char *contents = at + sizeof *note + align_up(note->n_namesz, 4);
            if (note->n_type == NT_GNU_BUILD_ID) {
                memcpy(identity->build_id, contents, MIN_OF(note->n_descsz, sizeof identity->build_id));
                return;
            }
            at = contents + align_up(note->n_descsz, 4);
        }
    }
    vm_fatal("libjvm.so was linked without --build-id");
}

static FileStamp stamp_in_jdk(const char *name)
{
    Text path = {0};
    struct stat status = {0};
    text_printf(&path, "%s/lib/%s", options.java_home, name);
    stat(text_chars(&path), &status);
    text_release(&path);
    return (FileStamp){status.st_size, status.st_mtim.tv_sec};
}

static Identity identity_of_this_vm(void)
{
    Identity identity = {
        "Heddle image", {0}, stamp_in_jdk("modules"), stamp_in_jdk("libjava.so"), getpagesize()};
    read_build_id(&identity);
    return identity;
}

/* ---- Writing */

typedef struct Writer {
    int file;
    uint64_t end;
    bool failed;
} Writer;

static void write_at(Writer *writer, const char *bytes, size_t size, uint64_t position)
{
    while (size > 0 && !writer->failed) {
        ssize_t count = pwrite(writer->file, bytes, size, (off_t)position);
        writer->failed = count < 0;
        bytes += count, size -= (size_t)count, position += (size_t)count;
    }
}

static Extent append(Writer *writer, const void *bytes, size_t size)
{
    Extent extent = {align_up(writer->end, (size_t)getpagesize()), size};
    write_at(writer, bytes, size, extent.position);
    writer->end = extent.position + size;
    return extent;
}

static bool is_zero(const char *page, size_t size)
{
    return page[0] == 0 && memcmp(page, page + 1, size - 1) == 0;
}

static void append_metaspace(Writer *writer, Header *header)
{
    const char *base = (const char *)vm;
    size_t page = (size_t)getpagesize(), extent = metaspace_extent(), start = 0;
    for (int part = 0; start < extent; part++) {
        size_t end = start, next = start;
        for (; next < extent; next += page) {
            if (is_zero(base + next, page))
                continue;
            if (next - end >= SHORTEST_GAP && part < MOST_PARTS - 1)
                break;
            end = next + page;
        }
        header->parts[part].offset = start;
        header->parts[part].extent = append(writer, base + start, end - start);
        start = next;
    }
    header->metaspace_extent = extent;
}

static bool write_contents(int file, const ProcessState *state, const BootInputs *inputs)
{
    Writer writer = {file, sizeof(Header), false};
    Header header = {.identity = identity_of_this_vm(), .state = *state};
    HeapSnapshot heap = heap_snapshot();
    header.literals = append(&writer, inputs->literals.chars, inputs->literals.length);
    header.asserting_classes =
        append(&writer, inputs->asserting_classes.chars, inputs->asserting_classes.length);
    header.cell_map = append(&writer, heap.cell_map, heap.cell_map_size);
    header.heap = append(&writer, heap.objects, heap.size);
    append_metaspace(&writer, &header);
    header.file_size = writer.end;
    write_at(&writer, (const char *)&header, sizeof header, 0);

    const struct timespec times[] = {{.tv_nsec = UTIME_NOW}, {.tv_sec = SEALED_TIME}};
    return !writer.failed && fchmod(file, 0644) == 0 && futimens(file, times) == 0 && fsync(file) == 0;
}

bool image_file_write(const char *path, const ProcessState *state, const BootInputs *inputs)
{
    Text temporary = {0};
    text_printf(&temporary, "%s.XXXXXX", path);
    int file = mkstemp(temporary.chars);
    bool written = file >= 0 && write_contents(file, state, inputs) && rename(temporary.chars, path) == 0;
    int error = errno;
    if (file >= 0)
        close(file);
    if (file >= 0 && !written)
        unlink(temporary.chars);
    text_release(&temporary);
    errno = error;
    return written;
}

/* ---- Checking */

static bool read_extent(int file, Extent extent, void *buffer)
{
    return pread(file, buffer, extent.size, (off_t)extent.position) == (ssize_t)extent.size;
}

static char *read_text(int file, Extent extent)
{
    char *text = native_allocate(extent.size + 1);
    if (!read_extent(file, extent, text))
        start_fail("Could not read the boot image");
    return text;
}

static const char *find_damage(int file, Header *header)
{
    struct stat status;
    Identity identity = identity_of_this_vm();
    if (fstat(file, &status) != 0 || !read_extent(file, (Extent){0, sizeof *header}, header) ||
        memcmp(header->identity.magic, identity.magic, sizeof identity.magic) != 0)
        return "it is not a boot image";
    if (memcmp(header->identity.build_id, identity.build_id, sizeof identity.build_id) != 0)
        return "another build of Heddle made it";
    if (memcmp(&header->identity, &identity, sizeof identity) != 0)
        return "it was made for another JDK";
    if ((uint64_t)status.st_size != header->file_size || status.st_mtim.tv_sec != SEALED_TIME)
        return "it was changed after it was made";
    return NULL;
}

/* A key that the library never named cannot have been read, so its absence left no trace in the image. */
static const char *find_property_read_at_boot(int file, const Header *header)
{
    char *literals = NULL;
    const char *found = NULL;
    for (size_t i = 0; i < options.properties.count && found == NULL; i++) {
        const char *key = options.properties.items[i].key;
        if (property_is_resumed(key))
            continue;
        literals = literals ?: read_text(file, header->literals);
        if (has_word(literals, key))
            found = key;
    }
    free(literals);
    return found;
}

static bool enables_assertions_of_boot(int file, const Header *header)
{
    if (!options.system_assertions && !options.user_assertions && options.assertion_rules.count == 0)
        return false;
    char *classes = read_text(file, header->asserting_classes), *rest;
    char *word = strtok_r(classes, " ", &rest);
    while (word != NULL && !assertions_are_wanted(word + 1, word[0] == 'B'))
        word = strtok_r(NULL, " ", &rest);
    free(classes);
    return word != NULL;
}

/* Preloaded classes must not be what makes a program run out of memory. */
static const char *find_mismatch(int file, const Header *header)
{
    if (!heap_has_room_for_snapshot(header->heap.size))
        return "the heap is small";
    if (enables_assertions_of_boot(file, header))
        return "assertions are enabled in classes that it has initialised";
    return find_property_read_at_boot(file, header);
}

/* ---- Mapping */

static bool map_extent(int file, Extent extent, void *address)
{
    return extent.size == 0 || mmap(address, extent.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
                                    file, (off_t)extent.position) != MAP_FAILED;
}

static bool map_contents(int file, const Header *header)
{
    if (mprotect(vm, header->metaspace_extent, PROT_READ | PROT_WRITE) != 0)
        return false;
    for (int part = 0; part < MOST_PARTS; part++)
        if (!map_extent(file, header->parts[part].extent, (char *)vm + header->parts[part].offset))
            return false;
    HeapSnapshot heap = heap_adopt_snapshot(header->heap.size);
    return map_extent(file, header->heap, heap.objects) && read_extent(file, header->cell_map, heap.cell_map);
}

ImageVerdict image_file_map(int file, ProcessState *state, const char **reason)
{
    Header header;
    if ((*reason = find_damage(file, &header)) != NULL)
        return IMAGE_INVALID;
    if ((*reason = find_mismatch(file, &header)) != NULL)
        return IMAGE_UNSUITABLE;
    if (!map_contents(file, &header))
        start_fail("Could not map the boot image; -Xshare:off starts without it");
    *state = header.state;
    return IMAGE_MAPPED;
}
