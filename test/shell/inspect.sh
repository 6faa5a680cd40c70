#!/bin/bash
# The lessons of examples/course run as their comments say, and -Xrecord, -Xstep and -Xtimeline show them.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

course=$root/examples/course
jdk_tool javac -g -d classes "$course"/*.java "$root/test/page/Awkward.java"
program=(-cp classes "-XX:SourcePath=$course")

for file in "$course"/*.java; do
    name=$(basename "$file" .java)
    [[ $name != Deadlock ]] || continue
    read -r -a flags < <(sed -n -E 's|^// Run: +heddle (.*) examples/.*|\1|p' "$file")
    expected_status=0
    [[ ${flags[0]} != -Xrace ]] || expected_status=66
    run "$heddle" "${flags[@]}" "${program[@]}" "$name"
    is "$name" "$status $out" "$expected_status $(sed -n 's|.*// expect: ||p' "$file")"
done

"$heddle" -Xrecord:deadlock.html "${program[@]}" Deadlock &
for ((tries = 0; tries < 600; tries++)); do
    grep -q -s '^\["@","stuck"' deadlock.html && break
    sleep 0.1
done
kill -TERM $! && wait $!
contains "a deadlocked run that is interrupted completes its page" "$(tail -n 1 deadlock.html)" '"@","end"'

run "$heddle" -Xrecord:source.html "$course/Frames.java"
contains "source-file mode starts at the user's main" "$(grep -m 1 '^\["m' source.html)" Frames.main
run "$heddle" -Xrecord:escapes.html "$root/test/page/Escapes.java"
is "only its launcher is told of a debugger" "$status $out" "0 [-Xrecord:escapes.html, --add-modules=ALL-DEFAULT]"
mkdir truncated && head -c 100 classes/Frames.class >truncated/Frames.class
run "$heddle" -Xrecord:truncated.html -cp truncated Frames
contains "a main class that is refused fails as ever" "$status $err" "Truncated class file"
run "$heddle" -Xrecord:jdk.html -XX:InspectClasses=java.lang.Integer "${program[@]}" Linking
ok "classes of the JDK are stepped on request" grep -q '^\["m[0-9.]*","java.lang.Integer.parseInt"' jdk.html
run "$heddle" -Xrecord:stress.html -Xstress:gc=1 "${program[@]}" Reachable
is "objects are followed through constant collections" "$status $out" "0 2"
run "$heddle" -Xrecord:awkward.html -XX:RecordSteps=50 "${program[@]}" Awkward
is "a run that throws keeps to its budget" "$status $(grep -c '^\["@","step"' awkward.html)" "1 50"
run "$heddle" -Xrecord:missing/page.html "${program[@]}" Frames
contains "a file that cannot be written is refused" "$status $out$err" "Cannot write missing/page.html"

run "$heddle" -Xexplore -Xrecord:explored.html "${program[@]}" Deadlock
is "-Xexplore records its failing schedule" "$status $(grep -c '^\["!","last","deadlock' explored.html)" "66 1"
run "$heddle" -Xexplore "${program[@]}" Deadlock
run "$heddle" -Xreplay:heddle-Deadlock.schedule -Xrecord:replayed.html "${program[@]}" Deadlock
is "so does -Xreplay, of one that was saved without it" "$status $(grep -c '^\["!"' replayed.html)" "66 1"

step_flags=()

# step CLASS COMMAND...: prints the session.
step() {
    printf '%s\n' "${@:2}" | timeout 120 "$heddle" -Xstep "${step_flags[@]}" "${program[@]}" "$1" 2>&1
}

session=$(step Frames 'break add' continue continue stack finish 'pool Frames' classes heap)
contains "-Xstep stops at a breakpoint" "$session" "[0 x] 3 [1 y] 5"
contains "and shows the caller's operands" "$session" "operands: 7, (passed on)"
contains "and the result" "$session" "operands: 7, 8"
contains "and the constant pool" "$session" "Frames.add(II)I -> int Frames.add(int, int)"
contains "and runs on when its input ends" "$session" "15 15000000000"
session=$(step SharedCounter 'break SharedCounter:14' continue 'thread other' 'thread main' 'thread other' 'thread 99')
is "the chosen thread runs next" "$(sed -n -E 's/^Thread [0-9]+ "([a-z]+)".*/\1/p' <<<"$session" | tail -n 3 | xargs)" \
    "other main other"
contains "an unknown one is refused" "$session" "There is no thread 99"

# shows NAME PART...: each part is in the last session.
shows() {
    local part
    for part in "${@:2}"; do
        contains "-Xstep shows $1: $part" "$session" "$part"
    done
}

session=$(step Reachable 'break Reachable:24' 'break Reachable:26' continue tlabs 'why 8' 'object 7' continue 'object 7' \
    'where list' ages memory stack 'file Node')
shows "a TLAB" 'TLAB of "main"'
shows "root paths" "Kept by slot 2 (formerly bytes) of Reachable.main" "whose field next -> #7"
shows "an object's story" "value: written by main" "Eden at +" "promoted: a full collection"
shows "the other views" "In slot 1 of a frame" "promotes from age" "The process" "Native stack" "cafebabe"
session=$(step Interning 'break Interning:13' continue strings)
shows "the intern table" '"warp", '
session=$(step Release 'break Release:26' 'break Release:28' continue memory continue heap 'break Release:30' continue classes)
shows "what may be released" "a block of 1.0 MB" "Release\$Plugin.class: " "not strongly held" "Plugin was unloaded"
session=$(step ClassFiles 'break cube' continue step step)
shows "refusals" "=>    15: 63" "=>    4: aload_1" "[1] (return address: pc 3)"
session=$(step Unwinding 'break Unwinding:23' continue)
shows "an overflow" 'The Java stack of "main" ran out'
session=$(step Awkward 'break Awkward:7' continue classes)
shows "text as UTF-8" "<b>é😀"

step_flags=(-Xreplay:heddle-Deadlock.schedule -Xtimeline:replayed.json)
session=$(step Deadlock 'thread guest' 'break Deadlock:14' continue continue continue monitors)
shows "a replay" '"guest", runnable: Deadlock.dine line 14' "The schedule ends here." '"main" is in the entry queue' \
    "This schedule fails"
is "its timeline ends with both threads blocked" "$(grep -c '"B".*"blocked on Deadlock.Fork"' replayed.json)" 2
run "$heddle" -Xexplore:jobs=2 -Xtimeline:explored.json "$course/Deadlock.java"
session=$(timeout 120 "$heddle" -Xstep -Xreplay:heddle-Deadlock.schedule "$course/Deadlock.java" 2>&1 <<<$'break dine\nc')
shows "names in the replay of a source file" "[0 first]" "This schedule fails"

run "$heddle" -Xtimeline:promotion.json -Xmn10m "${program[@]}" Promotion
for event in '"waiting on Mailbox"' '"blocked on Mailbox"' '"reader"' '"Young collection' '"Safepoint: GenCollect'; do
    ok "-Xtimeline has $event" grep -q -F "\"name\":$event" mailbox.json promotion.json
done

if localedef -i de_DE -f ISO-8859-1 ./de_DE 2>/dev/null; then
    run env LOCPATH="$PWD" LC_ALL=de_DE "$heddle" -Xtimeline:german.json "${program[@]}" Frames
    ok "the timeline is JSON where the decimal point is a comma" python3 -m json.tool german.json
else
    skip "a timeline in German" "it needs the Debian package locales"
fi

if "$heddle" -Xcomp -XX:+PrintCompilation "${program[@]}" Frames | grep -q 'bytes of code'; then
    run "$heddle" -Xtimeline:compiled.json -Xbatch "${program[@]}" Compiled
    for event in '"Compiler"' '"Compile Compiled.distance"' '"Deoptimise Compiled.distance"' '"Discard Compiled.total"'; do
        ok "-Xtimeline has $event" grep -q -F "\"name\":$event" compiled.json
    done
else
    skip "the compiler's events" "this system only interprets"
    rm compiled.html
fi

if ! command -v chromium chromedriver python3 | wc -l | grep -q -x 3; then
    skip "the pages in a browser" "it needs chromium, chromedriver and python3"
    tap_done
fi
for trace in *.json; do
    ok "$trace keeps the rules of its format" python3 -B "$root/test/page/check_trace.py" "$trace"
done
if ! has_extension MALLOC_USABLE_SIZE; then
    skip "the pages in a browser" "they show the size of direct memory, which this system does not tell"
    tap_done
fi
run python3 -B "$root/test/page/check_pages.py"
while read -r line; do
    if [[ $line == "ok "* ]]; then pass "${line#ok }"; else fail "${line#not ok }"; fi
done <<<"$out"
is "the browser ran every check" "$status $err" "0 "
tap_done
