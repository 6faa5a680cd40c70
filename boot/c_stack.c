/* boot/c_stack.c: the C stack of a crash report. dladdr knows only exported names, so the names of other
 * functions are read from the symbol table in each library's file, if it was not stripped. */
#include "boot/crash.h"

#include "core/base.h"

#include <stdio.h>
#include <unistd.h>

#if defined(HAVE_BACKTRACE) && defined(HAVE_DLADDR1)

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>

#define MOST_FRAMES 64

typedef struct FunctionName {
    char text[128];
} FunctionName;

static bool read_at(int file, void *buffer, size_t size, size_t offset)
{
    return pread(file, buffer, size, (off_t)offset) == (ssize_t)size;
}

static bool read_section(int file, const ElfW(Ehdr) * header, size_t index, ElfW(Shdr) * section)
{
    return read_at(file, section, sizeof *section, header->e_shoff + index * sizeof *section);
}

static void search_symbols(int file, const ElfW(Shdr) * table, const ElfW(Shdr) * names, uintptr_t address,
                           FunctionName *name)
{
    ElfW(Sym) symbols[128];
    for (size_t done = 0; done < table->sh_size; done += sizeof symbols) {
        size_t size = MIN_OF(sizeof symbols, table->sh_size - done);
        if (!read_at(file, symbols, size, table->sh_offset + done))
            return;
        for (const ElfW(Sym) *symbol = symbols; symbol < symbols + size / sizeof *symbol; symbol++)
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && address - symbol->st_value < symbol->st_size &&
                pread(file, name->text, sizeof name->text - 1, (off_t)(names->sh_offset + symbol->st_name)) >
                    0)
                return;
    }
}

/* `address` is as the file has it. The name is empty if it is not found. */
static FunctionName find_function(const char *path, uintptr_t address)
{
    FunctionName name = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return name;
    ElfW(Ehdr) header;
    ElfW(Shdr) table, names;
    if (read_at(file, &header, sizeof header, 0))
        for (size_t i = 0; i < header.e_shnum && read_section(file, &header, i, &table); i++)
            if ((table.sh_type == SHT_SYMTAB || table.sh_type == SHT_DYNSYM) &&
                read_section(file, &header, table.sh_link, &names))
                search_symbols(file, &table, &names, address, &name);
    close(file);
    return name;
}

static void print_frame(void *return_address)
{
    Dl_info info;
    struct link_map *library;
    if (dladdr1(return_address, &info, (void **)&library, RTLD_DL_LINKMAP) == 0) {
        dprintf(STDERR_FILENO, "\t%p\n", return_address);
        return;
    }
    uintptr_t address = (uintptr_t)return_address - library->l_addr;
    const char *path = library->l_name[0] == '\0' ? "/proc/self/exe" : library->l_name;

    /* After a call that does not return, the address is already outside the function. */
    FunctionName name = find_function(path, address - 1);
    if (name.text[0] == '\0')
        name = find_function(path, address);
    const char *slash = strrchr(info.dli_fname, '/');
    dprintf(STDERR_FILENO, "\t%s (%s+0x%zx)\n", name.text[0] == '\0' ? "?" : name.text,
            slash == NULL ? info.dli_fname : slash + 1, (size_t)address);
}

void crash_print_c_stack(void)
{
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    dprintf(STDERR_FILENO, "C stack:\n");
    for (int i = 1; i < count; i++)
        print_frame(frames[i]);
}

#else

void crash_print_c_stack(void)
{
    dprintf(STDERR_FILENO, "C stack: this system's C library cannot walk it\n");
}

#endif
