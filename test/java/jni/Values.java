// size: small
package jni;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** Values of every type keep their bits through calls, fields, arrays, strings and buffers. */
public class Values {
    static final StringBuilder notes = new StringBuilder();

    boolean z;
    static boolean sz;
    byte b;
    static byte sb;
    char c;
    static char sc;
    short s;
    static short ss;
    int i;
    static int si;
    long j;
    static long sj;
    float f;
    static float sf;
    double d;
    static double sd;
    Object l;
    static Object sl;

    Values() {}
    Values(long a, float b, int c) { record((int) (a + b + c)); }

    boolean echo(boolean x) { return x; }
    static boolean same(boolean x) { return x; }
    byte echo(byte x) { return x; }
    static byte same(byte x) { return x; }
    char echo(char x) { return x; }
    static char same(char x) { return x; }
    short echo(short x) { return x; }
    static short same(short x) { return x; }
    int echo(int x) { return x; }
    static int same(int x) { return x; }
    long echo(long x) { return x; }
    static long same(long x) { return x; }
    float echo(float x) { return x; }
    static float same(float x) { return x; }
    double echo(double x) { return x; }
    static double same(double x) { return x; }
    Object echo(Object x) { return x; }
    static Object same(Object x) { return x; }
    void note(int n) { record(n); }
    static void record(int n) { notes.append(' ').append(n); }

    static class Sub extends Values {
        @Override boolean echo(boolean x) { return false; }
        @Override byte echo(byte x) { return 0; }
        @Override char echo(char x) { return 0; }
        @Override short echo(short x) { return 0; }
        @Override int echo(int x) { return 0; }
        @Override long echo(long x) { return 0; }
        @Override float echo(float x) { return 0; }
        @Override double echo(double x) { return 0; }
        @Override Object echo(Object x) { return null; }
        @Override void note(int n) { record(-n); }
    }

    static native void calls(Values base, Values sub);
    native void fields();
    static native Object[] arrays();
    static native void reverse(int[] from, int[] to);
    static native String strings(String string);
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer heap);

    public static void main(String[] args) {
        System.loadLibrary("Values");
        calls(new Values(), new Sub());
        System.out.println(notes.substring(1)); // expect: -1 -2 -3 4 5 6 7 8 9 10 11 12

        Values v = new Sub();
        v.fields();
        List<Object> values = List.of(v.z, v.b, (int) v.c, v.s, v.i, v.j, v.f, v.d, v.l);
        System.out.println(values);
        // expect: [true, -128, 65535, -32768, -2147483648, -9223372036854775807, -1.5, 1.0E300, text]
        System.out.println(values.equals(List.of(sz, sb, (int) sc, ss, si, sj, sf, sd, sl))); // expect: true

        Object[] expected = {
            new boolean[] {false, sz, sz, false}, new byte[] {0, sb, sb, 0}, new char[] {0, sc, sc, 0},
            new short[] {0, ss, ss, 0}, new int[] {0, si, si, 0}, new long[] {0, sj, sj, 0},
            new float[] {0, sf, sf, 0}, new double[] {0, sd, sd, 0}, Values.class,
        };
        System.out.println(Arrays.deepEquals(arrays(), expected)); // expect: true
        int[] reversed = new int[3];
        reverse(new int[] {1, 2, 3}, reversed);
        System.out.println(Arrays.toString(reversed)); // expect: [3, 2, 1]

        String text = "a\0\u00e9\u20ac\ud83d\ude00";
        System.out.println(strings(text).equals(text)); // expect: true
        ByteBuffer buffer = buffers(ByteBuffer.allocateDirect(5).put(0, (byte) 42), ByteBuffer.allocate(5));
        System.out.println(List.of(buffer.isDirect(), buffer.capacity(), buffer.get(2))); // expect: [true, 3, 3]
    }
}
