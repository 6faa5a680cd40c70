// Library methods that a VM may replace with its own code agree with plain Java at every length and edge.
package library;

import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.ToIntBiFunction;
import support.Show;

public class Intrinsics {
    static final double[] DOUBLES = {0, -0.0, 0.5, -0.5, 0.49999999999999994, 1.5, 2.5, -2.5, 1e-310, 1e300, 0x1p52 + 1,
        Double.NaN, 1 / 0d, -1 / 0d};
    static final long[] LONGS = {0, 1, -1, 6, -7, 63, 64, 0x80, 0x0123456789abcdefL, Integer.MAX_VALUE, Integer.MIN_VALUE,
        Long.MAX_VALUE, Long.MIN_VALUE};
    static final String[] ALPHABETS = {"ab", "a\0\u00ff", "a\u0161\u6100", "b\ud83d\ude00"};

    /** Sums a function over seeded pairs of similar strings of each length up to 70. */
    static void strings(String label, ToIntBiFunction<String, String> function) {
        Random random = new Random(1);
        int checksum = 0;
        for (int length = 0; length <= 70; length++) {
            for (String alphabet : ALPHABETS) {
                char[] text = new char[length];
                for (int i = 0; i < length; i++) text[i] = alphabet.charAt(random.nextInt(random.nextInt(9) == 0 ? alphabet.length() : 1));
                String one = new String(text);
                if (length > 0 && random.nextBoolean()) text[random.nextInt(length)] = ALPHABETS[random.nextInt(4)].charAt(1);
                String other = new String(text, 0, random.nextBoolean() ? length : random.nextInt(length + 1));
                checksum = checksum * 31 + function.applyAsInt(one, other);
            }
        }
        Show.value(label, checksum);
    }

    static int doubles(DoubleBinaryOperator function) {
        int checksum = 0;
        for (double a : DOUBLES) {
            for (double b : DOUBLES) checksum = checksum * 31 + Double.toString(function.applyAsDouble(a, b)).hashCode();
        }
        return checksum;
    }

    static int each(DoubleUnaryOperator function) {
        return Arrays.toString(Arrays.stream(DOUBLES).map(function).toArray()).hashCode();
    }

    static int longs(LongBinaryOperator function) {
        int checksum = 0;
        for (long a : LONGS) {
            for (long b : LONGS) {
                try {
                    checksum = checksum * 31 + Long.hashCode(function.applyAsLong(a, b));
                } catch (RuntimeException thrown) {
                    checksum = checksum * 31 + thrown.toString().hashCode();
                }
            }
        }
        return checksum;
    }

    static void text() {
        strings("equals", (a, b) -> a.equals(b) ? 1 : 0);
        strings("compareTo", String::compareTo);
        strings("hashCode", (a, b) -> a.hashCode());
        strings("indexOf", (a, b) -> a.indexOf(b.substring(b.length() / 2), b.length() % 7 - 1) * 100 + a.lastIndexOf(b));
        strings("indexOf a char", (a, b) -> a.indexOf('b', b.length() % 5) + a.indexOf(0xff) * 7 + a.indexOf(0x161) * 49 + a.indexOf(0x1f600));
        strings("regions", (a, b) -> (a.startsWith(b) ? 1 : 0) + (a.regionMatches(1, b, 1, b.length() - 2) ? 2 : 0));
        strings("builders", (a, b) -> new StringBuilder(a).append(b).append(a.length() - 9).reverse().toString().hashCode());
        strings("mismatch", (a, b) -> Arrays.mismatch(a.toCharArray(), b.toCharArray()) + Arrays.compare(a.getBytes(), b.getBytes()));
        strings("array hashes", (a, b) -> Arrays.hashCode(a.getBytes()) ^ Arrays.hashCode(Arrays.copyOfRange(b.toCharArray(), 0, 40)));
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII, StandardCharsets.UTF_16)) {
            strings(charset.name(), (a, b) -> new String(a.getBytes(charset), charset).hashCode() + charset.decode(charset.encode(b)).hashCode());
        }
        Show.thrown("charAt past the end", () -> "abc".charAt(3));
        Show.once("a wide charAt below the start", () -> "\u0161".charAt(-1));
    }

    public static void main(String[] args) throws Exception {
        text();
        Show.value("rounding", new int[] {each(Math::floor), each(Math::ceil), each(Math::rint), each(Math::round),
            each(x -> Math.round((float) x))});
        Show.value("signs and roots", new int[] {each(Math::abs), each(x -> Math.abs((float) x)), each(Math::signum), each(Math::sqrt)});
        Show.value("pairs", new int[] {doubles(Math::min), doubles(Math::max), doubles((a, b) -> Math.min((float) a, (float) b)),
            doubles((a, b) -> Math.max((float) a, (float) b)), doubles((a, b) -> Math.fma(a, b, -0.25)), doubles(Double::compare)});
        Show.value("strict", new int[] {each(StrictMath::sin), each(StrictMath::log), each(StrictMath::exp), doubles(StrictMath::pow)});
        Show.value("special powers", new double[] {Math.pow(1, Double.NaN), Math.pow(-1, 1 / 0d), Math.pow(Double.NaN, 0),
            Math.pow(-0.0, -1), Math.pow(-1 / 0d, 0.5), Math.pow(3, 20), Math.log10(1e15), Math.sin(-0.0), Math.log(-1), Math.exp(0)});
        Show.value("NaN bits", new Object[] {Integer.toHexString(Float.floatToRawIntBits(Float.intBitsToFloat(0x7fc00123))),
            Long.toHexString(Double.doubleToLongBits(Double.longBitsToDouble(-1)))});

        Show.value("long bits", new int[] {longs((a, b) -> Long.bitCount(a) + Long.reverseBytes(b)),
            longs((a, b) -> Long.numberOfLeadingZeros(a) * 100 + Long.numberOfTrailingZeros(b)), longs((a, b) -> Long.rotateLeft(a, (int) b))});
        Show.value("int bits", new int[] {longs((a, b) -> Integer.bitCount((int) a) + Integer.reverseBytes((int) b)),
            longs((a, b) -> Integer.numberOfLeadingZeros((int) a) * 100 + Integer.numberOfTrailingZeros((int) b)),
            longs((a, b) -> Short.reverseBytes((short) a) + Character.reverseBytes((char) b))});
        Show.value("exact", new int[] {longs(Math::addExact), longs(Math::multiplyExact), longs((a, b) -> Math.subtractExact((int) a, (int) b)),
            longs(Math::multiplyHigh), longs(Math::floorMod), longs(Long::divideUnsigned), longs((a, b) -> Math.abs(a) + Math.abs((int) b)),
            longs(Math::min), longs((a, b) -> Math.max((int) a, (int) b)), longs((a, b) -> Objects.checkIndex((int) a, (int) b))});

        BigInteger big = new BigInteger(1500, new Random(2)), modulus = new BigInteger(512, new Random(3)).setBit(0);
        Show.value("BigInteger", new int[] {big.multiply(modulus).hashCode(), big.pow(2).shiftRight(77).hashCode(), big.modPow(modulus, modulus).hashCode()});
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
            Show.value(algorithm, Arrays.hashCode(MessageDigest.getInstance(algorithm).digest(big.toByteArray())));
        }
    }
}

// expect: equals: -1126263229
// expect: compareTo: 862840615
// expect: hashCode: 2025887994
// expect: indexOf: 1265418668
// expect: indexOf a char: -880020792
// expect: regions: -1149942397
// expect: builders: -1709799076
// expect: mismatch: -105287498
// expect: array hashes: 1120851939
// expect: UTF-8: 878600689
// expect: ISO-8859-1: 1858006161
// expect: US-ASCII: -29073199
// expect: UTF-16: -285658581
// expect: charAt past the end: StringIndexOutOfBoundsException
// expect 17: a wide charAt below the start: StringIndexOutOfBoundsException: index -1, length 1
// expect 21+: a wide charAt below the start: StringIndexOutOfBoundsException: Index -1 out of bounds for length 1
// expect: rounding: [-1384708694, 648808139, -712054069, 1682467803, 168663634]
// expect: signs and roots: [1109489829, 1451050692, 13506012, -793638965]
// expect: pairs: [-634666441, 418971877, 741096860, 1918370648, -1501616402, 1675886851]
// expect: strict: [-589980153, -1897121087, 42020525, 777879892]
// expect: special powers: [NaN, NaN, 1.0, -Infinity, Infinity, 3.486784401E9, 15.0, -0.0, NaN, 1.0]
// expect: NaN bits: [7fc00123, 7ff8000000000000]
// expect: long bits: [-1390316399, 1376554396, 893902639]
// expect: int bits: [547192802, 368109765, 1685357886]
// expect: exact: [1244621166, -790458821, -1073652288, 2125832204, 1876189454, -1130585127, -1898625484, 187381000, -1252349406, -268594691]
// expect: BigInteger: [120167996, -1325789140, 1132406772]
// expect: MD5: -2088110339
// expect: SHA-1: -1338438004
// expect: SHA-256: -1591839334
// expect: SHA-512: -859653616
