/* boot/image/library.c: what the class library keeps of one particular run.
 *
 * Most of it comes from System.initPhase1, which is short. So an image is left as if that had not run, and
 * each resumed VM runs it again. What later steps copied from the properties is patched. A maker checks that
 * no other copy is left, so a JDK that keeps more gets no image instead of a wrong one. */
#include "boot/image/library.h"

#include "boot/failure.h"
#include "boot/options/options.h"
#include "core/hash.h"
#include "loader/sources/boot_path.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/initialize.h"
#include "runtime/strings.h"
#include "threads/blocking.h"

#define SYSTEM "java/lang/System"
#define VM "jdk/internal/misc/VM"
#define STATIC_PROPERTY "jdk/internal/util/StaticProperty"
#define SYSTEM_PROPS "jdk/internal/util/SystemProps"
#define CLASS_LOADERS "jdk/internal/loader/ClassLoaders"
#define LOCALE "java/util/Locale"
#define BOOT_LOADER "jdk/internal/loader/BootLoader"
#define COLLECTIONS "java/util/ImmutableCollections"
#define CONCURRENT_MAP "java/util/concurrent/ConcurrentHashMap"
#define STRING "Ljava/lang/String;"

enum { INIT_LEVEL_BOOTED = 4 };

/* ---- Reaching private members */

static Class *boot_class(Thread *self, const char *name)
{
    Class *klass = class_load(self, loader_boot(), symbol_of(name));
    start_check(self);
    vm_check(klass != NULL);
    return klass;
}

static Field *field_of(const Class *klass, const char *name)
{
    vm_assert(klass != NULL);
    for (const Class *holder = klass; holder != NULL; holder = holder->super)
        for (Field *field = holder->fields; field < holder->fields + holder->field_count; field++)
            if (symbol_is(field->name, name))
                return field;
    start_fail(
        option_format("This JDK cannot use a boot image: %s has no field %s", klass->name->text, name));
}

static Object *get_static(Thread *self, const char *holder, const char *name)
{
    const Class *klass = boot_class(self, holder);
    return object_load_ref(self, class_mirror(klass), field_of(klass, name)->offset);
}

/* `holder` is loaded already, so this does not collect. */
static void set_static(Thread *self, const char *holder, const char *name, Slot value)
{
    const Class *klass = boot_class(self, holder);
    const Field *field = field_of(klass, name);
    access_store(self, class_mirror(klass), field->offset, field->type, ACCESS_PLAIN, value);
}

static Object *get_field(Thread *self, const Object *object, const char *name)
{
    return object_load_ref(self, object, field_of(object_class(object), name)->offset);
}

static void set_field(Thread *self, Object *object, const char *name, const Object *value)
{
    object_store_ref(self, object, field_of(object_class(object), name)->offset, value);
}

static Handle checked(Thread *self, Object *result)
{
    start_check(self);
    return roots_push(self, result);
}

static void initialize_again(Thread *self, const char *holder)
{
    call_method(
        self, class_declared_method(boot_class(self, holder), symbol_of("<clinit>"), symbol_of("()V")), NULL);
    start_check(self);
}

static void call_on(Thread *self, const char *name, const char *descriptor, Handle receiver, Handle argument)
{
    call_virtual_named(self, name, descriptor, (Argument[]){{.l = receiver}, {.l = argument}});
    start_check(self);
}

/* ---- Making an image */

void library_use_placeholders(void)
{
    static const char *const keys[] = {
        "java.home",      "java.class.path", "java.library.path", "sun.boot.library.path",
        "java.io.tmpdir", "os.version",      "user.dir",          "user.home",
        "user.name",      "user.language",   "user.script",       "user.country",
        "user.variant",   "user.timezone",   "sun.java.command",
    };
    size_t kept = 0;
    for (size_t i = 0; i < options.properties.count; i++) {
        const char *key = options.properties.items[i].key;
        if (starts_with(key, "java.vm.") || strcmp(key, "jdk.debug") == 0)
            options.properties.items[kept++] = options.properties.items[i];
    }
    options.properties.count = kept;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        options_set_property(keys[i], PLACEHOLDER);
    options_set_property("file.encoding", "UTF-8");
}

void library_protect_constants(Thread *self)
{
    field_of(boot_class(self, CONCURRENT_MAP), "NCPU")->traits |= FIELD_PER_RUN;
    field_of(boot_class(self, COLLECTIONS), "SALT32L")->traits |= FIELD_PER_RUN;
    field_of(boot_class(self, COLLECTIONS), "REVERSE")->traits |= FIELD_PER_RUN;
}

static void clear_static_strings(Thread *self, const char *holder)
{
    const Class *klass = boot_class(self, holder);
    for (const Field *field = klass->fields; field < klass->fields + klass->field_count; field++)
        if ((field->access & ACC_STATIC) != 0 && symbol_is(field->descriptor, STRING))
            object_store_ref(self, class_mirror(klass), field->offset, NULL);
}

static void clear_first_phase(Thread *self)
{
#define RUN_STATIC(condition, holder, name) \
    if (condition)                          \
        set_static(self, holder, name, NO_VALUE);
#include "core/jdk/run_statics.def"
    clear_static_strings(self, STATIC_PROPERTY);
}

static void empty_locale_cache(Thread *self, const char *holder, const char *name)
{
    const Object *cache = get_static(self, holder, name);
    if (cache != NULL)
        call_on(self, "clear", "()V", roots_push(self, get_field(self, cache, "map")), NULL_HANDLE);
}

/* With null handles, this clears the copies. */
static void set_folders(Thread *self, Handle java_home, Handle user_dir)
{
    set_static(self, BOOT_LOADER, "JAVA_HOME", slot_of_object(handle_get(java_home)));
    Object *file_system = get_static(self, "java/io/File", JDK_FILE_SYSTEM_FIELD);
    if (JDK_FILE_SYSTEM_KNOWS_HOME)
        set_field(self, file_system, "javaHome", handle_get(java_home));
    set_field(self, file_system, "userDir", handle_get(user_dir));
}

void library_forget_run(Thread *self, Stage stage)
{
    ROOT_SCOPE(self);
    if (stage == STAGE_BOOTED) {
        /* Pure classes name locales. */
        call_static_named(self, LOCALE, "getDefault", "()L" LOCALE ";", NULL);
        start_check(self);
        set_folders(self, NULL_HANDLE, NULL_HANDLE);
        set_field(self, get_static(self, CLASS_LOADERS, "APP_LOADER"), "ucp", NULL);
    }
    empty_locale_cache(self, JDK_LOCALE_CACHE_CLASS, JDK_LOCALE_CACHE_FIELD);
    empty_locale_cache(self, JDK_BASE_LOCALE_CACHE_CLASS, "CACHE");
    clear_first_phase(self);
}

static void initialize_if_present(Thread *self, const char *name)
{
    Class *klass = library_load_class(self, name);
    if (klass != NULL)
        class_initialize(self, klass);
    start_check(self);
}

void library_initialize_configured_classes(Thread *self)
{
#define CONFIGURED_CLASS(condition, name) \
    if (condition)                        \
        initialize_if_present(self, name);
#include "core/jdk/configured_classes.def"
}

static const char *const pure_classes[] = {
#define PURE_CLASS(name) name,
#include "boot/image/pure_classes.def"
};

void library_load_pure_classes(Thread *self)
{
    for (size_t i = 0; i < COUNT_OF(pure_classes); i++)
        library_load_class(self, pure_classes[i]);
}

void library_initialize_pure_classes(Thread *self)
{
    for (size_t i = 0; i < COUNT_OF(pure_classes); i++)
        initialize_if_present(self, pure_classes[i]);
}

void library_end_first_phase(Thread *self)
{
    if (JDK_THIRD_PHASE_WARNS)
        set_static(self, SYSTEM_PROPS, "customTmpdir", NO_VALUE);
}

bool library_is_in_first_phase(Thread *self)
{
    const Class *klass = boot_class(self, VM);
    return object_load_int(self, class_mirror(klass), field_of(klass, "initLevel")->offset) == 0;
}

static void leave_thread_group(Thread *self)
{
    ROOT_SCOPE(self);
    Handle thread = roots_push(self, ref_decode(self->object));
    Handle group = roots_push(self, get_field(self, handle_get(thread), "group"));
    call_on(self, "remove", "(Ljava/lang/Thread;)V", group, thread);
    call_on(self, "addUnstarted", "()V", group, NULL_HANDLE);
}

void library_rewind(Thread *self)
{
    if (!JDK_HAS_VIRTUAL_THREADS)
        leave_thread_group(self);
    set_static(self, VM, "initLevel", NO_VALUE);
}

/* ---- Resuming */

static void set_constants(Thread *self)
{
    set_static(self, "java/lang/ref/SoftReference", "clock", NO_VALUE); /* It is the age of the heap. */
    set_static(self, CONCURRENT_MAP, "NCPU", slot_of_int((int32_t)options.ActiveProcessorCount));

    /* It varies the order of Set.of and Map.of from run to run, and has no say in their layout. */
    int64_t salt = (int64_t)((uint64_t)clock_monotonic_nanos() * HASH_MULTIPLIER >> 32);
    set_static(self, COLLECTIONS, "SALT32L", slot_of_long(salt));
    set_static(self, COLLECTIONS, "REVERSE", slot_of_int(salt % 2 == 0));
}

static Handle call_with_key(Thread *self, const char *method, const char *key)
{
    Argument argument = {.l = checked(self, string_from_c(self, key))};
    return checked(self,
                   slot_object(call_static_named(self, SYSTEM, method, "(" STRING ")" STRING, &argument)));
}

/* An empty class path means the working folder, unless the main class is in a module. */
static void set_class_path(Thread *self)
{
    Handle path = call_with_key(self, "getProperty", "java.class.path");
    if (string_length(self, handle_get(path)) == 0 && options_property("jdk.module.main") != NULL)
        path = NULL_HANDLE;
    Argument arguments[] = {{0}, {.l = path}, {.i = false}};
    Class *klass = boot_class(self, "jdk/internal/loader/URLClassPath");
    Handle class_path = checked(self, instance_construct(self, klass, "(" STRING "Z)V", arguments));
    Object *loader = get_static(self, CLASS_LOADERS, "APP_LOADER");
    set_field(self, loader, "ucp", handle_get(class_path));
}

static void set_locale(Thread *self)
{
    if (!class_is_initialized(boot_class(self, LOCALE)))
        return;
    Slot locale = call_static_named(self, LOCALE, "initDefault", "()L" LOCALE ";", NULL);
    start_check(self);
    set_static(self, LOCALE, "defaultLocale", locale);
}

static void warn(Thread *self, const char *text)
{
    Handle line = checked(self, string_from_c(self, text));
    call_on(self, "println", "(" STRING ")V", roots_push(self, get_static(self, SYSTEM, "err")), line);
}

static void warn_as_third_phase(Thread *self)
{
    if (call_static_named(self, SYSTEM_PROPS, "isBadIoTmpdir", "()Z", NULL).i != 0)
        warn(self, "WARNING: java.io.tmpdir directory does not exist");
    start_check(self);
    const Object *encoding = get_static(self, SYSTEM, "notSupportedJnuEncoding");
    if (encoding == NULL)
        return;
    Text line = {0};
    text_printf(&line, "WARNING: The encoding of the underlying platform's file system is not supported: ");
    string_print(self, &line, encoding);
    warn(self, text_chars(&line));
    text_release(&line);
}

static void redo_later_phases(Thread *self)
{
    set_folders(self, roots_push(self, get_static(self, STATIC_PROPERTY, "JAVA_HOME")),
                roots_push(self, get_static(self, STATIC_PROPERTY, "USER_DIR")));
    set_class_path(self);
    if (options_property("jdk.module.addmods.0") != NULL)
        call_with_key(self, "clearProperty", "jdk.module.addmods.0");
    if (JDK_THIRD_PHASE_WARNS)
        warn_as_third_phase(self);
    if (JDK_THIRD_PHASE_KEEPS_ERR)
        set_static(self, SYSTEM, "initialErrStream", slot_of_object(get_static(self, SYSTEM, "err")));
    set_static(self, VM, "initLevel", slot_of_int(INIT_LEVEL_BOOTED));
}

/* No GC. */
static Slot exchange_next_thread_id(Thread *self, Slot id)
{
    return access_exchange(self, class_mirror(LOADED_CLASS(ThreadIdentifiers)),
                           KNOWN_OFFSET(ThreadIdentifiers, NEXT_TID_OFFSET), TYPE_LONG, ACCESS_PLAIN, id);
}

/* The threads that it starts get the numbers that they had in the maker. */
static void redo_first_phase(Thread *self)
{
    Slot next_id = NO_VALUE;
    if (JDK_FIRST_PHASE_STARTS_THREADS)
        next_id = exchange_next_thread_id(self, slot_of_long(JDK_FIRST_THREAD_ID));
    call_static_named(self, SYSTEM, "initPhase1", "()V", NULL);
    start_check(self);
    if (next_id.j != 0)
        exchange_next_thread_id(self, next_id);
}

void library_adopt_run(Thread *self, Stage stage)
{
    ROOT_SCOPE(self);
    set_constants(self);
    initialize_again(self, "java/io/FileDescriptor");
    redo_first_phase(self);
    initialize_again(self, STATIC_PROPERTY);
    set_locale(self);
    if (stage == STAGE_BOOTED)
        redo_later_phases(self);
}

/* ---- Preloading */

static Handle call_for_object(Thread *self, const char *name, const char *descriptor,
                              const Argument *arguments)
{
    return checked(self, slot_object(call_virtual_named(self, name, descriptor, arguments)));
}

/* As BuiltinClassLoader.defineClass does it, but with the bytes from the VM's own mapping of the jimage. */
static Class *define_in_module(Thread *self, Handle loader, Handle module, Handle dotted_name,
                               const char *name)
{
    Text module_name = {0};
    string_print(self, &module_name,
                 handle_get(call_for_object(self, "name", "()" STRING, &(Argument){.l = module})));
    BootClass found;
    bool exists = boot_path_find(text_chars(&module_name), name, &found);
    text_release(&module_name);
    if (!exists)
        return NULL;
    int32_t length = (int32_t)found.bytes.length;
    Handle bytes = checked(self, array_new(self, vm->known.arrays[TYPE_BYTE], length));
    memcpy(array_data(handle_get(bytes)), found.bytes.data, found.bytes.length);
    boot_path_release(&found);

    Handle url = call_for_object(self, "codeSourceURL", "()Ljava/net/URL;", &(Argument){.l = module});
    Handle source = checked(self, instance_construct(self, boot_class(self, "java/security/CodeSource"),
                                                     "(Ljava/net/URL;[Ljava/security/CodeSigner;)V",
                                                     (Argument[]){{0}, {.l = url}, {.l = NULL_HANDLE}}));
    Argument arguments[] = {{.l = loader}, {.l = dotted_name}, {.l = bytes},
                            {.i = 0},      {.i = length},      {.l = source}};
    const char *descriptor = "(" STRING "[BIILjava/security/CodeSource;)Ljava/lang/Class;";
    return mirror_class(handle_get(call_for_object(self, "defineClass", descriptor, arguments)));
}

Class *library_load_class(Thread *self, const char *name)
{
    Class *klass = class_load_boot_or_null(self, name);
    start_check(self);
    if (klass != NULL || get_static(self, SYSTEM, "bootLayer") == NULL)
        return klass;

    ROOT_SCOPE(self);
    Handle dotted_name = checked(self, string_from_class_name(self, name));
    Argument arguments[] = {{.l = roots_push(self, get_static(self, CLASS_LOADERS, "APP_LOADER"))},
                            {.l = dotted_name}};
    Handle module =
        call_for_object(self, "findLoadedModule",
                        "(" STRING ")Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;", arguments);
    if (handle_get(module) == NULL)
        return NULL;
    Handle loader = roots_push(self, get_field(self, handle_get(module), "loader"));
    Object *boot_loader = get_static(self, CLASS_LOADERS, "BOOT_LOADER");
    if (handle_get(loader) == boot_loader)
        return NULL;
    Loader *record = loader_of_object(self, loader);
    start_check(self);
    return class_find_loaded(record, symbol_of(name))
               ?: define_in_module(self, loader, module, dotted_name, name);
}
