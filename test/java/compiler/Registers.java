// flags: -Xbatch -XX:CompileThreshold=100 -Xmn2m -XX:-Inline
package compiler;

/** Values keep their identity when they outnumber the registers, trade places, or outlive calls and faults. */
public class Registers {
    static final class Box {
        int value;
        double real;
        Box next;

        Box(int value) {
            this.value = value;
        }
    }

    static Object sink;

    static double many(int a, long b, float c, double d, Box e, int f, long g, float h, double i, Box j, int k) {
        return a - 2 * b + 3 * c - 4 * d + 5 * e.value - 6 * f + 7 * g - 8 * h + 9 * i - 10 * j.value + k;
    }

    static long crowded(int turns, int divisor) {
        int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
        long p = 9, q = 10, r = 11, s = 12, t = 13;
        float u = 14;
        double v = 15;
        Box x = new Box(16), y = new Box(17), z = new Box(18);
        for (int turn = 0; turn < turns; turn++) {
            int first = a;
            a = b;
            b = c;
            c = d ^ turn;
            d = e / divisor + f % divisor;
            e = Integer.rotateLeft(f, g);
            f = g - first;
            g = h;
            h = first * 31 + x.value;
            long older = p;
            p = q;
            q = older;
            r += s / divisor - Math.multiplyHigh(t, r);
            s = s * 6364136223846793005L + a;
            t ^= r >>> b;
            Box oldest = x;
            x = y;
            y = z;
            z = turn % 3 == 0 ? new Box(e) : oldest;
            if (turn % 50 == 0) v = many(h, p, u, v, z, a, q, -u, turn, x, b) % 1e6;
            if (turn % 7 == 0) sink = new int[200];
            u = (float) v / 3;
        }
        return a + b + c + d + e + f + g + h + p + 2 * q + r + s + t + (long) u + x.value + y.value + z.value;
    }

    /** The collector moves both arrays while the loop holds their addresses. */
    static long moving(int length) {
        int[] numbers = new int[length];
        Box[] boxes = new Box[length];
        for (int turn = 0; turn < 20 * length; turn++) {
            numbers[turn % length] += turn;
            boxes[turn % length] = new Box(numbers[turn * 7 % length]);
            sink = new long[40];
        }
        long sum = 0;
        for (int index = 0; index < length; index++) sum = sum * 31 + numbers[index] + boxes[index].value;
        return sum;
    }

    static String dereference(Box read, Box real, Box written, int[] array, int step) {
        int reached = step;
        try {
            reached += read.value;
            reached += (int) (real.real * step);
            written.value = reached++;
            return "length " + (reached + array.length);
        } catch (NullPointerException e) {
            return "null after " + reached;
        }
    }

    /** Each case has a copy of the dispatch, with its poll and guards. */
    static long interpret(byte[] program, int length) {
        long value = 1;
        Box box = new Box(3);
        try {
            for (int pc = 0; pc < length; pc++) {
                switch (program[pc]) {
                    case 0 -> value += pc;
                    case 1 -> value *= 3;
                    case 2 -> value ^= value >>> 7;
                    case 3 -> box = new Box((int) value);
                    case 4 -> value -= box.value >> 1;
                    case 5 -> value = Long.rotateLeft(value, pc);
                    case 6 -> pc += (int) value & 1;
                    default -> value++;
                }
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            return -value;
        }
        return value;
    }

    static long corners(double real, long dividend, int divisor) {
        return (int) real + (long) real / 3 + (int) (float) real + dividend / divisor + (int) (dividend >> 32) / divisor;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int round = 0; round < 300; round++) sum = sum * 31 + crowded(200, round % 5 * 2 - 1);
        System.out.println(sum); // expect: -3563575714730670784

        sum = 0;
        for (int round = 0; round < 20; round++) sum += moving(100 + round);
        System.out.println(sum); // expect: 1556252692548449064

        Box box = new Box(2);
        box.real = 3;
        int[] array = new int[4];
        for (int round = 0; round < 2000; round++) dereference(box, box, new Box(0), array, round);
        System.out.println(dereference(null, box, box, array, 10)); // expect: null after 10
        System.out.println(dereference(box, null, box, array, 10)); // expect: null after 12
        System.out.println(dereference(box, box, null, array, 10)); // expect: null after 43
        System.out.println(dereference(box, box, box, null, 10)); // expect: null after 43

        byte[] program = new byte[500];
        for (int index = 0; index < program.length; index++) program[index] = (byte) (index * 7 % 9);
        for (int round = 0; round < 300; round++) sum += interpret(program, 200 + round);
        System.out.println(sum + interpret(program, 600)); // expect: 8900998076782962863

        for (int round = 0; round < 2000; round++) corners(round, round, 3);
        System.out.println(corners(Double.NaN, Long.MIN_VALUE, -1)); // expect: 9223372034707292160
        System.out.println(corners(1e30, 7, -1) + " " + corners(-1e30, 7, 2)); // expect: 3074457349913225889 -3074457349913225895
    }
}
