#!/bin/bash
# spin searches every interleaving of the models in test/model, and finds each bug planted in them.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

# search MODEL FAULT: leaves the verifier's report in `out`.
search() {
    out=$(spin "-DFAULT=$2" -a "$root/test/model/$1.pml" 2>&1 && $cc -w -DSAFETY -DNOFAIR -o pan pan.c 2>&1) &&
        run ./pan -n -m100000 -w22
}

if ! command -v spin >/dev/null; then
    skip "the models hold" "spin is not installed"
    tap_done
fi

for model in safepoint monitor sole_locker; do
    search $model 0
    contains "the $model model has no error" "$out" "errors: 0"
    is "its search was complete" "$(grep -c -i -E 'not completed|too small|out of memory' <<<"$out")" 0
    mapfile -t faults < <(grep -o -E 'FAULT [!=]= [1-9]' "$root/test/model/$model.pml" | cut -d ' ' -f 3 | sort -u)
    for fault in "${faults[@]}"; do
        search $model "$fault"
        contains "planted fault $fault of the $model model is found" "$out" "errors: 1"
    done
done
tap_done
