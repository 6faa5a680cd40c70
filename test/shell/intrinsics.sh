#!/bin/bash
# The library's bulk operations give the same results in machine code, and with fewer of the processor's extensions.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

test=$root/test/java/library/BulkOperations.java
ok "compiled" "$root/test/run-java" --with=-Xbatch --with=-XX:CompileThreshold=50 "$test"
for missing in -AVX512BW -AVX512BW,-AVX2,-SSE4_2; do
    ok "with $missing" env GLIBC_TUNABLES=glibc.cpu.hwcaps=$missing "$root/test/run-java" "$test"
done
tap_done
