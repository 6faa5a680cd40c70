// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Method handles and VarHandles, as constants that are inlined and as variables that are not. */
public class Handles {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle CURRENT = SITE.dynamicInvoker(), LENGTH, SCALE;
    static final VarHandle COUNT, NAME, ELEMENT = MethodHandles.arrayElementVarHandle(Object[].class);
    static final VarHandle BIG = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);

    volatile long count;
    Object name = "name";

    static double scale(long by, double value) { return by * value; }

    static {
        try {
            LENGTH = LOOKUP.findVirtual(CharSequence.class, "length", MethodType.methodType(int.class));
            SCALE = MethodHandles.insertArguments(LOOKUP.findStatic(Handles.class, "scale",
                MethodType.methodType(double.class, long.class, double.class)), 0, 3L);
            COUNT = LOOKUP.findVarHandle(Handles.class, "count", long.class);
            NAME = LOOKUP.findVarHandle(Handles.class, "name", Object.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static double call(MethodHandle length, CharSequence text) throws Throwable {
        return (int) LENGTH.invokeExact(text) + (int) length.invokeExact(text) + (double) SCALE.invokeExact(0.5)
            + (int) CURRENT.invokeExact();
    }

    static String access(Handles target, Object[] array, int index) {
        try {
            COUNT.getAndAdd(target, 2);
            ELEMENT.setRelease(array, index, target.name);
            return (String) NAME.getAcquire(target);
        } catch (RuntimeException e) {
            return e.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) throws Throwable {
        double sum = 0;
        for (int i = 0; i < 3000; i++) {
            if (i == 2000) SITE.setTarget(MethodHandles.constant(int.class, 100));
            sum += call(LENGTH, i % 2 == 0 ? "ab" : new StringBuilder("abcd"));
        }
        System.out.println(sum); // expect: 124500.0

        Handles target = new Handles();
        for (int i = 0; i < 3000; i++) access(target, new String[1], 0);
        System.out.println(target.count + " " + access(target, new String[1], 0)); // expect: 6000 name
        System.out.println(access(null, new String[1], 0)); // expect: NullPointerException
        System.out.println(access(target, new String[1], 1)); // expect: ArrayIndexOutOfBoundsException
        System.out.println(access(target, new Long[1], 0)); // expect: ArrayStoreException
        target.name = 1;
        System.out.println(access(target, new Object[1], 0) + " " + target.count); // expect: ClassCastException 6008

        byte[] bytes = new byte[4];
        ByteBuffer direct = ByteBuffer.allocateDirect(8);
        long total = 0;
        for (int i = 0; i < 3000; i++) {
            BIG.set(bytes, 1, (short) -i);
            direct.putChar(1, (char) -i);
            total += (short) BIG.get(bytes, 1) + bytes[1] + direct.getChar(1) + direct.get(1);
        }
        System.out.println(total); // expect: 187507280
    }
}
