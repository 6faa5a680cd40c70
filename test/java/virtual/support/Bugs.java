package virtual.support;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/** Races and deadlocks between virtual threads. The argument names the one to run. */
// jdk: 21+
public final class Bugs {
    static int siblings, yielded, slept, tasks, unjoined, count;

    /** It also sleeps: JDK 25's scheduler can rerun a thread that only yields for ever, while others are queued. */
    static void await(AtomicInteger turn, int wanted) throws InterruptedException {
        while (turn.getOpaque() < wanted) {
            Thread.yield();
            Thread.sleep(1);
        }
    }

    /** Each pair of accesses runs in turn, and on one carrier, but nothing in the program orders it. */
    static void races() throws InterruptedException {
        AtomicInteger turn = new AtomicInteger();
        Thread first = Virtual.start(() -> {
            siblings++;
            turn.setOpaque(1);
        });
        await(turn, 1);
        Thread.sleep(20);
        Thread second = Virtual.start(() -> {
            siblings++;
            yielded++;
            turn.setOpaque(2);
            await(turn, 3);
            Thread.sleep(1);
            slept++;
        });
        Thread third = Virtual.start(() -> {
            await(turn, 2);
            yielded++;
            slept++;
            turn.setOpaque(3);
            Thread.sleep(1);
        });
        for (Thread thread : new Thread[] {first, second, third}) thread.join();

        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            executor.execute(() -> turn.setOpaque(4 + tasks++));
            await(turn, 4);
            Thread.sleep(20);
            executor.execute(() -> tasks++);
        }

        Virtual.start(() -> turn.setOpaque(5 + unjoined++));
        await(turn, 5);
        Virtual.run(() -> {});
        unjoined++;
    }

    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();

    static void monitorFirst() {
        synchronized (MONITOR) {
            LOCK.lock();
            LOCK.unlock();
        }
    }

    static void lockFirst() {
        LOCK.lock();
        Thread.yield();
        synchronized (MONITOR) {
            LOCK.unlock();
        }
    }

    /** It could deadlock, but here one thread waits for the other's turn to pass. */
    static void cycle() throws InterruptedException {
        AtomicInteger turn = new AtomicInteger();
        Thread first = Virtual.start(() -> {
            monitorFirst();
            turn.set(1);
        });
        Virtual.run(() -> {
            await(turn, 1);
            lockFirst();
        });
        first.join();
    }

    static void joinedFirst() throws InterruptedException {
        Virtual.run(Bugs::monitorFirst);
        Virtual.run(Bugs::lockFirst);
    }

    static void deadlock() throws InterruptedException {
        Thread first = Thread.ofVirtual().name("monitor first").start(Bugs::monitorFirst);
        Thread.startVirtualThread(Bugs::lockFirst).join();
        first.join();
    }

    static void add(Runnable increment) {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            executor.execute(increment);
            executor.execute(increment);
        }
        if (count != 2) throw new AssertionError("count is " + count);
    }

    static void lostUpdate() {
        add(() -> count++);
    }

    static void lockedUpdate() {
        add(() -> {
            synchronized (MONITOR) {
                count++;
            }
        });
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "races" -> races();
            case "cycle" -> cycle();
            case "joined-first" -> joinedFirst();
            case "deadlock" -> deadlock();
            case "lost-update" -> lostUpdate();
            default -> lockedUpdate();
        }
    }
}
