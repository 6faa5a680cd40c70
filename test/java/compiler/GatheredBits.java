// flags: -Xbatch -XX:CompileThreshold=100
// jdk: 21+
package compiler;

/** Compiled code compresses and expands bits as the library's own code does. */
public class GatheredBits {
    static String all(long bits, long mask) {
        return Long.toHexString(Long.compress(bits, mask)) + " " + Long.toHexString(Long.expand(bits, mask)) + " "
            + Integer.compress((int) bits, (int) mask) + " " + Integer.expand((int) bits, (int) mask);
    }

    public static void main(String[] args) {
        String last = null;
        for (int turn = 0; turn < 1000; turn++) last = all(0x12345678_9abcdef8L, 0xff00ff00_f000000fL);
        System.out.println(last); // expect: 125698 bc00de00f0000008 152 -268435448
    }
}
