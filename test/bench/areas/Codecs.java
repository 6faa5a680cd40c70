// Base64, checksums of direct buffers, and the ciphers of TLS, on short messages and long ones.
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class Codecs {
    static long base64(byte[] message, int times) {
        byte[] digits = new byte[(message.length + 2) / 3 * 4], again = new byte[message.length];
        long sum = 0;
        for (int i = 0; i < times; i++) {
            sum += Base64.getEncoder().encode(message, digits) + Base64.getDecoder().decode(digits, again);
        }
        return sum + again[1];
    }

    static long checksums(byte[] message, int times) {
        ByteBuffer direct = ByteBuffer.allocateDirect(message.length).put(message);
        long sum = 0;
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            for (int i = 0; i < times; i++) checksum.update(direct.clear());
            sum += checksum.getValue();
        }
        return sum;
    }

    static long cipher(String name, int mode, byte[] message, int times) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(name);
        boolean isAes = name.startsWith("AES");
        cipher.init(mode, new SecretKeySpec(new byte[32], isAes ? "AES" : "ChaCha20"),
            new IvParameterSpec(new byte[isAes ? 16 : 12]));
        byte[] secret = new byte[message.length];
        for (int i = 0; i < times; i++) cipher.update(message, 0, message.length, secret);
        return secret[1];
    }

    public static void main(String[] args) throws GeneralSecurityException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        long sum = 0;
        for (int size : new int[] {32, 8192}) {
            byte[] message = new byte[size];
            new Random(size).nextBytes(message);
            int times = (size < 100 ? 1_000_000 : 100_000) * scale;
            sum += base64(message, times) + checksums(message, times);
            sum += cipher("AES/CTR/NoPadding", Cipher.ENCRYPT_MODE, message, times);
            sum += cipher("AES/CBC/NoPadding", Cipher.DECRYPT_MODE, message, times);
            sum += cipher("ChaCha20-Poly1305", Cipher.ENCRYPT_MODE, message, times / 50);
        }
        System.out.println(sum);
    }
}
