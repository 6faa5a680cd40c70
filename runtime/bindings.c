/* runtime/bindings.c: the table of methods whose body is in the VM, found by name at a method's first call.
 */
#include "runtime/bindings.h"

#include "core/vm.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/intrinsics/intrinsics.h"
#include "runtime/invoke/linkage.h"
#include "runtime/invoke/state.h"

Binding bindings[MOST_BINDINGS];
Slot (*call_jni_hook)(Thread *self, Method *method, Slot *arguments);
const struct NativeCall *(*describe_call_hook)(Thread *self, const Method *method, const Object *entry_point);

/* The bodies of injected methods come first, and are not found by name. */
#define FIRST_INJECTED 1

static uint16_t binding_count = FIRST_INJECTED + INJECTED_BODY_COUNT;
static uint16_t by_name[2 * MOST_BINDINGS]; /* Open addressing. */

static size_t first_place(const char *name)
{
    uint32_t hash = 0;
    while (*name != '\0')
        hash = hash * 31 + (uint8_t)*name++;
    return (hash * 0x9e3779b1U >> 16) % COUNT_OF(by_name);
}

static bool names_same_method(const Binding *one, const Binding *other)
{
    return strcmp(one->name, other->name) == 0 && strcmp(one->holder, other->holder) == 0 &&
           strcmp(one->descriptor, other->descriptor) == 0;
}

/* An intrinsic may have put a shortcut in front of one of the natives' functions. */
static void add_binding(Binding binding)
{
    vm_check(binding_count < MOST_BINDINGS);
    size_t place = first_place(binding.name);
    for (; by_name[place] != 0; place = (place + 1) % COUNT_OF(by_name)) {
        Binding *earlier = &bindings[by_name[place]];
        if (earlier->shortcut != NULL && earlier->function == NULL && names_same_method(earlier, &binding)) {
            earlier->function = binding.function;
            return;
        }
    }
    by_name[place] = binding_count;
    bindings[binding_count++] = binding;
}

void native_methods_install(const NativeHooks *hooks)
{
    interpreter_prepare();
    call_jni_hook = hooks->call_jni;
    describe_call_hook = hooks->describe_call;
    for (unsigned body = 0; body < INJECTED_BODY_COUNT; body++)
        bindings[FIRST_INJECTED + body] =
            (Binding){.name = "injected", .function = invoke_injected_bodies[body]};
    const Binding *const intrinsics[] = {
        core_intrinsics,   math_intrinsics,   text_intrinsics,   array_intrinsics,   big_integer_intrinsics,
        digest_intrinsics, hash_intrinsics,   memory_intrinsics, sorting_intrinsics,
#ifdef HAVE_X86_64_ASSEMBLY
        aes_intrinsics,    base64_intrinsics, chacha_intrinsics, crc_intrinsics,     ghash_intrinsics,
#endif
    };
    for (size_t list = 0; list < COUNT_OF(intrinsics); list++) {
        for (const Binding *binding = intrinsics[list]; binding->name != NULL; binding++)
            add_binding(*binding);
    }
    for (const VmMethod *const *list = hooks->vm_methods; *list != NULL; list++) {
        for (const VmMethod *method = *list; method->name != NULL; method++)
            add_binding((Binding){method->holder, method->name, method->descriptor,
                                  .function = method->function, .trampoline = method->trampoline});
    }
}

static bool matches(const Binding *binding, const Method *method)
{
    return strcmp(binding->name, method->name->text) == 0 && method->holder->space == vm->boot_space &&
           strcmp(binding->holder, method->holder->name->text) == 0 &&
           strcmp(binding->descriptor, method->descriptor->text) == 0;
}

uint16_t binding_find(const Method *method)
{
    if ((method->traits & METHOD_INJECTED) != 0)
        return method->bytecode == NULL ? FIRST_INJECTED + invoke_injected_body(method) : 0;
    size_t place = first_place(method->name->text);
    while (by_name[place] != 0 && !matches(&bindings[by_name[place]], method))
        place = (place + 1) % COUNT_OF(by_name);
    return by_name[place];
}

Method *binding_replaced_method(Method *method)
{
    Method *known = invoke_cache_find(method, method);
    if (known != NULL)
        return known;
    Method copy = *method;
    copy.code = NULL;
    copy.profile = NULL;
    copy.machine_entry = 0;
    copy.vtable_index = NO_VTABLE_INDEX;
    copy.traits |= METHOD_INJECTED;
    known = invoke_cache_record(method, method, &copy, sizeof copy);
    fetch_or(&method->traits, METHOD_HIDDEN);
    return known;
}
