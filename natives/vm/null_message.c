/* natives/vm/null_message.c: NullPointerException.getExtendedNPEMessage. */
#include "runtime/null_message.h"

#include "core/options.h"
#include "core/vm.h"
#include "gc/access.h"
#include "natives/jni_entry.h"
#include "runtime/backtrace.h"
#include "runtime/strings.h"

JNIEXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable exception)
{
    ENTER_VM(env);
    const Object *throwable = jobject_get(exception);
    const Object *backtrace = object_load_ref(self, throwable, KNOWN_OFFSET(Throwable, backtrace));
    if (!options.ShowCodeDetailsInExceptionMessages || backtrace == NULL ||
        object_load_int(self, throwable, KNOWN_OFFSET(Throwable, depth)) == 0 ||
        backtrace_hides_top(self, backtrace))
        return NULL;

    TraceFrame top = backtrace_frame(self, backtrace, 0);
    Text message = {0};
    Object *string = NULL;
    if (null_message_print(&message, top.method, top.bci))
        string = string_from_utf8(self, text_chars(&message), message.length);
    text_release(&message);
    return jni_local(self, string);
}
