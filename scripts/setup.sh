# shellcheck shell=bash
# The set-up that the other scripts share. Source it; it sets `root` to the top of the source tree.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

# install_packages PACKAGE...
# Installs those Debian packages that are missing. On other systems, configure names what is needed.
install_packages() {
    command -v dpkg-query >/dev/null || return 0
    local installed package missing=() as_root=()
    installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' "$@" 2>/dev/null) || true
    for package; do
        [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get -qq update || true # The old lists may still serve; the next command tells.
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y --no-install-recommends install "${missing[@]}" >/dev/null
}

install_build_packages() {
    local packages=(gcc libc6-dev make autoconf automake libffi-dev zlib1g-dev libatomic-ops-dev nettle-dev)
    command -v javac >/dev/null || packages+=(openjdk-17-jdk-headless)
    install_packages "${packages[@]}"
}

install_test_packages() {
    install_packages python3 junit5 libasm-java locales spin
}

install_benchmark_packages() {
    local packages
    mapfile -t packages < <(sed -n 's|^// packages: ||p' "$root"/test/bench/*/*.java | tr ' ' '\n')
    install_packages python3 time "${packages[@]}"
}

# Takes VisualVM's reader of heap dumps out of its package, since installing that would bring a desktop and
# perhaps another JDK. Without it, the tests of heap dumps are skipped.
fetch_heap_reader() {
    local reader=$root/build/heap-reader.jar folder
    [[ ! -f $reader ]] && command -v apt-get >/dev/null || return 0
    folder=$(mktemp -d)
    (cd "$folder" && apt-get -qq download visualvm 2>/dev/null && dpkg-deb -x ./*.deb . &&
        cp usr/share/visualvm/visualvm/modules/*-lib-jfluid-heap.jar "$reader") ||
        echo "VisualVM's heap reader could not be fetched." >&2
    rm -rf "$folder"
}

# find_jdk RELEASE
# Prints the home of such a JDK: the system's, or else conda-forge's, which micromamba installs in build-jdkRELEASE/.
find_jdk() {
    local home prefix=$root/build-jdk$1
    for home in /usr/lib/jvm/* "$prefix/lib/jvm"; do
        if [[ -x $home/bin/javac ]] && grep -q -s -E "^JAVA_VERSION=\"$1[.\"]" "$home/release"; then
            echo "$home" && return
        fi
    done
    command -v micromamba >/dev/null ||
        { echo "There is no JDK $1 in /usr/lib/jvm, and no micromamba to install one with." >&2 && return 1; }
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "openjdk=$1" >&2 &&
        echo "$prefix/lib/jvm"
}

# configure_in FOLDER [CONFIGURE-OPTION...]
# Configures FOLDER, a child of the source tree, unless that is done. From then on make keeps it current.
configure_in() {
    local folder=$root/$1
    shift
    [[ -f $root/configure && -f $root/Makefile.in && -d $root/build-aux ]] || autoreconf -i "$root" || return
    [[ -f $folder/Makefile ]] || (mkdir -p "$folder" && cd "$folder" && ../configure --quiet "$@")
}

# make_in FOLDER [MAKE-ARGUMENT...]
make_in() {
    make --silent --no-print-directory -j "$(nproc)" -C "$root/$1" "${@:2}"
}

# Brings build/ up to date, writing to standard error only. Callers that overlap take turns.
build_heddle() {
    mkdir -p "$root/build"
    { flock 9 && install_build_packages && configure_in build && make_in build; } 9>"$root/build/.lock" >&2 </dev/null
}

# check_in FOLDER [MAKE-ARGUMENT...]
# Runs the tests, shows the logs of those that fail, and ends with the line "N passed, M failed".
check_in() {
    local log=$root/$1/test-suite.log status=0
    rm -f "$log"
    make_in "$1" check VERBOSE=1 "${@:2}" || status=$?
    if [[ ! -f $log ]]; then
        echo "The tests could not be built." >&2
        return 1
    fi
    awk '/^# (PASS|XFAIL): +[0-9]+$/ { passed += $3 }
         /^# (FAIL|XPASS|ERROR): +[0-9]+$/ { failed += $3 }
         END { printf "%d passed, %d failed\n", passed, failed }' "$log"
    return "$status"
}
