// heddle-only: HotSpot crashes in its checksums
// flags: -Xbatch -XX:CompileThreshold=100
package library;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** A bulk operation on a mapped file that has been cut short throws, as a single access does. */
public class TruncatedMappings {
    static void attempt(Runnable operation) {
        try {
            operation.run();
            System.out.println("returned");
        } catch (InternalError e) {
            System.out.println("InternalError");
        }
    }

    /** Compiles a short operation where the file still is, and then runs it beyond that. */
    static void attemptCompiled(ByteBuffer mapped, Consumer<ByteBuffer> operation) {
        attempt(() -> {
            for (int turn = 0; turn <= 1000; turn++) operation.accept(mapped.clear().slice(turn < 1000 ? 0 : mapped.limit() - 32, 32));
        });
    }

    static long sum(ByteBuffer buffer, int end) {
        long sum = 0;
        for (int offset = 0; offset < end; offset += 4) sum += buffer.getInt(offset);
        return sum;
    }

    public static void main(String[] args) throws IOException {
        int size = 1 << 18;
        Path file = Files.write(Path.of("mapped"), new byte[size]);
        try (var channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
            channel.truncate(size / 2);
            attempt(() -> new CRC32().update(mapped.clear())); // expect: InternalError
            attempt(() -> new CRC32C().update(mapped.clear())); // expect: InternalError
            attempt(() -> new Adler32().update(mapped.clear())); // expect: InternalError
            attempt(() -> mapped.clear().mismatch(ByteBuffer.allocate(size))); // expect: InternalError
            attempt(() -> mapped.clear().get(new byte[size])); // expect: InternalError
            attempt(() -> new CRC32().update(mapped.clear().limit(size / 2))); // expect: returned
            attemptCompiled(mapped, part -> new CRC32C().update(part)); // expect: InternalError
            attemptCompiled(mapped, part -> part.get(new byte[32])); // expect: InternalError
            attemptCompiled(mapped, part -> part.mismatch(ByteBuffer.allocate(32))); // expect: InternalError
            for (int turn = 0; turn < 300; turn++) sum(mapped.clear(), 4096);
            attempt(() -> sum(mapped, size / 2)); // expect: returned
            attempt(() -> sum(mapped, size)); // expect: InternalError
        }
    }
}
