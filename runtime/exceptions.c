/* runtime/exceptions.c: turning the pending error into a Throwable. */
#include "runtime/exceptions.h"

#include "loader/anchors.h"
#include "runtime/backtrace.h"
#include "runtime/calls.h"
#include "runtime/fill.h"
#include "runtime/initialize.h"
#include "runtime/resolve.h"
#include "runtime/strings.h"

#include <stdlib.h>

/* When the heap is too full for a new OutOfMemoryError, one of these is used, so that the first few still
 * have a stack trace. After them, one without is shared. */
#define SPARE_ERRORS 4

typedef struct ExceptionState {
    Class *classes[ERROR_KIND_COUNT];
    Method *constructors[ERROR_KIND_COUNT][2]; /* Without and with a message. */
    uint32_t spare_errors[SPARE_ERRORS + 1];   /* Anchors. */
    size_t spares_used;
} ExceptionState;

void (*out_of_memory_hook)(Thread *self, const char *message);

/* The first exception, whenever it comes, is thrown while there is just one thread. */
static ExceptionState *state(void)
{
    if (unlikely(vm->exceptions == NULL))
        vm->exceptions = arena_allocate(&vm->arena, sizeof(ExceptionState));
    return vm->exceptions;
}

static Class *class_of_kind(Thread *self, ErrorKind kind)
{
    Class *klass = load_acquire(&state()->classes[kind]);
    if (klass != NULL)
        return klass;
    klass = class_load_boot_or_null(self, error_class_name(kind));
    if (klass == NULL && !error_pending(self))
        vm_fatal("the class library has no %s", error_class_name(kind));
    store_release(&state()->classes[kind], klass);
    return klass;
}

static Object *construct(Thread *self, ErrorKind kind, Handle message)
{
    Class *klass = class_of_kind(self, kind);
    Object *object = klass == NULL ? NULL : instance_new(self, klass);
    if (object == NULL)
        return NULL;
    bool has_message = handle_get(message) != NULL;
    Method **cached = &state()->constructors[kind][has_message], *constructor = load_acquire(cached);
    if (constructor == NULL) {
        constructor = lookup_method(klass, symbol_of("<init>"),
                                    symbol_of(has_message ? "(Ljava/lang/String;)V" : "()V"));
        store_release(cached, constructor);
    }
    Argument arguments[] = {{.l = roots_push(self, object)}, {.l = message}};
    call_method(self, constructor, arguments);
    return error_pending(self) ? NULL : handle_get(arguments[0].l);
}

/* With no stack or no memory left, no constructor can run. A Throwable works with all its fields null. */
static Object *allocate_bare(Thread *self, ErrorKind kind, Handle message)
{
    if (state()->spare_errors[SPARE_ERRORS] == 0)
        vm_fatal("%s before the VM has started", error_class_name(kind));
    Object *object = object_new(self, state()->classes[kind]);
    if (object == NULL)
        return NULL;
    Handle error = roots_push(self, object);
    object_store_ref(self, object, KNOWN_OFFSET(Throwable, detailMessage), handle_get(message));
    throwable_fill_backtrace(self, error);
    return handle_get(error);
}

static Object *spare_error(Thread *self)
{
    size_t taken = counter_add(&state()->spares_used, 1);
    Object *error = anchor_get(vm->boot_space, state()->spare_errors[MIN_OF(taken, SPARE_ERRORS)]);
    if (taken < SPARE_ERRORS)
        throwable_fill_reserved_backtrace(self, error);
    return error;
}

/* Making one exception can throw another, which then takes its place. That ends, at the latest, with a
 * spare. */
static void materialize(Thread *self)
{
    while (self->error_kind > ERROR_OBJECT) {
        ROOT_SCOPE(self);
        ErrorKind kind = self->error_kind;
        char *text = self->error_message;
        self->error_message = NULL;
        error_clear(self);
        if (kind == ERROR_OutOfMemoryError && out_of_memory_hook != NULL)
            out_of_memory_hook(self, text);
        Handle message = roots_push(self, text == NULL ? NULL : string_from_c(self, text));
        free(text);

        Object *made = NULL;
        if (!error_pending(self)) {
            bool is_bare = kind == ERROR_OutOfMemoryError || kind == ERROR_StackOverflowError;
            made = is_bare ? allocate_bare(self, kind, message) : construct(self, kind, message);
        }
        if (made == NULL && kind == ERROR_OutOfMemoryError)
            made = spare_error(self);
        if (made != NULL)
            throw_object(self, made);
    }
}

bool exceptions_prepare(Thread *self)
{
    /* These are thrown where initialising a class could fail for the same reason. */
    static const ErrorKind early[] = {ERROR_OutOfMemoryError,
                                      ERROR_StackOverflowError,
                                      ERROR_NullPointerException,
                                      ERROR_ClassCastException,
                                      ERROR_ArrayStoreException,
                                      ERROR_ArithmeticException,
                                      ERROR_IllegalMonitorStateException,
                                      ERROR_IllegalArgumentException};
    for (size_t index = 0; index < COUNT_OF(early); index++) {
        Class *klass = class_of_kind(self, early[index]);
        if (klass == NULL || !class_initialize(self, klass))
            return false;
    }

    ROOT_SCOPE(self);
    Handle message = roots_push(self, string_from_c(self, "Java heap space")), error = roots_push(self, NULL);
    for (int spare = 0; spare <= SPARE_ERRORS && !error_pending(self); spare++) {
        handle_set(error, object_new(self, state()->classes[ERROR_OutOfMemoryError]));
        if (fill_field(self, error, KNOWN_OFFSET(Throwable, detailMessage), handle_get(message)) &&
            (spare == SPARE_ERRORS || throwable_reserve_backtrace(self, error)))
            state()->spare_errors[spare] = anchor_add(self, vm->boot_space, error);
    }
    return !error_pending(self);
}

Object *exception_peek(Thread *self)
{
    materialize(self);
    return error_pending(self) ? ref_decode(self->exception) : NULL;
}

Object *exception_take(Thread *self)
{
    Object *exception = exception_peek(self);
    error_clear(self);
    return exception;
}

/* It compares names, since loading the class could itself throw. */
bool exception_is(Thread *self, ErrorKind kind)
{
    if (self->error_kind == kind)
        return true;
    const Object *exception = exception_peek(self);
    for (const Class *klass = exception == NULL ? NULL : object_class(exception); klass != NULL;
         klass = klass->super) {
        if (symbol_is(klass->name, error_class_name(kind)))
            return true;
    }
    return false;
}

void exception_throw_new(Thread *self, Class *klass, Handle message, Handle cause)
{
    Object *exception =
        instance_construct(self, klass, "(Ljava/lang/String;)V", (Argument[]){{0}, {.l = message}});
    if (exception == NULL)
        return;
    if (handle_get(cause) != NULL)
        object_store_ref(self, exception, KNOWN_OFFSET(Throwable, cause), handle_get(cause));
    throw_object(self, exception);
}

void exception_wrap(Thread *self, ErrorKind kind, const char *message)
{
    ROOT_SCOPE(self);
    Handle cause = roots_push(self, exception_take(self));
    Class *klass = class_of_kind(self, kind);
    if (klass == NULL)
        return;
    if (message != NULL) {
        Object *text = string_from_c(self, message);
        if (text != NULL)
            exception_throw_new(self, klass, roots_push(self, text), cause);
        return;
    }
    Object *wrapper =
        instance_construct(self, klass, "(Ljava/lang/Throwable;)V", (Argument[]){{0}, {.l = cause}});
    if (wrapper != NULL)
        throw_object(self, wrapper);
}
