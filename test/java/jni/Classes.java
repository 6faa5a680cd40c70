// size: small
package jni;

import java.io.InputStream;
import java.lang.reflect.Member;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Finding classes and members from native code, and the exception that each mistake gives. */
public class Classes {
    int count;

    static class Announced {
        static {
            System.out.println("initialised");
        }
    }

    static class Broken {
        static final int VALUE = Integer.parseInt("x");
    }

    void fail() {
        throw new IllegalStateException("failed");
    }

    static native void queries(Module module, List<Integer> list);
    static native Member sameMethod(Member method);
    static native Member sameField(Member field);
    static native Class<?> define(ClassLoader loader, ByteBuffer bytes);
    static native void mistakes();
    static native Object rethrow(Throwable throwable);
    static native void abort();

    public static void main(String[] args) throws Exception {
        System.loadLibrary("Classes");
        if (args.length > 0) {
            abort(); // For test/shell/jni.sh.
        }
        queries(Classes.class.getModule(), new ArrayList<>(List.of(1, 2))); // expect: initialised
        System.out.println(sameMethod(Classes.class.getDeclaredMethod("fail"))); // expect: void jni.Classes.fail()
        System.out.println(sameMethod(Classes.class.getConstructor())); // expect: public jni.Classes()
        System.out.println(sameField(Classes.class.getDeclaredField("count"))); // expect: int jni.Classes.count

        try (InputStream in = Classes.class.getResourceAsStream("Classes$Broken.class")) {
            byte[] bytes = in.readAllBytes();
            ClassLoader loader = new ClassLoader() {};
            Class<?> copy = define(loader, ByteBuffer.allocateDirect(bytes.length).put(bytes));
            System.out.println(List.of(copy.getName(), copy.getClassLoader() == loader));
            // expect: [jni.Classes$Broken, true]
        }

        mistakes();
        // expect: class: java.lang.NoClassDefFoundError: no/Such
        // expect: dots: java.lang.NoClassDefFoundError: java.lang.String
        // expect: array class: java.lang.NoClassDefFoundError: [X
        // expect: initialiser: java.lang.ExceptionInInitializerError
        // expect: method: java.lang.NoSuchMethodError: noSuchNameAnywhere
        // expect: instance method: java.lang.NoSuchMethodError: Ljni/Classes;.mistakes()V
        // expect: static method: java.lang.NoSuchMethodError: static Ljni/Classes;.fail()V
        // expect: field: java.lang.NoSuchFieldError: jni.Classes.count J
        // expect: static field: java.lang.NoSuchFieldError: count
        // expect: null receiver: java.lang.NullPointerException
        // expect: callee: java.lang.IllegalStateException: failed
        // expect: abstract: java.lang.InstantiationException: java.lang.Number
        // expect: length: java.lang.NegativeArraySizeException: -1
        // expect: region: java.lang.ArrayIndexOutOfBoundsException: Array region 2..4 out of bounds for length 3
        // expect: huge region: java.lang.ArrayIndexOutOfBoundsException: Array region 2..2147483649 out of bounds for length 3
        // expect: negative region: java.lang.ArrayIndexOutOfBoundsException: Length -1 is negative
        // expect: empty region: no exception
        // expect: index: java.lang.ArrayIndexOutOfBoundsException: Index 1 out of bounds for length 1
        // expect: store: java.lang.ArrayStoreException: type mismatch: can not store [I to java.lang.String[0][]
        // expect: string region: java.lang.StringIndexOutOfBoundsException
        // expect: monitor: java.lang.NullPointerException
        // expect: module: java.lang.NullPointerException: class is null
        // expect: no message: java.io.IOException

        Exception original = new Exception();
        try {
            rethrow(original);
            // stderr: Exception in thread "main" java.lang.Error: described
            // stderr: at jni.Classes.rethrow(Native Method)
        } catch (Exception e) {
            System.out.println(e == original); // expect: true
        }
    }
}
