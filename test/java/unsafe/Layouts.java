// flags: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
// size: small
package unsafe;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import jdk.internal.misc.Unsafe;

/** What Unsafe does with fields, classes and blocks of memory. */
public class Layouts {
    static final Unsafe U = Unsafe.getUnsafe();
    static Object shared;
    long own = 5;

    static class Lazy {
        static int value = 1;
    }

    static void showFailure(Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception | Error e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        Field own = Layouts.class.getDeclaredField("own");
        Field statik = Layouts.class.getDeclaredField("shared");
        Layouts blank = (Layouts) U.allocateInstance(Layouts.class);
        System.out.println(List.of(blank.own, U.getLong(new Layouts(), U.objectFieldOffset(own)),
                U.objectFieldOffset(own) == U.objectFieldOffset(Layouts.class, "own"))); // expect: [0, 5, true]
        U.putReference(U.staticFieldBase(statik), U.staticFieldOffset(statik), new StringBuilder("young"));
        System.gc();
        System.out.println(shared); // expect: young

        showFailure(() -> U.objectFieldOffset(statik)); // expect: java.lang.IllegalArgumentException
        showFailure(() -> U.staticFieldBase(own)); // expect: java.lang.IllegalArgumentException
        showFailure(() -> U.objectFieldOffset(Layouts.class, "none")); // expect: java.lang.InternalError
        showFailure(() -> U.allocateInstance(List.class)); // expect: java.lang.InstantiationException
        showFailure(() -> U.allocateInstance(int[].class)); // expect: java.lang.InstantiationException
        showFailure(() -> U.allocateInstance(int.class)); // expect: java.lang.InstantiationException
        showFailure(() -> U.allocateInstance(Class.class)); // expect: java.lang.IllegalAccessException
        showFailure(() -> {
            U.throwException(new IOException());
            return null;
        }); // expect: java.io.IOException

        System.out.println(U.shouldBeInitialized(Lazy.class)); // expect: true
        U.ensureClassInitialized(Lazy.class);
        System.out.println(U.shouldBeInitialized(Lazy.class)); // expect: false
        try (InputStream in = Layouts.class.getResourceAsStream("Layouts$Lazy.class")) {
            byte[] bytes = in.readAllBytes();
            ClassLoader loader = new ClassLoader() {};
            showFailure(() -> U.defineClass(null, bytes, 1, bytes.length, loader, null));
            // expect: java.lang.ArrayIndexOutOfBoundsException
            System.out.println(U.defineClass("unsafe.Layouts$Lazy", bytes, 0, bytes.length, loader, null));
            // expect: class unsafe.Layouts$Lazy
        }

        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8};
        long base = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        long block = U.allocateMemory(8);
        U.copyMemory(bytes, base, null, block, 8);
        block = U.reallocateMemory(block, 1 << 20);
        U.setMemory(block + 6, 2, (byte) -1);
        for (int size = 2; size <= 8; size *= 2) {
            U.copySwapMemory(null, block, bytes, base, 8, size);
            System.out.println(Arrays.toString(bytes));
        }
        // expect: [2, 1, 4, 3, 6, 5, -1, -1]
        // expect: [4, 3, 2, 1, -1, -1, 6, 5]
        // expect: [-1, -1, 6, 5, 4, 3, 2, 1]
        U.copyMemory(bytes, base, bytes, base + 1, 7);
        System.out.println(Arrays.toString(bytes)); // expect: [-1, -1, -1, 6, 5, 4, 3, 2]
        U.freeMemory(block);

        double[] load = {-1, -1};
        System.out.println(List.of(U.getLoadAverage(load, 1), load[0] >= 0, load[1])); // expect: [1, true, -1.0]
    }
}
