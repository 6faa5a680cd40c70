// flags: -Xbatch -XX:CompileThreshold=100 -Xmn2m
package compiler;

import java.util.Arrays;

/** Compiled code copies and compares short arrays by itself: at every length and overlap, and with its barrier. */
public class ShortCopies {
    static Object sink;

    static String copy(Object from, int fromIndex, Object to, int toIndex, int count) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, count);
            return "copied";
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }

    static int wrongCopies() {
        int wrong = 0;
        byte[] bytes = new byte[330];
        long[] longs = new long[bytes.length];
        for (int count = 0; count < 280; count++) {
            for (int to = 0; to < 40; to += 1 + count % 3) {
                for (int index = 0; index < bytes.length; index++) longs[index] = bytes[index] = (byte) index;
                copy(bytes, 20, bytes, to, count);
                copy(longs, 20, longs, to, count);
                for (int index = 0; index < bytes.length; index++) {
                    byte expected = (byte) (index >= to && index < to + count ? index - to + 20 : index);
                    if (bytes[index] != expected || longs[index] != expected) wrong++;
                }
            }
        }
        return wrong;
    }

    /** Only the copy's barrier tells the collector that the old array has the young strings. */
    static int lostReferences() {
        Object[] old = new Object[200];
        System.gc();
        int lost = 0;
        for (int count = 1; count <= 70; count += 3) {
            Object[] young = new Object[count];
            Arrays.setAll(young, index -> "item " + index);
            copy(young, 0, old, count, count);
            Arrays.fill(young, null);
            for (int garbage = 0; garbage < 300; garbage++) sink = new byte[10_000];
            for (int index = 0; index < count; index++) lost += old[count + index].equals("item " + index) ? 0 : 1;
            Arrays.fill(old, null);
            for (int garbage = 0; garbage < 300; garbage++) sink = new byte[10_000];
        }
        return lost;
    }

    static int wrongComparisons() {
        int wrong = 0;
        for (int length = 0; length < 80; length++) {
            String text = "a".repeat(length);
            if (!text.equals(new String(text.toCharArray())) || text.equals(text + "a")) wrong++;
            for (int place = 0; place < length; place++) {
                char[] other = text.toCharArray();
                other[place] = 'b';
                if (text.equals(new String(other))) wrong++;
            }
        }
        return wrong;
    }

    public static void main(String[] args) {
        System.out.println(wrongCopies() + " " + lostReferences() + " " + wrongComparisons()); // expect: 0 0 0
        int[] ints = new int[4];
        System.out.println(copy(ints, -1, ints, 0, 1)); // expect: ArrayIndexOutOfBoundsException
        System.out.println(copy(ints, 1, ints, 1, -1)); // expect: ArrayIndexOutOfBoundsException
        System.out.println(copy(ints, 0, ints, 1, 4)); // expect: ArrayIndexOutOfBoundsException
        System.out.println(copy(ints, 0, null, 0, 0)); // expect: NullPointerException
        System.out.println(copy(ints, 0, new float[4], 0, 1)); // expect: ArrayStoreException
        System.out.println(copy("text", 0, "text", 0, 0)); // expect: ArrayStoreException
    }
}
