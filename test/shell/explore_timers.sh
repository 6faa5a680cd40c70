#!/bin/bash
# Timers neither hide a deadlock from the explorer nor pass for a livelock.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

jdk_tool javac -d classes "$root"/test/java/explore/support/{Machine,Timers}.java

explore() {
    run "$heddle" "-Xexplore:schedules=100,steps=20000,jobs=1,method=explore.support.Timers#$1" -cp classes
}

for method in pollsAThreadsState pollsInsideAMonitor; do
    explore $method
    is "$method ends" $status 0
done
explore deadlocksBesideATimer
is "a periodic task does not hide a deadlock" $status 66
contains "which is named" "$err" "threads wait for each other's monitors"

"$heddle" -Xexplore:time=1s,jobs=1,strategy=random,method=explore.support.Timers#pollsAThreadsState \
    -cp classes >log 2>&1 &
for _ in {1..200}; do # Until the VM catches SIGALRM, which is bit 13. The shell does too, until it runs the VM.
    [[ /proc/$!/exe -ef $heddle ]] &&
        (($(printf %d "0x$(sed -n 's/^SigCgt:\t.*\(....\)$/\1/p' /proc/$!/status)") & 1 << 13)) && break
    sleep 0.05
done
kill -ALRM $!
wait $!
is "an alarm that comes before the deadline cuts no run short" "$? $(grep -c 'cut off' log)" "0 0"
tap_done
