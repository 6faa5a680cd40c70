// Exceptions: thrown through several frames with finally blocks, with and without stack
// traces, and raised by the VM for null, bounds, cast and division checks.
public class ThrowAndCatch {
    static final int ROUNDS = 80;
    static long unwound;

    @SuppressWarnings("serial")
    static final class Rejected extends Exception {
        final int code;

        Rejected(int code, boolean withTrace) {
            super(null, null, false, withTrace);
            this.code = code;
        }
    }

    static int descend(int depth, int value) throws Rejected {
        if (depth == 0) {
            if (value % 3 != 0) throw new Rejected(value, value % 4 == 0);
            return value;
        }
        try {
            return descend(depth - 1, value + depth) + 1;
        } finally {
            unwound += depth;
        }
    }

    static int risky(int value, int[] table, Object item) {
        try {
            return table[value % 17] / (value % 19) + (Integer) item;
        } catch (ArrayIndexOutOfBoundsException e) {
            return -1;
        } catch (ArithmeticException e) {
            return -2;
        } catch (NullPointerException | ClassCastException e) {
            return -3;
        }
    }

    static long round(int seed) {
        int[] table = new int[16];
        long hash = 0;
        unwound = 0;
        for (int i = seed; i < seed + 20_000; i++) {
            try {
                table[i & 15] = descend(i % 5, i);
            } catch (Rejected e) {
                hash += e.code;
            }
            Object item = i % 23 == 0 ? null : i % 29 == 0 ? "text" : (Object) i;
            hash = hash * 31 + risky(i, table, item);
        }
        return hash + unwound;
    }

    public static void main(String[] args) {
        int rounds = ROUNDS * (args.length > 0 ? Integer.parseInt(args[0]) : 1);
        long checksum = 0;
        for (int i = 0; i < rounds; i++) checksum = checksum * 31 + round(i);
        System.out.println("checksum " + checksum);
    }
}
