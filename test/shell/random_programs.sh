#!/bin/bash
# Random programs print what they do on HotSpot, in each mode of the compiler. scripts/fuzz-compiler runs more.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

HEDDLE_TEST_TIMEOUT=600 run python3 -B "$root/test/random/fuzz.py" --vm "$heddle" --jdk "$jdk" --rounds 2000 1 6
is "every checksum agrees" "$out$err" "6 programs, 72 methods, 6 modes: 0 failures"
tap_done
