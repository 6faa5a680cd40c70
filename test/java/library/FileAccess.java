// java.io and java.nio.file on real files, with names as people write them.
package library;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import support.Show;

public class FileAccess {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of("my files", "d\u00e9j\u00e0 \u65e5\u672c"));
        Path text = folder.resolve("notes \ud83d\ude00.txt");
        try (FileOutputStream out = new FileOutputStream(text.toFile())) {
            out.write("one\r\ntwo\r\n".getBytes());
        }
        Show.value("lines", Files.readAllLines(text));
        Show.value("listed", folder.toFile().list());
        Show.once("missing", () -> new FileInputStream("absent.txt"));
        Show.thrown("not empty", () -> Files.deleteIfExists(folder.getParent()));

        try (RandomAccessFile file = new RandomAccessFile("data", "rw")) {
            file.seek(5L << 30);
            file.writeLong(-2);
            file.seek(5L << 30);
            Show.value("sparse", new long[] {file.readLong(), file.length()});
            file.setLength(16);
        }
        Path data = Path.of("data");
        try (FileChannel channel = FileChannel.open(data, READ, WRITE)) {
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 16);
            mapped.putDouble(3, 1.25);
            mapped.force();
            ByteBuffer direct = ByteBuffer.allocateDirect(8);
            channel.read(direct, 3);
            Show.value("mapped, read back, locked", new Object[] {direct.getDouble(0), channel.lock().isValid()});
        }
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(data)) {
            Show.value("asynchronous", channel.read(ByteBuffer.allocate(64), 4).get());
        }

        Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rw-r-----"));
        Files.setLastModifiedTime(data, FileTime.fromMillis(86_400_000));
        Path link = Files.createSymbolicLink(Path.of("link"), data);
        Show.value("through a link", new Object[] {Files.getLastModifiedTime(link),
            PosixFilePermissions.toString(Files.getPosixFilePermissions(link)), new File("link").getCanonicalFile().getName()});

        try (WatchService watcher = folder.getFileSystem().newWatchService()) {
            folder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.copy(text, folder.resolve("copy"));
            Show.value("watched", watcher.take().pollEvents().get(0).context());
        }
        try (Stream<Path> all = Files.walk(folder.getParent())) {
            Show.value("walked", all.count());
        }
    }
}

// expect: lines: [one, two]
// expect: listed: [notes 😀.txt]
// expect: missing: FileNotFoundException: absent.txt (No such file or directory)
// expect: not empty: DirectoryNotEmptyException
// expect: sparse: [-2, 5368709128]
// expect: mapped, read back, locked: [1.25, true]
// expect: asynchronous: 12
// expect: through a link: [1970-01-02T00:00:00Z, rw-r-----, data]
// expect: watched: copy
// expect: walked: 4
