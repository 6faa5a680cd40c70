// flags: -Xrace
// heddle-only: it checks that the race detector stays silent
package races;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.*;
import races.support.Together;

/**
 * A concurrent collection orders the making of an element before each way of getting it. Here nothing else does:
 * the consumer waits on an opaque flag. Sizes vary because a linked queue moves its tail only at every other offer.
 */
public class HandedOver {
    static final class Parcel implements Comparable<Parcel> {
        final int rank;
        int weight = 1;

        Parcel(int rank) { this.rank = rank; }

        @Override
        public int compareTo(Parcel other) { return rank - other.rank; }
    }

    static final List<Supplier<Collection<Parcel>>> COLLECTIONS = List.of(ConcurrentLinkedQueue::new, ConcurrentLinkedDeque::new,
        LinkedTransferQueue::new, LinkedBlockingQueue::new, LinkedBlockingDeque::new, () -> new ArrayBlockingQueue<>(8),
        PriorityBlockingQueue::new, ConcurrentSkipListSet::new, ConcurrentHashMap::newKeySet, CopyOnWriteArrayList::new,
        CopyOnWriteArraySet::new);

    static final List<BiConsumer<Collection<Parcel>, Consumer<Parcel>>> WAYS = List.of(
        Collection::forEach,
        (parcels, use) -> { for (Parcel parcel : parcels) use.accept(parcel); },
        (parcels, use) -> parcels.stream().forEach(use),
        (parcels, use) -> Arrays.asList(parcels.toArray(new Parcel[0])).forEach(use),
        (parcels, use) -> parcels.removeIf(parcel -> { use.accept(parcel); return true; }),
        (parcels, use) -> {
            if (!(parcels instanceof Queue<Parcel> queue)) parcels.forEach(use);
            else for (Parcel parcel; (parcel = queue.poll()) != null; ) use.accept(parcel);
        });

    static int total;

    static void handOver(Collection<Parcel> parcels, int size, BiConsumer<Collection<Parcel>, Consumer<Parcel>> way) throws Exception {
        AtomicBoolean filled = new AtomicBoolean();
        Together.run(() -> {
            for (int i = 0; i < size; i++) parcels.add(new Parcel(i));
            filled.setOpaque(true);
        }, () -> {
            while (!filled.getOpaque()) Thread.yield();
            way.accept(parcels, parcel -> total += parcel.weight);
        });
    }

    public static void main(String[] args) throws Exception {
        for (var collection : COLLECTIONS) {
            for (var way : WAYS) {
                for (int size = 1; size <= 4; size++) handOver(collection.get(), size, way);
            }
        }
        System.out.println(total); // expect: 660
    }
}
