package training;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Does what short programs commonly do, so that the boot images have those parts of the JDK ready. */
public final class Training {
    private enum Colour { RED, GREEN }

    private record Sample(String name, int count, double share, Colour colour) {}

    private Training() {}

    /** With no arguments it only prints a line. */
    public static void main(String[] args) throws Exception {
        System.out.println("Training");
        if (args.length > 0) {
            threads();
            executors();
            text();
            collections();
            synchronizers();
            streams();
            input();
        }
    }

    private static void threads() throws InterruptedException {
        Object lock = new Object();
        ThreadLocal<Integer> local = ThreadLocal.withInitial(() -> 1);
        Thread worker = new Thread(() -> {
            synchronized (lock) {
                System.out.println(Thread.currentThread().getName() + local.get());
                lock.notifyAll();
            }
        });
        synchronized (lock) {
            worker.start();
            lock.wait(1);
        }
        worker.interrupt();
        worker.join();
        Thread.sleep(1);
        System.out.println(worker.getState() + " " + System.nanoTime());
        new IllegalStateException(new InterruptedException()).printStackTrace();
    }

    private static void executors() throws Exception {
        for (ExecutorService pool : List.of(Executors.newFixedThreadPool(2), Executors.newCachedThreadPool())) {
            Future<Integer> slow = pool.submit(() -> {
                TimeUnit.MILLISECONDS.sleep(2);
                return 1;
            });
            pool.execute(Thread::yield);
            pool.submit(Thread::onSpinWait).get();
            System.out.println(slow.get());
            pool.shutdown();
            pool.awaitTermination(1, TimeUnit.MINUTES);
        }
        System.out.println(CompletableFuture.supplyAsync(() -> 1).thenApply(n -> n + 1).join());
    }

    private static void text() {
        Sample sample = new Sample("a", Integer.parseInt("12"), Double.parseDouble("0.25"), Colour.valueOf("RED"));
        System.out.println(sample + " " + sample.equals(sample) + sample.hashCode() + 1.5f + 'c');
        System.out.println(String.format(Locale.ROOT, "%-10s %5d %8.3f%%", sample.name(), 1, Math.PI));
        System.out.printf("%s %,d %.1f %x %b%n", sample.colour(), Long.MAX_VALUE, 1e3 / 7, 255, true);
        String words = String.join(",", " one two ".trim().toUpperCase().split("\\s+")).replace("ONE", "1");
        System.out.println(new StringBuilder(words.repeat(2)).reverse().append(1L).insert(0, 'x'));
        System.out.println(Duration.ofMillis(1).toNanos());
    }

    private static void collections() {
        Random random = new Random(1);
        List<Integer> list = new ArrayList<>(List.of(3, random.nextInt(9), (int) (Math.random() * 9)));
        Collections.shuffle(list, random);
        Collections.sort(list);
        list.sort(Comparator.comparing(String::valueOf));
        list.removeIf(n -> n > 8);
        for (Map<String, Integer> map : List.<Map<String, Integer>>of(
                 new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>())) {
            map.merge("a", 1, Integer::sum);
            map.computeIfAbsent("b", String::length);
            map.forEach((key, value) -> list.add(map.getOrDefault(key, value)));
            System.out.println(map + " " + map.keySet() + map.values());
        }
        for (var collection : List.of(new HashSet<>(list), new LinkedList<>(list), new ArrayDeque<>(list),
                 new PriorityQueue<>(list), new CopyOnWriteArrayList<>(list), new ConcurrentLinkedQueue<>(list))) {
            collection.add(1);
            System.out.println(collection);
        }
        int[] numbers = {3, 1, 2};
        Arrays.sort(numbers);
        System.out.println(Arrays.toString(numbers) + list + Set.of(1, 2, 3) + Map.of(1, 2));
    }

    private static void synchronizers() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Condition condition = lock.newCondition();
        CountDownLatch started = new CountDownLatch(1);
        CyclicBarrier barrier = new CyclicBarrier(1);
        Semaphore permits = new Semaphore(0);
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        lock.lock();
        new Thread(() -> {
            started.countDown();
            lock.lock();
            condition.signalAll();
            lock.unlock();
            queue.add(ThreadLocalRandom.current().nextInt(9));
            permits.release();
        }).start();
        started.await();
        condition.await(1, TimeUnit.SECONDS);
        lock.unlock();
        permits.acquire();
        queue.put(queue.take() + barrier.await());

        ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();
        for (var half : List.of(readWrite.readLock(), readWrite.writeLock())) {
            half.lock();
            half.unlock();
        }
        LongAdder adder = new LongAdder();
        adder.add(new AtomicInteger().incrementAndGet() + new AtomicLong().addAndGet(1));
        System.out.println(adder.sum() + " " + new AtomicBoolean().compareAndSet(false, true)
            + new AtomicReference<>("a").updateAndGet(String::strip));
    }

    private static void streams() {
        List<String> words = IntStream.range(0, 9).filter(n -> n > 1).mapToObj(Integer::toString).toList();
        System.out.println(words.stream().map(String::trim).sorted().distinct().collect(Collectors.joining(" ")));
        System.out.println(words.stream().collect(Collectors.groupingBy(String::length, Collectors.counting())));
        System.out.println(words.stream().mapToInt(String::length).sum());
        words.stream().limit(2).collect(Collectors.toList()).forEach(System.out::println);
    }

    private static void input() throws Exception {
        System.out.println(new Scanner("1 a").nextInt());
        try (var reader = new BufferedReader(new InputStreamReader(new ByteArrayInputStream("a\n".getBytes())))) {
            System.out.println(reader.readLine() + System.getenv("HOME"));
        }
        Path file = Path.of("training.txt");
        try (var writer = new PrintWriter(Files.newBufferedWriter(file))) {
            writer.println(1);
        }
        System.out.println(Files.readAllLines(file) + Files.readString(file));
        Files.delete(file);
    }
}
