#!/bin/bash
# libjvm.so supplies all that the JDK's libraries import from a VM, and exposes nothing else.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

libjvm=$shadow/lib/server/libjvm.so
nm -D --defined-only "$libjvm" | awk '$2 != "A" { print $3 }' >exports
sed 's/@.*//' exports | sort >names
nm -Du "$jdk"/lib/*.so | grep -o -E '\b(JVM|jio)_\w+' | sort -u >imports

ok "the JDK's libraries import from the VM" grep -q JVM_DefineClass imports
is "every import is exported" "$(comm -23 imports names)" ""
is "the invocation API is exported" "$(grep ^JNI_ names | xargs)" \
    "JNI_CreateJavaVM JNI_GetCreatedJavaVMs JNI_GetDefaultJavaVMInitArgs"
is "every export has a known prefix and the JDK's version" \
    "$(grep -v -E '^(JNI|JVM|jio)_\w+@@SUNWprivate_1\.1$' exports)" ""
contains "the soname is the one libjava asks for" "$(readelf -d "$libjvm")" "soname: [libjvm.so]"
is "the stack is not executable" "$(readelf -lW "$libjvm" | awk '$1 == "GNU_STACK" { print $7 }')" RW
tap_done
