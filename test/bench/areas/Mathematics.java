// The functions of Math and StrictMath that are more than an instruction.
public class Mathematics {
    static double usual(double x) {
        return Math.sin(x) + Math.cos(x) + Math.exp(-x) + Math.log(x) + Math.pow(x, 2) + Math.pow(x, 0.5);
    }

    static double rarer(double x) {
        return Math.log10(x) + Math.log1p(x) + Math.atan2(x, 2) + Math.asin(x / 11) + Math.tanh(x) + Math.cbrt(x)
            + StrictMath.sin(x);
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        long sum = 0;
        for (int i = 0; i < 4_000_000 * scale; i++) {
            double x = 1 + i % 1000 / 100.0;
            sum += Math.round(usual(x) + rarer(x)) + Math.multiplyExact((long) i, 1L << 31) % 7;
        }
        System.out.println(sum);
    }
}
