#!/bin/bash
# A C program that creates the VM through the invocation API sees what it sees on HotSpot.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"

if [[ -n $sanitizer ]]; then
    skip "embedding" "the program lacks the sanitizer's runtime"
    tap_done
fi

cat >Embedded.java <<'JAVA'
public class Embedded {
    static synchronized void describe() {
        Thread thread = Thread.currentThread();
        System.out.println(thread.getName() + " " + thread.getPriority() + " " + thread.getThreadGroup().getName()
            + " daemon=" + thread.isDaemon() + " " + System.getProperty("given"));
    }

    static void fail() {
        throw new IllegalStateException("left pending");
    }

    static void linger() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new Thread(() -> {
            java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
            System.out.println("the last thread");
        }).start();
    }

    static void exit() {
        System.exit(5);
    }
}
JAVA
jdk_tool javac Embedded.java
read -r -a compiler <<<"$cc"
ok "the program links against libjvm.so" "${compiler[@]}" -I"$jdk/include" -I"$jdk/include/linux" -pthread -o embedder \
    "$root/test/shell/embedder.c" -L"$shadow/lib/server" -ljvm

# embeds_alike NAME OPTION METHOD
embeds_alike() {
    local expected
    run env LD_LIBRARY_PATH="$jdk/lib/server" ./embedder "${@:2}"
    expected=$(outcome)
    run env LD_LIBRARY_PATH="$shadow/lib/server" ./embedder "${@:2}"
    is "$1" "$(outcome)" "$expected"
}

embeds_alike "attaching, detaching and destroying" -Dgiven=yes linger
contains "which waits for the last thread" "$out" $'the last thread\nhook\ndestroying: 0'
embeds_alike "the exit hook" -Dgiven=yes exit
embeds_alike "the abort hook" --add-modules=absent exit
tap_done
