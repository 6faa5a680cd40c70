// flags: -Xrace
// heddle-only: it checks that the race detector stays silent
package races;

import static races.support.Together.repeat;

import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.Proxy;
import java.math.*;
import java.net.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.*;
import java.util.zip.*;

/** The JDK's immutable and thread-safe classes race with themselves on purpose. None of it is the user's to fix. */
public class SafeLibrary {
    @Deprecated
    record Point(int x, String name) implements Serializable { }

    enum Colour { RED, GREEN }

    static final class Parcel {
        int weight = 1;
    }

    static void values(Object... shared) throws Exception {
        repeat(3, () -> {
            for (Object value : shared) {
                Objects.hash(value, value.toString(), value.equals(shared[0]), value.getClass().getSimpleName());
                if (value instanceof Map<?, ?> map) Objects.hash(map.keySet(), map.values().size(), map.entrySet());
                if (value instanceof NavigableMap<?, ?> map) Objects.hash(map.descendingMap(), map.navigableKeySet(), map.descendingMap().keySet());
                if (value instanceof BigInteger n) Objects.hash(n.bitLength(), n.bitCount(), n.getLowestSetBit(), n.negate().toByteArray(), n.toByteArray());
                if (value instanceof BigDecimal n) Objects.hash(n.precision(), n.unscaledValue(), n.setScale(400));
                if (value instanceof Path path) Objects.hash(path.getFileName(), path.toUri(), path.toFile().exists());
                if (value instanceof File file) Objects.hash(file.exists(), file.toPath());
                if (value instanceof URI uri) Objects.hash(uri.getPath(), uri.getQuery(), uri.getFragment(), uri.getAuthority(), uri.getUserInfo(), uri.getSchemeSpecificPart());
                if (value instanceof Locale locale) Objects.hash(locale.toLanguageTag(), locale.getDisplayName());
                if (value instanceof Pattern pattern) Objects.hash(pattern.matcher("ab").matches(), pattern.split("xaby"));
                if (value instanceof Charset charset) Objects.hash(charset.aliases(), "é".getBytes(charset));
                if (value instanceof ZoneId zone) Objects.hash(Instant.ofEpochSecond(1L << 31).atZone(zone));
                if (value instanceof MethodHandle handle) handle.invokeWithArguments(1, 2);
            }
        });
    }

    static Map<Colour, Integer> filled(Map<Colour, Integer> map) {
        map.put(Colour.RED, 1);
        return map;
    }

    static void services() throws Exception {
        ClassValue<Integer> lengths = new ClassValue<>() {
            @Override
            protected Integer computeValue(Class<?> type) { return type.getName().length(); }
        };
        Logger logger = Logger.getLogger("quiet");
        SecureRandom secure = new SecureRandom();
        Random random = new Random();
        ThreadLocal<Parcel> local = ThreadLocal.withInitial(Parcel::new);
        repeat(20, () -> {
            Objects.hash(String.format("%d %.2f %tF %s", 1, 2.5, LocalDate.EPOCH, Colour.valueOf("RED")), lengths.get(Point.class),
                DateTimeFormatter.ofPattern("EEEE d MMMM uuuu z").format(ZonedDateTime.now(ZoneId.of("Europe/Paris"))),
                NumberFormat.getCurrencyInstance(Locale.FRANCE).format(1.5), new SimpleDateFormat().format(new Date()),
                Calendar.getInstance(), TimeZone.getDefault(), Currency.getInstance("EUR"), Collator.getInstance().compare("a", "B"),
                MessageFormat.format("{0}", 1), UUID.randomUUID(), secure.nextInt(), random.nextGaussian(), Math.random(),
                MessageDigest.getInstance("SHA-256").digest(), EnumSet.allOf(Colour.class), local.get().weight++,
                Point.class.getAnnotations(), Point.class.getDeclaredMethod("name").invoke(new Point(1, "")), Point.class.getPackage(),
                Point.class.getRecordComponents(), ArrayList.class.getGenericSuperclass().toString(), Point.class.getModule().getLayer(),
                Proxy.newProxyInstance(Point.class.getClassLoader(), new Class<?>[] {Runnable.class}, (p, m, a) -> 1),
                Charset.forName("Cp1252"), InetAddress.getLoopbackAddress().getHostAddress(), new Throwable().getStackTrace(),
                Point.class.getResource("SafeLibrary.class").getContent().getClass(), System.getenv().get("PATH"), System.getProperties().size(),
                Normalizer.normalize("é", Normalizer.Form.NFD), new Scanner("12").nextInt(), StackWalker.getInstance().walk(Stream::count),
                Files.exists(Path.of(".")), Runtime.version(), Thread.currentThread().getState(), Double.parseDouble("1e300"),
                Character.getName('A'));
            ByteArrayOutputStream zipped = new ByteArrayOutputStream();
            new GZIPOutputStream(zipped).close();
            new GZIPInputStream(new ByteArrayInputStream(zipped.toByteArray())).readAllBytes();
            logger.fine("unseen");
            Collections.shuffle(new ArrayList<>(List.of(1, 2)));
            Files.delete(Files.createTempFile(Path.of("."), null, null));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(new ArrayList<>(List.of(new Point(1, "p"), new Date())));
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        });
    }

    static void handOver(Queue<Parcel> queue) throws Exception {
        repeat(300, () -> {
            queue.offer(new Parcel());
            Objects.hash(queue.size(), queue.toArray().length, queue.iterator().hasNext());
            Parcel taken = queue.poll();
            if (taken != null) taken.weight++;
        });
    }

    static void share(ConcurrentMap<Integer, Parcel> map) throws Exception {
        repeat(1000, () -> {
            int key = ThreadLocalRandom.current().nextInt(200);
            map.computeIfAbsent(key, k -> new Parcel());
            Parcel other = key % 50 == 0 ? map.values().stream().reduce(null, (a, b) -> b) : map.remove(key + 1);
            Objects.hash(other == null ? map.size() : other.weight);
        });
    }

    static void concurrency() throws Exception {
        for (Queue<Parcel> queue : List.<Queue<Parcel>>of(new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(),
                 new LinkedTransferQueue<>(), new LinkedBlockingQueue<>(), new ArrayBlockingQueue<>(4), new LinkedBlockingDeque<>(),
                 new PriorityBlockingQueue<>(1, (a, b) -> 0))) handOver(queue);
        share(new ConcurrentHashMap<>());
        share(new ConcurrentSkipListMap<>());

        LongAdder adder = new LongAdder();
        DoubleAccumulator most = new DoubleAccumulator(Math::max, 0);
        Phaser phaser = new Phaser(3);
        CyclicBarrier barrier = new CyclicBarrier(3);
        Exchanger<Parcel> exchanger = new Exchanger<>();
        ReadWriteLock lock = new ReentrantReadWriteLock();
        List<Parcel> list = new CopyOnWriteArrayList<>();
        repeat(20_000, () -> {
            adder.increment();
            most.accumulate(adder.sum());
        });
        repeat(30, () -> {
            phaser.arriveAndAwaitAdvance();
            barrier.await();
            lock.readLock().lock();
            list.add(new Parcel());
            lock.readLock().unlock();
            Objects.hash(list.get(0).weight, CompletableFuture.supplyAsync(Parcel::new).thenApplyAsync(p -> p.weight++).get(),
                IntStream.range(0, 500).parallel().mapToObj(i -> new Parcel()).sorted((a, b) -> 0).distinct()
                    .collect(Collectors.groupingBy(p -> p.weight)), IntStream.range(0, 500).parallel().filter(i -> i > 9).limit(50).findFirst());
            try {
                exchanger.exchange(new Parcel(), 1, TimeUnit.MILLISECONDS).weight++;
            } catch (TimeoutException unmatched) {
                adder.decrement();
            }
        });

        ExecutorService pool = Executors.newCachedThreadPool(), stealing = new ForkJoinPool(3);
        SubmissionPublisher<Parcel> publisher = new SubmissionPublisher<>(stealing, 8);
        CompletableFuture<Void> consumed = publisher.consume(parcel -> parcel.weight++);
        repeat(200, () -> {
            Parcel parcel = new Parcel();
            pool.submit(() -> parcel.weight++).get();
            stealing.submit(() -> parcel.weight++).get();
            publisher.submit(parcel);
        });
        publisher.close();
        consumed.get();
        pool.shutdown();
        int[] numbers = new Random(1).ints(20_000).toArray();
        Arrays.parallelSort(numbers);
        Arrays.parallelPrefix(numbers, Integer::sum);
    }

    public static void main(String[] args) throws Exception {
        values(BigInteger.TEN.pow(50).negate(), new BigDecimal("12.5"), new BigDecimal(BigInteger.TEN.pow(30), 2), Path.of("a/b"), new File("c"),
            URI.create("http://u@h/p?q#f"), new URL("file:/p"), new Locale("de", "CH"), Pattern.compile("a+b"), Charset.forName("ISO-8859-15"),
            ZoneId.of("America/Chicago"), UUID.randomUUID(), new Point(1, "p"), Map.of(1, 2), Map.of(1, 2, 3, 4), Set.of(1, 2, 3), Duration.ofHours(1),
            filled(new HashMap<>()), filled(new LinkedHashMap<>()), filled(new TreeMap<>()), filled(new EnumMap<>(Colour.class)),
            filled(new IdentityHashMap<>()), filled(new Hashtable<>()), Collections.unmodifiableMap(filled(new HashMap<>())),
            Collections.singletonMap(1, 2), Collections.unmodifiableNavigableMap(new TreeMap<>()), filled(new ConcurrentSkipListMap<>()),
            MethodHandles.lookup().findStatic(Math.class, "max", MethodType.methodType(int.class, int.class, int.class)),
            InetAddress.getByAddress(new byte[4]), Point.class.getModule(), String.class.getModule().getDescriptor(), Point.class.getMethod("x"));
        services();
        concurrency();
        System.out.println("done"); // expect: done
    }
}
