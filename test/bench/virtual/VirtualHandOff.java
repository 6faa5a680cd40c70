// jdk: 21+
// Yielding and resuming: a few tokens go round a ring of virtual threads, through queues of one slot.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class VirtualHandOff {
    static final int THREADS = 1000, TOKENS = 8, PASSES = 2000;

    public static void main(String[] args) throws Exception {
        int passes = PASSES * (args.length > 0 ? Integer.parseInt(args[0]) : 1);
        List<BlockingQueue<Long>> slots = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) slots.add(new ArrayBlockingQueue<>(1));
        for (int i = 0; i < TOKENS; i++) slots.get(i * THREADS / TOKENS).put(0L);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < THREADS; i++) {
                BlockingQueue<Long> in = slots.get(i), out = slots.get((i + 1) % THREADS);
                executor.submit(() -> {
                    for (int pass = 0; pass < passes; pass++) out.put(in.take() + 1);
                    return null;
                });
            }
        }
        System.out.println("checksum " + slots.stream().flatMap(BlockingQueue::stream).mapToLong(token -> token).sum());
    }
}
