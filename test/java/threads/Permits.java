package threads;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import support.Show;
import support.Threads;

// size: small
public class Permits {
    public static void main(String[] args) throws Exception {
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
        LockSupport.parkUntil(0);
        LockSupport.parkUntil(Long.MIN_VALUE);
        LockSupport.parkUntil(System.currentTimeMillis() + 2);
        LockSupport.parkNanos(1);
        System.out.println("early permits and past deadlines return"); // expect: early permits and past deadlines return

        for (Runnable park : new Runnable[] {LockSupport::park, () -> LockSupport.parkNanos(Long.MAX_VALUE),
                                             () -> LockSupport.parkUntil(Long.MAX_VALUE)}) {
            Thread parked = Threads.start(() -> {
                while (!Thread.interrupted()) park.run();
            });
            Thread.State state;
            do state = parked.getState();
            while (state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED);
            Show.value("parked", state);
            parked.interrupt();
            parked.join();
        }
        // expect: parked: WAITING
        // expect: parked: TIMED_WAITING
        // expect: parked: TIMED_WAITING

        AtomicInteger ended = new AtomicInteger();
        LockSupport.unpark(new Thread());
        for (int i = 0; i < 100; i++) {
            Thread brief = Threads.start(() -> {
                LockSupport.park();
                ended.incrementAndGet();
            });
            while (brief.isAlive()) LockSupport.unpark(brief);
            LockSupport.unpark(brief);
        }
        Show.value("unparked while ending", ended); // expect: unparked while ending: 100
    }
}
