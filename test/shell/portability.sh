#!/bin/bash
# What POSIX lacks is used only where configure can switch it off: see docs/porting.md.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

extensions='madvise|MADV_\w+|MAP_(NORESERVE|STACK|POPULATE|FIXED_NOREPLACE)|mremap|memfd_create|O_PATH|syscall|gettid'
extensions+='|prctl|sched_[gs]etaffinity|\w+_np|mallinfo2|malloc_(trim|usable_size)|SO_PEERCRED|dladdr1|eventfd'
extensions+='|memrchr|mempcpy|strchrnul|strverscmp|twalk_r|tdestroy'

cd "$root" || exit
mapfile -t folders <test/folder-order.txt
mapfile -t users < <(grep -r -l --include='*.[ch]' -E "\\b($extensions)\\b[^ ]|\"/proc/|<linux/" "${folders[@]}")
ok "the search finds the futex" grep -q threads/futex.c <<<"${users[*]}"
is "each file that uses an extension asks configure" "$(grep -L -E '^#if.*\bHAVE_' "${users[@]}")" ""

if has_extension FUTEX; then
    skip "the library imports no extension" "this build uses them"
else
    # The compiler is for Linux alone, and host.o is where it depends on that.
    is "the library imports no extension" \
        "$(nm -A -u "$build/libheddle.a" | grep -v :host.o: | grep -w -E "$extensions")" ""
fi
tap_done
