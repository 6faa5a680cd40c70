// Thousands of threads at once, which allocate and meet at a barrier.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.LongAdder;

public class ManyThreads {
    public static void main(String[] args) throws InterruptedException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        int count = 3000;
        Phaser barrier = new Phaser(count);
        LongAdder sum = new LongAdder();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            threads.add(new Thread(() -> {
                for (int round = 0; round < 8 * scale; round++) {
                    List<int[]> rows = new ArrayList<>();
                    for (int row = 0; row < 200; row++) rows.add(new int[20]);
                    barrier.arriveAndAwaitAdvance();
                    sum.add(rows.size());
                }
            }));
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        System.out.println(sum);
    }
}
