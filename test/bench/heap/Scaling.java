import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;

// Keeps as many objects of one kind as the arguments say, collects, and prints the seconds that it took.
public class Scaling {
    record Node(Node next, long[] data) {}

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static Thread waitingThread() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            started.countDown();
            while (true) java.util.concurrent.locks.LockSupport.park();
        });
        thread.setDaemon(true);
        thread.start();
        started.await();
        return thread;
    }

    static Object[] build(String kind, int count, byte[] classFile) throws InterruptedException {
        Object[] kept = new Object[count];
        Node list = null;
        for (int i = 0; i < count; i++) {
            kept[i] = switch (kind) {
                case "threads" -> waitingThread();
                case "classes" -> new Loader().define(classFile);
                case "interned" -> Integer.toString(i).intern();
                case "live" -> list = new Node(list, new long[4]);
                case "weak" -> new WeakReference<>(i % 2 == 0 ? kept : new Object());
                default -> throw new IllegalArgumentException(kind);
            };
        }
        return kept;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        int count = Integer.parseInt(args[1]);
        byte[] classFile = Scaling.class.getResourceAsStream("Scaling$Node.class").readAllBytes();
        long start = System.nanoTime();
        Object[] kept = build(args[0], count, classFile);
        System.gc();
        long end = System.nanoTime();
        if (kept[count - 1] == null) throw new AssertionError();
        System.out.println((end - start) / 1e9);
    }
}
