// Lesson 10. Weak referents, direct memory and whole classes go when nothing strong leads to them.
// Run:  heddle -Xrecord:release.html examples/course/Release.java
// Look: the buffer is a small object that stands for a block outside the heap. Click the Loader to see what pins it.
//       The collection clears the referent, unloads Plugin and lets the JDK free the block.
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;

public class Release {
    public static class Plugin {}

    static class Loader extends ClassLoader {
        Class<?> define(String name) throws IOException {
            try (InputStream in = Release.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
        Class<?> plugin = new Loader().define("Release$Plugin");
        WeakReference<Class<?>> weak = new WeakReference<>(plugin);
        buffer = null;
        plugin = null;
        System.gc();
        Thread.sleep(50); // Another thread frees the block.
        System.out.println(weak.get()); // expect: null
    }
}
