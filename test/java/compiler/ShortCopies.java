// flags: -Xbatch -XX:CompileThreshold=100 -Xmn2m --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
package compiler;

import java.util.Arrays;
import java.util.Random;
import jdk.internal.misc.Unsafe;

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

    /** Fills a range outside the heap, moves it up a little, and brings the whole block back. */
    static int wrongRawCopies() {
        Unsafe unsafe = Unsafe.getUnsafe();
        byte[] bytes = new byte[320];
        long block = unsafe.allocateMemory(bytes.length);
        int wrong = 0;
        for (int turn = 0; turn < 900; turn++) {
            int count = turn % 300;
            unsafe.setMemory(block, bytes.length, (byte) 0);
            unsafe.setMemory(block + 3, count, (byte) -7);
            unsafe.copyMemory(block + 2, block + 4, count + 2);
            unsafe.copyMemory(null, block, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, count + 10);
            for (int index = 0; index < count + 10; index++) {
                boolean isSet = index == 3 ? count > 0 : index >= 5 && index < 5 + count;
                if (bytes[index] != (isSet ? -7 : 0)) wrong++;
            }
        }
        unsafe.freeMemory(block);
        return wrong;
    }

    /** Few letters make many near matches. */
    static int wrongSearches() {
        var random = new Random(1);
        int wrong = 0;
        for (int turn = 0; turn < 6000; turn++) {
            String letters = turn % 2 == 0 ? "ab" : "aab\u0161";
            var builder = new StringBuilder();
            random.ints(turn % 70, 0, letters.length()).forEach(index -> builder.append(letters.charAt(index)));
            String text = builder.toString(), part = "abbab\u0161aab".substring(turn % 7, turn % 7 + 1 + turn % 3) + "ab".repeat(turn % 5 / 3);
            int from = random.nextInt(20), expected = from;
            while (expected < text.length() && !text.startsWith(part, expected)) expected++;
            if (text.indexOf(part, from) != (expected < text.length() ? expected : -1)) wrong++;
        }
        return wrong;
    }

    public static void main(String[] args) {
        System.out.println(wrongCopies() + " " + lostReferences() + " " + wrongComparisons()); // expect: 0 0 0
        System.out.println(wrongRawCopies() + " " + wrongSearches()); // expect: 0 0
        int[] ints = new int[4];
        System.out.println(copy(ints, -1, ints, 0, 1)); // expect: ArrayIndexOutOfBoundsException
        System.out.println(copy(ints, 1, ints, 1, -1)); // expect: ArrayIndexOutOfBoundsException
        System.out.println(copy(ints, 0, ints, 1, 4)); // expect: ArrayIndexOutOfBoundsException
        System.out.println(copy(ints, 0, null, 0, 0)); // expect: NullPointerException
        System.out.println(copy(ints, 0, new float[4], 0, 1)); // expect: ArrayStoreException
        System.out.println(copy("text", 0, "text", 0, 0)); // expect: ArrayStoreException
    }
}
