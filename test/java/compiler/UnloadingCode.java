// flags: -Xbatch -XX:CompileThreshold=100 -XX:ReservedCodeCacheSize=8m
package compiler;

import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Compiled code keeps its constants right across collections, and keeps no class loaded. */
public class UnloadingCode {
    public static class Plugin implements IntUnaryOperator {
        static final int[] TABLE = {3, 5};

        @Override public int applyAsInt(int value) { return TABLE[value & 1] + "plugin".length(); }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static int drive(IntUnaryOperator operator) {
        int sum = 0;
        for (int i = 0; i < 1000; i++) sum += operator.applyAsInt(i);
        return sum;
    }

    static WeakReference<Object> useOnce(byte[] bytes) throws ReflectiveOperationException {
        Class<?> plugin = new Loader().define(bytes);
        IntUnaryOperator operator = (IntUnaryOperator) plugin.getConstructor().newInstance();
        int first = drive(operator);
        System.gc();
        if (first != 10_000 || drive(operator) != first) throw new AssertionError(first);
        return new WeakReference<>(plugin);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = UnloadingCode.class.getResourceAsStream("UnloadingCode$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        List<WeakReference<Object>> classes = new ArrayList<>();
        for (int i = 0; i < 12; i++) classes.add(useOnce(bytes));
        System.gc();
        System.gc();
        System.out.println(classes.stream().filter(reference -> reference.get() != null).count()); // expect: 0
    }
}
