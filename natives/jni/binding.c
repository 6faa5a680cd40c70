/* natives/jni/binding.c: binding native methods to C functions, by name or by RegisterNatives. */
#include "natives/jni/binding.h"

#include "core/lock.h"
#include "core/log.h"
#include "core/options.h"
#include "loader/modules.h"
#include "natives/jni/functions.h"
#include "natives/jni/mangle.h"
#include "natives/jni/native_call.h"
#include "natives/natives.h"
#include "runtime/calls.h"
#include "runtime/strings.h"

#include <dlfcn.h>
#include <stdlib.h>

JniBinding *jni_bindings[BINDING_LIMIT];

static uint32_t last_index;
static VECTOR(uint32_t) free_indexes;
static void *libjava;

bool jni_open_libjava(Text *problem)
{
    Text path = {0};
    text_printf(&path, "%s/lib/libjava.so", options.java_home);
    libjava = dlopen(text_chars(&path), RTLD_LAZY);
    text_release(&path);
    if (libjava == NULL)
        text_printf(problem, "Unable to load native library: %s", dlerror());
    return libjava != NULL;
}

static ffi_type *ffi_type_of(JavaType type)
{
    static ffi_type *const types[TYPE_LIMIT] = {
        [TYPE_BOOLEAN] = &ffi_type_uint8,     [TYPE_CHAR] = &ffi_type_uint16,
        [TYPE_FLOAT] = &ffi_type_float,       [TYPE_DOUBLE] = &ffi_type_double,
        [TYPE_BYTE] = &ffi_type_sint8,        [TYPE_SHORT] = &ffi_type_sint16,
        [TYPE_INT] = &ffi_type_sint32,        [TYPE_LONG] = &ffi_type_sint64,
        [TYPE_REFERENCE] = &ffi_type_pointer, [TYPE_VOID] = &ffi_type_void,
    };
    return types[type];
}

static bool is_floating(JavaType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

static void describe_call(JniBinding *binding)
{
    JavaType result = binding->method->result_type;
    NativeCall *call = &binding->call;
    *call = (NativeCall){
        .jni_function = &binding->function,
        .piece_count = 1U + binding->parameter_count,
        .places = native_allocate((1U + binding->parameter_count) * sizeof(uint16_t)),
        .result_count = result != TYPE_VOID,
        .integer_results = result != TYPE_VOID && !is_floating(result),
        .result_type = result,
        .finish = result == TYPE_REFERENCE ? native_call_finish_with_reference : native_call_finish,
    };
    for (unsigned i = 0, integers = 1, reals = 0; i < call->piece_count; i++) {
        bool is_real = i > 0 && is_floating(binding->parameter_types[i - 1]);
        if (is_real ? reals == REAL_REGISTERS : integers == INTEGER_REGISTERS)
            call->places[i] = PLACE_STACK + call->stack_words++;
        else
            call->places[i] = is_real ? PLACE_REALS + reals++ : PLACE_INTEGERS + integers++;
    }
}

static JniBinding *binding_new(const Method *method)
{
    JniBinding *binding = native_allocate(sizeof(JniBinding) + method->argument_slots);
    ffi_type **types = native_allocate((method->argument_slots + 2U) * sizeof(ffi_type *));
    binding->method = method;
    binding->ffi_types = types;
    types[0] = types[1] = &ffi_type_pointer;
    for (const char *at = method->descriptor->text + 1; *at != ')'; at = descriptor_skip(at)) {
        JavaType type = type_of_letter(*at);
        types[2 + binding->parameter_count] = ffi_type_of(type);
        binding->parameter_types[binding->parameter_count++] = type;
    }
    ffi_status status = ffi_prep_cif(&binding->interface, FFI_DEFAULT_ABI, 2U + binding->parameter_count,
                                     ffi_type_of(method->result_type), types);
    vm_check(status == FFI_OK);
    describe_call(binding);
    return binding;
}

/* Returns 0 if the table is full. */
static uint32_t take_index(void)
{
    if (free_indexes.count > 0)
        return free_indexes.items[--free_indexes.count];
    return last_index + 1 < BINDING_LIMIT ? ++last_index : 0;
}

/* Returns false with an exception pending. No GC. */
static bool bind_function(Thread *self, Method *method, void *function)
{
    lock_acquire(LOCK_NATIVE_BINDINGS);
    JniBinding *binding = jni_binding_of(method);
    uint32_t index = binding == NULL ? take_index() : 0;
    if (index != 0) {
        binding = binding_new(method);
        store_release(&jni_bindings[index], binding);
        store_release(&method->native_binding, index);
    }
    if (binding != NULL)
        store_release(&binding->function, function);
    lock_release(LOCK_NATIVE_BINDINGS);

    if (binding == NULL)
        throw_new(self, ERROR_OutOfMemoryError, "more than %d native methods are bound", BINDING_LIMIT - 1);
    return binding != NULL;
}

void natives_class_unloading(Class *klass)
{
    for (const Method *method = klass->methods; method < klass->methods + klass->method_count; method++) {
        JniBinding *binding = jni_binding_of(method);
        if (binding == NULL)
            continue;
        jni_bindings[method->native_binding] = NULL;
        vector_push(&free_indexes, method->native_binding);
        free(binding->call.places);
        free(binding->ffi_types);
        free(binding);
    }
}

static void log_binding(const char *action, const Method *method, const char *ending)
{
    if (!log_enabled(LOG_JNI_RESOLVE, LEVEL_DEBUG))
        return;
    Text holder = {0};
    class_print_name(&holder, method->holder);
    log_write(LOG_JNI_RESOLVE, LEVEL_DEBUG, "[%s native method %s.%s%s]", action, text_chars(&holder),
              method->name->text, ending);
    text_release(&holder);
}

/* Throws `kind` with the method's signature, in quotes, between two texts. */
static COLD void throw_about(Thread *self, ErrorKind kind, const char *before, const Method *method,
                             const char *after)
{
    Text signature = {0};
    method_print(&signature, method);
    throw_new(self, kind, "%s'%s'%s", before, text_chars(&signature), after);
    text_release(&signature);
}

/* Asks the libraries that the class's loader has loaded. May GC. */
static void *find_in_loader(Thread *self, const Method *method, const char *name)
{
    ROOT_SCOPE(self);
    Argument loader = {.l = roots_push(self, class_loader_object(method->holder))};
    Argument entry = {.l = roots_push(self, string_from_c(self, name))};
    Slot address = NO_VALUE;
    if (!error_pending(self) && JDK_RESTRICTS_JNI) {
        Argument arguments[] = {loader,
                                {.l = handle_of_mirror(method->holder)},
                                entry,
                                {.l = roots_push(self, string_from_c(self, method->name->text))}};
        if (!error_pending(self))
            address = call_static_named(
                self, "java/lang/ClassLoader", "findNative",
                "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J", arguments);
    } else if (!error_pending(self)) {
        address =
            call_static_named(self, "java/lang/ClassLoader", "findNative",
                              "(Ljava/lang/ClassLoader;Ljava/lang/String;)J", (Argument[]){loader, entry});
    }
    return error_pending(self) ? NULL : (void *)(intptr_t)address.j;
}

/* libjava comes first, with both names, because ClassLoader.findNative cannot run early in start-up. May GC.
 */
static void *find_function(Thread *self, const Method *method)
{
    Text names[2] = {{0}};
    void *function = NULL;
    size_t count = 0;
    while (count < COUNT_OF(names) && mangle_method(&names[count], method, count == 1))
        count++;
    if (method->holder->space->loader == loader_boot()) {
        for (size_t i = 0; i < count && function == NULL; i++)
            function = dlsym(libjava, text_chars(&names[i]));
    }
    for (size_t i = 0; i < count && function == NULL && !error_pending(self); i++)
        function = find_in_loader(self, method, text_chars(&names[i]));
    text_release(&names[0]);
    text_release(&names[1]);
    return function;
}

void *jni_binding_link(Thread *self, Method *method)
{
    void *function = find_function(self, method);
    if (function == NULL) {
        if (!error_pending(self))
            throw_about(self, ERROR_UnsatisfiedLinkError, "", method, "");
        return NULL;
    }
    log_binding("Dynamic-linking", method, " ... JNI");
    return bind_function(self, method, function) ? function : NULL;
}

static bool register_native(Thread *self, const Class *klass, const JNINativeMethod *entry)
{
    const Symbol *name = jni_find_symbol(entry->name);
    const Symbol *descriptor = jni_find_symbol(entry->signature);
    if (name == NULL || descriptor == NULL) {
        Text holder = {0};
        class_print_name(&holder, klass);
        throw_new(self, ERROR_NoSuchMethodError, "Method %s.%s%s not found", text_chars(&holder), entry->name,
                  entry->signature);
        text_release(&holder);
        return false;
    }

    Method *method = class_declared_method(klass, name, descriptor);
    for (const Class *holder = klass->super; holder != NULL && method == NULL; holder = holder->super)
        method = class_declared_method(holder, name, descriptor);
    if (method == NULL) {
        Text signature = {0};
        if (descriptor->text[0] == '(')
            descriptor_print_method(&signature, klass->name->text, name->text, descriptor->text);
        throw_new(self, ERROR_NoSuchMethodError, "Method '%s' name or signature does not match",
                  text_chars(&signature));
        text_release(&signature);
        return false;
    }
    if ((method->access & ACC_NATIVE) == 0) {
        throw_about(self, ERROR_NoSuchMethodError, "Method ", method, " is not declared as native");
        return false;
    }
    log_binding("Registering JNI", method, "");
    return bind_function(self, method, entry->fnPtr);
}

static jint register_natives(JNIEnv *env, jclass klass, const JNINativeMethod *entries, jint count)
{
    ENTER_VM(env);
    for (jint i = 0; i < count; i++) {
        if (!register_native(self, class_of_jclass(klass), &entries[i]))
            return JNI_ERR;
    }
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass reference)
{
    ENTER_VM(env);
    const Class *klass = class_of_jclass(reference);
    for (unsigned i = 0; i < klass->method_count; i++) {
        JniBinding *binding = jni_binding_of(&klass->methods[i]);
        if (binding != NULL)
            store_release(&binding->function, NULL);
    }
    return JNI_OK;
}

void jni_install_binding(JniFunctions *table)
{
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
