// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.util.Arrays;

/** Compiled code makes an array of a few rows itself. */
public class SmallMatrices {
    static String[][] kept;

    static double trace(int seed) {
        double[][] matrix = new double[3][3];
        for (int row = 0; row < 3; row++) matrix[row][row] = seed + row;
        if (seed < 0) System.out.println(Arrays.deepToString(matrix));
        return matrix[0][0] + matrix[1][1] + matrix[2][2] + matrix[1][0];
    }

    static String make(int length) {
        try {
            kept = new String[2][length];
            return kept[0] != kept[1] && kept[1].length == length ? "made" : "wrong";
        } catch (NegativeArraySizeException | OutOfMemoryError e) {
            return e.toString();
        }
    }

    static long[][][] unfinished(int length) {
        return new long[2][length][];
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int turn = 0; turn < 100_000; turn++) {
            sum += (long) trace(turn) + make(turn % 50).length() + unfinished(turn % 3)[1].length;
        }
        System.out.println(sum); // expect: 15000649999
        trace(-1); // expect: [[-1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
        System.out.println(make(-3)); // expect: java.lang.NegativeArraySizeException: -3
        System.out.println(make(Integer.MAX_VALUE));
        // expect: java.lang.OutOfMemoryError: Requested array size exceeds VM limit
        System.out.println(kept[1].getClass().getSimpleName() + " " + kept[1].length); // expect: String[] 49
        System.out.println(Arrays.deepToString(unfinished(1))); // expect: [[null], [null]]
    }
}
