// flags: -Xbatch -XX:CompileThreshold=100 -XX:-OmitStackTraceInFastThrow
package compiler;

import java.util.function.Supplier;
import support.Show;

/** A loop whose checks were moved before it still fails on the right turn, having done the turns before. */
public class RangeChecks {
    static int turns;

    interface Loop {
        int run(int[] array, int from, int to, int step);
    }

    static int rising(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from; i < to; i++, turns++) sum += array[i];
        return sum;
    }

    static int inclusive(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from; i <= to; i++, turns++) sum += array[i - from];
        return sum;
    }

    static int falling(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = to; --i >= from; turns++) sum += array[i] - array[i + 1];
        return sum;
    }

    static int byThrees(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from; i < to; i += 3, turns++) sum += array[i + 2];
        return sum;
    }

    static int byAnyStep(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from; i < to; i += step, turns++) sum += array[i];
        return sum;
    }

    static int scaled(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from; i < to; i++, turns++) sum += array[i * step + 1] + array[30 - 2 * i];
        return sum;
    }

    static int untilEqual(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from; i != to; i++, turns++) sum += array[i];
        return sum;
    }

    static int twoCounters(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from, j = 30 - step; i < to; i++, j -= 2, turns++) sum += array[j];
        return sum;
    }

    static int masked(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from; i < to && turns < 50; i++, turns++) sum += array[i & array.length - 1] + array[i % array.length];
        return sum;
    }

    static int guardedByHand(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = 0; i < array.length && turns < 50; i += step, turns++) {
            if (i + from < array.length) sum += array[i + from];
        }
        return sum;
    }

    static int testedLast(int[] array, int from, int to, int step) {
        int sum = 0, i = from;
        do {
            sum += array[i];
            turns++;
        } while (++i < to);
        return sum;
    }

    static int fallingTestedLast(int[] array, int from, int to, int step) {
        int sum = 0, i = to;
        do {
            sum += array[i];
            turns++;
        } while ((i -= 3) >= from);
        return sum;
    }

    static int throughLast(int[] array, int from, int to, int step) {
        int sum = 0;
        for (int i = from;; i++, turns++) {
            sum += array[i];
            if (i == to) return sum;
        }
    }

    static int[] numbers(int length) {
        int[] array = new int[length];
        for (int i = 0; i < length; i++) array[i] = i * i + 1;
        return array;
    }

    static String outcome(Supplier<Object> code) {
        turns = 0;
        try {
            return code.get() + "/" + turns;
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName().charAt(0) + "" + turns;
        }
    }

    static void test(String name, Loop loop) {
        int[] array = numbers(32);
        for (int run = 0; run < 400; run++) {
            turns = 0;
            loop.run(array, run & 3, 12, 2);
        }
        int most = Integer.MAX_VALUE;
        int[][] cases = {{1, 12, 2}, {40, 40, 1}, {0, 33, 1}, {-1, 5, 1}, {5, 3, 1}, {1, most, most}, {3, 9, -1},
                         {most - 2, most, 1}, {1, 4, 1 << 30}, {-most - 1, 2, 1}};
        StringBuilder line = new StringBuilder();
        for (int[] c : cases) line.append(outcome(() -> loop.run(array, c[0], c[1], c[2]))).append(' ');
        line.append(outcome(() -> loop.run(null, 3, 3, 1))).append(' ');
        Show.value(name, line.append(outcome(() -> loop.run(new int[0], 0, 1, 1))));
    }

    public static void main(String[] args) {
        test("rising", RangeChecks::rising);
        test("inclusive", RangeChecks::inclusive);
        test("falling", RangeChecks::falling);
        test("by threes", RangeChecks::byThrees);
        test("by any step", RangeChecks::byAnyStep);
        test("scaled", RangeChecks::scaled);
        test("until equal", RangeChecks::untilEqual);
        test("two counters", RangeChecks::twoCounters);
        test("masked", RangeChecks::masked);
        test("guarded by hand", RangeChecks::guardedByHand);
        test("tested last", RangeChecks::testedLast);
        test("falling, tested last", RangeChecks::fallingTestedLast);
        test("through last", RangeChecks::throughLast);
    }
}
// expect: rising: 517/11 0/0 A32 A0 0/0 A31 205/6 A0 17/3 A0 0/0 A0
// expect: inclusive: 518/12 1/1 A32 98/7 0/0 A32 98/7 A32 18/4 A32 N0 A0
// expect: falling: -143/11 0/0 A0 A5 0/0 A0 -72/6 A0 -15/3 A2 0/0 A0
// expect: by threes: 274/4 0/0 A10 19/2 0/0 A10 91/2 A0 10/1 A0 0/0 A0
// expect: by any step: 292/6 0/0 A32 A0 0/0 A1 A4 A0 2/1 A0 0/0 A0
// expect: scaled: 6325/11 0/0 A16 A0 0/0 A0 A0 A0 A0 A0 0/0 A0
// expect: until equal: 517/11 0/0 A32 A0 A27 A31 205/6 A0 17/3 A0 0/0 A0
// expect: two counters: 4015/11 0/0 A15 3532/6 0/0 A0 4132/6 1572/2 A0 A15 0/0 A0
// expect: masked: 1034/11 0/0 20898/33 A0 0/0 25150/50 410/6 3486/2 34/3 A1 0/0 A0
// expect: guarded by hand: 5472/16 0/32 10448/32 A0 10413/32 2/1 A4 A3 2/1 A0 N0 0/0
// expect: tested last: 517/11 A0 A32 A0 26/1 A31 205/6 A0 17/3 A0 N0 A0
// expect: falling, tested last: 274/4 A0 A0 A2 10/1 A0 129/3 A0 19/2 A1 N0 A0
// expect: through last: 662/11 A0 A32 A0 A27 A31 287/6 A0 34/3 A0 N0 A0
