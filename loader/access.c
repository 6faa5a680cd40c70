/* loader/access.c: which classes may use which, and who belongs to which nest (JVMS 5.4.4). */
#include "core/lock.h"
#include "loader/records.h"

bool class_same_package(const Class *a, const Class *b)
{
    return a->package == b->package;
}

bool class_is_accessible(Thread *self, const Class *accessor, const Class *target)
{
    if (class_same_package(accessor, target) || (accessor->traits & CLASS_REFLECTION_ACCESSOR))
        return true;
    const Module *module = accessor->package->module;
    return (target->access & ACC_PUBLIC) && module_reads(module, target->package->module) &&
           package_is_exported(target->package, module);
}

static void print_module(Thread *self, Text *out, const Module *module)
{
    Object *object = module_object(self, module);
    if (module->name != NULL)
        text_printf(out, "module %s", module->name->text);
    else
        text_printf(out, "unnamed module @0x%x",
                    object == NULL ? 0 : (unsigned)thread_identity_hash(self, object));
}

static void print_class_in_module(Thread *self, Text *out, const Class *klass)
{
    text_printf(out, "class ");
    class_print_name(out, klass);
    text_printf(out, " (in ");
    print_module(self, out, klass->package->module);
    text_printf(out, ")");
}

void class_print_module_refusal(Thread *self, Text *out, const Class *accessor, const Class *target)
{
    const Module *from = accessor->package->module, *to = target->package->module;
    print_class_in_module(self, out, accessor);
    text_printf(out, " cannot access ");
    print_class_in_module(self, out, target);
    text_printf(out, " because ");
    if (!module_reads(from, to)) {
        print_module(self, out, from);
        text_printf(out, " does not read ");
        print_module(self, out, to);
    } else {
        print_module(self, out, to);
        text_printf(out, " does not export ");
        descriptor_print_name(out, target->package->name->text, target->package->name->length);
        text_printf(out, " to ");
        print_module(self, out, from);
    }
}

bool class_check_access(Thread *self, const Class *accessor, const Class *target)
{
    target = class_element(target);
    if (likely(class_is_accessible(self, accessor, target)) || target->shape == SHAPE_PRIMITIVE)
        return true;
    Text message = {0};
    if (target->access & ACC_PUBLIC) {
        class_print_module_refusal(self, &message, accessor, target);
    } else {
        text_printf(&message, "failed to access class ");
        class_print_name(&message, target);
        text_printf(&message, " from class ");
        class_print_name(&message, accessor);
        text_printf(&message, " (");
        class_print_origins(self, &message, target, accessor);
        text_printf(&message, ")");
    }
    throw_new(self, ERROR_IllegalAccessError, "%s", text_chars(&message));
    text_release(&message);
    return false;
}

bool class_lists(const Class *klass, const char *attribute, const Class *member)
{
    Bytes list = class_attribute(klass, klass->attributes, attribute);
    for (uint32_t at = 2; at < list.length; at += 2) {
        if (pool_text(&klass->pool, read_u2(list.data + at)) == member->name)
            return true;
    }
    return false;
}

static bool virtual_machine_error_pending(const Thread *self)
{
    if (self->error_kind != ERROR_OBJECT)
        return self->error_kind == ERROR_OutOfMemoryError || self->error_kind == ERROR_StackOverflowError ||
               self->error_kind == ERROR_InternalError;
    const Class *klass = object_class(ref_decode(self->exception));
    while (klass != NULL && !symbol_is(klass->name, "java/lang/VirtualMachineError"))
        klass = klass->super;
    return klass != NULL;
}

static void print_pending_error(Thread *self, Text *out)
{
    if (self->error_kind != ERROR_OBJECT) {
        error_print_recorded(self, out);
        return;
    }
    const Object *error = ref_decode(self->exception);
    const Object *message = object_load_ref(self, error, KNOWN_OFFSET(Throwable, detailMessage));
    class_print_name(out, object_class(error));
    if (message != NULL) {
        text_printf(out, ": ");
        loader_upcalls.print_string(self, out, message);
    }
}

static void print_type_and_loader(Thread *self, Text *out, const Class *klass)
{
    class_print_name(out, klass);
    text_printf(out, " (loader: ");
    loader_print(self, out, klass->space->loader);
    text_printf(out, ")");
}

/* Returns the host that `klass` names if that agrees; else `klass`, with the reason in `refusal`. */
static Class *validate_nest_host(Thread *self, Class *klass, const Symbol *name, Text *refusal)
{
    Class *host = class_load(self, klass->space->loader, name);
    if (host == NULL || !class_check_access(self, klass, host)) {
        if (virtual_machine_error_pending(self))
            return NULL;
        text_printf(refusal, "Nest host resolution of ");
        class_print_name(refusal, klass);
        text_printf(refusal, " with host %s failed: ", name->text);
        print_pending_error(self, refusal);
        error_clear(self);
        return klass;
    }
    bool same_package = class_same_package(klass, host);
    if (same_package && class_lists(host, "NestMembers", klass))
        return host;
    text_printf(refusal, "Type ");
    print_type_and_loader(self, refusal, klass);
    text_printf(refusal, " is not a nest member of type ");
    print_type_and_loader(self, refusal, host);
    text_printf(refusal, ": %s",
                same_package ? "current type is not listed as a nest member"
                             : "types are in different packages");
    return klass;
}

Class *class_nest_host(Thread *self, Class *klass)
{
    Class *host = load_acquire(&klass->nest_host);
    if (likely(host != NULL))
        return host;
    Bytes claim = class_attribute(klass, klass->attributes, "NestHost");
    Text refusal = {0};
    host = claim.data == NULL
               ? klass
               : validate_nest_host(self, klass, pool_text(&klass->pool, read_u2(claim.data)), &refusal);
    if (host == NULL)
        return NULL;

    lock_acquire(LOCK_METHOD_AREA);
    if (klass->nest_host == NULL) {
        if (refusal.length > 0)
            klass->nest_error = arena_copy(&klass->space->state, refusal.chars, refusal.length + 1);
        store_release(&klass->nest_host, host);
    }
    lock_release(LOCK_METHOD_AREA);
    text_release(&refusal);
    return klass->nest_host;
}
