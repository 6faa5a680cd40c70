// The library's executors, futures, barriers, timers and parallel streams.
package concurrency;

import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import support.Show;
import support.Threads;

public class Pools {
    static int fibonacci(int n) {
        if (n < 2) return n;
        ForkJoinTask<Integer> half = ForkJoinTask.adapt(() -> fibonacci(n - 1)).fork();
        return fibonacci(n - 2) + half.join();
    }

    public static void main(String[] args) throws Exception {
        Show.value("fork and join", new ForkJoinPool(4).submit(() -> fibonacci(18)).get());
        Show.value("parallel stream", IntStream.range(0, 20_000).parallel().boxed()
            .collect(Collectors.groupingBy(i -> i % 3, Collectors.summingLong(i -> i))));

        ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
        Show.value("scheduled", pool.schedule(() -> "ran", 5, TimeUnit.MILLISECONDS).get());
        Show.value("composed", CompletableFuture.supplyAsync(() -> 1 / args.length, pool)
            .exceptionally(thrown -> 6).thenCombineAsync(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).get());
        Show.thrown("timeout", () -> new CompletableFuture<>().get(2, TimeUnit.MILLISECONDS));
        pool.shutdownNow();
        Show.value("terminated", pool.awaitTermination(1, TimeUnit.DAYS));

        CompletableFuture<String> fired = new CompletableFuture<>();
        new Timer("timer", true).schedule(new TimerTask() {
            @Override
            public void run() {
                fired.complete(Thread.currentThread().getName());
            }
        }, 2);
        Show.value("timer", fired.get());

        Phaser phaser = new Phaser(3);
        List<Integer> order = new ArrayList<>();
        Threads.inParallel(3, index -> {
            for (int phase = 0; phase < 9; phase++) {
                if (phase % 3 == index) order.add(phase);
                phaser.arriveAndAwaitAdvance();
            }
        });
        Show.value("phases", order);
    }
}

// expect: fork and join: 2584
// expect: parallel stream: {0=66663333, 1=66670000, 2=66656667}
// expect: scheduled: ran
// expect: composed: 42
// expect: timeout: TimeoutException
// expect: terminated: true
// expect: timer: timer
// expect: phases: [0, 1, 2, 3, 4, 5, 6, 7, 8]
