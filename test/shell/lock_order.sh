#!/bin/bash
# -Xlockorder reports each cycle that could deadlock, once, and none that cannot.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

jdk_tool javac -d classes "$root/test/java/races/support/Cycles.java"

# verdict NAME [FLAG...]: prints the exit status, the output and the number of cycles.
verdict() {
    run "$heddle" -Xlockorder "${@:2}" -cp classes races.support.Cycles "$1"
    echo "$status $out $(grep -c '^heddle: Lock-order cycle' <<<"$err")"
}

for name in monitors lock-and-monitor reader-and-writer stamped ring lock-between shared-gate \
    gate-forgotten-once moved many-objects inside-the-jdk held-after-try started-in-between retaken-by-await; do
    is "a cycle: $name" "$(verdict $name)" "66 done 1"
done
for name in same-order reentrant one-thread too-few-threads gate readers try started-later joined-first \
    hand-over-hand monitor-of-a-lock stamp-handed-over awaited-inside; do
    is "no cycle: $name" "$(verdict $name)" "0 done 0"
done
is "locks that keep moving" "$(verdict many-objects -Xstress:gc=20)" "66 done 1"
for name in monitors lock-and-monitor ring inside-the-jdk; do
    is "a cycle in compiled code: $name" "$(verdict $name -Xcomp)" "66 done 1"
done
is "and none behind a gate" "$(verdict gate -Xcomp)" "0 done 0"
is "together with -Xrace" "$(verdict reader-and-writer -Xrace)" "66 done 1"

run "$heddle" -Xlockorder -cp classes races.support.Cycles reader-and-writer
contains "it names both locks and their modes" "$err" \
    "holds lock 2 (java.lang.Object) and takes lock 1 (java.util.concurrent.locks.ReentrantReadWriteLock, for reading)"
tap_done
