// Digests, AES in its usual modes, ChaCha20, key derivation, Base64, and signatures.
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

public class Cryptography {
    static final byte[] DATA = new byte[16_384];

    static long digest(String algorithm, int times) throws GeneralSecurityException {
        MessageDigest digest = MessageDigest.getInstance(algorithm);
        for (int i = 0; i < times; i++) digest.update(DATA);
        return Arrays.hashCode(digest.digest());
    }

    static long encrypt(String transformation, int startLength, int times) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(transformation);
        SecretKeySpec key = new SecretKeySpec(new byte[32], transformation.split("[/-]")[0]);
        byte[] secret = new byte[DATA.length + 16];
        long sum = 0;
        for (int i = 0; i < times; i++) {
            byte[] start = ByteBuffer.allocate(startLength).putInt(i).array();
            cipher.init(Cipher.ENCRYPT_MODE, key,
                transformation.contains("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start));
            sum += cipher.doFinal(DATA, 0, DATA.length, secret) + secret[DATA.length - 1];
        }
        return sum + Base64.getDecoder().decode(Base64.getEncoder().encodeToString(secret))[9];
    }

    static long sign(KeyPair keys, int times) throws GeneralSecurityException {
        Signature signature = Signature.getInstance("SHA256withECDSA");
        long verified = 0;
        for (int i = 0; i < times; i++) {
            signature.initSign(keys.getPrivate());
            signature.update(DATA);
            byte[] signed = signature.sign();
            signature.initVerify(keys.getPublic());
            signature.update(DATA);
            verified += signature.verify(signed) ? 1 : 0;
        }
        return verified;
    }

    public static void main(String[] args) throws GeneralSecurityException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        long sum = 0;
        for (int round = 0; round < 10 * scale; round++) {
            for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) sum += digest(algorithm, 200);
            sum += encrypt("AES/GCM/NoPadding", 12, 1000) + encrypt("AES/CTR/NoPadding", 16, 1000);
            sum += encrypt("AES/CBC/PKCS5Padding", 16, 300) + encrypt("ChaCha20-Poly1305", 12, 100) + sign(keys, 5);
            PBEKeySpec password = new PBEKeySpec("heddle".toCharArray(), new byte[16], 20_000, 256);
            sum += SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(password).getEncoded()[0];
        }
        System.out.println(sum);
    }
}
