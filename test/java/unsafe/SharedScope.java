// jdk: 17
// flags: --add-modules=jdk.incubator.foreign
package unsafe;

import java.util.concurrent.CountDownLatch;
import jdk.incubator.foreign.MemoryAccess;
import jdk.incubator.foreign.MemorySegment;
import jdk.incubator.foreign.ResourceScope;

/** Closing shared memory never frees it under a reader. A block this large is unmapped when it is freed. */
public class SharedScope {
    public static void main(String[] args) throws Exception {
        int stopped = 0;
        for (int round = 0; round < 10; round++) {
            ResourceScope scope = ResourceScope.newSharedScope();
            MemorySegment segment = MemorySegment.allocateNative(40 << 20, scope);
            CountDownLatch reading = new CountDownLatch(2000);
            Thread reader = new Thread(() -> {
                try {
                    while (MemoryAccess.getIntAtOffset(segment, 1 << 20) == 0) {
                        reading.countDown();
                    }
                } catch (IllegalStateException closed) {
                    // This is how the reader should end.
                }
            });
            reader.start();
            reading.await();
            while (scope.isAlive()) {
                try {
                    scope.close();
                } catch (IllegalStateException inUse) {
                    Thread.yield();
                }
            }
            reader.join();
            stopped++;
        }
        System.out.println(stopped); // expect: 10
    }
}
