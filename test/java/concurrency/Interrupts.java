// An interrupt ends every kind of interruptible wait, whether it comes before or during it.
package concurrency;

import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.Selector;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.locks.LockSupport;
import support.Show;
import support.Threads;

public class Interrupts {
    static final Object LOCK = new Object();

    static boolean isBlocked(Thread thread) {
        StackTraceElement[] frames = thread.getStackTrace();
        return thread.getState() != Thread.State.RUNNABLE
            || frames.length > 0 && frames[0].getMethodName().matches("read0|wait");
    }

    static void show(String label, Show.Action blocking) throws InterruptedException {
        for (boolean before : new boolean[] {true, false}) {
            Thread thread = Threads.start(() -> {
                if (before) Thread.currentThread().interrupt();
                Show.thrown(label + (before ? ", before" : ", during"), blocking);
                Show.value("  still interrupted", Thread.interrupted());
            });
            if (!before) {
                Threads.await(() -> isBlocked(thread));
                thread.interrupt();
            }
            thread.join();
        }
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        show("sleep", () -> Thread.sleep(Long.MAX_VALUE));
        show("wait", () -> {
            synchronized (LOCK) {
                LOCK.wait();
            }
        });
        show("join", main::join);
        show("park", () -> {
            while (!Thread.currentThread().isInterrupted()) LockSupport.park();
        });
        show("queue", () -> new SynchronousQueue<>().take());
        show("channel", () -> Pipe.open().source().read(ByteBuffer.allocate(1)));
        show("selector", () -> Selector.open().select());

        Show.thrown("negative sleep", () -> Thread.sleep(-1));
        Show.once("wait without the lock", () -> {
            LOCK.wait();
            return null;
        });
    }
}

// expect: sleep, before: InterruptedException
// expect:   still interrupted: false
// expect: sleep, during: InterruptedException
// expect:   still interrupted: false
// expect: wait, before: InterruptedException
// expect:   still interrupted: false
// expect: wait, during: InterruptedException
// expect:   still interrupted: false
// expect: join, before: InterruptedException
// expect:   still interrupted: false
// expect: join, during: InterruptedException
// expect:   still interrupted: false
// expect: park, before: nothing thrown
// expect:   still interrupted: true
// expect: park, during: nothing thrown
// expect:   still interrupted: true
// expect: queue, before: InterruptedException
// expect:   still interrupted: false
// expect: queue, during: InterruptedException
// expect:   still interrupted: false
// expect: channel, before: ClosedByInterruptException
// expect:   still interrupted: true
// expect: channel, during: ClosedByInterruptException
// expect:   still interrupted: true
// expect: selector, before: nothing thrown
// expect:   still interrupted: true
// expect: selector, during: nothing thrown
// expect:   still interrupted: true
// expect: negative sleep: IllegalArgumentException
// expect: wait without the lock: IllegalMonitorStateException: current thread is not owner
