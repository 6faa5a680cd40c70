#!/bin/bash
# On random small programs, the reduced exhaustive search reaches the same outcomes as one that runs every schedule.
# SEEDS="$(seq 200)" makes it a long test.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

"$root/test/run-java" --compile-only "$root/test/java/explore/support/RandomProgram.java"

# outcomes STRATEGY SEED THREADS ACTIONS
outcomes() {
    run "$heddle" "-Xexplore:strategy=$1,outcomes,time=100s" -Xreport:report.json -cp "$build/test/classes" \
        explore.support.RandomProgram "${@:2}"
    python3 -c 'import json; r = json.load(open("report.json")); print(r["exhausted"], *(o["output"] for o in r["outcomes"]))'
}

for seed in ${SEEDS:-$(seq 8)}; do
    for shape in '1 4' '2 1'; do
        read -r threads actions <<<"$shape"
        all=$(outcomes unreduced "$seed" "$threads" "$actions")
        is "seed $seed, $threads more threads of $actions actions" "$(outcomes exhaustive "$seed" "$threads" "$actions")" "True ${all#True }"
    done
done
tap_done
