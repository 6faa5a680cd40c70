// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.math.BigDecimal;

/** The remainder of doubles is exact and has the dividend's sign, whether or not they hold integers. */
public class Remainders {
    static double remainder(double dividend, double divisor) { return dividend % divisor; }

    static double expected(double dividend, double divisor) {
        if (!Double.isFinite(dividend) || Double.isNaN(divisor) || divisor == 0) return Double.NaN;
        if (Double.isInfinite(divisor)) return dividend;
        return Math.copySign(new BigDecimal(dividend).remainder(new BigDecimal(divisor)).doubleValue(), dividend);
    }

    public static void main(String[] args) {
        double[] sizes = {0, 0.5, 1, 3, 6, 7.25, 1e15 + 1, 0x1p53 + 2, 0x1p62 - 512, 0x1p62, 0x1p63, 1 / 0.0, Double.NaN};
        int wrong = 0;
        for (double dividend : sizes) {
            for (double divisor : sizes) {
                for (int signs = 0; signs < 4; signs++) {
                    double left = signs < 2 ? dividend : -dividend, right = signs % 2 == 0 ? divisor : -divisor;
                    wrong += Double.compare(remainder(left, right), expected(left, right)) == 0 ? 0 : 1;
                }
            }
        }
        System.out.println(wrong); // expect: 0
    }
}
