// flags: -Xbatch -XX:CompileThreshold=100
// jdk: 21+
package compiler;

/** Compiled code converts every float16, and rounds to the nearest, with ties to the even one. */
public class HalfFloats {
    static final int INFINITY = 0x7c00, SIGN = 0x8000;

    static float widen(int half) {
        return Float.float16ToFloat((short) half);
    }

    static int narrow(float value) {
        return Float.floatToFloat16(value);
    }

    /** Infinity counts as the next power of two, as it does when rounding. */
    static float magnitude(int half) {
        int exponent = half >> 10, fraction = half & 0x3ff;
        return exponent == 0 ? Math.scalb((float) fraction, -24) : Math.scalb((float) (fraction + 0x400), exponent - 25);
    }

    static String special() {
        int quiet = 0x7e00, signalling = 0x7c01;
        return widen(INFINITY) + " " + Integer.toHexString(Float.floatToRawIntBits(widen(signalling))) + " "
            + widen(quiet) + " " + narrow(Float.intBitsToFloat(0x7fc00001)) + " " + narrow(-1e30f);
    }

    public static void main(String[] args) {
        String interpreted = special();
        int wrong = 0;
        for (int half = 0; half < INFINITY; half++) {
            float value = magnitude(half), tie = (value + magnitude(half + 1)) / 2;
            if (widen(half) != value || widen(half | SIGN) != -value) wrong++;
            if (narrow(value) != half || narrow(-value) != (short) (half | SIGN)) wrong++;
            if (narrow(Math.nextDown(tie)) != half || narrow(Math.nextUp(tie)) != half + 1) wrong++;
            if (narrow(tie) != half + half % 2) wrong++;
        }
        System.out.println(wrong); // expect: 0
        System.out.println(special().equals(interpreted)); // expect: true
    }
}
