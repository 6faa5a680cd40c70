#!/bin/bash
# The explorer's machine: resets, virtual time, spinning, verdicts, natives, weak memory and schedule files.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

if [[ -n $sanitizer ]]; then
    skip "the explorer" "the sanitizers are not told when it switches stacks"
    tap_done
fi

"$root/test/run-java" --compile-only "$root/test/java/explore/support/"{Machine,Library}.java
classes=$build/test/classes
machine=explore.support.Machine

# verdict METHOD EXPECTED [KEYS [FLAG]]: the exit status, then the kinds of finding.
verdict() {
    run "$heddle" "-Xexplore:schedules=300,jobs=1,method=$machine#$1${3:+,$3}" "${@:4}" -Xreport:report.json -cp "$classes"
    local kinds
    kinds=$(sed -n 's/.*"kind": "\([a-z]*\)".*/ \1/p' report.json)
    if [[ $status$kinds == "$2" ]]; then pass "$* "; else fail "$* " "$(outcome)"; fi
}

echo abc >input
for method in leaksNothing usesTheLibrary keepsWeakReferences sleepsForADay watchesTheClock spinsUntilSet \
    countsThreads leavesADaemon racesHarmlessly readsAFile buffersStores readsPlainTwice; do
    verdict $method 0
done
verdict countsWhileWaiting 0 schedules=10
for method in updatesBits sharesTheCommonPool pollsUntilSet readsAChannel drawsSecureNumbers; do
    verdict $method 0
done
verdict pollsForEver "66 livelock"
verdict waitsBesideATickingDaemon "66 deadlock"
verdict hookSeesEndedThreads 0 memory=weak -Xrace
verdict failsInAPool "66 exception"
contains "a wrapped exception shows where it began" "$err" "at $machine.lambda\$failsInAPool"
verdict loseUpdate "66 exception"
verdict exitsSometimes "66 exception"
verdict failsInAHook "66 exception"
verdict spinsForEver "66 livelock"
verdict pollsUnderALock "66 livelock"
verdict waitsForCenturies "66 deadlock"
verdict overflowsItsStack "66 exception"
verdict waitsForEver "66 deadlock"
verdict trustsPark "66 exception"
verdict trustsPark 0 spurious=0
verdict racesHarmlessly "66 race" "" -Xrace
contains "the race has its location" "$(<report.json)" "\"$machine.x\""
verdict spinsUntilSet 0 "" -Xrace
verdict loopsForEver 1 time=100ms

jdk_tool jar cf machine.jar input -C "$classes" explore/support
classes=machine.jar verdict readsAResource 0

verdict writesAFile 1
contains "an effect that cannot be rewound is named" "$err" "java.io.FileOutputStream.open0 cannot be rewound"
is "and does not happen" "$(<input)" abc

for method in buffersStores readsPlainTwice; do
    verdict $method "66 exception" memory=weak
done
for method in fencesStores fencesAMessage readsOpaqueTwice readsThroughAFinalField spinsUntilSet usesTheLibrary; do
    verdict $method 0 memory=weak
done

for method in queues synchronizers collections futures streams timers; do
    machine=explore.support.Library verdict $method 0 memory=weak -Xrace
done

# ---- Replay

schedule=heddle-$machine.schedule
run "$heddle" -Xexplore:jobs=1 -cp "$classes" $machine "an argument"
is "main fails" $status 66
replay=$(grep -A1 '^Replay it with' <<<"$err" | tail -1)
run bash -c "$replay"
first=$(outcome)
is "the printed command fails again" $status 66
contains "with four processors" "$out" "] 4"
sed 's/$/\r/' $schedule >crlf && mv crlf $schedule
run env TZ=Asia/Tokyo "$heddle" -Xreplay:$schedule -XX:ActiveProcessorCount=1 -Xmx64m -cp "$classes" $machine "an argument"
contains "hashes, clocks and seeds are the same on another machine" "$first" "stdout: $out"$'\n'

# refused NAME MESSAGE ARGUMENT...
refused() {
    run "$heddle" "${@:3}"
    contains "$1" "$status $out $err" "$2"
    is "$1: the status" $status 1
}

refused "other arguments" "other arguments" -Xreplay:$schedule -cp "$classes" $machine
sed 's/^run 0/run 1/' $schedule >damaged
refused "a damaged file" "damaged" -Xreplay:damaged -cp "$classes" $machine
sed '1s/1/99/' $schedule >newer
sed 's/$/ /' $schedule >padded
refused "padded lines" "damaged" -Xreplay:padded -cp "$classes" $machine
refused "another version" "another version" -Xreplay:newer -cp "$classes" $machine
refused "another kind of file" "not a schedule file" -Xreplay:input -cp "$classes" $machine
refused "a missing file" "No such file" -Xreplay:missing -cp "$classes" $machine

mkdir -p changed/explore/support
LC_ALL=C sed 's/not yet /NOT YET /' "$classes/explore/support/Machine.class" >changed/explore/support/Machine.class
refused "a changed program" "$machine has changed" -Xreplay:$schedule -cp "changed:$classes" $machine "an argument"

for keys in time=10 time=0s strategy=best memory=tso jobs=0 shard=3/2 method=Main colour=red; do
    refused "-Xexplore:$keys" "Invalid -Xexplore" "-Xexplore:$keys" -cp "$classes" $machine
done
refused "a missing method" "names no method" "-Xexplore:method=$machine#absent" -cp "$classes"
tap_done
