#!/bin/bash
# However Heddle is started, it is the VM that runs, and HotSpot's library is not even mapped.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cat >Identify.java <<'JAVA'
import java.nio.file.Files;
import java.nio.file.Path;

public class Identify {
    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            String java = System.getProperty("java.home") + "/bin/java";
            System.exit(new ProcessBuilder(java, "Identify").inheritIO().start().waitFor());
        }
        System.out.println(System.getProperty("java.vm.name"));
        Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(line -> line.endsWith("/libjvm.so"))
            .map(line -> line.substring(line.indexOf('/'))).distinct().forEach(System.out::println);
    }
}
JAVA
jdk_tool javac Identify.java

# runs_on NAME JDK COMMAND...: the command runs on Heddle, and maps no libjvm.so but the one in JDK.
runs_on() {
    run "${@:3}"
    is "$1" "$status $out$err" "0 Heddle"$'\n'"$2/lib/server/libjvm.so"
}

runs_on "under heddle" "$shadow" "$heddle" Identify
ln -s "$heddle" linked
runs_on "through a link to heddle" "$shadow" ./linked Identify

if [[ -n $sanitizer ]]; then
    skip "under the JDK's launchers" "they lack the sanitizer's runtime"
    tap_done
fi
runs_on "under java -XXaltjvm" "$shadow" "$hotspot" "-XXaltjvm=$shadow/lib/server" Identify
runs_on "under the shadow JDK" "$shadow" "$shadow/bin/java" Identify
runs_on "under the shadow JDK with -server" "$shadow" "$shadow/bin/java" -server Identify
runs_on "in a child of the shadow JDK" "$shadow" "$shadow/bin/java" Identify child
runs_on "in a child of heddle" "$shadow" "$heddle" Identify child

rm Identify.class
ok "the shadow JDK's javac compiles" "$shadow/bin/javac" Identify.java
run "$shadow/bin/javac" -J-XshowSettings:properties -version
contains "and runs on Heddle" "$err" "java.vm.name = Heddle"

# The inner make must not join the one that is running the tests.
staged_make=(env -u MAKEFLAGS make -s -C "$build" "DESTDIR=$PWD/staged copy" prefix=/opt)
prefix=$(pwd -P)/staged\ copy/opt
ok "make install" "${staged_make[@]}" install
runs_on "under the installed heddle" "$prefix/lib/heddle/jdk" "$prefix/bin/heddle" Identify
runs_on "in a child of the installed JDK" "$prefix/lib/heddle/jdk" "$prefix/lib/heddle/jdk/bin/java" Identify child
ok "make uninstall" "${staged_make[@]}" uninstall
is "leaves no file behind" "$(find "$prefix" ! -type d)" ""
tap_done
