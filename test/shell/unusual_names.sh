#!/bin/bash
# Spaces, non-ASCII names and CRLF work in paths, class names, arguments, properties and argument files.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

mkdir "Mes données 日本" && cd "Mes données 日本" || exit
sed 's/$/\r/' >Größe.java <<'JAVA'
public class Größe {
    static int 𝒳 = 1;

    public static void main(String[] args) throws Exception {
        System.out.println(Größe.class.getName() + Größe.class.getDeclaredField("𝒳").get(null) + java.util.List.of(args)
            + System.getProperty("clé") + new java.io.File("").getAbsoluteFile().getName());
    }
}
JAVA
jdk_tool javac -encoding UTF-8 -d "out ü" Größe.java
expected='Größe1[a b, , 😀]è 😀Mes données 日本'

# prints NAME ARGUMENT...
prints() {
    run "$heddle" "${@:2}"
    is "$1" "$status $out" "0 $expected"
}

prints "a relative class path" -cp "out ü" "-Dclé=è 😀" Größe "a b" "" 😀
prints "an absolute class path" -cp "$PWD/out ü/" "-Dclé=è 😀" Größe "a b" "" 😀
prints "the boot class path" "-Xbootclasspath/a:$PWD/out ü" "-Dclé=è 😀" Größe "a b" "" 😀
printf '%s\r\n' '# a comment' '-cp "out ü"' '"-Dclé=è 😀"' Größe >"args file"
prints "an argument file" "@args file" "a b" "" 😀
JAVA_TOOL_OPTIONS="'-Dclé=è 😀'" prints "JAVA_TOOL_OPTIONS" -cp "out ü" Größe "a b" "" 😀
JDK_JAVA_OPTIONS="-cp 'out ü' '-Dclé=è 😀'" prints "JDK_JAVA_OPTIONS" Größe "a b" "" 😀
prints "a source file" "-Dclé=è 😀" Größe.java "a b" "" 😀
tap_done
