/* loader/describe.c: how error messages name loaders, and tell where a class comes from. */
#include "core/prefix.h"
#include "loader/records.h"

const char *class_kind(const Class *klass)
{
    if (class_is_interface(klass))
        return "interface";
    return klass->access & ACC_ABSTRACT ? "abstract class" : "class";
}

static void print_loader_object(Thread *self, Text *out, const Object *loader)
{
    if (loader == NULL) {
        text_printf(out, "'bootstrap'");
        return;
    }
    const Object *name = object_load_ref(self, loader, KNOWN_OFFSET(ClassLoader, nameAndId));
    if (name != NULL)
        loader_upcalls.print_string(self, out, name);
    else
        class_print_name(out, object_class(loader));
}

void loader_print(Thread *self, Text *out, const Loader *loader)
{
    print_loader_object(self, out, loader_object(loader));
}

/* The version of a module that comes with the JDK says nothing. */
static bool version_is_telling(const Module *module)
{
    if (module->version == NULL)
        return false;
    const char *location = module->location != NULL ? module->location->text : "";
    return !(starts_with(location, "jrt:/java.") ||
             (starts_with(location, "jrt:/jdk.") && loader_is_privileged(module->loader)));
}

static void print_home(Thread *self, Text *out, const Module *module)
{
    if (module->name == NULL)
        text_printf(out, "unnamed module");
    else
        text_printf(out, "module %s", module->name->text);
    if (version_is_telling(module))
        text_printf(out, "@%s", module->version->text);
    text_printf(out, " of loader ");
    loader_print(self, out, module->loader);
}

void class_print_origin(Thread *self, Text *out, const Class *klass)
{
    class_print_name(out, klass);
    text_printf(out, " is in ");
    print_home(self, out, klass->package->module);
}

void class_print_origins(Thread *self, Text *out, const Class *a, const Class *b)
{
    if (a->package->module != b->package->module) {
        class_print_origin(self, out, a);
        text_printf(out, "; ");
        class_print_origin(self, out, b);
        return;
    }
    class_print_name(out, a);
    text_printf(out, " and ");
    class_print_name(out, b);
    text_printf(out, " are in ");
    print_home(self, out, a->package->module);
}

void class_print_lineage(Thread *self, Text *out, const Class *klass)
{
    class_print_origin(self, out, klass);
    const Loader *loader = klass->space->loader;
    if (loader->kind <= LOADER_APPLICATION)
        return;
    text_printf(out, ", parent loader ");
    print_loader_object(self, out,
                        object_load_ref(self, loader_object(loader), KNOWN_OFFSET(ClassLoader, parent)));
}
