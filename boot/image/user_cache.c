/* boot/image/user_cache.c: the user's own folders of images.
 *
 * There is one for each pair of a Heddle and a JDK, so that an update of either replaces its images. A pair
 * that is deleted or moved leaves its folder behind, so only the most recently used few are kept. Deleting an
 * image never harms a VM that has mapped it. */
#include "boot/image/user_cache.h"

#include "boot/options/options.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_DIGITS 16
#define MOST_FOLDERS 4

static uint64_t hash_real_path(uint64_t hash, const char *path)
{
    char *real = realpath(path, NULL);
    for (const char *at = real ?: path; *at != '\0'; at++)
        hash = (hash ^ (uint8_t)*at) * UINT64_C(0x100000001b3);
    free(real);
    return hash;
}

const char *user_cache_folder(const char *own_folder)
{
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    if (cache == NULL || cache[0] != '/')
        cache = home == NULL || home[0] != '/' ? NULL : option_format("%s/.cache", home);
    unsigned long long hash = hash_real_path(hash_real_path(1, own_folder), options.java_home);
    return cache == NULL ? NULL : option_format("%s/heddle/%0*llx", cache, NAME_DIGITS, hash);
}

void user_cache_touch(const char *folder)
{
    utimensat(AT_FDCWD, folder, NULL, 0);
}

/* ---- Pruning */

typedef struct Folder {
    char name[NAME_DIGITS + 1];
    time_t last_use;
} Folder;

static int compare_newest_first(const void *a, const void *b)
{
    time_t first = ((const Folder *)a)->last_use, second = ((const Folder *)b)->last_use;
    return (first < second) - (first > second);
}

/* It follows no link, and enters no subfolder. */
static void delete_folder(int parent, const char *name)
{
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (folder == NULL)
        return;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        unlinkat(descriptor, entry->d_name, 0);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static bool is_folders_name(const char *name)
{
    return strlen(name) == NAME_DIGITS && strspn(name, "0123456789abcdef") == NAME_DIGITS;
}

void user_cache_prune(const char *folder)
{
    const char *own_name = strrchr(folder, '/') + 1;
    DIR *parent = opendir(option_format("%.*s", (int)(own_name - folder), folder));
    if (parent == NULL)
        return;

    VECTOR(Folder) others = {0};
    for (const struct dirent *entry; (entry = readdir(parent)) != NULL;) {
        struct stat status;
        if (!is_folders_name(entry->d_name) || strcmp(entry->d_name, own_name) == 0 ||
            fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISDIR(status.st_mode))
            continue;
        Folder other = {.last_use = status.st_mtime};
        memcpy(other.name, entry->d_name, sizeof other.name);
        vector_push(&others, other);
    }
    if (others.count >= MOST_FOLDERS)
        qsort(others.items, others.count, sizeof(Folder), compare_newest_first);
    for (size_t i = MOST_FOLDERS - 1; i < others.count; i++)
        delete_folder(dirfd(parent), others.items[i].name);
    free(others.items);
    closedir(parent);
}
