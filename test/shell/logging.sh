#!/bin/bash
# -Xlog: selections, outputs, decorators, rotation and errors.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

echo 'public class Main { public static void main(String[] args) { System.gc(); } }' >Main.java
jdk_tool javac Main.java

# tags_logged FLAG...: prints the tag sets that appear, in order of name.
tags_logged() {
    run "$heddle" "$@" Main
    sed -n -E 's/^\[[^]]*\]\[[^]]*\]\[([a-z,]*) *\].*/\1/p' <<<"$out" | sort -u | xargs
}

is "nothing is logged by default" "$(tags_logged)" ""
is "a tag alone selects one topic" "$(tags_logged -Xlog:gc)" "gc"
is "tags join in any order" "$(tags_logged -Xlog:start+gc,verification)" "gc,start verification"
is "a wildcard selects supersets" "$(tags_logged '-Xlog:gc+heap*')" "gc,heap gc,heap,exit"
is "a later selection wins" "$(tags_logged '-Xlog:gc+heap*,exit*=off')" "gc,heap"
is "a coarse level leaves lines out" "$(tags_logged -Xlog:gc=warning)" ""
is "disable undoes earlier options" "$(tags_logged -Xlog -Xlog:disable -Xlog:gc)" "gc"
is "HotSpot's other tags select nothing" "$(tags_logged -Xlog:jfr,jit+compilation=debug)" ""
is "-verbose:gc" "$(tags_logged -verbose:gc)" "gc"

run "$heddle" -Xlog:verification:stderr:none Main
is "standard error leaves standard output alone" "$out" ""
contains "verification names each method" "$err" $'\nVerifying method Main.main([Ljava/lang/String;)V\n'

cat >Throws.java <<'JAVA'
public class Throws {
    static void inner(int i) { if (i == 0) throw new IllegalStateException("last \u00e9"); }
    static void outer(int i) { inner(i); }
    public static void main(String[] args) {
        try {
            for (int i = 100_000; ; i--) outer(i);
        } catch (IllegalStateException expected) {
        }
    }
}
JAVA
jdk_tool javac Throws.java
run "$heddle" -Xlog:exceptions::none Throws
is "an exception is followed from its throw to its handler" \
    "$(sed -n -E "s/.*IllegalStateException': last é> ([a-z]+) .*Throws\.([a-z]+).*/\1 \2/p" <<<"$out" | xargs)" \
    "thrown inner thrown outer thrown main caught main"

run "$heddle" -Xlog:gc::tags,l,pid,um,utc Main
ok "decorators come in a fixed order" \
    grep -E '^\[[0-9-]{10}T[0-9:.]{12}\+0000\]\[[0-9]+ms\]\[[0-9]+\]\[info\]\[gc\] GC\(0\) Pause Full' <<<"$out"

run "$heddle" '-Xlog:gc:file="a:b é-%p.log"' Main
ok "a file name may be quoted and hold the process id" grep 'Pause Full' "a:b é-"[0-9]*.log

echo earlier >gc.log
run "$heddle" -Xlog:gc:gc.log Main
is "an existing file is archived" "$(<gc.log.0)" earlier
run "$heddle" '-Xlog:gc*:small.log::filesize=100,filecount=2' Main
is "a full file is rotated" "$(echo small.log*)" "small.log small.log.0 small.log.1"

# refuses SPEC REASON
refuses() {
    run "$heddle" "-Xlog:$1" Main
    contains "-Xlog:$1 is refused" "$status $out$err" "$2"
    is "-Xlog:$1 ends the run" "$status" 1
}

refuses colour "Invalid tag 'colour' in log selection."
refuses gc=loud "Invalid level 'loud' in log selection."
refuses gc::colour "Invalid decorator 'colour'."
refuses gc:socket=1 "Unsupported log output type: socket=1"
refuses gc:missing/gc.log "Error opening log file 'missing/gc.log': No such file or directory"
refuses gc:gc.log::filecount=many "filecount must be in range"

run "$heddle" -Xlog:help
contains "help lists the topics" "$status $out" "class+load"

tap_done
