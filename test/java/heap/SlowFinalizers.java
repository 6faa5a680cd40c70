package heap;

// Garbage that is waiting for its finalizers does not exhaust the heap.
// flags: -Xmx16m
// heddle-only: HotSpot throws OutOfMemoryError when the Finalizer thread falls behind
public class SlowFinalizers {
    static volatile Object sink;

    final byte[] data = new byte[256 * 1024];

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() throws InterruptedException {
        Thread.sleep(1);
    }

    public static void main(String[] args) {
        int made = 0;
        for (; made < 200; made++) sink = new SlowFinalizers();
        System.out.println(made); // expect: 200
    }
}
