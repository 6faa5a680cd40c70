/* boot/invocation.c: the invocation API, through which a launcher or any other C program creates the VM,
 * attaches its threads and waits for the end. As on HotSpot, a process gets one VM, once. */
#include "boot/options/options.h"
#include "boot/start.h"
#include "natives/jni_entry.h"
#include "natives/natives.h"
#include "natives/vm/exit.h"
#include "runtime/calls.h"
#include "runtime/java_thread.h"
#include "threads/error.h"

typedef enum VmState { VM_ABSENT, VM_STARTING, VM_RUNNING } VmState;

static VmState state;

/* Native code that runs during start-up already sees the VM. */
static bool vm_exists(void)
{
    return load_acquire(&state) != VM_ABSENT && !vm_is_shut_down();
}

/* JNI 1.1 had other structures for arguments. */
static bool takes_arguments_of(jint version)
{
    return version != JNI_VERSION_1_1 && jni_version_is_supported(version);
}

static void release_thread(Thread *self)
{
    java_thread_end(self);
    jni_thread_end(self);
    thread_detach(self);
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool daemon)
{
    if (!vm_exists())
        return JNI_ERR;
    Thread *self = thread_of_this_os_thread();
    if (self != NULL) {
        *env = env_of_thread(self);
        return JNI_OK;
    }

    self = thread_create(0);
    if (self == NULL)
        return JNI_ENOMEM;
    thread_attach(self);
    jni_thread_begin(self);
    bool described = arguments != NULL && takes_arguments_of(arguments->version);
    if (!java_thread_adopt(self, described ? arguments->name : NULL,
                           handle_of_jobject(described ? arguments->group : NULL), daemon)) {
        error_clear(self);
        release_thread(self);
        return JNI_ERR;
    }
    native_code_enter(self);
    *env = env_of_thread(self);
    return JNI_OK;
}

static jint attach_current_thread(JavaVM *java_vm, void **env, void *arguments)
{
    return attach(env, arguments, false);
}

static jint attach_current_thread_as_daemon(JavaVM *java_vm, void **env, void *arguments)
{
    return attach(env, arguments, true);
}

static jint detach_current_thread(JavaVM *java_vm)
{
    if (!vm_exists())
        return JNI_ERR;
    Thread *self = thread_of_this_os_thread();
    if (self == NULL)
        return JNI_OK;
    if (self->frame != NULL)
        return JNI_ERR;
    native_code_leave(self);
    release_thread(self);
    return JNI_OK;
}

static jint destroy_java_vm(JavaVM *java_vm)
{
    void *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_2, "DestroyJavaVM", NULL};
    if (!vm_exists())
        return JNI_ERR;

    /* A program that has filled the heap for good must still be able to end. */
    if (attach(&env, &arguments, false) != JNI_OK) {
        Thread *bare = thread_create(0);
        if (bare == NULL)
            return JNI_ENOMEM;
        thread_attach(bare);
        jni_thread_begin(bare);
        native_code_enter(bare);
    }
    Thread *self = thread_of_this_os_thread();
    if (self->frame != NULL)
        return JNI_ERR;

    native_code_leave(self);
    error_clear(self);
    java_threads_await_last(self);
    if (self->object != 0)
        call_static_named(self, "java/lang/Shutdown", "shutdown", "()V", NULL);
    error_clear(self);
    vm_shut_down(self);
    return JNI_OK;
}

static jint get_env(JavaVM *java_vm, void **env, jint version)
{
    Thread *self = vm_exists() ? thread_of_this_os_thread() : NULL;
    *env = NULL;
    if (self == NULL)
        return JNI_EDETACHED;
    if (!jni_version_is_supported(version))
        return JNI_EVERSION;
    *env = env_of_thread(self);
    return JNI_OK;
}

static const struct JNIInvokeInterface_ invocation_functions = {
    .DestroyJavaVM = destroy_java_vm,
    .AttachCurrentThread = attach_current_thread,
    .DetachCurrentThread = detach_current_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_current_thread_as_daemon,
};

static JavaVM the_vm = &invocation_functions;

JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void *arguments)
{
    return arguments != NULL && takes_arguments_of(((JavaVMInitArgs *)arguments)->version) ? JNI_OK : JNI_ERR;
}

JNIEXPORT jint JNI_CreateJavaVM(JavaVM **pvm, void **penv, void *args)
{
    *pvm = NULL;
    *penv = NULL;
    VmState absent = VM_ABSENT;
    if (!compare_and_swap(&state, &absent, VM_STARTING))
        return vm_is_shut_down() ? JNI_ERR : JNI_EEXIST;

    const JavaVMInitArgs *arguments = args;
    bool known_version = takes_arguments_of(arguments->version);
    if (!known_version || !options_configure(arguments)) {
        store_release(&state, VM_ABSENT);
        return known_version ? JNI_EINVAL : JNI_EVERSION;
    }

    Thread *self = vm_start(&the_vm);
    native_code_enter(self);
    store_release(&state, VM_RUNNING);
    *pvm = &the_vm;
    *penv = env_of_thread(self);
    return JNI_OK;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count)
{
    bool running = load_acquire(&state) == VM_RUNNING && !vm_is_shut_down();
    if (running && capacity > 0)
        vms[0] = &the_vm;
    if (count != NULL)
        *count = running;
    return JNI_OK;
}
