package virtual;

import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.concurrent.locks.LockSupport;
import support.Show;
import support.Threads;
import virtual.support.Virtual;

/** A frozen frame keeps its class loaded, and a parked thread that nothing can wake is garbage. */
// jdk: 21+
// flags: -Djdk.trackAllThreads=false
public final class Unloading {
    public static final class Guest {
        public static void parks() {
            LockSupport.park();
            System.out.println("the guest goes on");
        }
    }

    static final class Isolated extends ClassLoader {
        Class<?> defineGuest() throws Exception {
            try (InputStream in = Unloading.class.getResourceAsStream("Unloading$Guest.class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    static WeakReference<Object> loader;

    static void callGuest() throws Exception {
        Isolated isolated = new Isolated();
        loader = new WeakReference<>(isolated);
        isolated.defineGuest().getMethod("parks").invoke(null);
    }

    static void collectUntilGone(WeakReference<?> reference) throws InterruptedException {
        Threads.await(() -> {
            System.gc();
            return reference.refersTo(null);
        });
    }

    /** Waiting has inflated its monitor. On 21 the monitor would pin it, so there it takes none. */
    static WeakReference<Thread> abandoned() throws InterruptedException {
        Thread thread = Virtual.start(() -> {
            if (Runtime.version().feature() == 21) LockSupport.park();
            Object own = new Object();
            synchronized (own) {
                own.wait(1);
                LockSupport.park();
            }
        });
        Threads.awaitState(thread, Thread.State.WAITING);
        return new WeakReference<>(thread);
    }

    public static void main(String[] args) throws Exception {
        Thread thread = Virtual.start(Unloading::callGuest);
        Threads.awaitState(thread, Thread.State.WAITING);
        System.gc();
        Show.value("loaded while parked", loader.get() != null); // expect: loaded while parked: true
        LockSupport.unpark(thread);
        thread.join(); // expect: the guest goes on
        collectUntilGone(loader);
        collectUntilGone(abandoned());
        System.out.println("both are gone"); // expect: both are gone
    }
}
