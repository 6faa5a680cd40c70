/* natives/foreign/upcall.c: C function pointers that call a method handle. */
#include "natives/foreign/upcall.h"

#include "core/lock.h"
#include "core/output.h"
#include "core/scratch.h"
#include "gc/access.h"
#include "natives/jni/functions.h"
#include "natives/jni/globals.h"
#include "natives/natives.h"
#include "natives/vm/exit.h"
#include "runtime/calls.h"
#include "runtime/invoke/member_name.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_BUFFER_BYTES (RESULT_REAL_REGISTERS * 16)

/* With less Java stack than this, the library would exit without having printed the exception. */
#define ROOM_TO_REPORT (12 * 1024)

/* Owner: the arena that it was made in. */
struct Upcall {
    void *function;       /* The key in `upcalls`. */
    ffi_closure *closure; /* NULL if the function is one of upcall_entries.c. */
    Handle target;        /* A global reference to a handle that takes the pieces and returns a primitive. */
    Signature signature;
};

/* A tree of every Upcall. Guarded by LOCK_NATIVE_BINDINGS. */
static void *upcalls;

static int compare_functions(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)((const Upcall *)a)->function,
              second = (uintptr_t)((const Upcall *)b)->function;
    return (first > second) - (first < second);
}

/* C code cannot be told of a failure, so the library ends the process on an exception, and so does this. */
static __attribute__((noreturn)) COLD void give_up(const char *reason)
{
    output_printf(stderr, "An upcall from C failed: %s\n", reason);
    vm_exit_process(EXIT_FAILURE);
}

/* ---- Threads that C started. One stays attached from its first upcall until it ends. */

static pthread_key_t attached_by_upcall;

static void detach(void *java_vm)
{
    (*(JavaVM *)java_vm)->DetachCurrentThread(java_vm);
}

static void create_key(void)
{
    pthread_key_create(&attached_by_upcall, detach);
}

static COLD Thread *attach(void)
{
    static pthread_once_t key_created = PTHREAD_ONCE_INIT;
    pthread_once(&key_created, create_key);
    JavaVM *java_vm = jni_java_vm();
    void *env;
    if ((*java_vm)->AttachCurrentThreadAsDaemon(java_vm, &env, NULL) != JNI_OK) {
        while (vm_is_shut_down()) /* It stops like every other thread, and leaves the exit status alone. */
            pause();
        give_up("its thread could not be attached");
    }
    pthread_setspecific(attached_by_upcall, (void *)java_vm);
    return thread_of_env(env);
}

/* ---- Calling */

/* May GC. */
static Slot call_target(Thread *self, const Upcall *upcall, const Word *words)
{
    const Signature *signature = &upcall->signature;
    if (unlikely(self->frame != NULL && (char *)self->frame - self->stack_low < ROOM_TO_REPORT))
        give_up("java.lang.StackOverflowError");
    Argument arguments[1 + MOST_PIECES];
    arguments[0].l = upcall->target;
    for (unsigned i = 0; i < signature->call.piece_count; i++)
        arguments[1 + i].j = words[signature->call.places[i]].integer;

    const Object *form = object_load_ref(self, handle_get(upcall->target), KNOWN_OFFSET(MethodHandle, form));
    Method *entry = member_name_target(self, object_load_ref(self, form, KNOWN_OFFSET(LambdaForm, vmentry)));
    Slot result = call_method(self, entry, arguments);
    if (unlikely(error_pending(self))) {
        Text name = {0};
        class_print_name(&name, object_class(exception_take(self)));
        give_up(text_chars(&name));
    }
    return result;
}

Slot upcall_run(const Upcall *upcall, const Word *words)
{
    Thread *caller = thread_of_this_os_thread() ?: attach();
    if (unlikely(!safe_state_is_current(caller)))
        give_up("a critical function must not call Java");
    ENTER_VM(env_of_thread(caller));
    return call_target(self, upcall, words);
}

static void enter_through_libffi(ffi_cif *interface, void *result, void **values, void *context)
{
    const Upcall *upcall = context;
    const Signature *signature = &upcall->signature;
    _Alignas(16) char buffer[MOST_BUFFER_BYTES] = {0};
    Word words[PLACE_LIMIT];
    for (unsigned i = 0; i < interface->nargs; i++)
        memcpy(&words[signature->argument_places[i]], values[i], sizeof(Word));
    words[PLACE_RESULT_BUFFER].address = buffer;
    words[PLACE_SPECIAL].address = result;

    Slot value = upcall_run(upcall, words);
    if (signature->call.result_count == 1) {
        memcpy(result, &value, sizeof(Word));
        return;
    }
    for (unsigned i = 0; i < signature->call.result_count; i++)
        memcpy((Word *)result + signature->call.results[i].word,
               buffer + signature->call.results[i].buffer_offset, sizeof(Word));
}

/* ---- UpcallLinker and UpcallStubs */

static void upcall_free(Upcall *upcall)
{
    if (upcall->closure != NULL)
        ffi_closure_free(upcall->closure);
    lock_acquire(LOCK_NATIVE_BINDINGS);
    upcall_entry_give_back(upcall);
    lock_release(LOCK_NATIVE_BINDINGS);
    jni_global_delete(upcall->target);
    signature_release(&upcall->signature);
    free(upcall);
}

static bool upcall_find_function(Upcall *upcall)
{
    lock_acquire(LOCK_NATIVE_BINDINGS);
    upcall->function = upcall_entry_take(upcall, &upcall->signature);
    lock_release(LOCK_NATIVE_BINDINGS);
    if (upcall->function != NULL)
        return true;
    upcall->closure = ffi_closure_alloc(sizeof(ffi_closure), &upcall->function);
    return upcall->closure != NULL &&
           ffi_prep_closure_loc(upcall->closure, &upcall->signature.interface, enter_through_libffi, upcall,
                                upcall->function) == FFI_OK;
}

static bool upcall_register(Upcall *upcall)
{
    lock_acquire(LOCK_NATIVE_BINDINGS);
    bool added = tsearch(upcall, &upcalls, compare_functions) != NULL;
    lock_release(LOCK_NATIVE_BINDINGS);
    return added;
}

static Slot make_upcall(Thread *self, Slot *arguments)
{
    enum { TARGET, ABI, REGISTERS };
    const Object *registers = object_argument(arguments, REGISTERS);
    Upcall *upcall = native_allocate(sizeof(Upcall));
    signature_create(self, &upcall->signature,
                     object_load_ref(self, registers, KNOWN_OFFSET(CallRegs, argRegs)),
                     object_load_ref(self, registers, KNOWN_OFFSET(CallRegs, retRegs)));
    upcall->target = jni_global_new(object_argument(arguments, TARGET));
    if (upcall_find_function(upcall) && upcall_register(upcall))
        return slot_of_long((intptr_t)upcall->function);
    upcall_free(upcall);
    throw_new(self, ERROR_OutOfMemoryError, "Failed to allocate upcall stub");
    return NO_VALUE;
}

static Slot free_upcall(Thread *self, Slot *arguments)
{
    Upcall key = {.function = (void *)(intptr_t)ARGUMENT(arguments, 0).j};
    lock_acquire(LOCK_NATIVE_BINDINGS);
    Upcall **node = (Upcall **)tfind(&key, &upcalls, compare_functions),
           *upcall = node == NULL ? NULL : *node;
    tdelete(&key, &upcalls, compare_functions);
    lock_release(LOCK_NATIVE_BINDINGS);
    if (upcall != NULL)
        upcall_free(upcall);
    return slot_of_int(upcall != NULL);
}

const VmMethod upcall_methods[] = {
    {FOREIGN_ABI "UpcallLinker", "registerNatives", "()V", natives_are_bound, NULL},
    {FOREIGN_ABI "UpcallLinker", "makeUpcallStub",
     "(Ljava/lang/invoke/MethodHandle;L" FOREIGN_ABI "ABIDescriptor;L" FOREIGN_ABI
     "UpcallLinker$CallRegs;ZJ)J",
     make_upcall, NULL},
    {FOREIGN_ABI "UpcallStubs", "registerNatives", "()V", natives_are_bound, NULL},
    {FOREIGN_ABI "UpcallStubs", "freeUpcallStub0", "(J)Z", free_upcall, NULL},
    {0},
};
