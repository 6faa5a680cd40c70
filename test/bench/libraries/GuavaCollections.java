// jars: /usr/share/java/guava.jar
// packages: libguava-java
// Guava's cache, tables, range sets, splitters and hashes.
import com.google.common.base.Splitter;
import com.google.common.cache.*;
import com.google.common.collect.*;
import com.google.common.hash.Hashing;
import java.util.Random;

public class GuavaCollections {
    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        LoadingCache<Integer, ImmutableList<String>> cache = CacheBuilder.newBuilder().maximumSize(2000)
            .build(CacheLoader.from(key -> ImmutableList.copyOf(Splitter.on('1').omitEmptyStrings().split("" + key * 7919L))));
        Random random = new Random(9);
        long hash = 0;
        for (int round = 0; round < 60 * scale; round++) {
            Table<Integer, String, Integer> table = HashBasedTable.create();
            Multiset<String> counts = TreeMultiset.create();
            RangeSet<Integer> ranges = TreeRangeSet.create();
            for (int i = 0; i < 6000; i++) {
                int key = random.nextInt(1 + random.nextInt(8000));
                for (String part : cache.getUnchecked(key)) {
                    counts.add(part);
                    table.put(key % 50, part, i);
                }
                ranges.add(Range.closedOpen(key * 5, key * 5 + i % 7));
            }
            String commonest = Multisets.copyHighestCountFirst(counts).entrySet().asList().subList(0, 20).toString();
            hash = hash * 31 + Hashing.murmur3_128().hashUnencodedChars(commonest + ranges).asLong() + table.size();
        }
        System.out.println("hash " + hash);
    }
}
