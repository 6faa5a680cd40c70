/* loader/derive/supertypes.c: loading a class's supertypes, checking that it may have them (JVMS 5.3.5), and
 * indexing them for class_is_subtype. */
#include "loader/derive/derive.h"

#include <limits.h>

/* Throws "class DRAFT `complaint` SUPER`suffix`". */
static COLD bool refuse(Thread *self, ErrorKind kind, const Class *draft, const char *complaint,
                        const Class *super, const char *suffix)
{
    Text message = {0};
    class_print_name(&message, draft);
    text_printf(&message, " %s ", complaint);
    class_print_name(&message, super);
    throw_new(self, kind, "class %s%s", text_chars(&message), suffix);
    text_release(&message);
    return false;
}

static bool refuse_change(Thread *self, const Class *draft, const char *complaint, const Class *super)
{
    return refuse(self, ERROR_IncompatibleClassChangeError, draft, complaint, super, "");
}

static COLD bool refuse_access(Thread *self, const Class *draft, const Class *super)
{
    bool interface = class_is_interface(super);
    Text text = {0};
    if (super->access & ACC_PUBLIC) {
        class_print_module_refusal(self, &text, draft, super);
        throw_new(self, ERROR_IllegalAccessError, "%s check failed: %s",
                  interface ? "superinterface" : "superclass access", text_chars(&text));
    } else {
        text_printf(&text, " (");
        class_print_origins(self, &text, draft, super);
        text_printf(&text, ")");
        const char *complaint = interface                      ? "cannot access its superinterface"
                                : super->access & ACC_ABSTRACT ? "cannot access its abstract superclass"
                                                               : "cannot access its superclass";
        refuse(self, ERROR_IllegalAccessError, draft, complaint, super, text_chars(&text));
    }
    text_release(&text);
    return false;
}

static COLD bool refuse_class_as_interface(Thread *self, const Class *draft, const Class *super)
{
    Text suffix = {0};
    text_printf(&suffix, ", because it is not an interface (");
    class_print_origin(self, &suffix, super);
    text_printf(&suffix, ")");
    refuse(self, ERROR_IncompatibleClassChangeError, draft, "can not implement", super, text_chars(&suffix));
    text_release(&suffix);
    return false;
}

static COLD bool refuse_false_accessor(Thread *self, const Class *draft)
{
    Text complaint = {0};
    text_printf(&complaint, "loaded by ");
    loader_print(self, &complaint, draft->space->loader);
    text_printf(&complaint, " cannot access jdk/internal/reflect superclass");
    refuse(self, ERROR_IllegalAccessError, draft, text_chars(&complaint), draft->super, "");
    text_release(&complaint);
    return false;
}

static bool is_permitted(const Class *draft, const Class *super)
{
    return !(super->traits & CLASS_SEALED) ||
           (draft->package->module == super->package->module &&
            ((draft->access & ACC_PUBLIC) || class_same_package(draft, super)) &&
            class_lists(super, "PermittedSubclasses", draft));
}

/* Says which module or package a class is in, and which loader. */
static void print_whereabouts(Thread *self, Text *out, const Class *klass, bool by_module)
{
    class_print_name(out, klass);
    if (by_module) {
        const Symbol *module = klass->package->module->name;
        text_printf(out, " is in module '%s' with loader ", module != NULL ? module->text : "unnamed module");
    } else {
        const char *name = klass->name->text, *slash = strrchr(name, '/');
        text_printf(out, " is in package '%.*s' with classloader ",
                    slash != NULL ? (int)(slash - name) : INT_MAX, slash != NULL ? name : "unnamed");
    }
    loader_print(self, out, klass->space->loader);
}

static COLD bool refuse_sealed(Thread *self, const Class *draft, const char *complaint, const Class *super)
{
    if (!JDK_EXPLAINS_SEALING)
        return refuse_change(self, draft, complaint, super);
    Text message = {0};
    bool by_module = draft->package->module != super->package->module;
    if (by_module || (!(draft->access & ACC_PUBLIC) && !class_same_package(draft, super))) {
        text_printf(&message, "%s subclass ",
                    by_module ? "same module check:" : "same package check: non-public");
        print_whereabouts(self, &message, draft, by_module);
        text_printf(&message, ", and sealed class ");
        print_whereabouts(self, &message, super, by_module);
    } else {
        text_printf(&message, "listed permitted subclass check: class ");
        class_print_name(&message, draft);
        text_printf(&message, " is not a permitted subclass of ");
        class_print_name(&message, super);
    }
    throw_new(self, ERROR_IncompatibleClassChangeError, "Failed %s", text_chars(&message));
    text_release(&message);
    return false;
}

static bool check_superclass(Thread *self, Class *draft)
{
    const Class *super = draft->super;
    if (class_is_interface(super))
        return refuse(self, ERROR_IncompatibleClassChangeError, draft, "has interface", super,
                      " as super class");
    if (super->access & ACC_FINAL)
        return refuse_change(self, draft, "cannot inherit from final class", super);
    if (!is_permitted(draft, super))
        return refuse_sealed(self, draft, "cannot inherit from sealed class", super);

    /* These are exempt from access checks, so only reflection itself may make them. */
    if (super == LOADED_CLASS(MagicAccessorImpl) || (super->traits & CLASS_REFLECTION_ACCESSOR)) {
        LoaderKind kind = draft->space->loader->kind;
        if (kind != LOADER_BOOT && kind != LOADER_REFLECTION)
            return refuse_false_accessor(self, draft);
        draft->traits |= CLASS_REFLECTION_ACCESSOR;
    }
    return class_is_accessible(self, draft, super) || refuse_access(self, draft, super);
}

static bool check_superinterface(Thread *self, const Class *draft, const Class *super)
{
    if (!is_permitted(draft, super))
        return refuse_sealed(self, draft,
                             class_is_interface(draft) ? "cannot extend sealed interface"
                                                       : "cannot implement sealed interface",
                             super);
    return class_is_accessible(self, draft, super) || refuse_access(self, draft, super);
}

/* Interfaces come first, as on HotSpot, because a loader can see the order. */
static bool load_direct_supertypes(Thread *self, Loader *loader, ClassFile *file)
{
    Class *draft = file->draft;
    draft->interfaces = scratch_array(&file->scratch, Class *, draft->interface_count);
    for (unsigned i = 0; i < draft->interface_count; i++) {
        draft->interfaces[i] = class_load(self, loader, file->interface_names[i]);
        if (draft->interfaces[i] == NULL)
            return false;
        if (!class_is_interface(draft->interfaces[i]))
            return refuse_class_as_interface(self, draft, draft->interfaces[i]);
    }
    return file->super_name == NULL || (draft->super = class_load(self, loader, file->super_name)) != NULL;
}

bool supertypes_load(Thread *self, Loader *loader, ClassFile *file)
{
    Class *draft = file->draft;
    LoadingTask task = {.kind = TASK_LOAD_SUPERTYPES, .loader = loader, .name = draft->name};
    if (!loading_task_begin(self, &task))
        return false;
    bool loaded = load_direct_supertypes(self, loader, file);
    loading_task_end(self, &task);
    if (!loaded || (draft->super != NULL && !check_superclass(self, draft)))
        return false;
    for (unsigned i = 0; i < draft->interface_count; i++) {
        if (!check_superinterface(self, draft, draft->interfaces[i]))
            return false;
    }
    return true;
}

static void add_secondary(Class *klass, Class *super)
{
    if (class_is_secondary_subtype(klass, super))
        return;
    klass->secondary_supers[klass->secondary_count++] = super;
    klass->secondary_filter |= UINT64_C(1) << (super->index % 64);
}

/* A class that adds nothing shares its superclass's list. */
static void index_secondaries(Class *klass)
{
    const Class *super = klass->super;
    klass->secondary_supers = super->secondary_supers;
    klass->secondary_count = super->secondary_count;
    klass->secondary_filter = super->secondary_filter;
    bool lists_itself = klass->display_index == CLASS_DISPLAY_SIZE;
    size_t most = super->secondary_count + lists_itself;
    for (unsigned i = 0; i < klass->interface_count; i++) {
        if (!class_is_subtype(super, klass->interfaces[i]))
            most += klass->interfaces[i]->secondary_count;
    }
    if (most == super->secondary_count)
        return;

    Scratch scratch = {0};
    klass->secondary_supers = scratch_array(&scratch, Class *, most);
    for (uint32_t i = 0; i < super->secondary_count; i++)
        klass->secondary_supers[i] = super->secondary_supers[i];
    if (lists_itself)
        add_secondary(klass, klass);
    for (unsigned i = 0; i < klass->interface_count; i++) {
        for (uint32_t j = 0; j < klass->interfaces[i]->secondary_count; j++)
            add_secondary(klass, klass->interfaces[i]->secondary_supers[j]);
    }
    klass->secondary_supers = arena_copy(&klass->space->definitions, klass->secondary_supers,
                                         klass->secondary_count * sizeof(Class *));
    scratch_release(&scratch);
}

void supertypes_index(Class *klass)
{
    const Class *super = klass->super;
    if (super == NULL) {
        klass->display[0] = klass;
        return;
    }
    memcpy(klass->display, super->display, sizeof klass->display);
    klass->display_index =
        class_is_interface(klass) ? CLASS_DISPLAY_SIZE : MIN_OF(super->display_index + 1, CLASS_DISPLAY_SIZE);
    if (klass->display_index < CLASS_DISPLAY_SIZE)
        klass->display[klass->display_index] = klass;
    index_secondaries(klass);
}
