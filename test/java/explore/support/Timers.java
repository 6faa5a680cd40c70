package explore.support;

import static explore.support.Machine.both;
import static explore.support.Machine.start;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Programs for test/shell/explore_timers.sh, in which some thread keeps waking up. */
public class Timers {
    static int ticks, entries;
    static boolean done;

    static void pollsAThreadsState() throws Exception {
        Thread sleeper = start(() -> {
            Thread.sleep(30);
            LockSupport.park();
        });
        while (sleeper.getState() == Thread.State.TIMED_WAITING) Thread.sleep(5);
        LockSupport.unpark(sleeper);
    }

    static synchronized boolean napUnlessDone() throws InterruptedException {
        if (!done) Thread.sleep(5);
        return done;
    }

    static void pollsInsideAMonitor() throws Exception {
        both(() -> {
            Thread.sleep(12);
            synchronized (Timers.class) {
                done = true;
            }
        }, () -> {
            while (!napUnlessDone()) Thread.onSpinWait();
        });
    }

    static void nest(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                entries++;
            }
        }
    }

    static void deadlocksBesideATimer() throws Exception {
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        timer.scheduleAtFixedRate(() -> ticks++, 1, 1, TimeUnit.SECONDS);
        both(() -> nest("a", "b"), () -> nest("b", "a"));
        timer.shutdown();
    }
}
