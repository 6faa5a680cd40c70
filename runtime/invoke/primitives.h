/* runtime/invoke/primitives.h: native methods that are made for one descriptor, outside any class file. */
#pragma once

#include "runtime/invoke/linkage.h"

/* One that neither stack traces nor getCallerClass see. */
Method hidden_native_method(Class *holder, const Symbol *name, const Symbol *descriptor, uint16_t access);

/* Whether it is MethodHandle.linkToNative. Unlike the other linkTo methods, that has an ordinary native body:
 * NativeHooks.call_jni makes the downcall. */
bool invoke_is_downcall(const Method *method);

/* The one Method that stands for invokeBasic or a linkTo method with a descriptor of basic types. No GC. */
Method *invoke_primitive_method(const Method *declared, const Symbol *descriptor);
