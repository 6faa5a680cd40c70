// flags: -Xbatch -XX:CompileThreshold=100
// heddle-only: when a class is unloaded is up to the VM
package compiler;

import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.function.IntSupplier;

/** Code that has inlined another loader's method keeps it loaded while it runs that method, and no longer. */
public class UnloadingGuests {
    public static class Plugin implements IntSupplier {
        static final int[] TABLE = {7};

        @Override public int getAsInt() {
            current = null;
            collectIf(collectsInside);
            return TABLE[0];
        }
    }

    static final class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    public static IntSupplier current;
    public static int collectsInside;
    static WeakReference<Object> loaded;
    static boolean wasLoaded;

    public static void collectIf(int wanted) {
        synchronized (UnloadingGuests.class) {
            try {
                if (wanted != 0) System.gc();
            } finally {
                wasLoaded = loaded.get() != null;
            }
        }
    }

    static int serve(Runnable afterwards) {
        int result = current.getAsInt();
        afterwards.run();
        return result + 1;
    }

    static void warmUp(byte[] bytes) throws ReflectiveOperationException {
        Class<?> plugin = new Loader().define(bytes);
        loaded = new WeakReference<>(plugin);
        IntSupplier instance = (IntSupplier) plugin.getConstructor().newInstance();
        Runnable[] many = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}};
        for (int i = 0; i < 3000; i++) {
            current = instance;
            collectsInside = i % 1000 == 20 ? 1 : 0;
            serve(many[i % many.length]);
        }
        current = instance;
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = UnloadingGuests.class.getResourceAsStream("UnloadingGuests$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        StringBuilder seen = new StringBuilder();
        for (int round = 0; round < 3; round++) {
            warmUp(bytes);
            collectsInside = 1;
            int result = serve(() -> {
                seen.append(wasLoaded).append(' ');
                collectIf(1);
            });
            seen.append(wasLoaded).append(' ').append(result).append(';');
        }
        System.out.println(seen); // expect: true false 8;true false 8;true false 8;
    }
}
