// A long that grows by a constant keeps its high half in a loop that is otherwise fit for vectors.
// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import support.Show;

public class LongCounters {
    static long unused(int[] ints, long count) {
        for (int k = 0; k < ints.length; k++) {
            ints[k] = 7;
            count--;
        }
        return count;
    }

    static long stored(long[] longs, long value) {
        for (int k = 0; k < longs.length; k++) {
            longs[k] = value;
            value += 3_000_000_000L;
        }
        return longs[50];
    }

    static long counting(int[] ints, long from) {
        long sum = 0;
        int index = 0;
        for (long k = from; k < from + 100; k++) sum += ints[index++] + 1;
        return sum;
    }

    public static void main(String[] args) {
        long[] large = {1L << 40};
        Show.hot("unused", () -> unused(new int[100], large[0])); // expect: unused: 1099511627676
        Show.hot("stored", () -> stored(new long[100], large[0])); // expect: stored: 1249511627776
        Show.hot("counting", () -> counting(new int[100], large[0] - 50)); // expect: counting: 100
    }
}
