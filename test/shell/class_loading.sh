#!/bin/bash
# The options that steer the method area: its logs, its limit, its protection, and patches of the JDK.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cat >Churn.java <<'JAVA'
import java.lang.ref.WeakReference;
import java.util.*;

public class Churn extends ClassLoader {
    public static class Guest {}

    static Class<?> guest(byte[] file) {
        return new Churn().defineClass(null, file, 0, file.length);
    }

    public static void main(String[] args) throws Exception {
        byte[] file = Churn.class.getResourceAsStream("Churn$Guest.class").readAllBytes();
        WeakReference<Class<?>> first = new WeakReference<>(guest(file));
        System.gc();
        System.out.println(first.refersTo(null) ? "unloaded" : "kept");
        if (args.length == 0) return;
        List<Class<?>> live = new ArrayList<>();
        try {
            while (true) live.add(guest(file));
        } catch (OutOfMemoryError full) {
            boolean many = live.size() > 100;
            live.clear();
            System.out.println(full.getMessage());
            System.out.println(many && guest(file) != null);
        }
    }
}
JAVA
cat >Homes.java <<'JAVA'
public class Homes {
    public static void main(String[] args) throws Exception {
        for (String name : args) {
            Class<?> type = Class.forName(name);
            ClassLoader loader = type.getClassLoader();
            System.out.println(type + ", " + type.getModule().getName() + ", " + (loader == null ? null : loader.getName())
                + ", " + type.getProtectionDomain().getCodeSource() + ", " + type.getPackage()
                + ", " + type.getDeclaredMethods().length);
        }
    }
}
JAVA
jdk_tool javac -d classes Churn.java Homes.java

run "$heddle" -Xlog:class+load,class+unload -cp classes Churn
contains "the log of loading" "$out" "] java.lang.Object source: jrt:/java.base"
contains "a class from bytes" "$out" "] Churn\$Guest source: __JVM_DefineClass__"
contains "the log of unloading" "$out" "] unloading class Churn\$Guest 0x"

like_hotspot "-Xnoclassgc" -Xnoclassgc -cp classes Churn
like_hotspot "a small Metaspace fills and empties" -XX:MaxMetaspaceSize=3m -cp classes Churn fill
for mode in lock-free-reads striped one-lock; do
    run "$heddle" -XX:ClassTableProtection=$mode -cp classes Churn
    is "a class table with $mode" "$status $out$err" "0 unloaded"
done

# The VM reads all but the first class of such a package by itself.
others=(java.sql.Date java.sql.Time java.sql.Types com.sun.source.tree.{Tree,IfTree,Scope})
like_hotspot "classes of the platform and application loaders" -cp classes Homes "${others[@]}"

mkdir -p base/java/util sql/java/sql extra
echo 'package java.util; public class Stack {}' >base/java/util/Stack.java
echo 'package java.sql; public class Types { void patched() {} }' >sql/java/sql/Types.java
echo 'package extra; public class Appended {}' >extra/Appended.java
jdk_tool javac --patch-module java.base=base -d base base/java/util/Stack.java
jdk_tool javac --patch-module java.sql=sql -d sql sql/java/sql/Types.java
jdk_tool javac -d appended extra/Appended.java
jdk_tool jar --create --file base.jar -C base java
head -c 300 base.jar >damaged.jar

like_hotspot "java.base patched from a folder" --patch-module java.base=absent:base -cp classes Homes java.util.{Stack,Timer}
like_hotspot "java.base patched from a jar" --patch-module java.base=base.jar -cp classes Homes java.util.{Stack,Timer}
like_hotspot "a platform module patched" --patch-module java.sql=sql -cp classes Homes "${others[@]}"
like_hotspot "appended classes join no named module" -Xbootclasspath/a:damaged.jar:base:appended -cp classes \
    Homes java.util.Stack extra.Appended

tap_done
