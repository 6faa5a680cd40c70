#!/bin/bash
# Programs run from every kind of jar, on the class path and on the boot class path.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

mkdir -p app lib newer
cat >app/Main.java <<'JAVA'
package app;

public class Main {
    public static void main(String[] args) throws Exception {
        System.out.print(lib.Version.name() + " " + Main.class.getPackage().getImplementationVersion() + " ");
        System.out.println(new String(ClassLoader.getSystemResourceAsStream("app/note.txt").readAllBytes()));
    }
}
JAVA
version_class() {
    echo "package lib; public class Version { public static String name() { return \"$1\"; } }"
}
version_class base >lib/Version.java
version_class newer >newer/Version.java
jdk_tool javac -d classes --release 11 app/Main.java lib/Version.java
jdk_tool javac -d classes11 --release 11 newer/Version.java
printf note >classes/app/note.txt

# prints NAME EXPECTED ARGUMENT...
prints() {
    run "$heddle" "${@:3}"
    is "$1" "$status $out$err" "0 $2"
}

jdk_tool jar --create --file deflated.jar --main-class app.Main -C classes .
jdk_tool jar --create --file stored.jar --main-class app.Main --no-compress -C classes .
{ echo '#!/bin/sh' && cat stored.jar; } >prefixed.jar

# More than 65,535 entries need the zip64 format.
cat >Crowd.java <<'JAVA'
import java.io.*;
import java.util.zip.*;

public class Crowd {
    public static void main(String[] args) throws Exception {
        try (ZipFile from = new ZipFile("stored.jar");
             ZipOutputStream to = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream("zip64.jar")))) {
            for (int i = 0; i < 66_000; i++) to.putNextEntry(new ZipEntry("filler/" + i));
            for (ZipEntry entry : java.util.Collections.list(from.entries())) {
                to.putNextEntry(new ZipEntry(entry.getName()));
                from.getInputStream(entry).transferTo(to);
            }
            to.setComment("with a comment");
        }
    }
}
JAVA
"$hotspot" Crowd.java

for kind in deflated stored prefixed zip64; do
    prints "-jar, $kind" "base null note" -jar $kind.jar
    prints "boot class path, $kind" "base null note" -Xbootclasspath/a:$kind.jar app.Main
done

printf 'Multi-Release: true\r\n' >manifest
jdk_tool jar --create --file multi.jar --manifest manifest --main-class app.Main -C classes app -C classes lib \
    --release 11 -C classes11 lib
prints "multi-release" "newer null note" -jar multi.jar
prints "multi-release, turned off" "base null note" -Djdk.util.jar.enableMultiRelease=false -jar multi.jar

mkdir -p "my app/bibliothèque"
printf 'Class-Path: absent.jar bibliothèque/the%%20lib.jar\r\nImplementation-Version: 2.5\r\n' >manifest
jdk_tool jar --create --file "my app/日本.jar" --manifest manifest --main-class app.Main -C classes app
jdk_tool jar --create --file "my app/bibliothèque/the lib.jar" -C classes lib
prints "Class-Path, with spaces and non-ASCII names" "base 2.5 note" -jar "my app/日本.jar"
prints "a wildcard" "base 2.5 note" -cp "my app/*" app.Main
prints "the first entry wins" "newer null note" -cp absent:classes11:deflated.jar app.Main
CLASSPATH=stored.jar prints "CLASSPATH" "base null note" app.Main
tap_done
