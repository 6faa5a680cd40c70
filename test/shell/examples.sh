#!/bin/bash
# The README's example runs as it says.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

run "$heddle" "$root/examples/LostUpdate.java"
is "LostUpdate" "$status $(sed -E 's/^(Without a lock:) [0-9]+/\1 N/' <<<"$out$err")" "0 Running on Heddle
Without a lock: N of 2000000
With a lock:    2000000 of 2000000"
tap_done
