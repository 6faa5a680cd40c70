#!/bin/bash
# The lab's tools and jcmd see each virtual thread as a thread, whichever carrier it shares with the others.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

if ! release_is 21+; then
    skip "virtual threads" "JDK $release has none"
    tap_done
fi
"$root/test/run-java" --compile-only "$root/test/java/virtual/support/Bugs.java"

# bug NAME FLAG...
bug() {
    run "$heddle" -Xreport:report.json "${@:2}" -cp "$build/test/classes" virtual.support.Bugs "$1"
}

# findings MEMBER: of each finding in the report.
findings() {
    python3 -c 'import json, sys; print(*sorted({f[sys.argv[1]] for f in json.load(open("report.json"))["findings"]}))' "$1"
}

races=$(echo virtual.support.Bugs.{siblings,slept,tasks,unjoined,yielded})
for carriers in 1 2; do
    bug races -Xrace -Djdk.virtualThreadScheduler.parallelism=$carriers
    is "every race and no other, on $carriers carriers" "$status $(findings location)" "66 $races"
done
contains "a thread without a name goes by its number" "$err" 'Thread "VirtualThread[#'
is "no carrier is in the report" "$(grep -c ForkJoin <<<"$err")" 0
bug races -Xrace -Xstress:gc=200
is "the same while threads move" "$status $(findings location)" "66 $races"

bug cycle -Xlockorder -Djdk.virtualThreadScheduler.parallelism=1
is "a lock cycle between two threads of one carrier" "$status $(findings kind)" "66 lock-order"
bug joined-first -Xlockorder
is "but not if one is joined before the other starts" "$status" 0

bug deadlock -Xexplore:schedules=100000
is "the explorer finds the deadlock" "$status $(findings kind)" "66 deadlock"
contains "and names its threads" "$err" "monitor first"
bug deadlock -Xreplay:heddle-virtual.support.Bugs.schedule
is "which it replays" "$status $(findings kind)" "66 deadlock"
bug lost-update -Xexplore:schedules=100000
contains "it finds a lost update between an executor's tasks" "$status $err" "AssertionError: count is 1"
bug locked-update -Xexplore:schedules=2000 -Xrace
is "and neither a failure nor a race under a lock" "$status" 0

bug locked-update -Xrecord:run.html
is "the inspector's page has both threads" "$status $(grep -o 'VirtualThread\[#[0-9]*' run.html | sort -u | wc -l)" "0 2"
tap_done
