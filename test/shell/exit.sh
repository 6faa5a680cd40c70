#!/bin/bash
# The ways for a VM to end: returning, exiting, signals and crashes.
# shellcheck source=test/tap.sh
source "$(dirname "$0")/../tap.sh"
ulimit -c 0

cat >End.java <<'JAVA'
import java.util.concurrent.Semaphore;
import sun.misc.Signal;

public class End {
    static void kill(String signal) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " $PPID").start().waitFor();
    }

    static void linger(Thread main) {
        try {
            main.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        System.out.println("after main");
    }

    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread spinner = new Thread(() -> { while (true) new Object().hashCode(); });
        spinner.setDaemon(true);
        spinner.start();
        Thread main = Thread.currentThread();
        switch (args[0]) {
            case "return" -> new Thread(() -> linger(main)).start();
            case "throw" -> throw new IllegalStateException("thrown");
            case "exit" -> System.exit(300);
            case "halt" -> Runtime.getRuntime().halt(7);
            case "survive" -> kill(args[1]);
            case "signal" -> {
                kill(args[1]);
                main.join();
            }
            case "handle" -> {
                Semaphore arrived = new Semaphore(0);
                Signal.handle(new Signal(args[1]), signal -> arrived.release());
                Signal.raise(new Signal(args[1]));
                kill(args[1]);
                arrived.acquire(2);
                System.out.println("handled twice");
            }
            default -> {
                var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                ((sun.misc.Unsafe) field.get(null)).setMemory(8, 64, (byte) 1);
            }
        }
    }
}
JAVA
jdk_tool javac -XDignore.symbol.file End.java

for way in return throw exit halt; do
    like_hotspot "$way" End $way
done
like_hotspot "SIGTERM runs the hooks" End signal TERM
like_hotspot "SIGPIPE is survived" End survive PIPE
like_hotspot "a handler of SIGUSR1" End handle USR1
like_hotspot "a handler replaces the shutdown on SIGTERM" End handle TERM
like_hotspot "SIGSEGV cannot be handled" End handle SEGV
like_hotspot "a signal that does not exist" End handle NOTHING
like_hotspot "-Xrs leaves SIGTERM to the system" -Xrs End signal TERM 2>/dev/null
run nohup "$heddle" End survive HUP
is "SIGHUP stays ignored under nohup" "$status $out" "0 hook"

if [[ -n $sanitizer ]]; then
    skip "a crash" "the sanitizer reports it"
    tap_done
fi
run "$heddle" End crash 2>/dev/null
is "a crash aborts, without the hooks" "$status $out" "134 "
contains "and names the fault" "$err" "fatal error: SIGSEGV at address 0x"
if has_extension BACKTRACE; then contains "the C stack" "$err" "(libjvm.so+0x"; fi
contains "and the Java stack" "$err" $'\tat End.main(End.java:'
tap_done
