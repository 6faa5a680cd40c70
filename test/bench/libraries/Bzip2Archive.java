// jars: /usr/share/java/commons-compress.jar
// packages: libcommons-compress-java
// Commons Compress packs text as tar.bz2 and unpacks it.
import java.io.*;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.compress.archivers.tar.*;
import org.apache.commons.compress.compressors.bzip2.*;

public class Bzip2Archive {
    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Random random = new Random(4);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new BZip2CompressorOutputStream(packed))) {
            for (int file = 0; file < 40 * scale; file++) {
                StringBuilder text = new StringBuilder();
                while (text.length() < 80_000) text.append(Integer.toString(random.nextInt(1 + random.nextInt(50_000)), 36)).append(' ');
                TarArchiveEntry entry = new TarArchiveEntry("file" + file);
                entry.setSize(text.length());
                entry.setModTime(0);
                tar.putArchiveEntry(entry);
                tar.write(text.toString().getBytes());
                tar.closeArchiveEntry();
            }
        }
        long hash = packed.size();
        InputStream bytes = new ByteArrayInputStream(packed.toByteArray());
        try (TarArchiveInputStream tar = new TarArchiveInputStream(new BZip2CompressorInputStream(bytes))) {
            while (tar.getNextEntry() != null) hash = hash * 31 + Arrays.hashCode(tar.readAllBytes());
        }
        System.out.println("hash " + hash);
    }
}
