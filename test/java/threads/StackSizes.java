package threads;

import support.Show;

// flags: -Xlog:disable
public class StackSizes {
    static int depth;

    static void descend() {
        depth++;
        descend();
    }

    static int depthWith(long stackSize) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> {
            try {
                descend();
            } catch (StackOverflowError expected) {
                // The depth is the result.
            }
        }, "deep", stackSize);
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Exception {
        Show.value("one byte is rounded up", depthWith(1) > 100); // expect: one byte is rounded up: true
        Show.value("negative is the default", depthWith(-5) > 1000); // expect: negative is the default: true
        Show.value("larger is deeper", depthWith(16 << 20) > 4 * depthWith(512 << 10)); // expect: larger is deeper: true

        Thread impossible = new Thread(null, () -> {}, "impossible", 1L << 60);
        Show.thrown("too large", impossible::start); // expect: too large: OutOfMemoryError
        Show.value("afterwards", impossible.getState() + " " + impossible.isAlive()); // expect: afterwards: NEW false
    }
}
