// What every random program inherits: the state it works on, its inputs, and the loop that sums its results.
//
// The first half of a method's rounds are tame, so that a compiler comes to trust them. After that, bits of `late`
// come on now and then, and programs use those to reach cold code and the second half of each pool.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;

public class World {
    static final int LENGTH = 16;
    static final int ROUNDS = Integer.getInteger("rounds", 3000);

    static class Node {
        final int fixed;
        boolean booleanField;
        byte byteField;
        short shortField;
        char charField;
        int intField;
        long longField;
        float floatField;
        double doubleField;
        volatile int intVolatile;
        volatile long longVolatile;
        volatile double doubleVolatile;
        Node next;
        Object any;

        Node(int seed) {
            fixed = seed;
            next = this;
        }

        Node(int seed, long wide, Node next) {
            fixed = ~seed;
            intField = seed;
            longField = wide;
            doubleField = seed * 0.25;
            this.next = next;
        }

        int value() {
            return intField;
        }

        synchronized int bump(int amount) {
            return intField += amount;
        }
    }

    static final class Leaf extends Node implements Cloneable {
        Leaf(int seed) {
            super(seed);
        }

        @Override
        int value() {
            return fixed - byteField;
        }

        Leaf copy() throws CloneNotSupportedException {
            return (Leaf) clone();
        }
    }

    static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;
        final int code;

        Failure(int code) {
            super(null, null, false, code % 4 == 0);
            this.code = code;
        }
    }

    enum Colour { RED, GREEN, BLUE, GREY }

    record Pair(int first, long second) {}

    interface Operator {
        long apply(int narrow, double real, long wide) throws Throwable;
    }

    interface Subject {
        long run(int narrow, long wide, float single, double real, Node node) throws Throwable;
    }

    static int age, late;
    static boolean booleanStatic;
    static byte byteStatic;
    static short shortStatic;
    static char charStatic;
    static int intStatic;
    static long longStatic;
    static float floatStatic;
    static double doubleStatic;
    static volatile int intVolatile;
    static volatile long longVolatile;
    static volatile double doubleVolatile;
    static Node nodeStatic;
    static Object objectStatic;

    // Each pool has four usual members and then four surprises.
    static final Node[] nodes = new Node[8];
    static final Object[] objects = new Object[8];
    static final String[] strings = {"warp", "weft", "Aa", "over and under, and over again: \u00e9", "BB", "", null,
        "\u0161\ud83d\ude00 wide"};
    static final Operator[] OPERATORS = {(i, d, l) -> i + l, (i, d, l) -> (long) d, (i, d, l) -> l * i,
        (i, d, l) -> longStatic++, (i, d, l) -> l / (i & 1), (i, d, l) -> intStatic = i, (i, d, l) -> ~l, null};
    static final boolean[][] booleanArrays = new boolean[8][];
    static final byte[][] byteArrays = new byte[8][];
    static final short[][] shortArrays = new short[8][];
    static final char[][] charArrays = new char[8][];
    static final int[][] intArrays = new int[8][];
    static final long[][] longArrays = new long[8][];
    static final float[][] floatArrays = new float[8][];
    static final double[][] doubleArrays = new double[8][];
    static final Node[][] NodeArrays = new Node[8][];

    static final byte[][] byteRows = new byte[2][90];
    static final short[][] shortRows = new short[2][90];
    static final char[][] charRows = new char[2][90];
    static final int[][] intRows = new int[2][90];
    static final long[][] longRows = new long[2][90];
    static final float[][] floatRows = new float[2][90];
    static final double[][] doubleRows = new double[2][90];
    static final int[] ROW = new int[2500];
    static final Colour[] COLOURS = Colour.values();
    static final AtomicLong ATOMIC = new AtomicLong();
    static final ByteBuffer heapBuffer = filled(ByteBuffer.allocate(1024));
    static final ByteBuffer directBuffer = filled(ByteBuffer.allocateDirect(1024)).order(ByteOrder.LITTLE_ENDIAN);

    static ByteBuffer filled(ByteBuffer buffer) {
        for (long bits = 1; buffer.hasRemaining(); bits *= 0x9e3779b97f4a7c15L) buffer.putLong(bits);
        return buffer;
    }

    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle LONG_VIEW = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final AtomicIntegerFieldUpdater<Node> UPDATER = AtomicIntegerFieldUpdater.newUpdater(Node.class, "intVolatile");
    static final VarHandle INT_FIELD, NEXT;
    static final Field REFLECTED;

    static {
        try {
            INT_FIELD = MethodHandles.lookup().findVarHandle(Node.class, "intField", int.class);
            NEXT = MethodHandles.lookup().findVarHandle(Node.class, "next", Node.class);
            REFLECTED = Node.class.getDeclaredField("intField");
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static final int[] LENGTHS = {LENGTH, LENGTH, LENGTH, LENGTH, LENGTH - 1, 0, LENGTH + 3};
    private static final long[] INTEGERS = {0, 1, -1, 31, 32, 63, 64, 127, -128, 255, 32767, -32768, 65535,
        Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    private static final double[] REALS = {0, -0.0, 0.5, -1.5, 2.5, 0x1p31, -0x1p31 - 1, 0x1p63, -1e19, 1e-40,
        Float.MAX_VALUE, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, 1 / 0d, -1 / 0d};
    private static long random, total;
    private static int exceptions;

    static MethodHandle handle(MethodHandles.Lookup lookup, String name) {
        try {
            for (Method method : lookup.lookupClass().getDeclaredMethods()) {
                if (method.getName().equals(name)) return lookup.unreflect(method);
            }
            return null;
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    static long anyBits() {
        random = random * 6364136223846793005L + 1442695040888963407L;
        return random ^ random >>> 29;
    }

    static long anyLong() {
        long bits = anyBits();
        return (bits & 3) == 0 ? INTEGERS[(int) (bits >>> 33) % INTEGERS.length] : anyBits() >> (bits >> 2);
    }

    static double anyDouble() {
        long bits = anyBits();
        return (bits & 7) == 0 ? REALS[(int) (bits >>> 60)] : (bits >> 32 >> (bits >> 3 & 31)) / 8.0;
    }

    static long mix(long sum, long value) {
        return (sum ^ sum >>> 31) * 1000003 + value;
    }

    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    static boolean identityIsStable(Object object) {
        return System.identityHashCode(object) == Objects.hashCode(object);
    }

    static String clip(String text) {
        return text.length() > 40 ? text.substring(text.length() - 20) : text;
    }

    static long digest(Object object) {
        if (object instanceof Node n) {
            long sum = mix(n.fixed + 3L * n.byteField + 5L * n.shortField + 7L * n.charField, n.intField);
            sum = mix(mix(mix(sum, n.longField), bits(n.floatField)), bits(n.doubleField));
            sum = mix(mix(mix(sum, n.intVolatile), n.longVolatile), bits(n.doubleVolatile));
            sum = mix(sum, n.next == null ? 1 : n.next == n ? 2 : n.next.intField);
            return mix(sum, n.any instanceof Node other ? other.intField : n.any == null ? 1 : 2)
                + (n.booleanField ? 1 : 0);
        }
        if (object instanceof Node[] array) {
            long sum = 0;
            for (Node n : array) sum = mix(sum, n == null ? 1 : n.fixed + 3L * n.intField);
            return sum;
        }
        if (object instanceof String || object instanceof Number) return object.hashCode();
        return object == null ? -1 : object.getClass().isArray() ? Arrays.deepHashCode(new Object[] {object}) : 1;
    }

    static void escape(Object object) {
        total = mix(total, digest(object));
        objectStatic = object;
    }

    /** Sums an exception's class and, now and then, its message and the program's lines in its trace. */
    static int caught(Throwable exception) {
        int sum = exception.getClass().getName().hashCode() + (exception instanceof Failure f ? f.code : 0);
        if (exceptions++ % 32 == 0) {
            sum += String.valueOf(exception.getMessage()).hashCode();
            for (StackTraceElement frame : exception.getStackTrace()) {
                if (frame.getClassName().startsWith("Program")) sum = sum * 31 + frame.getLineNumber();
            }
        }
        return sum;
    }

    private static int descend(Node node) {
        synchronized (node) {
            return descend(node) + 1;
        }
    }

    /** Fills the stack with frames that hold a lock, and tells whether it was let go. */
    static boolean overflow() {
        Node node = new Node(0);
        try {
            return descend(node) < 0;
        } catch (StackOverflowError e) {
            return !Thread.holdsLock(node);
        }
    }

    private static void sumState() {
        long sum = mix(byteStatic + 3L * shortStatic + 5L * charStatic + (booleanStatic ? 1 : 0), intStatic);
        sum = mix(mix(mix(sum, longStatic), bits(floatStatic)), bits(doubleStatic));
        sum = mix(mix(mix(mix(sum, intVolatile), longVolatile), bits(doubleVolatile)), ATOMIC.get());
        sum = mix(mix(sum, digest(nodeStatic)), digest(objectStatic));
        for (int i = 0; i < nodes.length; i++) sum = mix(mix(sum, digest(nodes[i])), digest(NodeArrays[i]));
        total = mix(total, sum) + Arrays.deepHashCode(new Object[] {booleanArrays, byteArrays, shortArrays, charArrays,
            intArrays, longArrays, floatArrays, doubleArrays});
    }

    private static void renewArrays(int member, int length) {
        booleanArrays[member] = new boolean[length];
        byteArrays[member] = new byte[length];
        shortArrays[member] = new short[length];
        charArrays[member] = new char[length];
        intArrays[member] = new int[length];
        longArrays[member] = new long[length];
        floatArrays[member] = new float[length];
        doubleArrays[member] = new double[length];
        NodeArrays[member] = length > LENGTH ? new Leaf[length] : new Node[length];
        for (int i = 0; i < length; i++) {
            long value = longArrays[member][i] = anyLong();
            booleanArrays[member][i] = value < 0;
            byteArrays[member][i] = (byte) value;
            shortArrays[member][i] = (short) value;
            charArrays[member][i] = (char) value;
            intArrays[member][i] = (int) value;
            floatArrays[member][i] = (float) (doubleArrays[member][i] = anyDouble());
            NodeArrays[member][i] = nodes[length > LENGTH ? 4 : i & 3];
        }
    }

    private static void renewRows(int row) {
        for (int i = 0; i < longRows[row].length; i++) {
            long value = longRows[row][i] = anyLong();
            byteRows[row][i] = (byte) (shortRows[row][i] = (short) (intRows[row][i] = (int) value));
            charRows[row][i] = (char) value;
            floatRows[row][i] = (float) (doubleRows[row][i] = anyDouble());
        }
    }

    private static void renewState() {
        longStatic = longVolatile = anyLong();
        charStatic = (char) (shortStatic = byteStatic = (byte) (intStatic = intVolatile = (int) anyLong()));
        floatStatic = (float) (doubleStatic = doubleVolatile = anyDouble());
        booleanStatic = false;
        ATOMIC.set(0);
        objectStatic = nodeStatic = new Node(0);
        for (int i = 0; i < 4; i++) objects[i] = nodes[i] = new Node((int) anyLong(), anyLong(), nodeStatic);
        objects[4] = nodes[4] = new Leaf(4);
        nodes[5] = new Node(5, 5, null);
        nodes[6] = nodeStatic = nodes[0];
        objects[5] = "text";
        objects[6] = 1000;
        for (int member = 0; member < LENGTHS.length; member++) renewArrays(member, LENGTHS[member]);
    }

    static void beginRound(int round) {
        if (round % 128 == 127) {
            sumState();
            renewState();
        }
        if (round % 32 == 7) { // Loops over whole rows soon wear their values down to zero or NaN.
            int row = round >> 5 & 1;
            total += Arrays.deepHashCode(new Object[] {byteRows[row], shortRows[row], charRows[row], intRows[row],
                longRows[row], floatRows[row], doubleRows[row]});
            renewRows(row);
        }
        age = round;
        int bitsInUse = (2 * round - ROUNDS) * 17 / ROUNDS;
        late = bitsInUse <= 0 ? 0 : (int) (anyBits() & anyBits() & anyBits()) & (1 << bitsInUse) - 1;
    }

    /** Prints a checksum of what the method returns, throws and stores in so many calls. */
    static void check(String name, int calls, Subject subject) {
        random = name.hashCode();
        total = exceptions = 0;
        Arrays.fill(ROW, 0);
        renewRows(0);
        renewRows(1);
        renewState();
        for (int round = 0; round < calls; round++) {
            beginRound(round);
            long result;
            try {
                result = subject.run((int) anyLong(), anyLong(), (float) anyDouble(), anyDouble(), nodes[round & 3]);
            } catch (Throwable e) {
                result = caught(e);
            }
            total = mix(total, result) + (Thread.holdsLock(nodes[round & 3]) ? 1 : 0);
        }
        sumState();
        System.out.println(name + " " + mix(total, Arrays.hashCode(ROW)));
    }

    /** Runs the programs that the arguments name. */
    public static void main(String[] programs) throws ReflectiveOperationException {
        for (String program : programs) {
            System.out.println(program);
            Class.forName(program).getDeclaredMethod("run").invoke(null);
        }
    }
}
