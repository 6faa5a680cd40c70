// flags: -Xbatch -XX:CompileThreshold=100 -XX:-OmitStackTraceInFastThrow
package compiler;

import support.Show;

/** A load is dropped or moved only if no store, under any name, and no other thread can come between. */
public class RedundantLoads {
    int count;
    byte small;
    static int plain;
    static volatile boolean ready;

    static int twoNames(RedundantLoads a, RedundantLoads b, int n) {
        a.count = n;
        b.count = 7;
        a.small = (byte) (a.small + 200);
        return a.count * 1000 + a.small;
    }

    static int twoIndices(int[] a, int[] b, int i, int j) {
        a[i] = 1;
        a[i + 1] = 2;
        b[j] = 3;
        return a[i] * 10 + a[i + 1];
    }

    static int storedOnOneWay(RedundantLoads a, RedundantLoads b, int n) {
        int before = a.count;
        if (n % 16 == 0) b.count += 5;
        else if (n % 2 == 0) a.count++;
        return a.count - before;
    }

    static int carried(RedundantLoads a, RedundantLoads b, int[] array) {
        a.count = array[0] = 0;
        for (int i = 0; i < 40; i++) {
            a.count += array[0];
            array[i & 3] = i;
            if (i % 13 == 0) b.count = 1;
        }
        return a.count;
    }

    static int zeroAfterOther(int n) {
        int[] fresh = new int[40];
        fresh[n & 31] = 9;
        fresh[3] = 0;
        return fresh[3] + fresh[4];
    }

    static int await(int turns) {
        int before = plain;
        while (!ready && turns != 0) turns--;
        return plain - before;
    }

    public static void main(String[] args) throws InterruptedException {
        RedundantLoads a = new RedundantLoads(), b = new RedundantLoads();
        int[] x = new int[8], y = new int[8];
        long digest = 0;
        for (int n = 0; n < 600; n++) {
            digest = digest * 31 + twoNames(a, b, n) + twoIndices(x, y, n & 3, 1) + storedOnOneWay(a, b, n);
            digest = digest * 31 + carried(a, b, x) + zeroAfterOther(n) + await(3);
        }
        Show.value("apart", digest);
        Show.value("one object", twoNames(a, a, 1) + " " + storedOnOneWay(a, a, 16) + " " + carried(a, a, x));
        Show.value("one array", twoIndices(x, x, 2, 2) + " " + twoIndices(x, x, 2, 3));

        Thread writer = new Thread(() -> {
            plain = 42;
            ready = true;
        });
        writer.start();
        await(-1);
        Show.value("after the flag", plain);
        writer.join();
    }
}
// expect: apart: -8126833196638775003
// expect: one object: 6880 5 1
// expect: one array: 32 13
// expect: after the flag: 42
