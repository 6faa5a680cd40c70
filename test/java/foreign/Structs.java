// jdk: 21+
// flags: --enable-native-access=ALL-UNNAMED
// flags 21: --enable-preview
package foreign;

import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import foreign.shared.C;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/**
 * A struct goes by value to C, on to a callback, and back through both. Its members start as 1, 2, 3...; C adds 1 to
 * the first, the callback doubles them all, and C adds 100 to the second.
 */
@SuppressWarnings("preview")
public class Structs {
    static List<Number> members(StructLayout layout, MemorySegment struct, double scale, boolean numbered) {
        List<Number> values = new ArrayList<>();
        long offset = 0;
        for (MemoryLayout member : layout.memberLayouts()) {
            if (member instanceof ValueLayout) {
                double value = numbered ? values.size() + 1 : scale * get(struct, member, offset).doubleValue();
                set(struct, member, offset, value);
                values.add(get(struct, member, offset));
            }
            offset += member.byteSize();
        }
        return values;
    }

    static Number get(MemorySegment struct, MemoryLayout member, long offset) {
        return switch (member) {
            case ValueLayout.OfByte type -> struct.get(type, offset);
            case ValueLayout.OfInt type -> struct.get(type, offset);
            case ValueLayout.OfLong type -> struct.get(type, offset);
            case ValueLayout.OfFloat type -> struct.get(type, offset);
            default -> struct.get(JAVA_DOUBLE, offset);
        };
    }

    static void set(MemorySegment struct, MemoryLayout member, long offset, double value) {
        switch (member) {
            case ValueLayout.OfByte type -> struct.set(type, offset, (byte) value);
            case ValueLayout.OfInt type -> struct.set(type, offset, (int) value);
            case ValueLayout.OfLong type -> struct.set(type, offset, (long) value);
            case ValueLayout.OfFloat type -> struct.set(type, offset, (float) value);
            default -> struct.set(JAVA_DOUBLE, offset, value);
        }
    }

    static void pass(String name, MemoryLayout... members) throws Throwable {
        StructLayout layout = structLayout(members);
        FunctionDescriptor change = FunctionDescriptor.of(layout, JAVA_INT, layout, JAVA_DOUBLE);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment struct = arena.allocate(layout);
            members(layout, struct, 1, true);
            MemorySegment callback = C.callback(change, arena, arguments -> {
                System.out.print(name + " " + arguments[0] + " " + arguments[2] + " ");
                MemorySegment copy = arena.allocate(layout).copyFrom((MemorySegment) arguments[1]);
                members(layout, copy, 2, false);
                System.gc();
                return copy;
            });
            MemorySegment result = (MemorySegment) C.function("through_" + name, change.appendArgumentLayouts(ADDRESS))
                .invoke(arena, -7, struct, 0.5, callback);
            System.out.println(members(layout, result, 1, false) + " " + members(layout, struct, 1, false).get(0));
        }
    }

    public static void main(String[] args) throws Throwable {
        pass("Bytes", JAVA_BYTE, JAVA_BYTE, JAVA_BYTE); // expect: Bytes -7 0.5 [4, 104, 6] 1
        pass("Longs", JAVA_LONG, JAVA_LONG); // expect: Longs -7 0.5 [4, 104] 1
        pass("Doubles", JAVA_DOUBLE, JAVA_DOUBLE); // expect: Doubles -7 0.5 [4.0, 104.0] 1.0
        pass("Floats", JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT); // expect: Floats -7 0.5 [4.0, 104.0, 6.0] 1.0
        // expect: FourDoubles -7 0.5 [4.0, 104.0, 6.0, 8.0] 1.0
        pass("FourDoubles", JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE);
        pass("LongAndDouble", JAVA_LONG, JAVA_DOUBLE); // expect: LongAndDouble -7 0.5 [4, 104.0] 1
        pass("DoubleAndInt", JAVA_DOUBLE, JAVA_INT, paddingLayout(4)); // expect: DoubleAndInt -7 0.5 [4.0, 104] 1.0
        // expect: Large -7 0.5 [4, 104, 6, 8, 10] 1
        pass("Large", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    }
}
