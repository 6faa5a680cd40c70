// A thread pool, futures and a concurrent map, so most of a schedule is spent in the JDK. No schedule fails.
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class PooledWork {
    static final int TASKS = 12;

    public static void main(String[] args) throws ExecutionException, InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(3);
        Map<Integer, Integer> counts = new ConcurrentHashMap<>();
        List<Future<?>> futures = new ArrayList<>();
        for (int task = 0; task < TASKS; task++) {
            int key = task % 4;
            futures.add(pool.submit(() -> counts.merge(key, 1, Integer::sum)));
        }
        for (Future<?> future : futures) future.get();
        pool.shutdown();
        if (counts.values().stream().mapToInt(Integer::intValue).sum() != TASKS) throw new AssertionError();
    }
}
