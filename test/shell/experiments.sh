#!/bin/bash
# The VM's statistics, its alternative protections, and the damage that removing a protection does.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cat >Counted.java <<'JAVA'
public class Counted {
    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            synchronized (lock) {
                synchronized (lock) {
                    if (i % 100 == 0) lock.wait(1);
                }
            }
        }
        Thread blocked = new Thread() {
            @Override public void run() { synchronized (lock) { System.gc(); } }
        };
        synchronized (lock) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) Thread.yield();
        }
        blocked.join();
    }
}
JAVA
jdk_tool javac -d . Counted.java "$root"/examples/unprotected/*.java "$root/test/sweep/Workloads.java"

# figure FILE SECTION KEY: each section and each lock has a line of its own.
figure() {
    sed -n -E "s/^ *\"$2\": .*[{ ]\"$3\": ([0-9]+).*/\1/p" "$1"
}

# more SECTION KEY: how much higher the figure is after 100,000 turns than after none, to the nearest thousand.
more() {
    echo $((($(figure 'many é.json' "$@") - $(figure none.json "$@") + 500) / 1000 * 1000))
}

run "$heddle" -XX:VMStatisticsFile=none.json Counted 0
is "the file alone prints nothing" "$status $out$err" "0 "
run "$heddle" '-XX:VMStatisticsFile=many é.json' -XX:+PrintVMStatistics Counted 100000
contains "the table has the VM's locks" "$err" "  intern table  "
contains "the table has the time to safepoint" "$err" "time to safepoint, longest"
is "entries are counted, with those after a wait" "$(more 'Java monitors' acquisitions)" 101000
is "recursive entries are counted apart" "$(more monitors recursive_entries)" 100000
is "waits are counted" "$(more monitors waits)" 1000
for name in 'Java monitors/contended' 'Java monitors/wait_nanos' 'Java monitors/hold_nanos' 'thread list/acquisitions' \
    'thread list/hold_nanos' monitors/inflations allocation/tlab_refills collections/full safepoints/reach_nanos; do
    ok "$name is above zero" test "$(figure none.json "${name%/*}" "${name#*/}")" -gt 0
done
ok "the file is JSON" python3 -m json.tool none.json

run "$heddle" -XX:VMStatisticsFile=missing/folder.json Counted 0
contains "a file that cannot be written is reported" "$status $err" "Could not write the statistics to missing/folder.json"

run "$heddle" -XX:Monitors=inflated -XX:VMStatisticsFile=inflated.json Workloads monitors 2 0.01
ok "-XX:Monitors=inflated inflates private objects too" test "$(figure inflated.json monitors inflations)" -ge 35000
run "$heddle" -XX:Monitors=thin -XX:VMStatisticsFile=thin.json Workloads monitors 2 0.01
ok "-XX:Monitors=thin does not" test "$(figure thin.json monitors inflations)" -lt 100

for flag in InternTableProtection={striped,one-lock} Monitors=inflated; do
    run "$heddle" "-XX:$flag" TwoCanonicalStrings 5
    contains "$flag protects" "$out" Intact
done
for flag in Allocation={atomic-bump,locked}; do
    run "$heddle" "-XX:$flag" OneObjectTwice 5
    contains "$flag protects" "$out" Intact
done

# With a protection removed, an example goes on until it meets the damage.
for pair in interning:TwoCanonicalStrings class-init:HalfInitializedClass allocation:OneObjectTwice; do
    run "$heddle" "${pair#*:}" 5
    contains "${pair#*:} is intact by default" "$out" Intact
    run "$heddle" "-XX:RemoveProtection=${pair%:*}" "${pair#*:}" 100000
    contains "removing ${pair%:*} damages it" "$out" Damaged
    contains "and says that it is unsafe" "$err" unsafe
done

if command -v gnuplot >/dev/null; then
    HEDDLE_BUILD=$build run python3 "$root/test/sweep/sweep.py" --threads 1,3 --runs 1 --scale 0.001
    is "the sweep has a row for each mode" "$status $(grep -c '^| `' <<<"$out")" "0 12"
    contains "and plots them" "$(<sweep.svg)" ">atomic-bump<"
else
    skip "the sweep plots each mode" "gnuplot is not installed"
fi
tap_done
