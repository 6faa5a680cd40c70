// flags: -Xbatch -XX:CompileThreshold=100 -Xmx8m
// heddle-only: HotSpot drops frames whose objects it cannot reallocate
package compiler;

import java.util.Arrays;

/** An object that the program made before the heap filled up is there afterwards, even if compiled code had not
 * allocated it. A negative argument fills the heap. */
public class VirtualObjectsInFullHeap {
    static final class Cell {
        final int value;
        final long[] more = new long[20];

        Cell(int value) {
            this.value = value;
        }
    }

    static final OutOfMemoryError FULL = new OutOfMemoryError();
    static Cell kept;
    static long[][] keptNumbers = new long[8][];
    static Object[] chain;

    static boolean fillsHeap(int n) {
        return fillsHeap(n, 12);
    }

    /** The recursion is too deep to inline, so the caller is still compiled when the heap is full. */
    static boolean fillsHeap(int n, int depth) {
        if (depth > 0) return fillsHeap(n, depth - 1);
        if (n >= 0) return false;
        for (int length = 1 << 16; length > 0; ) {
            Object[] before = chain;
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = chain;
                    chain = link;
                }
            } catch (OutOfMemoryError expected) {
                // The VM may have held something back for handling the error.
                if (chain == before) length /= 16;
            }
        }
        return true;
    }

    static void onColdPath(int n) {
        Cell cell = new Cell(n);
        synchronized (cell) {
            if (fillsHeap(n)) kept = cell;
        }
    }

    /** Together these frames need more than can be had at once, but each drops its objects. */
    static int inManyFrames(int n, int depth) {
        long[] first = new long[32], second = new long[32];
        first[1] = second[2] = 1;
        int below = depth == 0 ? (fillsHeap(n) ? 1 : 0) : inManyFrames(n, depth - 1);
        return below == 0 ? 0 : below + (int) (first[below & 1 | 1] * second[below & 2 | 2]);
    }

    static void failsSometimes(int n) {
        fillsHeap(n);
        if (n % 8 == 0) throw FULL;
    }

    /** Only the handler needs the array, so compiled code allocates it there. */
    static void inWarmHandler(int n, int depth) {
        long[] numbers = new long[32];
        numbers[0] = n;
        try {
            if (depth == 0) failsSometimes(n);
            else inWarmHandler(n, depth - 1);
        } catch (OutOfMemoryError expected) {
            keptNumbers[depth] = numbers;
            if (depth < keptNumbers.length - 1) throw FULL;
        }
    }

    public static void main(String[] args) {
        // Resolving the handler's class may allocate.
        fillsHeap(-1);
        chain = null;
        for (int n = 0; n < 5000; n++) {
            onColdPath(n);
            inManyFrames(n, 3);
            inWarmHandler(n, keptNumbers.length - 1);
        }

        Arrays.fill(keptNumbers, null);
        inWarmHandler(-8, keptNumbers.length - 1);
        chain = null;
        System.out.println(keptNumbers[0][0] + " " + keptNumbers[7][0]); // expect: -8 -8

        onColdPath(-1);
        chain = null;
        System.out.println(kept.value + " " + kept.more.length); // expect: -1 20

        int count = inManyFrames(-1, 2000);
        chain = null;
        System.out.println(count); // expect: 2002
    }
}
