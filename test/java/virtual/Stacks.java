package virtual;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import support.Show;
import support.Threads;
import virtual.support.Virtual;

/** A virtual thread's stack is its own, seen from inside or outside, with or without a carrier. */
// jdk: 21+
// flags: -Djdk.virtualThreadScheduler.parallelism=2
public final class Stacks {
    static volatile boolean isSpinning;

    static void looksAtItself() {
        Thread.yield();
        Show.value("thrown", Virtual.methods(new Throwable().getStackTrace())); // expect: thrown: looksAtItself run
        Thread.yield();
        Show.value("walked", StackWalker.getInstance().walk(frames -> frames.count())); // expect: walked: 105
    }

    static void parks() {
        LockSupport.park("a blocker");
    }

    static void spins() {
        Thread.yield();
        isSpinning = true;
        while (isSpinning) continue;
    }

    static synchronized void waits(Object lock) throws InterruptedException {
        synchronized (lock) {
            lock.wait();
        }
    }

    static String dumpOfAllThreads() throws Exception {
        Path file = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        return Files.readString(file);
    }

    public static void main(String[] args) throws Exception {
        Virtual.run(() -> Virtual.below(100, Stacks::looksAtItself));

        Thread parked = Virtual.start(() -> Virtual.below(100, Stacks::parks));
        Threads.awaitState(parked, Thread.State.WAITING);
        System.gc();
        Show.value("unmounted", Virtual.methods(parked.getStackTrace()));
        Show.value("its depth", parked.getStackTrace().length);
        // expect 21: unmounted: park parkVirtualThread park park parks run
        // expect 21: its depth: 109
        // expect 25+: unmounted: park parkVirtualThread park parks run
        // expect 25+: its depth: 108

        Thread spinning = Virtual.start(() -> Virtual.below(100, Stacks::spins));
        Threads.await(() -> isSpinning);
        Show.value("mounted", Virtual.methods(spinning.getStackTrace())); // expect: mounted: spins run
        Show.value("its depth", spinning.getStackTrace().length); // expect: its depth: 105
        String carrier = spinning.toString().replaceAll(".*@", "");
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            if (!thread.getName().equals(carrier)) return;
            Show.value("its carrier", Virtual.methods(Arrays.copyOf(frames, 2))); // expect: its carrier: run runContinuation
        });

        Thread waiting = Virtual.start(() -> waits("a monitor"));
        Threads.awaitState(waiting, Thread.State.WAITING);
        String dump = dumpOfAllThreads();
        for (String part : new String[] {"Stacks.parks", "Stacks.spins", "Stacks.waits", "- parking to wait for <java.lang.String",
                 "- waiting on <java.lang.String", "- locked <java.lang.Class"}) {
            if (dump.contains(part)) Show.value("dumped", part);
        }
        // expect: dumped: Stacks.parks
        // expect: dumped: Stacks.spins
        // expect: dumped: Stacks.waits
        // expect 25+: dumped: - parking to wait for <java.lang.String
        // expect 25+: dumped: - waiting on <java.lang.String
        // expect 25+: dumped: - locked <java.lang.Class

        isSpinning = false;
        spinning.join();
        Show.value("ended", spinning.getStackTrace().length); // expect: ended: 0
    }
}
