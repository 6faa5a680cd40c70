#!/bin/bash
# What JNI prints or does to the process, which a Java test cannot see from inside.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

"$root/test/run-java" --compile-only "$root/test/java/jni"
flags=("-Djava.library.path=$build/test/lib/jni" -cp "$build/test/classes")
ulimit -c 0

run "$heddle" "${flags[@]}" jni.Classes abort 2>/dev/null
is "FatalError aborts" "$status" 134
contains "and prints its message and the stack" "$out" \
    $'FATAL ERROR in native method: gave up\n\tat jni.Classes.abort(Native Method)\n\tat jni.Classes.main('

run "$heddle" -verbose:jni "${flags[@]}" jni.Binding
contains "-verbose:jni reports linking by name" "$out" "[Dynamic-linking native method jni.Binding.half ... JNI]"
contains "and RegisterNatives" "$out" "[Registering JNI native method jni.Binding\$Inner.asByte]"

echo 'not a library' >libBinding.so
run "$heddle" "${flags[@]}" --enable-native-access=ALL-UNNAMED -Djava.library.path=. jni.Binding
contains "a damaged library gives UnsatisfiedLinkError" "$status $err" \
    "1 Exception in thread \"main\" java.lang.UnsatisfiedLinkError: $(pwd -P)/libBinding.so"
tap_done
