// Files in the working folder: lines of text, streams of numbers, channels, a mapping, and many small ones.
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

public class FileWork {
    static long text(Path file) throws IOException {
        try (BufferedWriter writer = Files.newBufferedWriter(file)) {
            for (int i = 0; i < 100_000; i++) writer.write(i + (i % 9 == 0 ? ",caf\u00e9,\u20ac\n" : ",tea,pounds\n"));
        }
        try (Stream<String> lines = Files.lines(file)) {
            return lines.mapToLong(line -> line.lastIndexOf(',')).sum();
        }
    }

    static long numbers(Path file) throws IOException {
        long sum = 0;
        try (var out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file.toFile())))) {
            for (int i = 0; i < 200_000; i++) out.writeLong(i);
        }
        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile())))) {
            for (int i = 0; i < 200_000; i++) sum += in.readInt() + in.readShort() + in.readByte() + in.readByte();
        }
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
            while (mapped.hasRemaining()) sum += mapped.getInt();
            for (ByteBuffer page = ByteBuffer.allocate(512); channel.read(page.clear()) > 0;) sum += page.getLong(0);
        }
        return sum;
    }

    static long smallFiles(Path folder) throws IOException {
        long sum = 0;
        for (int i = 0; i < 200; i++) Files.writeString(folder.resolve("note" + i), "number " + i);
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                sum += Files.size(file) + Files.readString(file).length() + (file.toFile().isFile() ? 1 : 0);
                Files.delete(file);
            }
        }
        return sum;
    }

    public static void main(String[] args) throws IOException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Path folder = Files.createTempDirectory(Path.of(""), "files"), file = folder.resolve("large");
        long sum = 0;
        for (int i = 0; i < 20 * scale; i++) {
            sum += text(file) + numbers(file);
            Files.delete(file);
            sum += smallFiles(folder);
        }
        Files.delete(folder);
        System.out.println(sum);
    }
}
