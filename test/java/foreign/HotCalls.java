// jdk: 25
// flags: --enable-native-access=ALL-UNNAMED -Xbatch -XX:CompileThreshold=50
package foreign;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import foreign.shared.C;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.StructLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Constant downcall handles, which compiled code calls by itself, and many upcalls at once. */
public class HotCalls {
    static final int RUNS = 300;
    static final Arena ARENA = Arena.ofAuto();
    static final StructLayout MIXED = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_INT, MemoryLayout.paddingLayout(4));
    static final StructLayout DOUBLES = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
    static final StructLayout LARGE = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(5, JAVA_LONG));

    static final MethodHandle BYTE = C.function("echo_byte", FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE, ADDRESS));
    static final MethodHandle FLOAT = C.function("echo_float", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT, ADDRESS));
    static final MethodHandle LDIV = C.function("ldiv",
        FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG));
    static final MethodHandle SUM = C.function("sum_doubles", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT)
        .appendArgumentLayouts(Collections.nCopies(11, JAVA_DOUBLE).toArray(MemoryLayout[]::new)),
        Linker.Option.firstVariadicArg(1));
    static final MethodHandle CLOSE =
        C.function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
    static final MethodHandle SQUARE = C.function("square_all", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT),
        Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
    static final MethodHandle THROUGH_MIXED = through("DoubleAndInt", MIXED);
    static final MethodHandle THROUGH_DOUBLES = through("Doubles", DOUBLES);
    static final MethodHandle THROUGH_LARGE = through("Large", LARGE);

    interface Call {
        Object make() throws Throwable;
    }

    static FunctionDescriptor change(StructLayout struct) {
        return FunctionDescriptor.of(struct, JAVA_INT, struct, JAVA_DOUBLE);
    }

    static MethodHandle through(String name, StructLayout struct) {
        return C.function("through_" + name, change(struct).appendArgumentLayouts(ADDRESS));
    }

    static void show(Call call) throws Throwable {
        Object first = call.make();
        for (int i = 0; i < RUNS; i++) {
            Object later = call.make();
            if (!later.equals(first)) {
                throw new AssertionError(first + " became " + later);
            }
        }
        System.out.println(first);
    }

    static MemorySegment unchanged(StructLayout struct) throws ReflectiveOperationException {
        return C.callback(change(struct), ARENA, arguments -> arguments[1]);
    }

    static void structs(SegmentAllocator results) throws Throwable {
        show(() -> Arrays.toString(((MemorySegment) LDIV.invokeExact(results, -45L, 7L)).toArray(JAVA_LONG)));
        // expect: [-6, -3]
        MemorySegment pair = ARENA.allocateFrom(JAVA_DOUBLE, 1.5, 0);
        MemorySegment mixed = unchanged(MIXED);
        show(() -> {
            MemorySegment result = (MemorySegment) THROUGH_MIXED.invokeExact(results, 1, pair, 2.0, mixed);
            return result.get(JAVA_DOUBLE, 0) + " " + result.get(JAVA_INT, 8); // expect: 2.5 100
        });
        MemorySegment doubles = unchanged(DOUBLES);
        show(() -> Arrays.toString(((MemorySegment) THROUGH_DOUBLES.invokeExact(results, 1, pair, 2.0, doubles))
            .toArray(JAVA_DOUBLE))); // expect: [2.5, 100.0]
        MemorySegment five = ARENA.allocateFrom(JAVA_LONG, 1, 2, 3, 4, 5);
        MemorySegment large = unchanged(LARGE);
        show(() -> Arrays.toString(((MemorySegment) THROUGH_LARGE.invokeExact(results, 1, five, 2.0, large))
            .toArray(JAVA_LONG))); // expect: [2, 102, 3, 4, 5]
    }

    /** Each must reach its own target, also when it takes the place of one that was freed. */
    static int manyUpcalls(int count) throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment[] upcalls = new MemorySegment[count];
            for (int i = 0; i < count; i++) {
                float own = i + count;
                upcalls[i] = C.callback(FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT), arena, arguments -> own);
            }
            int right = 0;
            for (int i = 0; i < count; i++) {
                right += (float) FLOAT.invokeExact(0f, upcalls[i]) == i + count ? 1 : 0;
            }
            return right;
        }
    }

    public static void main(String[] args) throws Throwable {
        structs(ARENA);
        MemorySegment lower =
            C.callback(FunctionDescriptor.of(JAVA_BYTE, JAVA_BYTE), ARENA, values -> (byte) ((byte) values[0] - 1));
        MemorySegment twice =
            C.callback(FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT), ARENA, values -> 2 * (float) values[0]);
        show(() -> List.of((byte) BYTE.invokeExact((byte) -3, lower), (float) FLOAT.invokeExact(1.25f, twice)));
        // expect: [-4, 2.5]
        show(() -> (double) SUM.invokeExact(11, 1d, 2d, 4d, 8d, 16d, 32d, 64d, 128d, 256d, 512d, 1024d));
        // expect: 2047.0

        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        show(() -> (int) CLOSE.invokeExact(state.fill((byte) 0), -1) + " " + state.get(JAVA_INT, 0)); // expect: -1 9
        show(() -> {
            int[] values = {2, 3, 4, 5};
            SQUARE.invokeExact(state, MemorySegment.ofArray(values).asSlice(4), 2);
            return Arrays.toString(values) + " " + state.get(JAVA_INT, 0); // expect: [2, 9, 16, 5] 2
        });
        System.out.println(manyUpcalls(150) + " " + manyUpcalls(20)); // expect: 150 20
    }
}
