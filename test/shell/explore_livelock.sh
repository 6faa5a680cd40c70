#!/bin/bash
# The explorer reports a loop that no schedule leaves, and no loop that some schedule does.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

if [[ -n $sanitizer ]]; then
    skip "the explorer" "the sanitizers are not told when it switches stacks"
    tap_done
fi

jdk_tool javac -d classes "$root"/test/java/explore/support/Livelocks.java

explore() {
    run "$heddle" "-Xexplore:jobs=1,method=explore.support.Livelocks#$1,$2" -Xreport:report.json -cp classes
    verdict="$status $(grep -c '"kind": "livelock"' report.json)"
}

for method in twoPollALock twoPollAMonitor sleepsAndPolls parksAndPolls waitsAndPolls; do
    explore $method schedules=10,steps=40000
    is "$method is a livelock" "$verdict" "66 1"
    run "$heddle" "-Xreplay:heddle-explore.support.Livelocks.$method.schedule" -cp classes
    contains "which replays" "$err" "the same states come round for ever"
done
for method in backsOff retriesACas needsOneInterleaving needsARace countsBesideAPoller sleepsBesideAPoller \
    hasADeadline drawsLots worksBesideATimer; do
    explore $method schedules=5,steps=40000
    is "$method is none" "$verdict" "0 0"
done
tap_done
