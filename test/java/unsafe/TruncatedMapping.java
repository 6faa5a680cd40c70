package unsafe;

import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Touching a mapped page that its file no longer has throws InternalError, each time. */
public class TruncatedMapping {
    static void show(Runnable access) {
        try {
            access.run();
            Thread.sleep(1); // HotSpot throws a little after the fault.
            System.out.println("no fault");
        } catch (InternalError | InterruptedException e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            ByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            buffer.put(0, (byte) 7);
            file.setLength(1);
            show(() -> buffer.get(500_000)); // expect: java.lang.InternalError
            show(() -> buffer.get(500_000)); // expect: java.lang.InternalError
            show(() -> buffer.putLong(500_001, 1)); // expect: java.lang.InternalError
            show(() -> buffer.get(0, new byte[200_000])); // expect: java.lang.InternalError
            show(() -> buffer.asIntBuffer().put(new int[50_000])); // expect: java.lang.InternalError
            file.setLength(1 << 20);
            show(() -> buffer.get(500_000)); // expect: no fault
        }
    }
}
