import java.lang.ref.WeakReference;

// Keeps as many objects of one kind as the arguments say, collects, and prints the seconds that it took.
public class Scaling {
    record Node(Node next, long[] data) {}

    static Object[] build(String kind, int count) {
        Object[] kept = new Object[count];
        Node list = null;
        for (int i = 0; i < count; i++) {
            kept[i] = switch (kind) {
                case "interned" -> Integer.toString(i).intern();
                case "live" -> list = new Node(list, new long[4]);
                case "weak" -> new WeakReference<>(i % 2 == 0 ? kept : new Object());
                default -> throw new IllegalArgumentException(kind);
            };
        }
        return kept;
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[1]);
        long start = System.nanoTime();
        Object[] kept = build(args[0], count);
        System.gc();
        long end = System.nanoTime();
        if (kept[count - 1] == null) throw new AssertionError();
        System.out.println((end - start) / 1e9);
    }
}
