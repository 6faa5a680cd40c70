#!/bin/bash
# -Xrace finds a race through each way of reaching memory, and is not misled by what only looks like an edge.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

"$root/test/run-java" --compile-only "$root/test/java/races/support/Racy.java"
expected=$(printf '%s\n' 'double[]' 'float[]' 'java.lang.String[]' 'long[]' 'short[]' \
    races.support.Racy.{acquireOnly,cloned,failedUpdate,handled,hot,mixed,moved,readByMany,readLocked} \
    races.support.Racy.{reflected,seeded,staticField,twoLocks,unaligned,unfenced} | LC_ALL=C sort)

for flag in -Xmixed -XX:+ExactTranslation -XX:RetranslateThreshold=1 -Xstress:gc=100; do
    run "$heddle" -Xrace -Xreport:report.json "$flag" -cp "$build/test/classes" races.support.Racy
    found=$(python3 -c 'import json; [print(f["location"]) for f in json.load(open("report.json"))["findings"]]' |
        LC_ALL=C sort -u)
    is "every race and no other, with $flag" "$status $found" "66 $expected"
done
tap_done
