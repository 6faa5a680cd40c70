// flags: --add-exports=java.base/jdk.internal.misc=ALL-UNNAMED
package unsafe;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import jdk.internal.misc.Unsafe;

/** Every load, store and update of Unsafe, in every mode, inside the heap and outside it. */
public class Accesses {
    static final Unsafe U = Unsafe.getUnsafe();
    static final Map<Class<?>, List<Object>> SAMPLES = Map.of(
            boolean.class, List.of(true, false), byte.class, List.of((byte) -2, (byte) 3),
            char.class, List.of('\ufffe', 'a'), short.class, List.of((short) -2, (short) 300),
            int.class, List.of(-2, 70_000), long.class, List.of(-2L, 1L << 40),
            float.class, List.of(-2f, 0.5f), double.class, List.of(-2d, 1e100), Object.class, List.of("a", "b"));

    static int checked;

    static Object call(Method method, Object... arguments) throws Exception {
        return method.invoke(U, arguments);
    }

    static Object sum(Object a, Object b) {
        return a instanceof Long x ? (Object) (x + (Long) b) : (Object) ((Integer) a + (Integer) b);
    }

    /** The place holds `a` before the method runs. Returns its results, and then what the place holds. */
    static void check(Method method, Class<?> type, Object base, long offset) throws Exception {
        String name = method.getName();
        String suffix = type == Object.class ? "Reference"
                : Character.toUpperCase(type.getName().charAt(0)) + type.getName().substring(1);
        Object a = SAMPLES.get(type).get(0);
        Object b = SAMPLES.get(type).get(1);
        call(Unsafe.class.getMethod("put" + suffix, Object.class, long.class, type), base, offset, a);

        List<Object> actual = new ArrayList<>();
        List<Object> expected;
        if (name.startsWith("compareAnd") || name.startsWith("weakCompareAnd")) {
            actual.add(call(method, base, offset, b, b));
            actual.add(call(method, base, offset, a, b));
            expected = name.contains("Exchange") ? List.of(a, a, b) : List.of(false, true, b);
        } else if (name.startsWith("getAnd")) {
            actual.add(call(method, base, offset, b));
            expected = List.of(a, name.contains("Add") ? sum(a, b) : b);
        } else if (name.startsWith("put")) {
            call(method, base, offset, b);
            expected = List.of(b);
        } else {
            actual.add(call(method, base, offset));
            expected = List.of(a, a);
        }
        actual.add(base != null ? Array.get(base, 1)
                : call(Unsafe.class.getMethod("get" + suffix, Object.class, long.class), null, offset));
        if (!actual.equals(expected)) {
            System.out.println(name + " gave " + actual);
        }
        checked++;
    }

    public static void main(String[] args) throws Exception {
        long block = U.allocateMemory(16);
        for (Method method : Unsafe.class.getMethods()) {
            Class<?>[] parameters = method.getParameterTypes();
            if (parameters.length < 2 || parameters[0] != Object.class || !method.getName().matches(
                    "(get|put|getAndSet|(weakC|c)ompareAnd)(?!And|Address|.*Unaligned).*|getAndAdd(Int|Long).*")) {
                continue;
            }
            Class<?> type = parameters.length > 2 ? parameters[2] : method.getReturnType();
            Object array = Array.newInstance(type, 3);
            check(method, type, array, U.arrayBaseOffset(array.getClass()) + U.arrayIndexScale(array.getClass()));
            if (type.isPrimitive()) {
                check(method, type, null, block + 8);
            }
        }
        U.freeMemory(block);
        // JDK 25 lacks the aliases with "Object" in their names.
        System.out.println(checked > (Runtime.version().feature() < 25 ? 350 : 330)); // expect: true

        ByteBuffer buffer = ByteBuffer.allocate(17);
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            buffer.order(order).position(1).putShort((short) -2).putChar('\uff01').putInt(3).putLong(4L << 32);
            System.out.println(Arrays.toString(buffer.array()));
            System.out.println(List.of(buffer.getShort(1), (int) buffer.getChar(3), buffer.getInt(5), buffer.getLong(9)));
        }
        // expect: [0, -1, -2, -1, 1, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0]
        // expect: [-2, 65281, 3, 17179869184]
        // expect: [0, -2, -1, 1, -1, 3, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0]
        // expect: [-2, 65281, 3, 17179869184]
    }
}
