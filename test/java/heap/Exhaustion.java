package heap;

import java.lang.ref.SoftReference;

// The heap can be filled with objects of any size, again and again, and soft references go first.
// flags: -Xmx16m -XX:+UseSerialGC
public class Exhaustion {
    static Object[] chain;

    static String fill(int bytes) {
        try {
            while (true) chain = new Object[] {chain, new byte[bytes]};
        } catch (OutOfMemoryError e) {
            long held = 0;
            for (; chain != null; chain = (Object[]) chain[0]) held += bytes + 40;
            return e.getMessage() + ", mostly used: " + (held > 11 << 20);
        }
    }

    static String allocate(int length) {
        try {
            return "length " + new long[length].length;
        } catch (OutOfMemoryError | NegativeArraySizeException e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) {
        SoftReference<Object> soft = new SoftReference<>(new byte[1 << 20]);
        System.gc();
        System.out.println(soft.refersTo(null)); // expect: false
        System.out.println(fill(200)); // expect: Java heap space, mostly used: true
        System.out.println(soft.refersTo(null)); // expect: true
        System.out.println(fill(40_000)); // expect: Java heap space, mostly used: true
        System.out.println(fill(1 << 20)); // expect: Java heap space, mostly used: true
        System.out.println(allocate(1 << 20)); // expect: length 1048576
        System.out.println(allocate(Integer.MAX_VALUE - 2)); // expect: Java heap space
        System.out.println(allocate(Integer.MAX_VALUE - 1)); // expect: Requested array size exceeds VM limit
        System.out.println(allocate(-7)); // expect: -7
    }
}
