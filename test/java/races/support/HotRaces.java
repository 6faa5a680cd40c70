package races.support;

import java.util.concurrent.atomic.AtomicInteger;

/** Each access happens in a method that is hot by then. Those of `Ordered` are no races. */
public final class HotRaces {
    static final int WARM = 8000;
    static Holder published;
    boolean first, second, stop;
    int inlined, locked;
    final long[] elements = new long[4];

    /** Its array is safe to read however it is published, even if it was made when a guess failed. */
    static final class Holder {
        final int[] values;

        Holder(int[] values) {
            this.values = values;
        }
    }

    static final class Ordered {
        static final int[] TABLE = {1, 2, 3};
        volatile int flag;
        int byFlag, byAtomic;
    }

    static void store(HotRaces o) {
        o.inlined = 1;
    }

    static void touch(HotRaces o) {
        store(o);
        o.second = true;
        o.elements[2]++;
        synchronized (new Object()) {
            o.locked++;
        }
    }

    static void publish(int[] values, boolean really) {
        Holder holder = new Holder(values);
        if (really) published = holder;
    }

    static void send(Ordered o, AtomicInteger atomic) {
        o.byFlag = Ordered.TABLE[0];
        o.flag = 1;
        o.byAtomic = 1;
        atomic.incrementAndGet();
    }

    static int receive(Ordered o, AtomicInteger atomic) {
        while (o.flag == 0) Thread.onSpinWait();
        int sum = o.byFlag + Ordered.TABLE[1];
        while (atomic.get() == 0) Thread.onSpinWait();
        return sum + o.byAtomic;
    }

    static void warm() {
        for (int i = 0; i < WARM; i++) {
            Ordered ordered = new Ordered();
            AtomicInteger atomic = new AtomicInteger();
            touch(new HotRaces());
            publish(null, false);
            send(ordered, atomic);
            receive(ordered, atomic);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        HotRaces o = new HotRaces();
        Ordered ordered = new Ordered();
        AtomicInteger atomic = new AtomicInteger(), turn = new AtomicInteger();
        warm();
        Thread other = new Thread(() -> {
            int[] values = {7};
            send(ordered, atomic);
            values[0] = 8;
            publish(values, true);
            touch(o);
            turn.setOpaque(1);
            for (long turns = 1; !o.stop; turns++) {
                if (turns == 10 * WARM) turn.setOpaque(2);
            }
        }, "other");
        other.start();
        while (turn.getOpaque() != 2) Thread.yield();
        System.out.println(receive(ordered, atomic) + " " + published.values[0]);
        touch(o);
        o.stop = true;
        other.join();
    }
}
