/* runtime/invoke/linkage.h: linking through java.lang.invoke (JVMS 5.4.3.5, 5.4.3.6).
 *
 * These only compute an answer; the caller picks one winner among racing threads and keeps it. They May GC,
 * and return NULL or false with an exception pending. */
#pragma once

#include "runtime/native_methods.h"

Object *invoke_link_method_type(Thread *self, Class *holder, unsigned index);
Object *invoke_link_method_handle(Thread *self, Class *holder, unsigned index);

/* A primitive constant comes back unboxed. */
bool invoke_link_dynamic_constant(Thread *self, Class *holder, unsigned index, Slot *value);

/* For invokedynamic, and for a call of a signature polymorphic method other than the primitives below.
 * Returns a static method of an initialised class, which the site calls with its own arguments followed by
 * `appendix`, unless that is left null. The method's class stays loaded as long as `holder` does. */
Method *invoke_link_call_site(Thread *self, Class *holder, unsigned index, Handle appendix);
Method *invoke_link_polymorphic(Thread *self, Class *holder, unsigned index, Handle appendix);

/* The same, but never linked directly: see runtime/invoke/direct/direct.h. */
Method *invoke_link_in_library(Thread *self, Class *holder, unsigned index, Handle appendix);

/* The bodies of the native methods with METHOD_INJECTED, which only linking makes. */
typedef enum InjectedBody {
    INJECTED_CONCATENATE,
    INJECTED_VARIABLE_GET,
    INJECTED_VARIABLE_SET,
    INJECTED_VARIABLE_COMPARE_AND_SET,
    INJECTED_VARIABLE_UPDATE,
    INJECTED_BODY_COUNT
} InjectedBody;

extern HIDDEN VmFunction *const invoke_injected_bodies[INJECTED_BODY_COUNT];

InjectedBody invoke_injected_body(const Method *method); /* No GC. */

/* The methods that the interpreter runs itself. Each calls the Method * in a MemberName's injected
 * `vmtarget`: invokeBasic that of receiver.form.vmentry, the others that of their last argument.
 * linkToVirtual and linkToInterface then select by the receiver. */
typedef enum HandlePrimitive {
    PRIMITIVE_NONE,
    PRIMITIVE_INVOKE_BASIC,
    PRIMITIVE_LINK_TO_STATIC,
    PRIMITIVE_LINK_TO_SPECIAL,
    PRIMITIVE_LINK_TO_VIRTUAL,
    PRIMITIVE_LINK_TO_INTERFACE,
} HandlePrimitive;

/* It goes by the holder and the name alone. So a MemberName for one of these may name any native Method
 * with METHOD_SIGNATURE_POLYMORPHIC and the descriptor wanted, and the translator gives it its body.
 * No GC. */
HandlePrimitive invoke_primitive_of(const Method *method);
