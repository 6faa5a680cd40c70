// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

/** Code that is compiled while its class is initialised makes other threads wait, and then sees the final values. */
public class HotInitializer {
    static int seenByOther;

    interface Reader { int read(); }

    static final Reader READER = () -> Table.limit();
    static final Thread OTHER = new Thread(() -> seenByOther = READER.read());

    static class Table {
        static final int LIMIT;

        static {
            int sum = 0;
            for (int i = 0; i < 5000; i++) sum += READER.read() + 1;
            OTHER.start();
            for (int i = 0; i < 200; i++) Thread.yield();
            LIMIT = sum;
        }

        static int limit() { return LIMIT; }
    }

    public static void main(String[] args) throws InterruptedException {
        long total = 0;
        for (int i = 0; i < 1000; i++) total += READER.read();
        OTHER.join();
        System.out.println(total + " " + seenByOther); // expect: 5000000 5000
    }
}
