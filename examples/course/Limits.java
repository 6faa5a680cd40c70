// Lesson 12. The method area, direct memory and the native stack each have a limit of their own, apart from the heap's.
// Run:  heddle -XX:MaxMetaspaceSize=40m -XX:MaxDirectMemorySize=4m -Xss512k -Xrecord:limits.html examples/course/Limits.java
// Look: drag along the timeline. Direct memory fills its gauge, and then loaders fill the method area's, while the heap
//       stays nearly empty. At last the native stack runs out, with room to spare on the Java stack.
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

public class Limits {
    // The class file of an empty class, with an attribute that pads it to 200 KB.
    static byte[] bulkyClass() {
        return ByteBuffer.allocate(64 + 200_000).putInt(0xCAFEBABE).putInt(61).putShort((short) 5)
                .put("\1\0\6Plugin\7\0\1\1\0\20java/lang/Object\7\0\3".getBytes()) // The constant pool.
                .putShort((short) 0x21).putShort((short) 2).putShort((short) 4) // Flags, this class and its superclass.
                .putLong(1) // No interfaces, fields or methods, and one attribute.
                .putShort((short) 1).putInt(200_000).array();
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    // StackWalker.walk calls a native method, which calls the lambda.
    static Void descend() {
        return StackWalker.getInstance().walk(frames -> descend());
    }

    public static void main(String[] args) {
        List<Object> kept = new ArrayList<>();
        try {
            while (true) kept.add(ByteBuffer.allocateDirect(1 << 20));
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage().contains("direct buffer memory")); // expect: true
        }

        try {
            byte[] bytes = bulkyClass();
            while (true) kept.add(new Loader().define(bytes));
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.out.println(e.getMessage()); // expect: Metaspace
        }

        try {
            descend();
        } catch (StackOverflowError e) {
            System.out.println("too deep"); // expect: too deep
        }
    }
}
