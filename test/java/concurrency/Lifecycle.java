// A thread passes through each state, and its attributes and failures reach the right places.
// size: small
package concurrency;

import java.util.concurrent.locks.LockSupport;
import support.Show;
import support.Threads;

public class Lifecycle {
    static final Object LOCK = new Object();
    static volatile int stage;

    static void work() {
        try {
            while (stage == 0) Thread.onSpinWait();
            synchronized (LOCK) {
                while (stage == 1) LOCK.wait();
            }
            while (stage == 2) LockSupport.parkNanos(LOCK, Long.MAX_VALUE);
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Show.value("main", new Object[] {main, main.getId(), main.isDaemon(), main.getThreadGroup().getParent().getName()});

        Thread thread = new Thread(Lifecycle::work);
        Show.value("created", new Object[] {thread.getState(), thread.isAlive(), thread.getStackTrace().length});
        thread.start();
        Show.value("started", new Object[] {thread.getState(), thread.isAlive()});
        synchronized (LOCK) {
            stage = 1;
            Threads.awaitState(thread, Thread.State.BLOCKED);
            Show.value("blocked in", thread.getStackTrace()[0].getMethodName());
        }
        Threads.awaitState(thread, Thread.State.WAITING);
        Show.value("waiting in", Thread.getAllStackTraces().get(thread)[0].getMethodName());
        synchronized (LOCK) {
            stage = 2;
            LOCK.notify();
            Show.value("notified", thread.getState());
        }
        Threads.awaitState(thread, Thread.State.TIMED_WAITING);
        Show.value("parked on the lock", LockSupport.getBlocker(thread) == LOCK);
        stage = 3;
        LockSupport.unpark(thread);
        thread.join();
        Show.value("ended", new Object[] {thread.getState(), thread.isAlive(), thread.getThreadGroup()});
        Show.thrown("started twice", thread::start);

        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        inherited.set("inherited");
        Thread failing = new Thread(() -> {
            Thread.currentThread().setName("r\u00e9sum\u00e9 with a name longer than the kernel keeps");
            throw new IllegalStateException(inherited.get());
        });
        failing.setUncaughtExceptionHandler((dying, thrown) -> Show.value(dying.getName(), thrown));
        failing.start();
        failing.join();

        Thread daemon = new Thread(() -> {
            while (true) Thread.onSpinWait();
        });
        daemon.setDaemon(true);
        daemon.start();
        System.out.println("a spinning daemon does not keep the VM alive");
    }
}

// expect 17: main: [Thread[main,5,main], 1, false, system]
// expect 21: main: [Thread[#1,main,5,main], 1, false, system]
// expect 25: main: [Thread[#3,main,5,main], 3, false, system]
// expect: created: [NEW, false, 0]
// expect: started: [RUNNABLE, true]
// expect: blocked in: work
// expect 17: waiting in: wait
// expect 21+: waiting in: wait0
// expect: notified: BLOCKED
// expect: parked on the lock: true
// expect: ended: [TERMINATED, false, null]
// expect: started twice: IllegalThreadStateException
// expect: résumé with a name longer than the kernel keeps: IllegalStateException: inherited
// expect: a spinning daemon does not keep the VM alive
