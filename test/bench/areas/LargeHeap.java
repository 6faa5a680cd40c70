// A cache of half a gigabyte, whose entries are replaced at random.
// flags: -Xmx2g
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

public class LargeHeap {
    record Entry(String name, long[] history) {}

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        int entries = 2_000_000;
        Map<Integer, Entry> cache = new HashMap<>();
        for (int key = 0; key < entries; key++) cache.put(key, new Entry(Integer.toString(key), new long[16]));
        SplittableRandom random = new SplittableRandom(1);
        long sum = 0;
        for (int i = 0; i < 1_000_000 * scale; i++) {
            sum += cache.put(random.nextInt(entries), new Entry(Integer.toString(i), new long[16])).name().length();
        }
        System.out.println(sum);
    }
}
