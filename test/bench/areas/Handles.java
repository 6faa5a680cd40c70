// Method handles: making them, and calling constant ones, ones that vary, and VarHandles.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

public class Handles {
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final MutableCallSite SITE = new MutableCallSite(chain(3));
    static final MethodHandle CONSTANT = chain(7), LINKED = SITE.dynamicInvoker();

    static long mix(long value, int factor) {
        return value * factor + 1;
    }

    static boolean isSmall(long value) {
        return value >>> 8 == 0;
    }

    static MethodHandle chain(int factor) {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            MethodHandle mix = lookup.findStatic(Handles.class, "mix", methodType(long.class, long.class, int.class));
            MethodHandle step = MethodHandles.insertArguments(mix, 1, factor);
            return MethodHandles.guardWithTest(
                lookup.findStatic(Handles.class, "isSmall", methodType(boolean.class, long.class)), step,
                MethodHandles.filterReturnValue(step, step));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long constant(int times) throws Throwable {
        byte[] bytes = new byte[64];
        long value = 1;
        for (int i = 0; i < times; i++) {
            LONGS.set(bytes, i & 31, (long) CONSTANT.invokeExact(value));
            value = (long) LINKED.invokeExact(value) + (long) LONGS.get(bytes, 48);
        }
        return value + bytes[5];
    }

    static long varying(int times) throws Throwable {
        MethodHandle[] handles = {chain(3), chain(5), chain(9), MethodHandles.identity(long.class)};
        long value = 1;
        for (int i = 0; i < times; i++) {
            value = (long) handles[i & 3].invokeExact(value);
            if (i % 8 == 0) value += (Long) handles[i >> 3 & 3].invoke((Object) value);
            if (i % 256 == 0) value += (Long) chain(i).invokeWithArguments(value);
        }
        return value;
    }

    public static void main(String[] args) throws Throwable {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        long first = constant(50_000_000 * scale);
        SITE.setTarget(chain(11));
        System.out.println(first + " " + constant(50_000_000 * scale) + " " + varying(20_000_000 * scale));
    }
}
