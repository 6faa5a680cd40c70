#!/bin/bash
# The verifier agrees with HotSpot's on damaged classes, and accepts real ones. MUTANTS=N tries more of the first.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

supply_asm classes
asm=(-cp classes)
if release_is 17-21; then asm+=("$asm_export"); fi
jdk_tool javac -g -source 17 -target 17 -Xlint:-options "${asm[@]}" -sourcepath "$root/test/java" -d classes "$root"/test/java/verifier/tools/*.java

mutants=("${asm[@]}" verifier.tools.Mutants 0 "${MUTANTS:-3000}")
run "$hotspot" "${mutants[@]}"
mv "$scratch/out" expected
run "$heddle" "${mutants[@]}"
is "every mutant gets a verdict" "$status $(wc -l <"$scratch/out")" "0 ${MUTANTS:-3000}"

# HotSpot has private opcodes above 201, so it reads further before it refuses them, and may find another fault.
# Its later updates have other words for a jump beyond any method's length, and must then name the same target.
is "verdicts, messages and loaded classes are HotSpot's" "$(paste expected "$scratch/out" |
    awk -F '\t' 'split($1, jump, /Illegal target of jump or branch \(bci | \+ offset |\)\|/) >= 4 &&
                 index($2, sprintf("%sExpecting a stackmap frame at branch target %d|", jump[1], jump[2] + jump[3])) == 1 { next }
                 $1 != $2 && !($2 ~ /<illegal>/ && $1 !~ /accepted/) { print $1; print $2 }')" ""
for verdict in "49 accepted" "49 VerifyError" "61 accepted" "61 VerifyError" "61 ClassFormatError"; do
    ok "some mutants end as: $verdict" grep -q "$verdict" "$scratch/out"
done

like_hotspot "every class of java.base and javac passes" \
    -Xverify:all -cp classes verifier.tools.LinkAll java.base jdk.compiler

tap_done
