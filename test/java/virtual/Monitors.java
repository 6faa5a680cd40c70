package virtual;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import support.Show;
import support.Threads;
import virtual.support.Virtual;

/** With one carrier, each of these would hang if a thread kept it while it blocks in or on a monitor. */
// jdk: 25+
// flags: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
public final class Monitors {
    static final Object LOCK = new Object();
    static final List<String> LOG = new ArrayList<>();

    static synchronized void parksInside(int depth) {
        if (depth > 0) parksInside(depth - 1);
        else LockSupport.park();
    }

    static synchronized void entersAfterwards() {
        LOG.add("entered");
    }

    static void locksTravel() throws InterruptedException {
        Thread owner = Virtual.start(() -> {
            synchronized (LOCK) {
                parksInside(40);
                LOG.add("holds " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(Monitors.class));
            }
        });
        Threads.awaitState(owner, Thread.State.WAITING);
        Virtual.run(() -> LOG.add("the next on its carrier holds " + Thread.holdsLock(LOCK)));
        Virtual.run(() -> Show.thrown("and notifies", LOCK::notify)); // expect: and notifies: IllegalMonitorStateException
        Thread entrant = Virtual.start(Monitors::entersAfterwards);
        Threads.awaitState(entrant, Thread.State.BLOCKED);
        System.gc();
        LockSupport.unpark(owner);
        owner.join();
        entrant.join();
        Show.value("log", LOG); // expect: log: [the next on its carrier holds false, holds true false, entered]
    }

    static Thread waiter(boolean isVirtual, String name, long millis) throws InterruptedException {
        Show.Action waits = () -> {
            synchronized (LOCK) {
                synchronized (LOCK) {
                    try {
                        LOCK.wait(millis);
                        LOG.add(name);
                    } catch (InterruptedException e) {
                        LOG.add(name + " interrupted " + Thread.currentThread().isInterrupted());
                    }
                }
                LOCK.notifyAll(); // It throws unless both entries came back.
            }
        };
        Thread thread = isVirtual ? Virtual.start(waits) : Threads.start(waits);
        if (millis != 1) Threads.awaitState(thread, millis == 0 ? Thread.State.WAITING : Thread.State.TIMED_WAITING);
        return thread;
    }

    static void waitsEnd() throws InterruptedException {
        LOG.clear();
        waiter(true, "timed out", 1).join();
        Thread interrupted = waiter(true, "untimed", 0);
        interrupted.interrupt();
        interrupted.join();
        Thread late = waiter(true, "timed", 100_000);
        synchronized (LOCK) {
            late.interrupt();
            Threads.awaitState(late, Thread.State.BLOCKED);
        }
        late.join();
        Show.value("waits", LOG); // expect: waits: [timed out, untimed interrupted false, timed interrupted false]

        for (boolean virtualFirst : new boolean[] {true, false}) {
            Thread first = waiter(virtualFirst, "first", 0), second = waiter(!virtualFirst, "second", 0);
            System.gc();
            synchronized (LOCK) {
                LOCK.notify();
                Show.value("one notified", first.getState() + " " + second.getState());
                // expect: one notified: BLOCKED WAITING
                // expect: one notified: BLOCKED WAITING
            }
            first.join();
            second.join();
        }
    }

    static int turn;

    static void takeTurns() throws InterruptedException {
        int players = 6, rounds = 300;
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < players; i++) {
            int index = i;
            Show.Action plays = () -> {
                for (int round = 0; round < rounds; round++) {
                    synchronized (LOCK) {
                        while (turn % players != index) LOCK.wait(index % 2);
                        int seen = turn;
                        Thread.yield();
                        turn = seen + 1;
                        LOCK.notifyAll();
                    }
                }
            };
            threads.add(i < 4 ? Virtual.start(plays) : Threads.start(plays));
        }
        for (Thread thread : threads) thread.join();
        Show.value("turns", turn); // expect: turns: 1800
    }

    static final CountDownLatch INITIALISING = new CountDownLatch(1);

    static final class Pins {
        static {
            INITIALISING.countDown();
            synchronized (LOCK) {
                LOG.add("pinned");
            }
        }
    }

    /** The unmounted entrant is first, and cannot run until the pinned one has had the monitor. */
    static void pinnedBehindUnmounted() throws InterruptedException {
        LOG.clear();
        Thread unmounted, pinned;
        synchronized (LOCK) {
            unmounted = Virtual.start(() -> {
                synchronized (LOCK) {
                    LOG.add("unmounted");
                }
            });
            Threads.awaitState(unmounted, Thread.State.BLOCKED);
            pinned = Virtual.start(Pins::new);
            INITIALISING.await();
            Threads.awaitState(pinned, Thread.State.BLOCKED);
        }
        unmounted.join();
        pinned.join();
        Show.value("entrants", LOG); // expect: entrants: [pinned, unmounted]
    }

    public static void main(String[] args) throws Exception {
        locksTravel();
        waitsEnd();
        takeTurns();
        pinnedBehindUnmounted();
    }
}
