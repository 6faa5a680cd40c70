/* boot/options/platform.c: which JDK the VM runs on, and the properties that describe the two. */
#include "boot/options/options.h"
#include "runtime/compiler/compiler.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_LIBRARY_PATH                                                           \
    "/usr/java/packages/lib:/usr/lib/" HEDDLE_MULTIARCH "/jni:/lib/" HEDDLE_MULTIARCH \
    ":/usr/lib/" HEDDLE_MULTIARCH ":/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"

#if defined(__aarch64__)
#define HEDDLE_MULTIARCH "aarch64-linux-gnu"
#else
#define HEDDLE_MULTIARCH "x86_64-linux-gnu"
#endif

typedef struct Jdk {
    const char *home; /* NULL if there is no JDK. */
    struct stat modules;
} Jdk;

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static Jdk jdk_at(const char *folder)
{
    Jdk jdk = {0};
    Text modules = {0};
    text_printf(&modules, "%s/lib/modules", folder);
    if (stat(text_chars(&modules), &jdk.modules) == 0)
        jdk.home = realpath(folder, NULL);
    text_release(&modules);
    return jdk;
}

/* The JDK that is `up` from the folder of the library with `function` in it. The library itself may be a
 * link, which is not followed. */
static Jdk jdk_of_library(const void *function, const char *up)
{
    Dl_info library;
    if (function == NULL || dladdr(function, &library) == 0 || strchr(library.dli_fname, '/') == NULL)
        return (Jdk){0};
    Text folder = {0};
    text_printf(&folder, "%.*s/%s", (int)(strrchr(library.dli_fname, '/') - library.dli_fname),
                library.dli_fname, up);
    Jdk jdk = jdk_at(text_chars(&folder));
    text_release(&folder);
    return jdk;
}

/* The shadow JDK that this VM lives in is the best home, because children started from it run on Heddle too.
 * But the launcher of some other JDK has loaded that one's libraries, so then we must use its classes. */
static const char *find_java_home(void)
{
    const char *given = options_property("java.home");
    if (given != NULL)
        return given;
    Jdk shadow = jdk_of_library((const void *)find_java_home, "../..");
    Jdk launcher = jdk_of_library(dlsym(RTLD_DEFAULT, "JLI_Launch"), "..");
    bool same_classes = is_same_file(&shadow.modules, &launcher.modules);
    bool use_launcher = launcher.home != NULL && (shadow.home == NULL || !same_classes);
    free((void *)(use_launcher ? shadow.home : launcher.home));
    return use_launcher ? launcher.home : shadow.home;
}

/* A runtime image names its version in the file `release`. */
static bool check_release(void)
{
    Text path = {0};
    text_printf(&path, "%s/release", options.java_home);
    FILE *file = fopen(text_chars(&path), "re");
    text_release(&path);
    if (file == NULL)
        return true;
    char line[256], version[64] = "";
    while (version[0] == '\0' && fgets(line, sizeof line, file) != NULL)
        (void)sscanf(line, "JAVA_VERSION=\"%63[^\"]", version);
    fclose(file);
    return version[0] == '\0' || strtol(version, NULL, 10) == JDK_NUMBER ||
           option_refuse("%s is JDK %s, and this Heddle was built for JDK %d. Heddle can be built for 17, 21 "
                         "or 25 with ./configure --with-jdk=DIR",
                         options.java_home, version, JDK_NUMBER);
}

#ifdef HAVE_PROC

/* The library decodes paths by the locale of the environment. */
static bool library_can_spell(const char *path)
{
    while (*path != '\0' && (uint8_t)*path < 0x80)
        path++;
    if (*path == '\0')
        return true;
    locale_t locale = newlocale(LC_ALL_MASK, "", (locale_t)0);
    if (locale == (locale_t)0)
        return false;
    bool is_utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return is_utf8;
}

/* Under the C locale, the library could not open its own files in a home such as /home/zoë/heddle. A
 * descriptor that stays open gives that folder a name in ASCII, which child processes can use too. */
static const char *spellable_name(const char *home)
{
    int folder = library_can_spell(home) ? -1 : open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return home;
    const char *name = option_format("/proc/%d/fd/%d", getpid(), folder);
    struct stat opened, named;
    if (fstat(folder, &opened) == 0 && stat(name, &named) == 0 && is_same_file(&opened, &named))
        return name;
    close(folder);
    return home;
}

#else
#define spellable_name(home) (home)
#endif

static void set_default(const char *key, const char *value)
{
    if (options_property(key) == NULL)
        options_set_property(key, value);
}

static void describe_paths(void)
{
    options_set_property("java.home", options.java_home);
    const char *more = options_property("sun.boot.library.path");
    options_set_property("sun.boot.library.path",
                         option_format("%s/lib%s%s", options.java_home, more ? ":" : "", more ?: ""));

    const char *user_path = getenv("LD_LIBRARY_PATH");
    set_default("java.library.path", user_path == NULL ? SYSTEM_LIBRARY_PATH
                                                       : option_format("%s:" SYSTEM_LIBRARY_PATH, user_path));
    set_default("java.class.path", getenv("CLASSPATH") ?: "");
    if (options.boot_class_path_append != NULL)
        options_set_property("jdk.boot.class.path.append", options.boot_class_path_append);
}

static const char *mode_name(void)
{
    if (!COMPILER_IS_BUILT || options.execution_mode == EXECUTE_INTERPRETED)
        return "interpreted mode";
    return options.execution_mode == EXECUTE_COMPILED ? "compiled mode" : "mixed mode";
}

static void describe_vm(void)
{
    options_set_property("java.vm.specification.name", "Java Virtual Machine Specification");
    options_set_property("java.vm.specification.vendor", "Oracle Corporation");
    options_set_property("java.vm.specification.version", option_format("%d", JDK_NUMBER));
    options_set_property("java.vm.name", PACKAGE_NAME);
    options_set_property("java.vm.vendor", PACKAGE_NAME);
    options_set_property("java.vm.version", PACKAGE_VERSION);
    options_set_property("java.vm.info", mode_name());
    if (COMPILER_IS_BUILT && options.execution_mode != EXECUTE_INTERPRETED) /* For the CompilationMXBean. */
        options_set_property("sun.management.compiler", PACKAGE_NAME " compiler");
    options_set_property("jdk.debug", "release");

    if (flag_find("MaxDirectMemorySize")->origin != ORIGIN_DEFAULT)
        options_set_property("sun.nio.MaxDirectMemorySize",
                             option_format("%zu", options.MaxDirectMemorySize));
    if (flag_find("AutoBoxCacheMax")->origin != ORIGIN_DEFAULT)
        options_set_property("java.lang.Integer.IntegerCache.high",
                             option_format("%u", options.AutoBoxCacheMax));
}

bool options_describe_platform(void)
{
    options.java_home = find_java_home();
    if (options.java_home == NULL)
        return option_refuse("Heddle's libjvm.so is not inside a JDK; name one with -Djava.home=DIR");
    if (!check_release())
        return false;
    options.java_home = spellable_name(options.java_home);
    describe_paths();
    describe_vm();
    return true;
}
