// Atomic updates of bytes, shorts, chars and booleans keep their signs, and leave their neighbours alone.
// flags: -Xbatch
package compiler;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

public class NarrowAtomics {
    static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class),
        SHORTS = MethodHandles.arrayElementVarHandle(short[].class), CHARS = MethodHandles.arrayElementVarHandle(char[].class),
        FLAGS = MethodHandles.arrayElementVarHandle(boolean[].class);
    static final byte[] bytes = new byte[5];
    static final short[] shorts = new short[5];
    static final char[] chars = new char[5];
    static final boolean[] flags = new boolean[5];

    static long ofBytes(int at, byte value) {
        long sum = (byte) BYTES.getAndAdd(bytes, at, value);
        sum = sum * 31 + (byte) BYTES.compareAndExchange(bytes, at, value % 2 == 0 ? bytes[at] : value, (byte) ~value);
        sum = sum * 31 + (BYTES.compareAndSet(bytes, at, (byte) ~value, value) ? 1 : 0);
        return sum * 31 + (byte) BYTES.getAndSet(bytes, at, (byte) -value);
    }

    static long ofShorts(int at, short value) {
        long sum = (short) SHORTS.getAndAdd(shorts, at, value);
        sum = sum * 31 + (short) SHORTS.compareAndExchange(shorts, at, value % 2 == 0 ? shorts[at] : value, (short) ~value);
        sum = sum * 31 + (SHORTS.compareAndSet(shorts, at, (short) ~value, value) ? 1 : 0);
        return sum * 31 + (short) SHORTS.getAndSet(shorts, at, (short) -value);
    }

    static long ofChars(int at, char value) {
        long sum = (char) CHARS.getAndAdd(chars, at, value);
        sum = sum * 31 + (char) CHARS.compareAndExchange(chars, at, value % 2 == 0 ? chars[at] : value, (char) ~value);
        return sum * 31 + (char) CHARS.getAndSet(chars, at, (char) -value);
    }

    static long ofFlags(int at, boolean value) {
        return ((boolean) FLAGS.getAndSet(flags, at, value) ? 1 : 0) + (FLAGS.compareAndSet(flags, at, true, at % 2 == 0) ? 2 : 0);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 4000; i++) {
            int value = i * 0x9e3779b1 >> 7, at = i % 4;
            sum = sum * 31 + ofBytes(at, (byte) value) + ofShorts(at, (short) value) + ofChars(at, (char) value)
                + ofFlags(at, value % 3 == 0);
        }
        System.out.println(sum); // expect: 1801941870564253107
        System.out.println(Arrays.toString(bytes) + Arrays.toString(shorts) + Arrays.hashCode(chars) + Arrays.toString(flags));
        // expect: [-13, -1, 12, 25, 0][8435, -19969, 17164, -11239, 0]604258502[true, false, false, false, false]
    }
}
