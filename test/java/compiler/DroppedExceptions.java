// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

/** Failed checks whose handlers never read the exception, beside others in the same place that do. */
public class DroppedExceptions {
    static final Object LOCK = new Object();

    static long withOperands(int[] array, int index, long base) {
        int step = 1;
        try {
            step = 2;
            return base + array[index] * (long) (step = 3) + 100 / index;
        } catch (ArrayIndexOutOfBoundsException | ArithmeticException dropped) {
            return -step;
        } catch (NullPointerException read) {
            return read.getStackTrace().length > 0 ? -10 : -20;
        }
    }

    static int underLock(Object value) {
        synchronized (LOCK) {
            try {
                return ((String) value).length();
            } catch (RuntimeException dropped) {
                return Thread.holdsLock(LOCK) ? -1 : -2;
            }
        }
    }

    static int retrying(int[] array, int index) {
        while (true) {
            try {
                return array[index];
            } catch (IndexOutOfBoundsException dropped) {
                index /= 2;
            }
        }
    }

    static void store(Object[] array, Object value) { array[0] = value; }

    static int inCaller(Object[] array, Object value) {
        try {
            store(array, value);
            return 1;
        } catch (ArrayStoreException dropped) {
            return 1000;
        }
    }

    public static void main(String[] args) {
        int[] array = {5, 6, 7};
        long operands = 0, locked = 0, retried = 0, stored = 0;
        for (int i = 0; i < 6000; i++) {
            operands += withOperands(i % 5 == 4 ? null : array, i % 5, 1000);
            locked += underLock(i % 3 == 0 ? "four" : i % 3 == 1 ? null : LOCK);
            retried += retrying(array, i % 6);
            stored += inCaller(new String[1], i % 2 == 0 ? "" : LOCK);
        }
        System.out.println(operands); // expect: 2608800
        System.out.println(locked + " " + Thread.holdsLock(LOCK)); // expect: 4000 false
        System.out.println(retried + " " + stored); // expect: 38000 3003000
    }
}
