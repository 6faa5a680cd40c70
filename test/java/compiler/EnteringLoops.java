// flags: -Xbatch -XX:CompileThreshold=100
// size: small
package compiler;

/** A frame that moves to compiled code in a loop, and back, keeps its locals of every type and its monitors. */
public class EnteringLoops {
    static synchronized String nested(Object lock, byte small, long wide, float narrow, double real) {
        String text = "kept";
        long sum = 0;
        synchronized (lock) {
            outer:
            for (int i = 0; i < 6; i++) {
                for (int j = 0; j < 6; j++) {
                    if (j == 4) continue outer;
                    for (int k = 0; k < 400; k++) {
                        if (i == 5 && k == 399) break outer;
                        sum += k * small + j - i + (wide >> 33);
                        real += narrow;
                    }
                    if (!Thread.holdsLock(lock)) return "lost";
                }
            }
        }
        return text + " " + sum + " " + real + " " + Thread.holdsLock(lock) + " " + Thread.holdsLock(EnteringLoops.class);
    }

    static double many(int a, long b, float c, double d, Object e, short f, char g, long h, double i, int j, Object k,
                       float l) {
        double sum = 0;
        for (int turn = 0; turn < 3; turn++) sum += a + b + c + d + f + g + h + i + j + l + (e == k ? 1 : 0);
        return sum;
    }

    static final class Slow {
        static final long TOTAL;
        static int step = 3;

        static int next(int turn) { return turn % step; }

        static {
            long total = 0;
            for (int turn = 0; turn < 3000; turn++) total += next(turn);
            TOTAL = total;
        }
    }

    public static void main(String[] args) {
        System.out.println(nested(args, (byte) -3, 1L << 40, 0.5f, 1)); // expect: kept -3957126 4200.5 false true
        double sum = 0;
        for (int i = 0; i < 1000; i++) sum += many(-1, -2, 0.5f, 0.25, args, (short) -4, 'a', 1L << 33, 2, i, args, 1);
        System.out.println((long) sum); // expect: 25769805558750
        System.out.println(Slow.TOTAL); // expect: 3000
    }
}
