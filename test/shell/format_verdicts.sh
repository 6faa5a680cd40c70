#!/bin/bash
# The class file parser agrees with HotSpot's on damaged classes. MUTANTS=N tries more of them.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

jdk_tool javac -g -parameters -d classes "$root/test/java/loading/tools/FormatMutants.java"
like_hotspot "verdicts on mutants" -cp classes loading.tools.FormatMutants 0 "${MUTANTS:-5000}"
ok "some are defined" grep -q defined "$scratch/out"
ok "some are refused" grep -q refused "$scratch/out"

tap_done
