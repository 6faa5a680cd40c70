/* natives/vm/unavailable.c: exports that nothing calls on Heddle. The JDK's libraries are linked with
 * BIND_NOW, so one missing name would keep a whole library from loading. Each throws an error that
 * names it. */
#include "natives/jni_entry.h"

static jobject throw_unavailable(const char *name)
{
    Thread *caller = thread_of_this_os_thread();
    if (caller == NULL)
        vm_fatal("%s is not implemented by Heddle", name);
    ENTER_VM_WITH_EXCEPTION(env_of_thread(caller));
    throw_new(self, ERROR_UnsupportedOperationException, "%s is not implemented by Heddle", name);
    return NULL;
}

#define UNAVAILABLE(name)                       \
    JNIEXPORT jobject JVM_##name(void)          \
    {                                           \
        return throw_unavailable("JVM_" #name); \
    }

/* For libverify, the JDK's verifier of old class files. Heddle has its own. */
UNAVAILABLE(GetCPClassNameUTF)
UNAVAILABLE(GetCPFieldClassNameUTF)
UNAVAILABLE(GetCPFieldModifiers)
UNAVAILABLE(GetCPFieldNameUTF)
UNAVAILABLE(GetCPFieldSignatureUTF)
UNAVAILABLE(GetCPMethodClassNameUTF)
UNAVAILABLE(GetCPMethodModifiers)
UNAVAILABLE(GetCPMethodNameUTF)
UNAVAILABLE(GetCPMethodSignatureUTF)
UNAVAILABLE(GetClassCPEntriesCount)
UNAVAILABLE(GetClassCPTypes)
UNAVAILABLE(GetClassFieldsCount)
UNAVAILABLE(GetClassMethodsCount)
UNAVAILABLE(GetClassNameUTF)
UNAVAILABLE(GetFieldIxModifiers)
UNAVAILABLE(GetMethodIxArgsSize)
UNAVAILABLE(GetMethodIxByteCode)
UNAVAILABLE(GetMethodIxByteCodeLength)
UNAVAILABLE(GetMethodIxExceptionIndexes)
UNAVAILABLE(GetMethodIxExceptionTableEntry)
UNAVAILABLE(GetMethodIxExceptionTableLength)
UNAVAILABLE(GetMethodIxExceptionsCount)
UNAVAILABLE(GetMethodIxLocalsCount)
UNAVAILABLE(GetMethodIxMaxStack)
UNAVAILABLE(GetMethodIxModifiers)
UNAVAILABLE(GetMethodIxNameUTF)
UNAVAILABLE(GetMethodIxSignatureUTF)
UNAVAILABLE(IsConstructorIx)
UNAVAILABLE(IsSameClassPackage)
UNAVAILABLE(IsVMGeneratedMethodIx)
UNAVAILABLE(ReleaseUTF)

/* libjava passes these calls on from methods that Heddle binds itself. */
UNAVAILABLE(CallStackWalk)
UNAVAILABLE(CurrentCarrierThread)
UNAVAILABLE(ExpandStackFrameInfo)
UNAVAILABLE(FindScopedValueBindings)
UNAVAILABLE(MoreStackWalk)
UNAVAILABLE(RegisterContinuationMethods)
UNAVAILABLE(ScopedValueCache)
UNAVAILABLE(SetCurrentThread)
UNAVAILABLE(SetScopedValueCache)
UNAVAILABLE(SetStackWalkContinuation)
UNAVAILABLE(TakeVirtualThreadListToUnblock)
UNAVAILABLE(VirtualThreadDisableSuspend)
UNAVAILABLE(VirtualThreadEnd)
UNAVAILABLE(VirtualThreadHideFrames)
UNAVAILABLE(VirtualThreadMount)
UNAVAILABLE(VirtualThreadPinnedEvent)
UNAVAILABLE(VirtualThreadStart)
UNAVAILABLE(VirtualThreadUnmount)

/* For libinstrument, which is an agent. */
UNAVAILABLE(PrintWarningAtDynamicAgentLoad)
