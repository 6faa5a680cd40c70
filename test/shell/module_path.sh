#!/bin/bash
# Named modules run from the module path, and the module options change what they may reach.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

mkdir -p src/app/app src/lib/{api,hidden} patch/hidden
echo 'module app { requires lib; uses api.Greeter; }' >src/app/module-info.java
echo 'module lib { exports api; provides api.Greeter with hidden.English; }' >src/lib/module-info.java
echo 'package api; public interface Greeter { String greet(); }' >src/lib/api/Greeter.java
greeter_class() {
    echo "package hidden; public class English implements api.Greeter {"
    echo "    private static int secret = 7; public String greet() { return \"$1\"; } }"
}
greeter_class hello >src/lib/hidden/English.java
greeter_class patched >patch/hidden/English.java
cat >src/app/app/Main.java <<'JAVA'
package app;

import java.util.concurrent.Callable;

public class Main {
    static void attempt(Callable<Object> code) {
        try {
            System.out.println(code.call());
        } catch (Throwable thrown) {
            System.out.println(thrown.toString().replaceAll(" ?@(0x)?[0-9a-f]{4,}", "") + " at " + thrown.getStackTrace()[0]);
        }
    }

    public static void main(String[] args) {
        System.out.println(Main.class.getModule().getName() + " " + ModuleLayer.boot().findModule("java.sql").isPresent());
        attempt(() -> java.util.ServiceLoader.load(api.Greeter.class).findFirst().get().greet());
        attempt(() -> new hidden.English().greet());
        attempt(() -> hidden.English.class.getDeclaredField("secret").trySetAccessible());
    }
}
JAVA
jdk_tool javac -d "my modules" --module-source-path src --module app,lib --module-version 1.2 --add-exports lib/hidden=app
jdk_tool javac -d patched -cp "my modules/lib" patch/hidden/English.java
mkdir jars
jdk_tool jar --create --file jars/app.jar --main-class app.Main -C "my modules/app" .
jdk_tool jar --create --file jars/lib.jar -C "my modules/lib" .

run "$heddle" -p "my modules" -m app/app.Main
contains "a service is found" "$out" $'\nhello\n'
like_hotspot "folders" -p "my modules" -m app/app.Main
like_hotspot "jars, with the main class in the descriptor" --module-path jars --module app
like_hotspot "--add-exports" -p jars --add-exports lib/hidden=app -m app
like_hotspot "--add-opens" -p jars --add-opens lib/hidden=app -m app
like_hotspot "--patch-module" -p jars --patch-module lib=patched -m app
like_hotspot "--limit-modules" -p jars --limit-modules app -m app
like_hotspot "--add-modules beside the class path" -p jars/lib.jar --add-modules lib -cp jars/app.jar app.Main
like_hotspot "--describe-module" -p jars --describe-module lib
like_hotspot "--list-modules" --limit-modules java.sql --list-modules
like_hotspot "an unknown module" -p jars -m absent/app.Main
like_hotspot "a missing dependency" -p jars/app.jar -m app
like_hotspot "an unknown main class" -p jars -m app/app.Absent
tap_done
