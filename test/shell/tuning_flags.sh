#!/bin/bash
# HotSpot's flags for tenuring, sizing, TLABs and reports have their effect, and a misspelt -X option gets a hint.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cat >Tuned.java <<'EOF'
import java.lang.invoke.MethodHandles;
import java.lang.management.*;
import java.nio.file.*;

public class Tuned {
    static Object kept, sink;

    static class Blank {}

    static MemoryUsage old() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Tenured Gen")) return pool.getUsage();
        }
        throw new AssertionError();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "age" -> {
                GarbageCollectorMXBean young = ManagementFactory.getGarbageCollectorMXBeans().get(0);
                long before = old().getUsed();
                kept = new byte[1 << 20];
                while (young.getCollectionCount() < Integer.parseInt(args[1])) sink = new byte[100_000];
                System.out.println(old().getUsed() - before >= 1 << 20 ? "old" : "young");
            }
            case "free" -> {
                kept = new byte[20 << 20];
                System.gc();
                System.out.println(Math.round(10 - 10.0 * old().getUsed() / old().getCommitted()) * 10);
            }
            case "resident" -> {
                String status = Files.readString(Path.of("/proc/self/status"));
                System.out.println(Long.parseLong(status.split("VmRSS:\\s*")[1].split(" ")[0]) > 250_000);
            }
            case "define" -> {
                byte[] blank = Files.readAllBytes(Path.of("Tuned$Blank.class"));
                for (int i = 0; i < 3000; i++) MethodHandles.lookup().defineHiddenClass(blank, false);
            }
            case "small" -> {
                for (int i = 0; i < 20_000; i++) sink = new int[4];
            }
            case "huge" -> {
                try {
                    sink = new byte[100 << 20];
                } catch (OutOfMemoryError e) {
                    System.out.println("caught");
                }
            }
            case "quit" -> {
                kept = new Blank();
                new ProcessBuilder("sh", "-c", "kill -QUIT $PPID").start().waitFor();
                while (!Files.readString(Path.of("../out")).contains("\nTotal ")) Thread.sleep(20);
            }
            default -> throw new IllegalStateException("thrown", new Error());
        }
    }
}
EOF
jdk_tool javac Tuned.java

# prints EXPECTED ARGUMENT...
prints() {
    run "$heddle" "${@:2}"
    is "${*:2}" "$status $out$err" "0 $1"
}

young=(-XX:+UseSerialGC -Xms64m -Xmn12m -XX:SurvivorRatio=1)
prints young "${young[@]}" Tuned age 1
prints old "${young[@]}" Tuned age 20
prints old "${young[@]}" -XX:InitialTenuringThreshold=0 Tuned age 1
prints old "${young[@]}" -XX:+NeverTenure -XX:+AlwaysTenure Tuned age 1
prints young "${young[@]}" -XX:+AlwaysTenure -XX:+NeverTenure -XX:TargetSurvivorRatio=1 -XX:+VerifyAfterGC Tuned age 20
prints old "${young[@]}" -XX:+NeverTenure -XX:MaxTenuringThreshold=2 Tuned age 3

sizes=(-XX:+UseSerialGC -Xms8m -Xmx512m -Xmn2m)
prints 80 "${sizes[@]}" -XX:MinHeapFreeRatio=80 -XX:MaxHeapFreeRatio=90 Tuned free
prints 20 "${sizes[@]}" -Xminf0.1 -Xmaxf0.2 Tuned free
prints true -Xms256m -Xmx256m -XX:+AlwaysPreTouch Tuned resident

collected=''
for size in 100k 1g; do
    run "$heddle" -XX:MetaspaceSize=$size -Xlog:gc Tuned define
    [[ $out == *"Metadata GC Threshold"* ]] && collected+=" $size"
done
is "-XX:MetaspaceSize sets when classes cause a collection" "$collected" " 100k"

# Prints the distinct sizes of the TLABs that a run takes, in KiB.
tlab_sizes() {
    run "$heddle" -Xlog:gc+tlab=trace "$@" Tuned small
    grep -oP 'size: \K[0-9]+' <<<"$out" | sort -nu | xargs
}
is "-XX:TLABSize" "$(tlab_sizes -XX:TLABSize=256k | cut -d ' ' -f 1)" 256
is "-XX:MinTLABSize" "$(tlab_sizes -XX:MinTLABSize=64k | cut -d ' ' -f 1)" 64
run "$heddle" -Xlog:gc+tlab=trace -XX:TLABSize=4k -XX:-ResizeTLAB Tuned small
ok "-XX:-ResizeTLAB" test "$(grep -c 'size: 4KB' <<<"$out")" -gt 100
like_hotspot "a TLAB below the minimum" -XX:TLABSize=2k -XX:MinTLABSize=4k Tuned small

like_hotspot "-XX:-StackTraceInThrowable" -XX:+UseSerialGC -XX:-StackTraceInThrowable Tuned throw
like_hotspot "-XX:OnOutOfMemoryError" -XX:+UseSerialGC -Xmx32m '-XX:OnOutOfMemoryError=echo 100%%; echo two' \
    '-XX:OnOutOfMemoryError=echo three' Tuned huge
run "$heddle" -Xmx32m '-XX:OnOutOfMemoryError=kill -9 %p' Tuned huge 2>/dev/null
is "%p is the process" "$status" 137

run "$heddle" -XX:+PrintClassHistogram Tuned quit
contains "-XX:+PrintClassHistogram" "$status ${out#*Full thread dump}" "  Tuned\$Blank"
run "$heddle" -XX:NativeMemoryTracking=summary -XX:+PrintNMTStatistics Tuned small
contains "-XX:+PrintNMTStatistics" "$out" "Java Heap (reserved="
run "$heddle" -XX:+PrintNMTStatistics Tuned small
contains "which needs tracking" "$out$err" "PrintNMTStatistics is disabled"

# refused TEXT OPTION...
refused() {
    run "$heddle" "${@:2}" Tuned small
    contains "${*:2} is refused" "$status $err" "1 $1"
}
refused "MinHeapFreeRatio (50) must be less than or equal to MaxHeapFreeRatio (20)" -Xminf0.5 -Xmaxf0.2
refused "Bad heap free percentage: -Xmaxf2" -Xmaxf2
refused $'Unrecognized option: -Xrce\nDid you mean \'-Xrace\'?' -Xrce
refused $'Unrecognized option: -Xrecrd:a.html\nDid you mean \'-Xrecord\'?' -Xrecrd:a.html
tap_done
