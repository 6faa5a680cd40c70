#!/bin/bash
# The README's examples run as it says.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

run "$heddle" "$root/examples/LostUpdate.java"
is "LostUpdate" "$status $(sed -E 's/^(Without a lock:) [0-9]+/\1 N/' <<<"$out$err")" "0 Running on Heddle
Without a lock: N of 2000000
With a lock:    2000000 of 2000000"
run "$heddle" -Xrace "$root/examples/Tally.java"
is "Tally" "$status ${err%%$'\n'*}" "66 heddle: Data race on static field Tally.count"
contains "the README shows Tally as it is" "$(<"$root/README.md")" "$(<"$root/examples/Tally.java")"
tap_done
