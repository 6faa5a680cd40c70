/* boot/image/cache.c: where images are kept, and how they come to be made again.
 *
 * They are looked for beside libjvm.so, then in the user's cache. An image is as good as code, so it is
 * mapped only if nobody but this user, root or the owner of libjvm.so's folder could have written it. */
#include "boot/image/cache.h"

#include "boot/image/user_cache.h"
#include "boot/options/options.h"
#include "core/log.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* While this file exists, images are being made. It outlives a failure, which delays the next attempt. */
#define CLAIM "making-images"
#define CLAIM_SECONDS 60
#define ROOM_NEEDED (128 * MIB)

/* A folder that is opened for reading must be readable. */
#ifdef HAVE_O_PATH
#define ONLY_TO_SEARCH O_PATH
#else
#define ONLY_TO_SEARCH O_RDONLY
#endif

const char *cache_own_folder(void)
{
    static const char *folder;
    Dl_info library;
    if (folder == NULL) {
        const char *slash =
            dladdr((void *)cache_own_folder, &library) ? strrchr(library.dli_fname, '/') : NULL;
        folder =
            slash == NULL ? "." : option_format("%.*s", (int)(slash - library.dli_fname), library.dli_fname);
    }
    return folder;
}

static bool is_safe(const struct stat *status, uid_t trusted_owner)
{
    return (status->st_uid == geteuid() || status->st_uid == 0 || status->st_uid == trusted_owner) &&
           (status->st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

/* Returns -1 and sets `*reason` unless the file can be trusted. Whoever can write to libjvm.so's folder
 * controls the VM anyway. */
static int open_trusted(const char *folder, const char *name, const char **reason)
{
    struct stat folder_status, status;
    int parent = open(folder, ONLY_TO_SEARCH | O_DIRECTORY | O_CLOEXEC);
    int file = parent < 0 ? -1 : openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    *reason = NULL;
    if (file < 0 || fstat(parent, &folder_status) != 0 || fstat(file, &status) != 0)
        *reason = strerror(errno);
    else if (!S_ISREG(status.st_mode))
        *reason = "it is not a file";
    else if (folder == cache_own_folder() ? !is_safe(&status, folder_status.st_uid)
                                          : !is_safe(&status, 0) || !is_safe(&folder_status, 0))
        *reason = "another user could have written it";

    if (parent >= 0)
        close(parent);
    if (file >= 0 && *reason != NULL)
        close(file);
    return *reason == NULL ? file : -1;
}

static ImageVerdict map_from(const char *folder, const ImageKind *kind, ProcessState *state)
{
    if (folder == NULL)
        return IMAGE_INVALID;
    char name[32];
    snprintf(name, sizeof name, "%s.image", kind->name);
    const char *reason;
    ImageVerdict verdict = IMAGE_INVALID;
    int file = open_trusted(folder, name, &reason);
    if (file >= 0) {
        verdict = image_file_map(file, state, &reason);
        close(file);
    }
    if (verdict == IMAGE_MAPPED)
        log_at(LOG_IMAGE, LEVEL_INFO, "Mapped %s/%s", folder, name);
    else
        log_at(LOG_IMAGE, LEVEL_INFO, "Not using %s/%s: %s", folder, name, reason);
    return verdict;
}

ImageVerdict cache_map(const ImageKind *kind, ProcessState *state)
{
    if (options.BootImageDirectory != NULL)
        return map_from(options.BootImageDirectory, kind, state);
    ImageVerdict verdict = map_from(cache_own_folder(), kind, state);
    if (verdict != IMAGE_INVALID)
        return verdict;
    const char *folder = user_cache_folder(cache_own_folder());
    verdict = map_from(folder, kind, state);
    if (verdict == IMAGE_MAPPED)
        user_cache_touch(folder);
    return verdict;
}

/* ---- Making images */

/* The images beside libjvm.so are for the JDK around it. */
static bool may_replace_own_images(void)
{
    struct stat folder, own, used;
    return stat(cache_own_folder(), &folder) == 0 && folder.st_uid == geteuid() &&
           access(cache_own_folder(), W_OK) == 0 &&
           stat(option_format("%s/../modules", cache_own_folder()), &own) == 0 &&
           stat(option_format("%s/lib/modules", options.java_home), &used) == 0 &&
           own.st_dev == used.st_dev && own.st_ino == used.st_ino;
}

static void make_folders(const char *folder)
{
    char *path = strdup(folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    mkdir(path, 0700);
    free(path);
}

const char *cache_writable_folder(void)
{
    if (options.BootImageDirectory == NULL && may_replace_own_images())
        return cache_own_folder();

    /* A folder that a maker is given may be libjvm.so's own, which needs no check. */
    const char *folder = options.BootImageDirectory ?: user_cache_folder(cache_own_folder());
    if (folder == NULL)
        return NULL;
    make_folders(folder);
    if (options.BootImageDirectory == NULL)
        user_cache_prune(folder);
    struct stat status;
    bool usable = stat(folder, &status) == 0 && (options.DumpSharedSpaces || is_safe(&status, 0));
    return usable && access(folder, W_OK) == 0 ? folder : NULL;
}

static bool claim(const char *folder)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_bavail * disk.f_frsize < ROOM_NEEDED)
        return false;
    const char *path = option_format("%s/" CLAIM, folder);
    struct stat status;
    if (stat(path, &status) == 0 && labs(time(NULL) - status.st_mtime) > CLAIM_SECONDS)
        unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file >= 0 && close(file) == 0;
}

void cache_refilled(const char *folder)
{
    unlink(option_format("%s/" CLAIM, folder));
}

static void close_other_files(posix_spawn_file_actions_t *files)
{
#ifdef HAVE_POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP
    posix_spawn_file_actions_addclosefrom_np(files, STDERR_FILENO + 1);
#else
    enum { MOST_FILES = 4096 }; /* Descriptors are handed out from the bottom, and the VM has just started. */
    for (int file = STDERR_FILENO + 1; file < MOST_FILES; file++)
        if (fcntl(file, F_GETFD) >= 0)
            posix_spawn_file_actions_addclose(files, file);
#endif
}

/* The shell exits at once, so the maker is no child of this program, and holds none of its files open. */
static void spawn_maker(const char *folder)
{
    const char *library_path = getenv("LD_LIBRARY_PATH");
    const char *environment[] = {library_path ? option_format("LD_LIBRARY_PATH=%s", library_path) : NULL,
                                 NULL};
    char *java_home = realpath(options.java_home, NULL); /* The name may last only as long as this process. */
    const char *arguments[] = {"sh",
                               "-c",
                               "nice \"$@\" &",
                               "sh",
                               option_format("%s/../../bin/heddle", cache_own_folder()),
                               "-Xshare:dump",
                               option_format("-XX:BootImageDirectory=%s", folder),
                               option_format("-Djava.home=%s", java_home ?: options.java_home),
                               NULL};
    free(java_home);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
    close_other_files(&files);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

    pid_t shell;
    if (posix_spawn(&shell, "/bin/sh", &files, &attributes, (char **)arguments, (char **)environment) == 0)
        while (waitpid(shell, NULL, 0) < 0 && errno == EINTR)
            continue;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
}

void cache_refill(void)
{
    const char *folder = cache_writable_folder();
    if (folder == NULL || !claim(folder))
        return;
    log_at(LOG_IMAGE, LEVEL_INFO, "Making new images in %s", folder);
    spawn_maker(folder);
}
