// jdk: 21+
// flags 21: --enable-preview
package foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;

/** Closing a shared arena never frees it under a reader. A block this large is unmapped when it is freed. */
@SuppressWarnings("preview")
public class SharedArena {
    static int sum(MemorySegment segment) {
        int sum = 0;
        for (int i = 0; i < 1000; i++) {
            sum += segment.get(JAVA_INT, 4L * i);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int stopped = 0;
        for (int round = 0; round < 6; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(40 << 20);
            CountDownLatch reading = new CountDownLatch(50);
            boolean[] refused = new boolean[1];
            Thread reader = Thread.ofPlatform().start(() -> {
                try {
                    while (sum(segment) == 0) {
                        reading.countDown();
                    }
                } catch (IllegalStateException closed) {
                    refused[0] = true;
                }
            });
            reading.await();
            while (arena.scope().isAlive()) {
                try {
                    arena.close();
                } catch (IllegalStateException inUse) {
                    Thread.yield(); // Only JDK 21 refuses.
                }
            }
            reader.join();
            stopped += refused[0] ? 1 : 0;
        }
        System.out.println(stopped); // expect: 6
    }
}
