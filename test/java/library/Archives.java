// Compression, checksums, zip files, and the class library's own resources.
package library;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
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
import support.Show;

public class Archives {
    static byte[] gunzip(byte[] packed) throws Exception {
        return new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes();
    }

    public static void main(String[] args) throws Exception {
        byte[] data = "to be or not to be, ".repeat(5000).getBytes();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(data);
        }
        byte[] packed = bytes.toByteArray();
        Show.value("gzip round trip", Arrays.equals(gunzip(packed), data));
        packed[packed.length - 6] ^= 1;
        Show.once("damaged", () -> gunzip(packed));

        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            checksum.update(data, 3, 9001);
            checksum.update(ByteBuffer.allocateDirect(77));
            Show.value(checksum.getClass().getSimpleName(), Long.toHexString(checksum.getValue()));
        }

        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream("an archive.zip"))) {
            out.putNextEntry(new ZipEntry("\u00fcber/data"));
            out.write(data);
        }
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("an archive.zip"))) {
            Files.writeString(zip.getPath("added"), "text");
        }
        try (ZipFile zip = new ZipFile("an archive.zip")) {
            Show.value("entries", zip.stream().map(entry -> entry + " " + entry.getSize()).sorted().toList());
        }

        Show.value("a resource", Integer.toHexString(new DataInputStream(Object.class.getResourceAsStream("Object.class")).readInt()));
        Show.value("jrt", Files.exists(Path.of(URI.create("jrt:/java.sql/java/sql/Date.class"))));
    }
}

// expect: gzip round trip: true
// expect: damaged: ZipException: Corrupt GZIP trailer
// expect: CRC32: ac44aed1
// expect: CRC32C: c5328e81
// expect: Adler32: c76d556c
// expect: entries: [added 4, über/data 100000]
// expect: a resource: cafebabe
// expect: jrt: true
