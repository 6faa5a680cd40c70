/* loader/derive/define.c: deriving a class from a class file (JVMS 5.3.5).
 *
 * Everything that can refuse the class works on a draft in scratch memory. Only then is it copied into
 * Metaspace. No lock is held on the way: threads that race each build a class, and recording picks one. */
#include "core/lock.h"
#include "core/log.h"
#include "core/opcodes.h"
#include "core/options.h"
#include "core/prefix.h"
#include "core/probes.h"
#include "loader/derive/derive.h"
#include "loader/sources/boot_path.h"

#include <inttypes.h>

typedef struct Derivation {
    Thread *self;
    const ClassDefinition *definition;
    Provenance provenance;
    Loader *loader;
    ClassSpace *space;
    ClassFile file;
    KnownClass known;
    Method **vtable; /* The draft's. */
} Derivation;

/* The built-in loaders read the JDK's other modules from the same jimage, and say so in `source`. */
static bool comes_from_jimage(const Derivation *derivation)
{
    const char *source = derivation->definition->source;
    return derivation->provenance == FROM_JIMAGE ||
           (derivation->loader->kind <= LOADER_APPLICATION && source != NULL && starts_with(source, "jrt:/"));
}

static FormatChecks checks_for(const Derivation *derivation)
{
    LoaderKind kind = derivation->loader->kind;
    if (options.verification == VERIFY_ALL)
        return CHECK_ALL;
    if (comes_from_jimage(derivation) || (kind == LOADER_BOOT && derivation->definition->hidden))
        return CHECK_STRUCTURE;
    return kind <= LOADER_APPLICATION || options.verification == VERIFY_NONE ? CHECK_ALL_BUT_NAMES
                                                                             : CHECK_ALL;
}

static bool choose_space(Derivation *derivation)
{
    const ClassDefinition *definition = derivation->definition;
    derivation->space = derivation->loader->space;
    if (!definition->hidden || definition->strong || !options.ClassUnloading)
        return true;
    derivation->space = space_create(derivation->self, false, roots_push(derivation->self, NULL));
    if (derivation->space == NULL)
        return false;
    derivation->space->loader = derivation->loader;
    return true;
}

static bool parse(Derivation *derivation)
{
    const ClassDefinition *definition = derivation->definition;
    derivation->file = (ClassFile){
        .bytes = definition->bytes,
        .expected_name = definition->hidden ? NULL : definition->name,
        .checks = checks_for(derivation),
        .privileged = loader_is_privileged(derivation->loader) || definition->privileged_annotations,
        .symbols = space_symbols(derivation->space),
    };
    return class_file_parse(derivation->self, &derivation->file);
}

/* A hidden class is named after its definition, with a suffix that no other class has. */
static bool name_hidden_class(Derivation *derivation, Class *draft)
{
    Text name = {0};
    text_printf(&name, "%s+0x%016" PRIx64,
                derivation->definition->name != NULL ? derivation->definition->name : draft->name->text,
                fetch_add(&vm->method_area->hidden_classes, 1) + 1);
    bool fits = name.length <= UINT16_MAX;
    if (fits)
        draft->name = symbol_intern(space_symbols(derivation->space), name.chars, name.length);
    else
        throw_new(derivation->self, ERROR_NoClassDefFoundError, "Class name exceeds maximum length of 65535");
    text_release(&name);
    draft->traits |= CLASS_HIDDEN;
    return fits;
}

static bool check_package(Derivation *derivation, const Class *draft)
{
    /* Only the boot loader's java.lang.Object may lack a superclass. */
    bool allowed = derivation->file.super_name == NULL
                       ? LOADED_CLASS(Object) == NULL
                       : loader_is_privileged(derivation->loader) || !starts_with(draft->name->text, "java/");
    if (allowed)
        return true;
    Text message = {0};
    loader_print(derivation->self, &message, derivation->loader);
    text_printf(&message, " tried to load prohibited package name: ");
    descriptor_print_name(&message, draft->package->name->text, draft->package->name->length);
    throw_new(derivation->self, ERROR_SecurityException, "Class loader (instance of): %s",
              text_chars(&message));
    text_release(&message);
    return false;
}

static bool place_draft(Derivation *derivation, Class *draft)
{
    bool hidden = derivation->definition->hidden, boot = derivation->loader->kind == LOADER_BOOT;
    if (hidden && !name_hidden_class(derivation, draft))
        return false;
    draft->space = derivation->space;
    draft->package = package_of_class(derivation->loader, draft->name);
    if (options.verification != VERIFY_ALL && (boot || comes_from_jimage(derivation)))
        draft->traits |= CLASS_TRUSTED;
    derivation->known = boot ? known_id_of(draft->name) : KNOWN_CLASS_COUNT;
    if (derivation->known != KNOWN_CLASS_COUNT)
        known_inject_fields(derivation->known, draft, &derivation->file.scratch);
    return check_package(derivation, draft);
}

/* JVMS 2.9.3 */
static bool is_signature_polymorphic(const Derivation *derivation, const Method *method)
{
    return (derivation->known == KNOWN_MethodHandle || derivation->known == KNOWN_VarHandle) &&
           (method->access & ACC_NATIVE) && (method->access & ACC_VARARGS) &&
           starts_with(method->descriptor->text, "([Ljava/lang/Object;)");
}

static void *copy_array(Class *klass, const void *items, size_t count, size_t item_size)
{
    return count == 0 ? NULL : arena_copy(&klass->space->definitions, items, count * item_size);
}

static void copy_index(Class *klass, MemberIndex *index)
{
    if (index->slots != NULL)
        index->slots = copy_array(klass, index->slots, index->mask + 1, sizeof *index->slots);
}

/* Follows a pointer from the class file's body into the copy at `body`. */
static void rebase(const ClassFile *file, const uint8_t *body, const uint8_t **pointer)
{
    if (*pointer != NULL)
        *pointer = body + (*pointer - file->body.data);
}

static void copy_methods(const Derivation *derivation, Class *klass, const uint8_t *body)
{
    const Class *draft = derivation->file.draft;
    klass->methods = copy_array(klass, draft->methods, draft->method_count, sizeof(Method));
    for (unsigned i = 0; i < klass->method_count; i++) {
        Method *method = &klass->methods[i];
        method->holder = klass;
        method->handlers =
            copy_array(klass, method->handlers, method->handler_count, sizeof(ExceptionHandler));
        rebase(&derivation->file, body, &method->bytecode);
        rebase(&derivation->file, body, &method->attributes);
        rebase(&derivation->file, body, &method->code_attributes);
        if (klass->traits & CLASS_HIDDEN)
            method->traits |= METHOD_HIDDEN;
        if (is_signature_polymorphic(derivation, method))
            method->traits |= METHOD_SIGNATURE_POLYMORPHIC;
        if (class_is_interface(klass) && !(method->access & (ACC_ABSTRACT | ACC_STATIC)))
            klass->traits |= CLASS_DECLARES_DEFAULTS;
    }
    /* Only the draft's methods have no holder. */
    for (uint32_t slot = 0; slot < klass->vtable_length; slot++) {
        Method *method = derivation->vtable[slot];
        klass->vtable[slot] = method->holder != NULL ? method : klass->methods + (method - draft->methods);
    }
}

static void copy_draft(const Derivation *derivation, Class *klass)
{
    const ClassFile *file = &derivation->file;
    ConstantPool *pool = &klass->pool;
    pool->tags = copy_array(klass, pool->tags, pool->count, 1);
    pool->entries = copy_array(klass, pool->entries, pool->count, sizeof(Constant));
    pool->resolved = arena_allocate(&klass->space->state, pool->count * sizeof *pool->resolved);
    klass->interfaces = copy_array(klass, klass->interfaces, klass->interface_count, sizeof(Class *));
    copy_index(klass, &klass->field_index);
    copy_index(klass, &klass->method_index);

    const uint8_t *body = copy_array(klass, file->body.data, file->body.length, 1);
    rebase(file, body, &klass->attributes);
    klass->fields = copy_array(klass, klass->fields, klass->field_count, sizeof(Field));
    for (unsigned i = 0; i < klass->field_count; i++) {
        klass->fields[i].holder = klass;
        rebase(file, body, &klass->fields[i].attributes);
    }
    copy_methods(derivation, klass, body);
}

/* JLS 12.6. An empty finalize() switches off an inherited one. */
static bool has_finalizer(const Class *klass)
{
    if (klass->super == NULL || class_is_interface(klass) || options.finalization_disabled)
        return false;
    const Method *method = klass->vtable[vm->method_area->finalize_slot];
    return method->bytecode_length != 1 || method->bytecode[0] != BC_return;
}

static void derive_traits(Class *klass)
{
    if (klass->super == NULL)
        vm->method_area->finalize_slot =
            class_declared_method(klass, symbol_of("finalize"), symbol_of("()V"))->vtable_index;
    if (has_finalizer(klass))
        klass->traits |= CLASS_HAS_FINALIZER;
    const Class *cloneable = load_acquire(&LOADED_CLASS(Cloneable));
    if (cloneable != NULL && class_is_subtype(klass, cloneable))
        klass->traits |= CLASS_CLONEABLE;
}

static Class *build(Derivation *derivation)
{
    Thread *self = derivation->self;
    const Class *draft = derivation->file.draft;
    if (derivation->loader->kind != LOADER_BOOT || derivation->provenance == FROM_BOOT_PATH)
        metaspace_start_charging();
    size_t size = class_footprint(draft) + derivation->file.bytes.length;
    if (!metaspace_make_room(self, size, !derivation->space->permanent))
        return NULL;
    Class *klass = space_add_class(self, derivation->space, draft);
    if (klass == NULL)
        return NULL;
    copy_draft(derivation, klass);
    supertypes_index(klass);
    layout_instance(klass);
    derive_traits(klass);
    return mirror_create(self, klass, derivation->definition->protection_domain, roots_push(self, NULL))
               ? klass
               : NULL;
}

void class_mark_defined(Class *klass)
{
    klass->traits |= CLASS_DEFINED;
    vm->method_area->counts.loaded++;
    vm->method_area->counts.loaded_bytes += class_footprint(klass);
    KnownClass known = klass->space == vm->boot_space ? known_id_of(klass->name) : KNOWN_CLASS_COUNT;
    if (known != KNOWN_CLASS_COUNT)
        known_record(known, klass);
}

static bool publish_hidden(Derivation *derivation, Class *klass)
{
    const ClassDefinition *definition = derivation->definition;
    klass->nest_host = definition->nest_host != NULL ? definition->nest_host : klass;
    if (!anchor_class(derivation->self, klass->space, klass->nest_host))
        return false;
    object_store_ref(derivation->self, class_mirror(klass), KNOWN_OFFSET(Class, classData),
                     handle_get(definition->class_data));
    lock_acquire(LOCK_METHOD_AREA);
    class_mark_defined(klass);
    lock_release(LOCK_METHOD_AREA);
    return true;
}

static COLD void log_loaded(const Derivation *derivation, const Class *klass)
{
    const ClassDefinition *definition = derivation->definition;
    Text line = {0};
    class_print_name(&line, klass);
    text_printf(&line, " source: ");
    if (definition->source != NULL)
        text_printf(&line, "%s", definition->source);
    else if (definition->lookup_class != NULL)
        class_print_name(&line, definition->lookup_class);
    else if (derivation->loader->kind != LOADER_BOOT)
        class_print_name(&line, object_class(loader_object(derivation->loader)));
    log_write(LOG_CLASS_LOAD, LEVEL_INFO, "%s", text_chars(&line));
    text_release(&line);
}

/* The loader has `existing` by this name, so the new class is dropped. */
static COLD Class *yield_to(const Derivation *derivation, Class *existing)
{
    /* The library may be defining a class of the JDK while the VM loads the same one by itself. */
    if (derivation->provenance != FROM_PROGRAM || comes_from_jimage(derivation))
        return existing;
    Text message = {0};
    loader_print(derivation->self, &message, derivation->loader);
    text_printf(&message, " attempted duplicate %s definition for ", class_kind(derivation->file.draft));
    class_print_name(&message, existing);
    text_printf(&message, ". (");
    class_print_lineage(derivation->self, &message, existing);
    throw_new(derivation->self, ERROR_LinkageError, "loader %s)", text_chars(&message));
    text_release(&message);
    return NULL;
}

static void note_first_from_jimage(const Class *klass)
{
    Package *package = klass->package;
    const Symbol *module = package->module->name;
    if (load_relaxed(&package->first_from_jimage) == NULL && module != NULL &&
        !boot_path_is_patched(module->text))
        store_release(&package->first_from_jimage, klass);
}

static Class *derive(Derivation *derivation)
{
    Thread *self = derivation->self;
    if (!choose_space(derivation) || !parse(derivation))
        return NULL;
    Class *draft = derivation->file.draft;
    if (!place_draft(derivation, draft) || !supertypes_load(self, derivation->loader, &derivation->file))
        return NULL;
    derivation->vtable = vtable_plan(self, draft, &derivation->file.scratch);
    if (derivation->vtable == NULL)
        return NULL;
    Class *winner = class_find_loaded(derivation->loader, draft->name);
    if (winner != NULL)
        return yield_to(derivation, winner);

    Class *klass = build(derivation);
    if (klass == NULL)
        return NULL;
    if (derivation->definition->hidden)
        winner = publish_hidden(derivation, klass) ? klass : NULL;
    else
        winner = class_table_record(self, derivation->loader, klass);
    if (winner != klass)
        return winner == NULL ? NULL : yield_to(derivation, winner);
    if (derivation->provenance == FROM_PROGRAM && comes_from_jimage(derivation))
        note_first_from_jimage(klass);
    if (log_enabled(LOG_CLASS_LOAD, LEVEL_INFO))
        log_loaded(derivation, klass);
    return klass;
}

Class *class_derive(Thread *self, const ClassDefinition *definition, Provenance provenance)
{
    Derivation derivation = {
        .self = self, .definition = definition, .provenance = provenance, .loader = definition->loader};
    ROOT_SCOPE(self);
    Class *klass = derive(&derivation);
    if (probes.class_file_read != NULL && !loader_is_privileged(derivation.loader))
        probes.class_file_read(self, &derivation.file, klass);
    scratch_release(&derivation.file.scratch);
    return klass;
}

Class *class_define(Thread *self, const ClassDefinition *definition)
{
    if (definition->hidden)
        return class_derive(self, definition, FROM_PROGRAM);
    ROOT_SCOPE(self);
    Handle object = roots_push(self, loader_object(definition->loader));
    loader_lock(self, definition->loader, object);
    Class *klass = class_derive(self, definition, FROM_PROGRAM);
    loader_unlock(self, definition->loader, object);
    return klass;
}
