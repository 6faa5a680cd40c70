package explore.support;

import static explore.support.Machine.both;
import static explore.support.Machine.check;

import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Correct uses of java.util.concurrent, each of which must publish a plain field. */
public class Library {
    static int data;

    static void handOver(Machine.Action send, Machine.Action receive) throws Exception {
        data = 0;
        both(() -> {
            data = 1;
            send.run();
        }, () -> {
            receive.run();
            check(data == 1);
        });
    }

    static void queues() throws Exception {
        for (BlockingQueue<String> queue : List.<BlockingQueue<String>>of(new SynchronousQueue<>(),
                new SynchronousQueue<>(true), new LinkedTransferQueue<>(), new ArrayBlockingQueue<>(1),
                new LinkedBlockingDeque<>(), new PriorityBlockingQueue<>())) {
            handOver(() -> queue.put("a"), queue::take);
        }
    }

    static void synchronizers() throws Exception {
        Phaser phaser = new Phaser(2);
        handOver(phaser::arrive, phaser::arriveAndAwaitAdvance);
        CyclicBarrier barrier = new CyclicBarrier(2);
        handOver(barrier::await, barrier::await);
        Exchanger<String> exchanger = new Exchanger<>();
        handOver(() -> exchanger.exchange("a"), () -> exchanger.exchange("b"));
    }

    static void collections() throws Exception {
        for (Map<String, int[]> map : List.<Map<String, int[]>>of(new ConcurrentSkipListMap<>(), new ConcurrentHashMap<>())) {
            handOver(() -> map.put("a", new int[] {4}), () -> {
                while (map.get("a") == null) Thread.onSpinWait();
                check(map.get("a")[0] == 4);
            });
        }
        ConcurrentLinkedQueue<String> queue = new ConcurrentLinkedQueue<>();
        handOver(() -> queue.add("a"), () -> {
            while (queue.poll() == null) Thread.yield();
        });
        LongAdder adder = new LongAdder();
        both(adder::increment, adder::increment);
        check(adder.sum() == 2);
    }

    static void futures() {
        data = 1;
        check(CompletableFuture.supplyAsync(() -> data++).thenApplyAsync(n -> n + data).join() == 3);
        check(new CompletableFuture<Integer>().completeOnTimeout(7, 1, TimeUnit.HOURS).join() == 7);
    }

    static void streams() {
        List<Integer> squares = IntStream.range(0, 6).parallel().mapToObj(n -> n * n).collect(Collectors.toList());
        check(squares.equals(List.of(0, 1, 4, 9, 16, 25)));
    }

    record Point(int x, int y) {}

    static void timers() throws Exception {
        Timer timer = new Timer();
        CountDownLatch ticks = new CountDownLatch(2);
        timer.scheduleAtFixedRate(new TimerTask() {
            @Override
            public void run() {
                System.out.printf("%s at %d%n", new Point(1, 2), System.currentTimeMillis());
                ticks.countDown();
            }
        }, 100, 1000);
        ticks.await();
        timer.cancel();
    }
}
