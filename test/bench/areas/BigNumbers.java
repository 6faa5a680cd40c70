// BigInteger's modular powers, long products, division and printing, and BigDecimal's arithmetic.
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Random;

public class BigNumbers {
    static int powers(Random random) {
        BigInteger modulus = new BigInteger(2048, random).setBit(0), value = new BigInteger(2000, random);
        for (int i = 0; i < 10; i++) value = value.modPow(new BigInteger(2048, random), modulus);
        return value.hashCode() + value.gcd(modulus).hashCode() + new BigInteger(256, random).nextProbablePrime().hashCode();
    }

    static int products() {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i < 4000; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        BigInteger cube = factorial.pow(3).shiftRight(77).add(factorial);
        return cube.divide(factorial).hashCode() + cube.toString().hashCode();
    }

    static int decimals() {
        MathContext context = new MathContext(50);
        BigDecimal sum = BigDecimal.ZERO, rate = new BigDecimal("1.0375");
        for (int i = 1; i < 20_000; i++) sum = sum.add(rate.divide(BigDecimal.valueOf(i), context).multiply(rate), context);
        return sum.sqrt(context).hashCode();
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Random random = new Random(1);
        long sum = 0;
        for (int i = 0; i < 15 * scale; i++) sum += powers(random) + products() + decimals();
        System.out.println(sum);
    }
}
