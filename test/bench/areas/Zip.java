// Writing and reading zip files and gzip streams, and their checksums.
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

public class Zip {
    static long archive(Path file, byte[] text) throws IOException {
        try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            for (int i = 0; i < 1000; i++) {
                out.putNextEntry(new ZipEntry("folder/entry" + i));
                out.write(text, i, 200 + i);
            }
        }
        long sum = 0;
        try (ZipFile zip = new ZipFile(file.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                sum += zip.getEntry(entry.getName()).getCrc() + zip.getInputStream(entry).readAllBytes().length;
            }
        }
        return sum;
    }

    static long stream(byte[] text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(text);
        }
        return new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes().length;
    }

    static long checksums(byte[] text) {
        long sum = 0;
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            for (int i = 0; i < 4000; i++) checksum.update(text, i, i % 8 == 0 ? 65_536 : 100);
            sum += checksum.getValue();
        }
        return sum;
    }

    public static void main(String[] args) throws IOException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        StringBuilder lines = new StringBuilder();
        for (int i = 0; i < 10_000; i++) lines.append("order ").append(i * 7919 % 1009).append(" was sent\n");
        byte[] text = lines.toString().getBytes(StandardCharsets.UTF_8);
        Path file = Files.createTempFile(Path.of(""), "archive", ".zip");
        long sum = 0;
        for (int i = 0; i < 20 * scale; i++) sum += archive(file, text) + stream(text) + checksums(text);
        Files.delete(file);
        System.out.println(sum);
    }
}
