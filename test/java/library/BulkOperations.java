// The loops that a VM may do with vector instructions give what the library's own Java code does, at every length
// around a vector's and at every offset. Each expected checksum is from that code.
package library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class BulkOperations {
    interface Trial {
        void run(int length) throws Exception;
    }

    static final Random random = new Random();
    static long checksum;

    static void add(long value) {
        checksum = checksum * 1000003 + value;
    }

    static void add(byte[] bytes) {
        for (byte each : bytes) add(each);
    }

    static void add(CharSequence text) {
        for (int i = 0; i < text.length(); i++) add(text.charAt(i));
    }

    static void check(String label, int longest, Trial trial) {
        random.setSeed(1);
        checksum = 0;
        for (int length = 0; length <= longest; length += length < 140 ? 1 : length / 3) {
            try {
                trial.run(length);
            } catch (Exception e) {
                throw new AssertionError(label + " at length " + length, e);
            }
        }
        System.out.println(label + ": " + checksum);
    }

    /** Random, or nearly all ones, which makes the longest carries. */
    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        if (random.nextInt(4) == 0) Arrays.fill(bytes, (byte) -1);
        else random.nextBytes(bytes);
        if (length > 0) bytes[length - 1] ^= (byte) random.nextInt(16);
        return bytes;
    }

    static ByteBuffer direct(byte[] bytes) {
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
    }

    /** Letters, with one other character somewhere. */
    static String text(int length, char odd) {
        char[] text = new char[length];
        for (int i = 0; i < length; i++) text[i] = (char) ('a' + random.nextInt(3));
        if (length > 0) text[random.nextInt(length)] = odd;
        return new String(text);
    }

    static void strings(int length) {
        for (char odd : "d\u00e9\u0161\u6100".toCharArray()) {
            String text = text(length, odd);
            int from = random.nextInt(length + 1), to = from + random.nextInt(length - from + 1);
            String part = text.substring(from, to), changed = text.replace(odd, (char) (odd + 1));
            add(part);
            add(text.hashCode() + text.compareTo(changed) + 3L * text.compareTo(text.substring(0, to)));
            add((text.equals(changed) ? 1 : 0) + (text.equals(new String(text.toCharArray())) ? 2 : 0));
            add(text.indexOf(part) + 1000L * text.indexOf(odd, from) + 1000000L * text.indexOf(odd & 0xff00));
            add(text.indexOf("abcab", from) + 1000L * text.indexOf(changed) + 1000000L * text.indexOf("c" + odd, to));
            add(new StringBuilder(text).append('\u0161').append(part).indexOf(part, from + 1));
            String narrow = text.replace(odd, 'e');
            add(text.compareTo(narrow) + 3L * narrow.compareTo(text) + 5L * narrow.compareTo(narrow + odd + part));
            add(new StringBuilder().append(odd).append(text.toCharArray(), from, to - from));
            add(new String(text.toCharArray(), from, to - from) + odd + part + (random.nextLong() >> length % 64));
            char[] room = new char[length + 2];
            text.getChars(from, to, room, 1);
            add(CharBuffer.wrap(room));
            for (Charset charset : List.of(UTF_8, ISO_8859_1, US_ASCII)) {
                add(new String(text.getBytes(charset), from, to - from, charset));
                add(charset.encode(CharBuffer.wrap(text.toCharArray(), from, to - from)).array());
            }
        }
    }

    static void codePoints(int length) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = "a\ud7ff\ud800\udbff\udc00\udfff\ue000".charAt(random.nextInt(7));
        String text = new String(chars);
        for (int from = 0; from <= Math.min(length, 3); from++) {
            add(text.codePointCount(from, length));
            add(text.codePointCount(0, length - from));
        }
    }

    static void arrays(int length) {
        byte[] bytes = bytes(length), other = bytes.clone();
        int from = random.nextInt(length + 1), to = from + random.nextInt(length - from + 1);
        short[] shorts = new short[length];
        char[] chars = new char[length];
        int[] ints = new int[length];
        long[] longs = new long[length];
        Arrays.fill(other, from, to, (byte) -3);
        Arrays.fill(shorts, from, to, (short) -300);
        Arrays.fill(chars, from, length, '\ufedc');
        Arrays.fill(ints, from, to, -123456789);
        Arrays.fill(longs, 0, to, -1234567890123L);
        add(other);
        add(Arrays.mismatch(bytes, other) + (Arrays.equals(bytes, other) ? 1000 : 0));
        add(Arrays.mismatch(ints, new int[length]) + (Arrays.equals(ints, new int[length]) ? 1000 : 0));
        add(direct(bytes).mismatch(direct(other)) + 3L * direct(bytes).compareTo(ByteBuffer.wrap(other)));
        add(Arrays.compare(bytes, from, length, other, from, to) + 3L * Arrays.mismatch(longs, new long[length]));
        char[] twin = chars.clone();
        if (length % 2 == 1) twin[to % length] ^= 0x100;
        add((Arrays.equals(chars, twin) ? 1 : 0) + (Arrays.equals(longs, longs.clone()) ? 2 : 0));
        add(Arrays.hashCode(bytes) + 3L * Arrays.hashCode(shorts) + 5L * Arrays.hashCode(chars));
        add(Arrays.hashCode(ints) + 3L * Arrays.hashCode(longs));
    }

    /** Numbers of all sizes or of few, in no order or in a few runs. */
    static void sorting(int length) {
        int shift = random.nextInt(4) * 20, from = Math.min(length, 3);
        long[] longs = random.longs(length).map(each -> each >> shift).toArray();
        if (length % 3 == 0) Arrays.sort(longs, length / 4, length);
        int[] ints = Arrays.stream(longs).mapToInt(each -> (int) each).toArray();
        double[] special = {Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY};
        double[] doubles = Arrays.stream(ints).mapToDouble(each -> each % 50 == 0 ? special[each >> 9 & 3] : each / 7.0).toArray();
        float[] floats = new float[length];
        for (int i = 0; i < length; i++) floats[i] = (float) doubles[i];
        Arrays.sort(longs);
        Arrays.sort(ints, from, length);
        Arrays.sort(doubles, from, length);
        Arrays.sort(floats);
        add(Arrays.hashCode(longs) + 3L * Arrays.hashCode(ints) + 5L * Arrays.hashCode(doubles) + 7L * Arrays.hashCode(floats));
    }

    static void checksums(int length) {
        byte[] bytes = bytes(length + 3);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(bytes[0]);
            sum.update(bytes, length % 4, length);
            sum.update(bytes);
            add(sum.getValue());
            sum.update(direct(bytes).position(length % 4));
            add(sum.getValue());
        }
    }

    static void base64(int length) {
        byte[] bytes = bytes(length);
        add(Base64.getDecoder().decode(Base64.getEncoder().encode(bytes)));
        add(Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(bytes)));
        byte[] digits = Base64.getUrlEncoder().withoutPadding().encode(bytes), roomy = new byte[length + 40];
        add(digits);
        add(Base64.getUrlDecoder().decode(digits, roomy));
        add(roomy);
        if (length > 0) digits[random.nextInt(digits.length)] = (byte) random.nextInt();
        try {
            add(Base64.getUrlDecoder().decode(digits));
        } catch (IllegalArgumentException e) {
            add(-1);
        }
    }

    static void bigIntegers(int length) {
        BigInteger a = new BigInteger(1, bytes(length)), b = new BigInteger(1, bytes(1 + random.nextInt(length + 9)));
        BigInteger odd = a.setBit(0), exponent = BigInteger.valueOf(random.nextInt(length > 600 ? 9 : 1000));
        int distance = random.nextInt(100);
        for (BigInteger result : List.of(a.multiply(b), a.multiply(a), a.shiftLeft(distance), a.shiftRight(distance),
                 b.modPow(exponent, odd), odd.subtract(BigInteger.ONE).modPow(exponent, odd))) {
            add(result.toByteArray());
        }
    }

    static void digest(String algorithm, int length) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        byte[] bytes = bytes(length);
        digest.update(bytes, length / 7, length / 2);
        add(digest.digest(bytes));
    }

    /** Encrypts in two pieces, and decrypts in place. */
    static void cipher(String transformation, int length) throws Exception {
        String algorithm = transformation.split("/")[0];
        SecretKeySpec key = new SecretKeySpec(bytes(algorithm.equals("AES") ? 16 + length % 3 * 8 : 8), algorithm);
        Cipher cipher = Cipher.getInstance(transformation);
        byte[] start = bytes(cipher.getBlockSize()), plain = bytes(length), secret = new byte[length + 40];
        var parameters = transformation.contains("GCM") ? new GCMParameterSpec(128, start, 0, 12)
            : transformation.contains("ECB") ? null : new IvParameterSpec(start);
        int cut = random.nextInt(length + 1);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        int size = cipher.update(plain, 0, cut, secret, 3);
        size += cipher.doFinal(plain, cut, length - cut, secret, 3 + size);
        add(secret);
        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        int offset = length % 5;
        size = cipher.doFinal(secret, 3, size, secret, offset);
        add(Arrays.equals(plain, 0, length, secret, offset, offset + size) ? 1 : 0);
    }

    static void chaCha(int length) throws Exception {
        Cipher cipher = Cipher.getInstance("ChaCha20-Poly1305");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(32), "ChaCha20"), new IvParameterSpec(bytes(12)));
        cipher.updateAAD(bytes(length % 50));
        byte[] plain = bytes(length), secret = new byte[length + 16];
        int cut = random.nextInt(length + 1), size = cipher.update(plain, 0, cut, secret);
        cipher.doFinal(plain, cut, length - cut, secret, size);
        add(secret);
    }

    public static void main(String[] args) {
        check("strings", 600, BulkOperations::strings);
        check("code points", 600, BulkOperations::codePoints);
        check("arrays", 2000, BulkOperations::arrays);
        check("sorting", 5000, BulkOperations::sorting);
        check("checksums", 40000, BulkOperations::checksums);
        check("Base64", 2000, BulkOperations::base64);
        check("ChaCha20-Poly1305", 5000, BulkOperations::chaCha);
        check("BigInteger", 6000, BulkOperations::bigIntegers);
        for (String algorithm : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256", "MD2")) {
            check(algorithm, 1000, length -> digest(algorithm, length));
        }
        for (String transformation : List.of("AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding",
                 "AES/GCM/NoPadding", "AES/CFB/NoPadding", "DES/CBC/PKCS5Padding", "DES/CTR/NoPadding")) {
            check(transformation, 2000, length -> cipher(transformation, length));
        }
    }
}

// expect: strings: -5214091176613355966
// expect: code points: -8253349414089922394
// expect: arrays: 9140386629872951793
// expect: sorting: 2634411674814918640
// expect: checksums: 4413391070507071791
// expect: Base64: -257893627065593066
// expect: ChaCha20-Poly1305: -3058525251960601521
// expect: BigInteger: 2670577069845795800
// expect: MD5: 3619955529277417117
// expect: SHA-1: 3450973473418705271
// expect: SHA-224: -3877816213008156798
// expect: SHA-256: -1449396127847556797
// expect: SHA-384: -2096738577436560856
// expect: SHA-512: -707501171666118619
// expect: SHA3-256: -7560206026339203240
// expect: MD2: -1956507813901650642
// expect: AES/ECB/PKCS5Padding: 4028095845517730557
// expect: AES/CBC/PKCS5Padding: -7147945647819977624
// expect: AES/CTR/NoPadding: -1901877222690120410
// expect: AES/GCM/NoPadding: 7047477028224314235
// expect: AES/CFB/NoPadding: -4127810291699043350
// expect: DES/CBC/PKCS5Padding: -1725516569956726333
// expect: DES/CTR/NoPadding: -3555823450470241417
