// JNI, through the JDK's own native methods that do little: with scalars, arrays, fields and strings.
import java.util.zip.Adler32;
import java.util.zip.Inflater;

public class NativeCalls {
    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Adler32 adler = new Adler32();
        Inflater inflater = new Inflater();
        byte[] output = new byte[16];
        long sum = 0;
        for (int i = 0; i < 8_000_000 * scale; i++) {
            adler.update(i);
            sum += inflater.getAdler();
            if (i % 4 == 0) sum += inflater.inflate(output);
            if (i % 16 == 0) sum += System.mapLibraryName("heddle").length();
        }
        System.out.println(sum + " " + adler.getValue());
    }
}
