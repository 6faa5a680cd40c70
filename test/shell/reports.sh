#!/bin/bash
# What a finding looks like in each form, where it is written, and what it does to the exit status.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

source_file=$root/test/java/races/support/Reported.java
jdk_tool javac -d classes "$source_file"
program=(-cp classes races.support.Reported)

line_of() {
    grep -n -F "$1" "$source_file" | cut -d: -f1
}

# query FILE EXPRESSION: prints a Python expression of the JSON document `it`.
query() {
    python3 -c 'import json, sys; it = json.load(open(sys.argv[1], encoding="utf-8")); print(eval(sys.argv[2]))' "$@"
}

# ---- Text

run "$heddle" -Xrace "-XX:SourcePath=nowhere:$root/test/java" -Xreport:field.json -Xreport:field.sarif \
    "${program[@]}" field
# shellcheck disable=SC2016
is "both accesses, their source, locks and starts" "$(sed -E 's/:[0-9]+\)/)/; s/races.support.//g' <<<"$err")" \
    'heddle: Data race on static field Reported.total
  Thread "main" reads it
    at Reported.add(Reported.java)
       | total += 2;
    at Reported.race(Reported.java)
    at Reported.main(Reported.java)
    holding no lock
  Thread "adder" wrote it earlier
    at Reported.addLocked(Reported.java)
       | total += 1;
    at Reported.lambda$race$0(Reported.java)
    in java.lang.Thread.run
    holding a java.util.concurrent.locks.ReentrantLock, locked at Reported.addLocked(Reported.java)
    started at Reported.race(Reported.java)
  Fix: only one of these threads holds a lock, so take the same lock around the other access.

heddle: 1 finding; the exit status is 66'

run "$heddle" -Xrace "$source_file" field
contains "a source file is quoted without being asked for" "$err" "| total += 2;"

run "$heddle" -Xrace "${program[@]}" collections
is "each collection is reported once" "$(grep -o '^heddle: Data race inside [^,]*' <<<"$err" | cut -d' ' -f5)" \
    "java.util.HashMap
java.util.ArrayList"

on_terminal() {
    python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' env TERM=xterm "$@" "$heddle" -Xrace "${program[@]}" field
}
contains "colour on a terminal" "$(on_terminal NO_COLOR= </dev/null)" $'\e[1;31mheddle: Data race'
is "no colour with NO_COLOR" "$(on_terminal NO_COLOR=1 </dev/null | grep -c $'\e')" 0

# ---- JSON and SARIF

is "JSON" "$(query field.json 'it["format"], [(f["kind"], f["location"]) for f in it["findings"]]')" \
    "(1, [('race', 'races.support.Reported.total')])"
is "JSON's threads" \
    "$(query field.json '[(t["name"], t["stack"][0]["line"], len(t["locks"])) for t in it["findings"][0]["threads"]]')" \
    "[('main', $(line_of 'total += 2'), 0), ('adder', $(line_of 'total += 1'), 1)]"
is "SARIF" "$(query field.sarif '[(r["ruleId"], r["locations"][0]["physicalLocation"]["region"], len(r["stacks"]))
    for r in it["runs"][0]["results"]]')" "[('race', {'startLine': $(line_of 'total += 2')}, 2)]"

run "$heddle" -Xrace -Xreport:name.json -Xreport:name.sarif "${program[@]}" name
contains "a thread's name cannot steer the terminal" "$err" 'Thread ""\\u000a\u0000\u001b[2J{0}😀'
is "any name is valid JSON" "$(query name.json 'ascii(it["findings"][0]["threads"][1]["name"][:11])')" \
    "'\"\\\\\\n\\x00\\x1b[2J{0}'"
is "and valid SARIF" "$(query name.sarif '"{{0}}" in it["runs"][0]["results"][0]["stacks"][1]["message"]["text"]')" True

# ---- Ways out

for way in return exit halt throw memory; do
    run "$heddle" -Xrace -Xreport:out.json -Xmx32m -XX:+ExitOnOutOfMemoryError "${program[@]}" field $way
    is "status 66 and a report after $way" "$status $(query out.json 'len(it["findings"])')" "66 1"
done
run "$heddle" -Xrace -Xreport:out.json "${program[@]}" none exit
is "a clean run keeps its status" "$status $err$(query out.json 'it["findings"]')" "3 []"

# ---- Files

mkdir forks processes
for race in field none field; do
    JAVA_TOOL_OPTIONS="-Xrace -Xreport:forks/report.json" run "$shadow/bin/java" "${program[@]}" $race
    run "$heddle" -Xrace -Xreport:processes/%p.json "${program[@]}" $race
done
is "VMs that inherit the option number their reports" "$(grep -c '"kind"' forks/report{,-2,-3}.json | xargs)" \
    "forks/report.json:1 forks/report-2.json:0 forks/report-3.json:1"
is "%p is the process" "$(find processes -regex '.*/[0-9]+\.json' | wc -l)" 3

run "$heddle" -Xrace -Xreport:absent/report.json "${program[@]}" field
contains "a report that cannot be written stops the start" "$status $out" "Cannot write the report absent/report.json"

# ---- Suppressions

suppressed() {
    printf '%b' "$1" >'known races.txt'
    run "$heddle" -Xrace '-Xsuppress:known races.txt' "${program[@]}" "${2:-field}"
}

suppressed '\xef\xbb\xbf# Known\r\n\r\nrace: races.support.Reported.total  # a counter\r\n'
is "suppressed by field" "$status $err" "0 "
suppressed 'race:*.addLocked'
is "suppressed by method" "$status $err" "0 "
suppressed 'lock-order:*\nrace:*.tot\n'
is "other kinds and names do not match" "$status" 66
suppressed 'race:java.util.HashMap.*' collections
contains "the rest is still reported" "$err" "heddle: 1 finding;"
for bad in 'total' 'racy:total' 'race:' 'race:two words'; do
    suppressed "# Known\nrace:a.B.c\n$bad\n"
    contains "a bad line is named: $bad" "$status $out" "known races.txt, line 3: "
done
run "$heddle" -Xrace -Xsuppress:absent.txt "${program[@]}" field
contains "a missing file" "$out" "Cannot read the suppressions in absent.txt"

# ---- JUnit's console launcher

junit=$(printf '%s:' /usr/share/java/{junit-{jupiter-{api,engine},platform-{commons,console,engine,launcher,reporting}},\
picocli,opentest4j,apiguardian-api,open-test-reporting-{events,schema}}.jar)classes
if [[ -f /usr/share/java/junit-platform-console.jar ]]; then
    echo 'class RacyTest { @org.junit.jupiter.api.Test void adds() { races.support.Reported.main(new String[] {"field"}); } }' \
        >RacyTest.java
    jdk_tool javac -cp "$junit" -d classes RacyTest.java
    JAVA_TOOL_OPTIONS="-Xrace -Xlockorder -Xreport:junit.json" run "$shadow/bin/java" -cp "$junit" \
        org.junit.platform.console.ConsoleLauncher -c RacyTest
    is "under JUnit" "$status $(query junit.json '[f["location"] for f in it["findings"]]')" \
        "66 ['races.support.Reported.total']"
else
    skip "under JUnit" "Debian's junit5 is not installed"
fi
tap_done
