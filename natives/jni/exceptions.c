/* natives/jni/exceptions.c: throwing and catching in native code. */
#include "core/output.h"
#include "core/vm.h"
#include "gc/access.h"
#include "natives/diagnostics/thread_dump.h"
#include "natives/jni/functions.h"
#include "runtime/calls.h"
#include "runtime/strings.h"

#include <signal.h>
#include <stdlib.h>

static jint throw_existing(JNIEnv *env, jthrowable reference)
{
    ENTER_VM_WITH_EXCEPTION(env);
    Object *throwable = jobject_get(reference);
    if (throwable == NULL)
        return JNI_ERR;
    throw_object(self, throwable);
    return JNI_OK;
}

/* If the exception cannot be made, the reason for that is thrown instead. */
static jint throw_with_message(JNIEnv *env, jclass klass, const char *message)
{
    ENTER_VM(env);
    Argument arguments[2] = {0};
    if (message != NULL) {
        arguments[1].l = roots_push(self, string_from_c(self, message));
        if (error_pending(self))
            return JNI_OK;
    }
    const char *descriptor = message == NULL ? "()V" : "(Ljava/lang/String;)V";
    Object *throwable = instance_construct(self, class_of_jclass(klass), descriptor, arguments);
    if (throwable != NULL)
        throw_object(self, throwable);
    return JNI_OK;
}

/* Only this thread sets its pending error, so the answer needs no change of state. */
static jboolean exception_check(JNIEnv *env)
{
    return error_pending(thread_of_env(env));
}

static jthrowable exception_occurred(JNIEnv *env)
{
    if (!exception_check(env))
        return NULL;
    ENTER_VM_WITH_EXCEPTION(env);
    return jni_local(self, exception_peek(self));
}

static void exception_clear(JNIEnv *env)
{
    ENTER_VM_WITH_EXCEPTION(env);
    error_clear(self);
}

static void exception_describe(JNIEnv *env)
{
    ENTER_VM_WITH_EXCEPTION(env);
    if (!error_pending(self))
        return;
    Argument throwable = {.l = roots_push(self, exception_take(self))};
    if (symbol_is(object_class(handle_get(throwable.l))->name, "java/lang/ThreadDeath"))
        return;

    Text name = {0};
    if (self->object != 0)
        string_print(self, &name,
                     object_load_ref(self, ref_decode(thread_current(self)), KNOWN_OFFSET(Thread, name)));
    output_printf(stderr, "Exception in thread \"%s\" ", text_chars(&name));
    text_release(&name);
    call_virtual_named(self, "printStackTrace", "()V", &throwable);
    error_clear(self);
}

static void fatal_error(JNIEnv *env, const char *message)
{
    Thread *self = thread_of_env(env);
    native_state_leave(self);
    Text stack = {0};
    thread_dump_frames(self, &stack);
    output_printf(output_stream(), "FATAL ERROR in native method: %s\n%s", message, text_chars(&stack));
    signal(SIGABRT, SIG_DFL); /* This is no fault of the VM, so it gets no crash report. */
    abort();
}

void jni_install_exceptions(JniFunctions *table)
{
    table->Throw = throw_existing;
    table->ThrowNew = throw_with_message;
    table->ExceptionCheck = exception_check;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionClear = exception_clear;
    table->ExceptionDescribe = exception_describe;
    table->FatalError = fatal_error;
}
