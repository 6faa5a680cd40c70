#!/bin/bash
# The compiler's flags, its bounded cache, and what it tells about its work.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cat >Hot.java <<'JAVA'
import java.nio.file.*;
public class Hot {
    static int step(int value) { return value < 0 ? -value : value * 31 + 7 & 0xffff; }
    public static void main(String[] args) throws Exception {
        int value = 1;
        for (int turn = 0; turn < 20_000; turn++) value = step(value);
        for (int turn = 0; turn < 20_000; turn++) value = step(-value - 1);
        System.out.println(value + " " + System.getProperty("java.vm.info"));
        if (args.length > 0) {
            System.out.println(ProcessHandle.current().pid());
            for (String line : Files.readAllLines(Path.of("/proc/self/maps")))
                if (line.contains(" rwx")) System.out.println(line);
        }
    }
}
JAVA
javac Hot.java
run "$heddle" -Xint Hot
value=${out%% *}

run "$heddle" Hot
if [[ $out == *interpreted* ]]; then
    echo "1..0 # SKIP this build has no compiler"
    exit 0
fi
is "the default is to mix" "$status $out$err" "0 $value mixed mode"
run "$heddle" -Xcomp Hot
is "-Xcomp" "$status $out$err" "0 $value compiled mode"
run "$heddle" -Xstress:deopt -Xcomp -XX:+CheckIR Hot
is "-Xstress:deopt" "$status $out$err" "0 $value compiled mode"

run "$heddle" -Xbatch -XX:+PrintCompilation -XX:CompileOnly=Hot::main Hot
contains "a loop is compiled while it runs" "$out" "%  Hot::main @ 4"
contains "a guard that fails is named" "$out" "trap in main at bci"
is "-XX:CompileOnly leaves the others" "$(grep 'bytes of code' <<<"$out" | grep -vc Hot::main)" 0
run "$heddle" -Xint -XX:+PrintCompilation Hot
is "-Xint compiles nothing" "$out" "$value interpreted mode"
run "$heddle" -Xbatch -XX:+PrintIR -XX:CompileOnly=Hot::main Hot
contains "-XX:+PrintIR shows the inlined multiplication" "$out" "AND"

run "$heddle" -Xbatch -XX:+DumpPerfMapAtExit Hot maps
is "no memory is writable and executable" "$(wc -l <<<"$out")" 2
map=/tmp/perf-$(tail -1 <<<"$out").map
contains "the map for perf names the code" "$(<"$map")" " Hot::main @ 4"
rm -f "$map"

run "$heddle" -Xcomp -XX:ReservedCodeCacheSize=64k Hot.java
is "a full cache only stops compiling" "$status $out" "0 $value compiled mode"
contains "and says so" "$err" "The code cache is full"

# Each of six large methods is compiled twice, and the cache has room for only one version of each.
{
    echo 'public class Phases { static int late;'
    for ((method = 0; method < 6; method++)); do
        echo "static void step$method(boolean isLate, int[] a) { if (isLate) late++;"
        for ((line = 20 * method; line < 400; line++)); do echo "a[a[$((line % 64))] & 63] += $line;"; done
        echo '}'
    done
    echo 'public static void main(String[] args) {'
    for ((method = 0; method < 6; method++)); do
        echo "for (int turn = 0; turn < 6000; turn++) step$method(turn >= 2000, new int[64]);"
    done
    echo 'System.out.println(late); } }'
} >Phases.java
javac Phases.java
run "$heddle" -Xbatch -XX:ReservedCodeCacheSize=128k -XX:+PrintCompilation -XX:CompileOnly=Phases::step Phases
contains "replaced code fills the cache" "$out" "the cache is full"
is "and is then reclaimed" "$status ${out##*$'\n'}$err" "0 24000"

# It runs until its input ends, which is once the line has appeared.
cat >Busy.java <<'JAVA'
import java.util.*;
public class Busy {
    static volatile boolean done;
    static final Object[] KEYS = {1, 2L, 3f, 4d, "five", 'c', new Object(), List.of(8)};
    static int hash(Object key) { return key.hashCode(); }
    static int work(Object[] keys) {
        int sum = 0;
        for (int turn = 0; turn < 500; turn++) sum += hash(keys[5]) - 'c' + hash(keys[7]) - 39 + hash(keys[6]) - hash(keys[6]);
        return sum;
    }
    public static void main(String[] args) {
        new Thread(() -> { new Scanner(System.in).hasNext(); done = true; }).start();
        for (int turn = 0; turn < 900; turn++) hash(KEYS[turn % 8]);
        while (!done)
            if (work(KEYS) != 0) throw new AssertionError();
    }
}
JAVA
javac Busy.java
coproc busy { timeout 60 "$heddle" -XX:+PrintCompilation -XX:+CheckIR -XX:CompileOnly=Busy::work,java. Busy; }
# shellcheck disable=SC2154 # coproc sets it.
pid=$busy_PID input=${busy[1]} promoted=''
exec {output}<&"${busy[0]}"
while read -r -u "$output" line; do
    [[ $line == *Busy::work*promoted* ]] && promoted=yes
    [[ $promoted && $line == *Busy::work*"bytes of code"* ]] && break
done
exec {input}>&-
cat <&"$output" >/dev/null
wait "$pid"
is "code that makes many calls is promoted, and stays right" "$promoted $?" "yes 0"

tap_done
