#!/bin/bash
# -Xrace finds a race through each way of reaching memory, and is not misled by what only looks like an edge.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

"$root/test/run-java" --compile-only "$root/test/java/races/support/Racy.java"
expected=$(printf '%s\n' 'double[]' 'float[]' 'java.lang.String[]' 'long[]' 'short[]' \
    races.support.Racy.{acquireOnly,cloned,failedUpdate,handled,hot,mixed,moved,readByMany,readLocked} \
    races.support.Racy.{reflected,seeded,staticField,twoLocks,unaligned,unfenced} | LC_ALL=C sort)

for flag in -Xmixed -XX:+ExactTranslation -XX:RetranslateThreshold=1 -Xstress:gc=100 -Xcomp; do
    run "$heddle" -Xrace -Xreport:report.json "$flag" -cp "$build/test/classes" races.support.Racy
    found=$(python3 -c 'import json; [print(f["location"]) for f in json.load(open("report.json"))["findings"]]' |
        LC_ALL=C sort -u)
    is "every race and no other, with $flag" "$status $found" "66 $expected"
done

# Prints each finding with both accesses' stacks and locks.
findings() {
    python3 -c 'import json
for finding in json.load(open("report.json"))["findings"]:
    print(finding["location"], sorted(([(frame["method"], frame["line"]) for frame in thread["stack"] if "Lambda" not in frame["class"]],
                                       [lock["class"] for lock in thread["locks"]]) for thread in finding["threads"]))' |
        LC_ALL=C sort
}

"$root/test/run-java" --compile-only "$root/test/java/races/support/HotRaces.java"
hot=(-Xrace -Xreport:report.json -cp "$build/test/classes" races.support.HotRaces)
run "$heddle" -Xint "${hot[@]}"
interpreted=$(findings)
is "the races of hot methods" "$status $out $(cut -d ' ' -f 1 <<<"$interpreted" | xargs)" \
    "66 4 8 long[] $(echo races.support.HotRaces.{inlined,locked,published,second,stop})"
for flag in -Xbatch -Xcomp -Xstress:deopt; do
    run "$heddle" -Xbatch "$flag" "${hot[@]}"
    is "compiled code reports them in the same words, with $flag" "$status $out $(findings)" "66 4 8 $interpreted"
done
tap_done
