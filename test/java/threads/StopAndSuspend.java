// jdk: 17
package threads;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import support.Show;
import support.Threads;

@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    static final Object LOCK = new Object();
    static final AtomicLong TURNS = new AtomicLong();

    static void stopWhile(String label, Show.Action forever) throws InterruptedException {
        TURNS.set(0);
        Thread victim = Threads.start(() -> Show.thrown(label, () -> {
            synchronized (LOCK) {
                while (true) {
                    TURNS.incrementAndGet();
                    forever.run();
                }
            }
        }));
        Threads.await(() -> TURNS.get() > 1 || TURNS.get() > 0 && victim.getState() != Thread.State.RUNNABLE);
        victim.stop();
        victim.join();
    }

    static void suspendWhile(String label, Show.Action step) throws InterruptedException {
        TURNS.set(0);
        Thread worker = Threads.start(() -> {
            while (TURNS.incrementAndGet() > 0) step.run();
        });
        Threads.await(() -> TURNS.get() > 2);
        worker.suspend();
        long before = TURNS.get();
        System.gc();
        Thread.sleep(20);
        Show.value(label + ", turns while suspended", TURNS.getAndSet(Long.MIN_VALUE) - before);
        worker.resume();
        worker.join();
    }

    public static void main(String[] args) throws Exception {
        stopWhile("running", () -> {}); // expect: running: ThreadDeath
        stopWhile("sleeping", () -> Thread.sleep(Long.MAX_VALUE)); // expect: sleeping: ThreadDeath
        stopWhile("waiting", () -> LOCK.wait()); // expect: waiting: ThreadDeath
        stopWhile("parked", LockSupport::park); // expect: parked: ThreadDeath
        Show.thrown("itself", () -> Thread.currentThread().stop()); // expect: itself: ThreadDeath

        Thread stillborn = new Thread(() -> System.out.println("a thread stopped before its start ran"));
        stillborn.stop();
        stillborn.start();
        stillborn.join();

        suspendWhile("running", () -> {}); // expect: running, turns while suspended: 0
        suspendWhile("sleeping", () -> Thread.sleep(1)); // expect: sleeping, turns while suspended: 0

        Thread suspended, other;
        synchronized (LOCK) {
            suspended = Threads.start(() -> enterAndSay("resumed"));
            Threads.awaitState(suspended, Thread.State.BLOCKED);
            other = Threads.start(() -> enterAndSay("passed a suspended entrant"));
            Threads.awaitState(other, Thread.State.BLOCKED);
            suspended.suspend();
        }
        other.join(); // expect: passed a suspended entrant
        suspended.resume(); // expect: resumed
        suspended.join();
    }

    static void enterAndSay(String text) {
        synchronized (LOCK) {
            System.out.println(text);
        }
    }
}
