// Objects move while the only references to them are the operands, locals and receivers of inlined calls.
// flags: -Xmx16m -Xmn1m
package hot;

import support.Show;

public class CollectionsInside {
    static final class Pair {
        final Object left, right;
        final long stamp;

        Pair(Object left, long stamp, Object right) {
            this.left = left;
            this.stamp = stamp;
            this.right = right;
        }

        Pair swapped() {
            return new Pair(right, stamp + 1, left);
        }

        int leftValue() {
            return ((int[]) left)[0];
        }
    }

    static int[] boxed(int value) {
        int[] box = new int[1 + (value & 15)];
        box[0] = value;
        return box;
    }

    static Pair pair(int a, int b) {
        return new Pair(boxed(a), a, boxed(b));
    }

    static Object pick(Object first, double weight, Object second) {
        return boxed((int) weight).length > 8 ? first : second;
    }

    static int nested(int i) {
        Pair outer = new Pair(pair(i, 1).swapped(), i, pick(pair(2, i), i, pair(3, i)));
        return ((Pair) outer.left).leftValue() + ((Pair) outer.right).swapped().leftValue() + (int) outer.stamp;
    }

    /** One slot holds a long, then a reference, then an int that looks like a reference. */
    static int reusedSlots(int i) {
        int sum = 0;
        {
            long bits = 0x0000_1008_0000_1010L * i;
            sum += boxed(i)[0] + (int) bits;
        }
        {
            int[] box = boxed(i);
            sum += boxed(2)[0] + box[0];
        }
        int disguised = i * 8;
        return sum + boxed(3)[0] + disguised;
    }

    static int throughHandler(int i) {
        int[] kept = boxed(i);
        try {
            return pair(i, i).leftValue() + boxed(i)[i & 16];
        } catch (ArrayIndexOutOfBoundsException expected) {
            return boxed(5)[0] + kept[0];
        }
    }

    static int whileLocked(int i) {
        Pair lock = pair(i, 0);
        synchronized (lock) {
            return lock.swapped().swapped().leftValue();
        }
    }

    public static void main(String[] args) {
        long[] sums = new long[4];
        for (int i = 0; i < 100_000; i++) {
            sums[0] += nested(i);
            sums[1] += reusedSlots(i);
            sums[2] += throughHandler(i);
            sums[3] += whileLocked(i);
        }
        Show.value("sums", sums);
    }
}

// expect: sums: [10000000000, 20609794400000, 7499775000, 4999950000]
