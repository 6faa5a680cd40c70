/* natives/invoke/method_handle_natives.c: what java.lang.invoke asks of the VM.
 *
 * Two natives stay unbound, because nothing reaches them: the library never lists members through getMembers,
 * and it needs copyOutBootstrapArguments only if the VM withholds static arguments. */
#include "natives/natives.h"
#include "natives/reflect/members.h"
#include "natives/unsafe/field_places.h"
#include "runtime/boxing.h"
#include "runtime/fill.h"
#include "runtime/invoke/member_name.h"

/* Lookup.UNCONDITIONAL, which only the public lookup has. */
#define LOOKUP_UNCONDITIONAL 0x20

/* From a Method, Constructor or Field. The library fills in the name and the type. */
static Slot init(Thread *self, Slot *arguments)
{
    Object *member = object_argument(arguments, 0);
    const Object *reflected = object_argument(arguments, 1);
    if (object_class(reflected) == LOADED_CLASS(ReflectField)) {
        member_name_set_field(self, member, reflect_field_of(self, reflected), false);
        return NO_VALUE;
    }

    /* A signature polymorphic method has no one type, and the library expects it to be left alone. */
    const Method *method = reflect_method_of(self, reflected);
    if ((method->traits & METHOD_SIGNATURE_POLYMORPHIC) == 0)
        member_name_set_method(self, member, method);
    return NO_VALUE;
}

static Slot expand(Thread *self, Slot *arguments)
{
    member_name_expand(self, handle_argument(arguments, 0));
    return NO_VALUE;
}

static Slot resolve(Thread *self, Slot *arguments)
{
    const Object *caller_mirror = object_argument(arguments, 1);
    Class *caller = caller_mirror == NULL ? NULL : mirror_class(caller_mirror);
    bool public_lookup = (ARGUMENT(arguments, 2).i & LOOKUP_UNCONDITIONAL) != 0;
    bool speculative = ARGUMENT(arguments, 3).i != 0;
    bool found = member_name_resolve(self, handle_argument(arguments, 0), caller, public_lookup, speculative);
    return found ? ARGUMENT(arguments, 0) : NO_VALUE;
}

/* For the library's assertions: {index, target}, where only fields and selected calls have an index. */
static Slot get_member_vm_info(Thread *self, Slot *arguments)
{
    ROOT_SCOPE(self);
    Handle target = handle_argument(arguments, 0);
    ReferenceKind kind = member_name_kind(self, handle_get(target));
    int64_t index = -1;
    if (kind <= REF_PUT_STATIC) {
        const Field *field = member_name_target(self, handle_get(target));
        index = field->offset;
        target = handle_of_mirror(field->holder);
    } else if (kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE) {
        const Method *method = member_name_target(self, handle_get(target));
        index = MAX_OF(method->vtable_index, 0);
    }
    Handle info = roots_push(self, known_array_new(self, KNOWN_Object, 2));
    bool filled = fill_element(self, info, 1, handle_get(target)) &&
                  fill_element(self, info, 0, box_value(self, TYPE_LONG, slot_of_long(index)));
    return filled ? slot_of_object(handle_get(info)) : NO_VALUE;
}

/* Every call through a site reads its target afresh, so there is no code to invalidate. */
static Slot set_call_site_target(Thread *self, Slot *arguments)
{
    access_store(self, object_argument(arguments, 0), KNOWN_OFFSET(CallSite, target), TYPE_REFERENCE,
                 ACCESS_VOLATILE, ARGUMENT(arguments, 1));
    return NO_VALUE;
}

/* Reflection and JNI can name these methods, but only a call site can give them a type. */
static Slot refuse_reflective_call(Thread *self, Slot *arguments)
{
    throw_new(self, ERROR_UnsupportedOperationException,
              "MethodHandle.invoke cannot be invoked reflectively");
    return NO_VALUE;
}

static Slot refuse_reflective_exact_call(Thread *self, Slot *arguments)
{
    throw_new(self, ERROR_UnsupportedOperationException,
              "MethodHandle.invokeExact cannot be invoked reflectively");
    return NO_VALUE;
}

#define NATIVES "java/lang/invoke/MethodHandleNatives"
#define METHOD_HANDLE "java/lang/invoke/MethodHandle"
#define MEMBER "Ljava/lang/invoke/MemberName;"
#define OBJECT "Ljava/lang/Object;"
#define SET_TARGET "(Ljava/lang/invoke/CallSite;L" METHOD_HANDLE ";)V"

const VmMethod invoke_methods[] = {
    {NATIVES, "registerNatives", "()V", natives_are_bound, NULL},
    {NATIVES, "init", "(" MEMBER OBJECT ")V", init, NULL},
    {NATIVES, "expand", "(" MEMBER ")V", expand, NULL},
    {NATIVES, "resolve", "(" MEMBER "Ljava/lang/Class;IZ)" MEMBER, resolve, NULL},
    {NATIVES, "objectFieldOffset", "(" MEMBER ")J", field_place_object_offset, NULL},
    {NATIVES, "staticFieldOffset", "(" MEMBER ")J", field_place_static_offset, NULL},
    {NATIVES, "staticFieldBase", "(" MEMBER ")" OBJECT, field_place_static_base, NULL},
    {NATIVES, "getMemberVMInfo", "(" MEMBER ")" OBJECT, get_member_vm_info, NULL},
    {NATIVES, "setCallSiteTargetNormal", SET_TARGET, set_call_site_target, NULL},
    {NATIVES, "setCallSiteTargetVolatile", SET_TARGET, set_call_site_target, NULL},
    {NATIVES, "clearCallSiteContext", "(L" NATIVES "$CallSiteContext;)V", nothing_to_do, NULL},
    {NATIVES, "getNamedCon", "(I[" OBJECT ")I", nothing_to_do, NULL},
    {METHOD_HANDLE, "invoke", "([" OBJECT ")" OBJECT, refuse_reflective_call, NULL},
    {METHOD_HANDLE, "invokeExact", "([" OBJECT ")" OBJECT, refuse_reflective_exact_call, NULL},
    {0},
};
