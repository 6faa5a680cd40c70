// A tour of the class library's larger parts, each of which leans on the VM in its own way.
package library;

import java.beans.Introspector;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.Charset;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.text.Normalizer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.random.RandomGeneratorFactory;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.InputSource;
import support.Show;

public class Tour {
    static boolean signAndVerify() throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        Signature signature = Signature.getInstance("Ed25519");
        signature.initSign(keys.getPrivate());
        signature.update((byte) 1);
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        signature.update((byte) 1);
        return signature.verify(signed);
    }

    static String inferredCaller() {
        String[] caller = new String[1];
        Logger logger = Logger.getAnonymousLogger();
        logger.setFilter(record -> (caller[0] = record.getSourceMethodName()) == null);
        logger.log(Level.WARNING, "filtered out");
        return caller[0];
    }

    public static void main(String[] args) throws Exception {
        Show.value("time zones and locales", DateTimeFormatter.ofPattern("EEEE d MMMM y HH:mm", Locale.GERMAN)
            .format(Instant.ofEpochSecond(1_000_000_000).atZone(ZoneId.of("Asia/Kolkata"))));
        Show.value("formatting", String.format(Locale.US, "%,.3f %e %x", new BigDecimal("1234567.8915"), 0.1f, -1L));
        Show.value("regular expressions", Pattern.compile("(?<word>\\p{L}+)\\s\\k<word>").matcher("the the caf\u00e9 caf\u00e9").replaceAll("${word}"));
        Show.value("Unicode data", Character.getName(Normalizer.normalize("e\u0301", Normalizer.Form.NFC).charAt(0)));
        Show.value("extended charsets", "\u65e5".getBytes(Charset.forName("EUC-JP")));
        Show.value("XML", XPathFactory.newInstance().newXPath().evaluate("sum(//@n)", new InputSource(new StringReader("<a n='1'><b n='2'/></a>"))));
        Show.value("services", RandomGeneratorFactory.of("L64X128MixRandom").create(1).nextInt());
        Show.value("beans", Introspector.getBeanInfo(URI.class, Object.class).getPropertyDescriptors()[0].getName());
        Show.value("logging", inferredCaller());

        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
        Show.value("AES", HexFormat.of().formatHex(cipher.doFinal(new byte[16])));
        Show.value("signatures", signAndVerify());
        Show.value("secure random", UUID.randomUUID().version());
    }
}

// expect: time zones and locales: Sonntag 9 September 2001 07:16
// expect: formatting: 1,234,567.892 1.000000e-01 ffffffffffffffff
// expect: regular expressions: the café
// expect: Unicode data: LATIN SMALL LETTER E WITH ACUTE
// expect: extended charsets: [-58, -4]
// expect: XML: 3
// expect: services: -409513614
// expect: beans: absolute
// expect: logging: inferredCaller
// expect: AES: 0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf
// expect: signatures: true
// expect: secure random: 4
