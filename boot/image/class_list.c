/* boot/image/class_list.c: writing and reading class lists, which have three kinds of line:
 *
 *     loaded CLASS
 *     linked CLASS
 *     method CLASS NAME DESCRIPTOR BCI...
 *
 * They are in the order of first use, which keeps what the shortest programs need on few pages. */
#include "boot/image/class_list.h"

#include "boot/failure.h"
#include "boot/image/library.h"
#include "core/output.h"
#include "core/prefix.h"
#include "core/scratch.h"
#include "loader/modules.h"
#include "runtime/initialize.h"
#include "runtime/interpreter/link.h"
#include "runtime/interpreter/profile.h"
#include "threads/safepoint.h"

#include <errno.h>
#include <stdlib.h>

/* ---- Writing */

typedef struct Usage {
    VECTOR(const Class *) classes;
    VECTOR(const Method *) methods;
} Usage;

static bool is_in_jdk(const Class *klass)
{
    const Symbol *module = class_module_name(klass);
    return module != NULL && klass->space->permanent && (klass->traits & CLASS_HIDDEN) == 0 &&
           klass->shape != SHAPE_PRIMITIVE && !class_is_array(klass) &&
           (starts_with(module->text, "java.") || starts_with(module->text, "jdk."));
}

static void note_usage(Class *klass, void *context)
{
    Usage *usage = context;
    if (!is_in_jdk(klass))
        return;
    vector_push(&usage->classes, klass);
    for (const Method *method = klass->methods; method < klass->methods + klass->method_count; method++)
        if (method->code != NULL && method->profile != NULL)
            vector_push(&usage->methods, method);
}

static int by_index(const void *a, const void *b)
{
    return (int)(*(const Class *const *)a)->index - (int)(*(const Class *const *)b)->index;
}

/* A method gets its profile at its first call, and Metaspace fills upward. */
static int by_profile(const void *a, const void *b)
{
    const MethodProfile *first = (*(const Method *const *)a)->profile,
                        *second = (*(const Method *const *)b)->profile;
    return (first > second) - (first < second);
}

static void write_usage(FILE *file, const Usage *usage)
{
    for (size_t i = 0; i < usage->classes.count; i++) {
        const Class *klass = usage->classes.items[i];
        fprintf(file, "%s %s\n", klass->state == CLASS_LOADED ? "loaded" : "linked", klass->name->text);
    }
    for (size_t i = 0; i < usage->methods.count; i++) {
        const Method *method = usage->methods.items[i];
        fprintf(file, "method %s %s %s", method->holder->name->text, method->name->text,
                method->descriptor->text);
        for (int32_t bci = 0; bci < method->bytecode_length && method->profile->linked != NULL; bci++)
            if (profile_is_linked(method->profile, bci))
                fprintf(file, " %d", bci);
        fprintf(file, "\n");
    }
}

void image_append_class_list(Thread *self, const char *path)
{
    FILE *file = fopen(path, "ae");
    if (file == NULL) {
        vm_warning("Could not write the class list %s: %s", path, strerror(errno));
        return;
    }
    Usage usage = {0};
    world_stop(self, "DumpLoadedClassList");
    classes_each(note_usage, &usage);
    vm_check(usage.classes.items != NULL && usage.methods.items != NULL);
    qsort((void *)usage.classes.items, usage.classes.count, sizeof(Class *), by_index);
    qsort((void *)usage.methods.items, usage.methods.count, sizeof(Method *), by_profile);
    write_usage(file, &usage);
    world_resume(self);
    fclose(file);
    free((void *)usage.classes.items);
    free((void *)usage.methods.items);
}

/* ---- Reading */

/* `rest` is the line after the class's name, for strtok_r. */
typedef void LineReader(Thread *self, const char *verb, Class *klass, char **rest);

static void read_lines(Thread *self, const char *path, LineReader *read_line)
{
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return;
    char *line = NULL, *rest;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        const char *verb = strtok_r(line, " \r\n", &rest), *name = strtok_r(NULL, " \r\n", &rest);
        Class *klass = name == NULL ? NULL : library_load_class(self, name);
        if (klass != NULL)
            read_line(self, verb, klass, &rest);
        start_check(self);
    }
    free(line);
    fclose(file);
}

static void link_class(Thread *self, const char *verb, Class *klass, char **rest)
{
    if (strcmp(verb, "linked") == 0)
        class_link(self, klass);
}

static bool initializes_without_code(const Class *klass)
{
    if (klass == NULL || class_is_initialized(klass))
        return true;
    for (unsigned i = 0; i < klass->interface_count; i++)
        if (!initializes_without_code(klass->interfaces[i]))
            return false;
    return class_declared_method(klass, symbol_of("<clinit>"), symbol_of("()V")) == NULL &&
           initializes_without_code(klass->super);
}

static void initialize_class(Thread *self, const char *verb, Class *klass, char **rest)
{
    if (strcmp(verb, "linked") == 0 && initializes_without_code(klass))
        class_initialize(self, klass);
}

static void translate_method(Thread *self, const char *verb, Class *klass, char **rest)
{
    const char *name = strtok_r(NULL, " \r\n", rest), *descriptor = strtok_r(NULL, " \r\n", rest);
    Method *method =
        descriptor == NULL ? NULL : class_declared_method(klass, symbol_of(name), symbol_of(descriptor));
    if (method == NULL || !class_link(self, klass))
        return;
    bool *executed = native_allocate(method->bytecode_length + 1U);
    for (const char *word; (word = strtok_r(NULL, " \r\n", rest)) != NULL;)
        executed[MIN_OF(strtoul(word, NULL, 10), method->bytecode_length)] = true;
    link_ahead(self, method, executed);
    free(executed);
}

void class_list_load(Thread *self, const char *path)
{
    read_lines(self, path, link_class);
}

void class_list_initialize(Thread *self, const char *path)
{
    read_lines(self, path, initialize_class);
}

void class_list_translate(Thread *self, const char *path)
{
    read_lines(self, path, translate_method);
}
