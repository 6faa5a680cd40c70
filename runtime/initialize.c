/* runtime/initialize.c: class initialisation. The step numbers are those of JVMS 5.5.
 *
 *              a thread claims it (6)                   that thread ends (10)
 *     LINKED  ----------------------->  INITIALIZING  ------------------------>  INITIALIZED
 *                                            |  that thread fails (7, 12)
 *                                            +-------------------------------->  ERRONEOUS
 *
 * LOCK_CLASS_STATE stands for every class's initialisation lock; it is never held while Java code runs. */
#include "runtime/initialize.h"

#include "core/log.h"
#include "core/options.h"
#include "core/run_state.h"
#include "loader/anchors.h"
#include "loader/loader.h"
#include "runtime/backtrace.h"
#include "runtime/calls.h"
#include "runtime/compiler/assumptions.h"
#include "runtime/exceptions.h"
#include "runtime/fill.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"
#include "threads/blocking.h"

typedef enum Claim { CLAIM_NEEDLESS, CLAIM_WON, CLAIM_ERRONEOUS } Claim;

/* The teaching switch spares the JDK's classes, so that the VM lives to show the damage. */
static bool is_unprotected(const Class *klass)
{
    return options.RemoveProtection == UNPROTECTED_CLASS_INITIALIZATION &&
           (klass->traits & CLASS_TRUSTED) == 0;
}

static void set_state(Thread *self, Class *klass, ClassState state)
{
    run_state_store(self, &klass->initializing_thread, state == CLASS_INITIALIZING ? self->id : 0);
    PROBE(class_state_changing, self, klass, state);
    run_state_store(self, &klass->state, (uint8_t)state);
}

/* Steps 1 to 6. */
static Claim claim(Thread *self, Class *klass)
{
    lock_acquire(LOCK_CLASS_STATE);
    while (klass->state == CLASS_INITIALIZING && klass->initializing_thread != self->id &&
           !is_unprotected(klass))
        wait_for_key(self, klass, LOCK_CLASS_STATE);

    Claim outcome = klass->state == CLASS_ERRONEOUS ? CLAIM_ERRONEOUS : CLAIM_NEEDLESS;
    if (klass->state == CLASS_LINKED) {
        set_state(self, klass, CLASS_INITIALIZING);
        outcome = CLAIM_WON;
    }
    lock_release(LOCK_CLASS_STATE);
    return outcome;
}

/* The end of step 6. */
static bool assign_constant_fields(Thread *self, Class *klass)
{
    for (const Field *field = klass->fields; field != klass->fields + klass->field_count; field++) {
        Slot value;
        if (field->constant_value == 0 || (field->access & ACC_STATIC) == 0)
            continue;
        if (!resolve_constant(self, klass, field->constant_value, &value))
            return false;
        if (field->type == TYPE_BOOLEAN)
            value.i &= 1;
        access_store(self, class_mirror(klass), field->offset, field->type, ACCESS_PLAIN, value);
    }
    return true;
}

static bool initialize_interfaces(Thread *self, const Class *klass)
{
    for (unsigned index = 0; index < klass->interface_count; index++) {
        Class *interface = klass->interfaces[index];
        if (!initialize_interfaces(self, interface))
            return false;
        if ((interface->traits & CLASS_DECLARES_DEFAULTS) != 0 && !class_initialize(self, interface))
            return false;
    }
    return true;
}

/* Step 7. */
static bool initialize_supertypes(Thread *self, const Class *klass)
{
    return class_is_interface(klass) || klass->super == NULL ||
           (class_initialize(self, klass->super) && initialize_interfaces(self, klass));
}

/* Step 9. */
static bool run_initializer(Thread *self, const Class *klass)
{
    Method *initializer = class_initializer(klass);
    log_at(LOG_CLASS_INIT, LEVEL_INFO, "Initializing '%s'%s", klass->name->text,
           initializer == NULL ? " (no method)" : "");
    if (initializer != NULL)
        call_method(self, initializer, NULL);
    return !error_pending(self);
}

static void describe_failure(Thread *self, Text *out, const Object *thrown)
{
    text_printf(out, "Exception ");
    throwable_print(self, out, thrown);
    text_printf(out, " [in thread \"");
    if (self->object != 0)
        string_print(self, out,
                     object_load_ref(self, ref_decode(thread_current(self)), KNOWN_OFFSET(Thread, name)));
    text_printf(out, "\"]");
}

/* Later uses name the failure as their cause. What is kept is a summary with its stack trace, which holds
 * none of the program's objects. If even that cannot be made, they go without. */
static void record_failure(Thread *self, Class *klass)
{
    ROOT_SCOPE(self);
    Handle thrown = roots_push(self, exception_take(self));
    Text message = {0};
    describe_failure(self, &message, handle_get(thrown));
    throw_new(self, ERROR_ExceptionInInitializerError, "%s", text_chars(&message));
    text_release(&message);

    Handle summary = roots_push(self, exception_take(self));
    if (object_class(handle_get(summary))->super == LOADED_CLASS(LinkageError)) {
        Slot trace = call_virtual_named(self, "getStackTrace", "()[Ljava/lang/StackTraceElement;",
                                        &(Argument){.l = thrown});
        if (fill_field(self, summary, KNOWN_OFFSET(Throwable, stackTrace), slot_object(trace))) {
            object_store_ref(self, handle_get(summary), KNOWN_OFFSET(Throwable, backtrace), NULL);
            klass->initialization_error = anchor_add(self, klass->space, summary);
        }
    }
    throw_object(self, handle_get(thrown));
}

/* Step 5. */
static void throw_erroneous(Thread *self, const Class *klass)
{
    Text message = {0};
    text_printf(&message, "Could not initialize class ");
    class_print_name(&message, klass);
    if (klass->initialization_error == 0) {
        throw_new(self, ERROR_NoClassDefFoundError, "%s", text_chars(&message));
    } else {
        throw_object(self, anchor_get(klass->space, klass->initialization_error));
        exception_wrap(self, ERROR_NoClassDefFoundError, text_chars(&message));
    }
    text_release(&message);
}

/* Steps 10 and 12. */
static void finish(Thread *self, Class *klass, ClassState state)
{
    lock_acquire(LOCK_CLASS_STATE);
    set_state(self, klass, state);
    lock_release(LOCK_CLASS_STATE);
    wake_all(klass);
}

static bool initialize(Thread *self, Class *klass)
{
    if (!class_link(self, klass))
        return false;
    if (unlikely(probes.defers_initialization != NULL) && probes.defers_initialization(self, klass))
        return true;
    Claim outcome = claim(self, klass);
    if (outcome == CLAIM_ERRONEOUS)
        throw_erroneous(self, klass);
    if (outcome != CLAIM_WON)
        return outcome == CLAIM_NEEDLESS;

    assumptions_admit_class(self, klass);
    if (assign_constant_fields(self, klass) && initialize_supertypes(self, klass) &&
        run_initializer(self, klass)) {
        finish(self, klass, CLASS_INITIALIZED);
        return true;
    }
    record_failure(self, klass);
    finish(self, klass, CLASS_ERRONEOUS);
    if (!exception_is(self, ERROR_Error)) /* Step 11. */
        exception_wrap(self, ERROR_ExceptionInInitializerError, NULL);
    return false;
}

bool class_initialize(Thread *self, Class *klass)
{
    if (unlikely(!class_is_initialized(klass)) && !initialize(self, klass))
        return false;
    PROBE(class_used, self, klass);
    return true;
}

bool class_check_instantiable(Thread *self, const Class *klass)
{
    if ((klass->access & (ACC_ABSTRACT | ACC_INTERFACE)) == 0)
        return true;
    Text name = {0};
    class_print_name(&name, klass);
    throw_new(self, ERROR_InstantiationError, "%s", text_chars(&name));
    text_release(&name);
    return false;
}
