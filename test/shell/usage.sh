#!/bin/bash
# --help, the man page and the completion name the options that the VM has, and no others.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"
# shellcheck source=/dev/null
source "$build/share/heddle"

# completed LINE: what Tab offers at its end.
completed() {
    COMP_LINE="heddle $1" COMP_POINT=$((${#1} + 7))
    _heddle heddle "${1##*[ :=]}"
    local IFS='|'
    echo "${COMPREPLY[*]}"
}

# ---- Help

run "$heddle" --help
help=$out
contains "--help goes to standard output" "$status $err$out" "0 Usage: heddle"
for spelling in -h -help '-?'; do
    run "$heddle" "$spelling"
    is "$spelling goes to standard error" "$status $out$err" "0 $help"
done
run "$heddle"
is "no argument is a mistake" "$status $out$err" "1 $help"
run "$heddle" --version
contains "--version has the version that NEWS starts with" "$(grep ^Heddle <<<"$out")" \
    " (build $(sed -n '1s/Heddle //p' "$root/NEWS"),"

# The -X options that the parser acts on. -Xfuture is an old name of -Xverify:all.
parsed=$(sed -n -E '/ (ignore|refuse|refuse_removed),|"-XX|-Xfuture/d; s/^    \{"(-X[^*"]*).*/\1/p' "$root/boot/options/parse.c")
contains "the parser's table was read" "$parsed" -Xrace
is "help has each -X option of the parser" "$(for name in $parsed; do [[ $help == *" $name"* ]] || echo "$name"; done)" ""

# shellcheck disable=SC2154 # The completion sets it.
mapfile -t offered < <(grep -e '^-X[^X]' <<<"$_heddle_options" | grep -v -x -e -XshowSettings)
is "and the parser has each of help's" "$(printf '%s\n' "${offered[@]}" | grep -v "^\(${parsed//$'\n'/\\|}\)")" ""

# ---- Completion

run "$heddle" -XX:+PrintFlagsFinal -version
flags=$(awk '$3 == "=" { print $2 }' <<<"$out" | sort)
is "every flag is completed" \
    "$(completed -XX: | tr '|' '\n' | sed -E 's/^[-+]//; s/[= ].*//' | grep -v -x -e Flags -e VMOptionsFile | sort -u)" "$flags"
is "an option" "$(completed '-ea -Xrac')" "-Xrace "
is "one that takes a file" "$(completed -Xrepl)" "-Xreplay:"
is "whose name is left to the shell" "$(completed -Xreplay:)$(completed '-cp cla')" ""
is "a flag's choices" "$(completed -XX:Monitors=)" "thin |inflated "
is "an option's choices" "$(completed -Xshare:o)" "on |off "
is "a key" "$(completed -Xexplore:time=1m,sh)" "1m,shard="
is "a key's choices" "$(completed -Xexplore:memory=w)" "weak"

# ---- The man page

if command -v groff >/dev/null; then
    run groff -man -ww -Tascii -P-cbou "$build/share/heddle.1"
    is "the man page is well formed" "$status $err" "0 "
    is "and has every flag and option" \
        "$(for name in $flags $parsed strategy=auto; do [[ $out == *"$name"* ]] || echo "$name"; done)" ""
    ok "so is heddle-merge's" test -z "$(groff -man -ww -z "$root/share/heddle-merge.1" 2>&1)"
else
    skip "the man page" "groff is not installed"
fi
tap_done
