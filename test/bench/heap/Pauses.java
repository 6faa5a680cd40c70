import java.util.LinkedHashMap;
import java.util.Map;

// Programs that load the young collection in different ways. The argument names one.
public class Pauses {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1));
        }
    }

    record Entry(long stamp, int[] data) {}

    record Link(Link next, long value) {}

    static Object sink;
    static long state = 1;

    static int random(int limit) {
        state = state * 0x5851f42d4c957f2dL + 1;
        return (int) ((state >>> 33) % limit);
    }

    /** Almost nothing survives, so this shows the fixed cost of a collection. */
    static void garbage() {
        for (int i = 0; i < 30_000_000; i++) sink = new int[i & 31];
    }

    /** About 3 MB of small objects are alive at every collection. */
    static void trees() {
        Tree[] recent = new Tree[100];
        for (int i = 0; i < 60_000; i++) recent[i % recent.length] = Tree.of(9);
        sink = recent;
    }

    /** Scattered stores into 100 MB of old objects. */
    static void cards() {
        Entry[][] table = new Entry[500_000][4];
        for (Entry[] row : table) {
            for (int i = 0; i < row.length; i++) row[i] = new Entry(i, new int[2]);
        }
        System.gc();
        for (int i = 0; i < 40_000_000; i++) {
            Entry entry = new Entry(i, new int[i & 7]);
            sink = entry;
            if (i % 32 == 0) table[random(table.length)][i >> 5 & 3] = entry;
        }
    }

    /** A cache of strings whose entries live for several collections. */
    static void cache() {
        Map<String, byte[]> cache = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, byte[]> eldest) {
                return size() > 50_000;
            }
        };
        for (int i = 0; i < 3_000_000; i++) {
            cache.computeIfAbsent(Integer.toString(random(60_000)), key -> new byte[64]);
            sink = new byte[600];
        }
    }

    /** One long chain, which no second worker can help with. */
    static void list() {
        for (int round = 0; round < 400; round++) {
            Link head = null;
            for (int i = 0; i < 100_000; i++) head = new Link(head, i);
            sink = head;
        }
    }

    /** About 2 MB in a few hundred arrays are alive, so a pause is little but copying bytes. */
    static void buffers() {
        byte[][] recent = new byte[300][];
        for (int i = 0; i < 200_000; i++) recent[random(recent.length)] = new byte[random(12_000)];
        sink = recent;
    }

    public static void main(String[] args) {
        switch (args[0]) {
            case "garbage" -> garbage();
            case "trees" -> trees();
            case "cards" -> cards();
            case "cache" -> cache();
            case "list" -> list();
            case "buffers" -> buffers();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
