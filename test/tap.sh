# shellcheck shell=bash disable=SC2034
# The Test Anything Protocol for tests written in bash, and where to find the things under test.
#
# Sourcing this file moves to a fresh folder, which is deleted at exit, and sets:
#   root     the source tree            build    the build folder (HEDDLE_BUILD, by default build/)
#   heddle   the launcher under test    shadow   the shadow JDK
#   jdk      the real JDK               hotspot  its launcher, the reference for behaviour
#   release  17, 21 or 25

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$(readlink -f "${HEDDLE_BUILD:-$root/build}")
export HEDDLE_BUILD=$build # Other scripts start from another folder.
jdk='' release='' sanitizer='' cc='' junit=''
# shellcheck source=/dev/null
source "$build/test/config.sh" || exit
heddle=$build/heddle
shadow=$build/jdk
hotspot=$jdk/bin/java

export LC_ALL=C.UTF-8
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH

# gcc 12's LeakSanitizer crashes on its own record of a loaded library's thread-local storage, and Java expects a
# huge malloc to fail.
export ASAN_OPTIONS=intercept_tls_get_addr=0:allocator_may_return_null=1
export LSAN_OPTIONS="suppressions='$root/test/leaks.supp':print_suppressions=0"

scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/work" && cd "$scratch/work" || exit

tap_count=0
tap_failures=0

pass() {
    echo "ok $((++tap_count)) - $1"
}

# fail NAME [DETAIL...]
fail() {
    echo "not ok $((++tap_count)) - $1"
    tap_failures=$((tap_failures + 1))
    (($# < 2)) || printf '%s\n' "${@:2}" | sed 's/^/# /'
}

# skip NAME REASON
skip() {
    pass "$1 # SKIP $2"
}

# ok NAME COMMAND...: the command succeeds.
ok() {
    local output
    if output=$("${@:2}" 2>&1); then pass "$1"; else fail "$1" "$output"; fi
}

# is NAME ACTUAL EXPECTED
is() {
    if [[ $2 == "$3" ]]; then pass "$1"; else fail "$1" "$(diff -u <(echo "$3") <(echo "$2") | tail -n +3)"; fi
}

# contains NAME TEXT PART
contains() {
    if [[ $2 == *"$3"* ]]; then pass "$1"; else fail "$1" "expected to find: $3" "in: $2"; fi
}

# run COMMAND...: runs it under a time limit, and sets `out`, `err` and `status`.
run() {
    status=0
    timeout -k 5 "${HEDDLE_TEST_TIMEOUT:-120}" "$@" >"$scratch/out" 2>"$scratch/err" </dev/null || status=$?
    out=$(<"$scratch/out")
    err=$(<"$scratch/err")
}

# Prints all that the last `run` saw.
outcome() {
    printf 'status %s\nstdout: %s\nstderr: %s\n' "$status" "$out" "$err"
}

# like_hotspot NAME ARGUMENT...: both VMs give the same standard output, standard error and exit status.
like_hotspot() {
    local expected
    run "$hotspot" "${@:2}"
    expected=$(outcome)
    run "$heddle" "${@:2}"
    is "$1" "$(outcome)" "$expected"
}

# jdk_tool NAME ARGUMENT...: runs a tool of the real JDK, such as javac or jar, tuned for a short run.
jdk_tool() {
    "$jdk/bin/$1" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData "${@:2}" ||
        { echo "Bail out! $1 failed"; exit 1; }
}

# has_extension NAME: configure found this part of the system, such as BACKTRACE.
has_extension() {
    grep -q "^#define HAVE_$1 " "$build/config.h"
}

# release_is RANGE: the JDK's release is in a range such as 17, 21+ or 17-21.
release_is() {
    local range=${1/%+/-999}
    ((${range%-*} <= release && release <= ${range#*-}))
}

asm_export=--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED

# supply_asm FOLDER: puts ASM among the classes in FOLDER, if the JDK does not have it inside.
supply_asm() {
    local jar=${HEDDLE_ASM_JAR:-/usr/share/java/asm.jar} unpacked
    if release_is 17-21 || [[ -d $1/jdk/internal/org/objectweb/asm ]]; then return; fi
    [[ -f $jar ]] || { echo "Bail out! On JDK 25 the tests need $jar (Debian package libasm-java)" && exit 1; }
    mkdir -p "$1" && unpacked=$(mktemp -d -p "$1") && "$hotspot" "$root/test/RelocateAsm.java" "$jar" "$unpacked" || exit
    mv -n "$unpacked/jdk" "$1"
    rm -rf "$unpacked"
}

# Prints the plan and exits.
tap_done() {
    echo "1..$tap_count"
    exit $((tap_failures > 0))
}
