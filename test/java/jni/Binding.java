package jni;

import java.util.List;

/** How native methods find their C functions, and how arguments and results reach them. */
public class Binding {
    static native int overloaded();
    static native int overloaded(int[][] a, String b);
    static native long ten(byte a, short b, char c, boolean d, long e, int f, int[] g, byte h, long i, short j);
    static native long twelve(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, long k, byte l);
    synchronized native double mixed(float a, byte b, double c, long d, float e);
    static native float half(int n);
    static native void register(Class<?> target);
    static native void unregister(Class<?> target);
    static native void recurse();
    static native String[] missing(long a, Object b);

    static class Inner {
        native int café_au_lait();
        static native boolean asBoolean(int value);
        static native byte asByte(int value);
        static native char asChar(int value);
        static native short asShort(int value);
        static void plain() {}
    }

    static void showLinkError(Runnable action) {
        try {
            action.run();
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        showLinkError(Binding::overloaded); // expect: 'int jni.Binding.overloaded()'
        System.loadLibrary("Binding");
        showLinkError(() -> missing(1, null));
        // expect: 'java.lang.String[] jni.Binding.missing(long, java.lang.Object)'
        System.out.println(List.of(overloaded(), overloaded(new int[0][], null), new Inner().café_au_lait()));
        // expect: [1, 2, 3]
        System.out.println(ten((byte) -1, (short) -2, '\uffff', true, 5L << 40, -6, new int[7], (byte) -8, 9, (short) -1));
        // expect: 1234567891
        System.out.println(twelve(1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, (byte) -2)); // expect: 123456789012
        System.out.println(new Binding().mixed(1, (byte) -2, 3, 4, 5.5f)); // expect: 12345.5
        System.out.println(half(3)); // expect: 1.5

        register(Inner.class);
        // expect: other descriptor: java.lang.NoSuchMethodError: Method 'void jni.Binding$Inner.asByte()' name or signature does not match
        // expect: other name: java.lang.NoSuchMethodError: Method jni.Binding$Inner.noSuchNameAnywhere()V not found
        // expect: not native: java.lang.NoSuchMethodError: Method 'void jni.Binding$Inner.plain()' is not declared as native
        System.out.println(List.of(Inner.asBoolean(2), Inner.asBoolean(0x100), Inner.asByte(0x1ff),
                (int) Inner.asChar(-1), Inner.asShort(0x18000))); // expect: [true, false, -1, 65535, -32768]
        unregister(Inner.class);
        showLinkError(() -> Inner.asByte(0)); // expect: 'byte jni.Binding$Inner.asByte(int)'
        System.out.println(new Inner().café_au_lait()); // expect: 3

        try {
            recurse();
        } catch (StackOverflowError e) {
            System.out.println("overflow"); // expect: overflow
        }
    }
}
