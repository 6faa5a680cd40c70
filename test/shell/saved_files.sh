#!/bin/bash
# The files that users keep. Those in test/saved/ were written in format 1, and every later version must open them.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

cp "$root"/test/saved/* .
jdk_tool javac -d classes Saved.java

# findings REPORT: all of them, as canonical JSON.
findings() {
    python3 -c 'import json, sys; print(json.dumps(json.load(open(sys.argv[1]))["findings"], sort_keys=True))' "$1"
}

# ---- Reports

run "$root/scripts/heddle-merge" ./*.json
echo "$out" >merged
is "saved reports merge" "$status $(findings merged | grep -o '"kind": "[a-z]*"' | cut -d'"' -f4 | sort | xargs)" \
    "66 deadlock exception exception exception race"

# ---- Schedules

# replays NAME REPORT SCHEDULE ARGUMENT...
replays() {
    run "$heddle" "-Xreplay:$3" -Xreport:again "${@:4}"
    is "$1" "$status $(findings again)" "66 $(findings "$2")"
}

if release_is 17; then
    for name in lost-update race deadlock stale queue; do
        replays "the saved $name replays" "$name.json" "$name.schedule" -cp classes Saved
    done
    run "$heddle" -Xreplay:source-file.schedule Saved.java
    contains "so does that of a source file" "$status $err" "heddle: java.lang.AssertionError: count is 1"
else
    skip "saved schedules" "they belong to JDK 17"
fi

run "$heddle" -Xexplore:schedules=100000 -Xreport:new -cp classes Saved
# resaved HOW FILTER...
resaved() {
    "${@:2}" <heddle-Saved.schedule >'mon été.schedule'
    LC_ALL=C replays "a schedule $1" new 'mon été.schedule' -cp classes Saved
}
resaved "with CRLF and a byte order mark" sed -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/'
resaved "with CR" tr '\n' '\r'
resaved "with blanks at the ends of lines" sed 's/$/ \t/'

# ---- Suppressions, flags and sources

printf '# Known\rrace:Saved.count\r' >known.txt
run "$heddle" -Xrace -Xsuppress:known.txt -cp classes Saved
is "suppressions with CR" "$(grep -c 'Data race' <<<"$err")" 0
echo race:Saved.count | iconv -t UTF-16LE >known.txt
run "$heddle" -Xrace -Xsuppress:known.txt -cp classes Saved
contains "UTF-16 is refused with the reason" "$status $out" "known.txt: it has NUL bytes, so it is not UTF-8 text"

printf '\xef\xbb\xbf# Flags\rSurvivorRatio=6\r' >flags.txt
run "$heddle" -XX:Flags=flags.txt -XX:+PrintCommandLineFlags -version
contains "flags with CR and a byte order mark" "$out" -XX:SurvivorRatio=6

tr '\n' '\r' <"$root/test/saved/Saved.java" >resaved && mv resaved Saved.java
run "$heddle" -Xrace -cp classes Saved
contains "a source file with CR is quoted by the line" "$err" $'| together(() -> count++, () -> count++);\n'

# ---- A home that the C locale cannot spell

has_extension PROC || { skip "a non-ASCII folder in the C locale" "it needs /proc" && tap_done; }
mkdir 'mon été' && cp -as "$shadow/." 'mon été' && cp --remove-destination "$shadow/bin/heddle" 'mon été/bin'
LC_ALL=C run 'mon été/bin/heddle' -Xshare:off -m jdk.jartool/sun.tools.jar.Main --create --file saved.jar known.txt
is "Heddle runs from a non-ASCII folder in the C locale" "$status $err" "0 "
tap_done
