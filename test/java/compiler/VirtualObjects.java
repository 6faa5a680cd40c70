// flags: -Xbatch -XX:CompileThreshold=100 -XX:-OmitStackTraceInFastThrow
package compiler;

import java.util.Arrays;
import java.util.function.IntFunction;
import support.Show;

/** Objects that compiled code never allocated are there, with their fields, identities and locks, when a path that
 * had not run before asks for them. A negative argument takes that path. */
public class VirtualObjects {
    static final class Cell {
        byte small;
        long large;
        double real;
        Cell other;

        Cell(int value) {
            small = (byte) value;
            large = value * 5_000_000_000L;
            real = value / 4.0;
        }

        @Override
        public String toString() {
            return small + " " + large + " " + real;
        }
    }

    static Object kept;

    static Object changedOnBranches(int n) {
        Cell cell = new Cell(n);
        if ((n & 1) == 0) cell.large++;
        else cell.real *= 3;
        for (int i = 0; i < 3; i++) cell.small += 100;
        return n < 0 ? cell : cell.small + cell.large + cell.real;
    }

    static Object cycle(int n) {
        Cell a = new Cell(n), b = new Cell(n + 1);
        a.other = b;
        b.other = a;
        return n < 0 ? (a.other.other == a) + " " + a.other : a.other.other.large;
    }

    static Object array(int n) {
        char[] chars = {(char) n, 'b', 0};
        Object[] holder = {chars, null, new Cell(n)};
        chars[2] = (char) (chars[1] + 1);
        return n < 0 ? holder[1] + " " + (int) chars[0] + chars[2] + " " + holder[2] : chars[0] + chars[2];
    }

    static Object carriedRoundLoop(int n) {
        Cell cell = new Cell(n);
        Long total = 1000L;
        for (int i = 0; i < 6; i++) {
            if (i % 3 != 0) cell = new Cell(cell.small + i);
            total += cell.small;
            if (n < 0 && i == 4) return cell + " " + total;
        }
        return (int) (cell.large + total);
    }

    static Object aliasedByPhi(int n) {
        Cell a = new Cell(1), b = (n & 1) == 0 ? a : new Cell(2);
        b.large = n;
        return a.large + " " + (a == b);
    }

    static Object swapped(int n) {
        Cell a = new Cell(1), b = new Cell(2);
        for (int i = 0; i < (n & 7); i++) {
            Cell was = a;
            a = b;
            b = was;
            a.large += b.small;
        }
        return n < 0 ? a + " " + b : a.large - b.large;
    }

    static Object locked(int n) {
        Cell outer = new Cell(n), inner = new Cell(0);
        synchronized (outer) {
            synchronized (inner) {
                if (n < 0) return Thread.holdsLock(outer) + " " + Thread.holdsLock(kept = inner);
                inner.large = outer.large + 1;
            }
        }
        return inner.large;
    }

    static Object escapesSometimes(int n) {
        Cell cell = new Cell(n);
        cell.large += 2;
        if (n % 8 == 0) {
            kept = new Object[] {cell, cell};
            cell.small = 7;
            if (n < 0) return (((Object[]) kept)[1] == cell) + " " + ((Object[]) kept)[0];
            return 1;
        }
        return cell.small;
    }

    static Object boxes(int n) {
        Integer small = n & 63, large = n + 100_000, same = large;
        return n < 0 ? (small == Integer.valueOf(n & 63)) + " " + (large == same) : small + large;
    }

    static final Object[] KNOWN = {-128, 5, 127, 128, null, 5L, "5"};

    static Object boxIdentity(int n) {
        int found = 0;
        for (int value : new int[] {-128, -129, 5, 127, 128, n}) {
            Object box = value, wide = (long) value << (n & 32);
            Object known = KNOWN[Math.floorMod(n, KNOWN.length)];
            found = found * 4 + (known == box ? 1 : 0) + (wide != known ? 2 : 0);
        }
        return found;
    }

    static void test(String name, IntFunction<Object> code) {
        int digest = 0;
        for (int n = 0; n < 600; n++) digest = digest * 31 + code.apply(n).hashCode();
        Show.value(name, Arrays.asList(digest, code.apply(-8), code.apply(-301)));
    }

    public static void main(String[] args) {
        test("changed on branches", VirtualObjects::changedOnBranches);
        test("cycle", VirtualObjects::cycle);
        test("array", VirtualObjects::array);
        test("carried round a loop", VirtualObjects::carriedRoundLoop);
        test("aliased by a phi", VirtualObjects::aliasedByPhi);
        test("swapped", VirtualObjects::swapped);
        test("locked", VirtualObjects::locked);
        Show.value("unlocked afterwards", !Thread.holdsLock(kept));
        test("escapes sometimes", VirtualObjects::escapesSometimes);
        test("boxes", VirtualObjects::boxes);
        test("box identity", VirtualObjects::boxIdentity);
    }
}
// expect: changed on branches: [-1833332809, 36 -39999999999 -2.0, -1 -1505000000000 -225.75]
// expect: cycle: [1081549697, true -7 -35000000000 -1.75, true -44 -1500000000000 -75.0]
// expect: array: [94345644, null 65528c -8 -40000000000 -2.0, null 65235c -45 -1505000000000 -75.25]
// expect: carried round a loop: [-1660997112, -1 -5000000000 -0.25 974, -38 -190000000000 -9.5 789]
// expect: aliased by a phi: [-62015128, -8 true, 5000000000 false]
// expect: swapped: [1891433368, 1 5000000000 0.25 2 10000000000 0.5, 2 10000000002 0.5 1 5000000002 0.25]
// expect: locked: [-152076481, true true, true true]
// expect: unlocked afterwards: true
// expect: escapes sometimes: [-1142706887, true 7 -39999999998 -2.0, -45]
// expect: boxes: [-214130088, true true, true true]
// expect: box identity: [-1315531522, 2730, 3754]
