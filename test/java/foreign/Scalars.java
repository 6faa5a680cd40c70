// jdk: 21+
// flags: --enable-native-access=ALL-UNNAMED
// flags 21: --enable-preview
package foreign;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import foreign.shared.C;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Every primitive, in registers, on the stack and as a variadic argument; and errno. */
@SuppressWarnings("preview")
public class Scalars {
    static final Arena ARENA = Arena.ofAuto();

    static Object echo(ValueLayout type, Object value) throws Throwable {
        FunctionDescriptor same = FunctionDescriptor.of(type, type);
        return C.function("echo_" + type.carrier(), same.appendArgumentLayouts(ADDRESS))
            .invokeWithArguments(value, C.callback(same, ARENA, arguments -> arguments[0]));
    }

    static Object negateMany() throws Throwable {
        FunctionDescriptor many = FunctionDescriptor.of(JAVA_DOUBLE);
        List<Object> values = new ArrayList<>();
        for (int i = 1; i <= 10; i++) {
            many = many.appendArgumentLayouts(JAVA_INT, JAVA_FLOAT);
            values.addAll(List.of(i, i + 0.5f));
        }
        values.add(C.callback(many, ARENA, arguments -> {
            System.out.println(Arrays.toString(arguments));
            return 1e300;
        }));
        return C.function("negate_many", many.appendArgumentLayouts(ADDRESS)).invokeWithArguments(values);
    }

    static Object sum(int count) throws Throwable {
        FunctionDescriptor descriptor = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
        List<Object> values = new ArrayList<>(List.of(count));
        for (int i = 0; i < count; i++) {
            descriptor = descriptor.appendArgumentLayouts(JAVA_DOUBLE);
            values.add(Math.pow(2, i));
        }
        return C.function("sum_doubles", descriptor, Linker.Option.firstVariadicArg(1)).invokeWithArguments(values);
    }

    public static void main(String[] args) throws Throwable {
        // expect: [true, -128, é, -32768, -2147483648, -9223372036854775807, -1.5, 4.9E-324]
        System.out.println(List.of(echo(JAVA_BOOLEAN, true), echo(JAVA_BYTE, Byte.MIN_VALUE), echo(JAVA_CHAR, 'é'),
            echo(JAVA_SHORT, Short.MIN_VALUE), echo(JAVA_INT, Integer.MIN_VALUE), echo(JAVA_LONG, -Long.MAX_VALUE),
            echo(JAVA_FLOAT, -1.5f), echo(JAVA_DOUBLE, Double.MIN_VALUE)));

        // expect: [-1, -1.5, -2, -2.5, -3, -3.5, -4, -4.5, -5, -5.5, -6, -6.5, -7, -7.5, -8, -8.5, -9, -9.5, -10, -10.5]
        System.out.println(negateMany()); // expect: 1.0E300
        System.out.println(List.of(sum(0), sum(3), sum(12))); // expect: [0.0, 7.0, 4095.0]

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        int closed = (int) C
            .function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"))
            .invokeExact(state, -1);
        System.out.println(closed + " with errno " + state.get(JAVA_INT, 0)); // expect: -1 with errno 9
        System.out.println(C.LINKER.defaultLookup().find("no_such_function")); // expect: Optional.empty
    }
}
