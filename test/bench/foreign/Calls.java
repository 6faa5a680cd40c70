// jdk: 25
// flags: --enable-native-access=ALL-UNNAMED
// Calls between Java and the C library. The best nanoseconds per call of each kind go to standard error.
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

@SuppressWarnings("restricted")
public class Calls {
    static final int CALLS = 5_000;
    static final Linker LINKER = Linker.nativeLinker();
    static final MemoryLayout QUOTIENT = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG);
    static final MethodHandle ABS = function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    static final MethodHandle CRITICAL_ABS =
        function("abs", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.critical(false));
    static final MethodHandle LDIV = function("ldiv", FunctionDescriptor.of(QUOTIENT, JAVA_LONG, JAVA_LONG));
    static final MethodHandle LFIND =
        function("lfind", FunctionDescriptor.of(ADDRESS, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG, ADDRESS));
    static int rounds = 3_000;
    static long sum;

    interface Round {
        void run() throws Throwable;
    }

    static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().findOrThrow(name), descriptor, options);
    }

    static int differ(MemorySegment key, MemorySegment element) {
        sum++;
        return 1;
    }

    static void time(String name, Round round) throws Throwable {
        long best = Long.MAX_VALUE;
        for (int i = 0; i < rounds; i++) {
            long start = System.nanoTime();
            round.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        System.err.printf("%-20s %7.1f ns%n", name, (double) best / CALLS);
    }

    public static void main(String[] args) throws Throwable {
        rounds *= args.length > 0 ? Integer.parseInt(args[0]) : 1;
        time("downcall", () -> {
            for (int i = 0; i < CALLS; i++) {
                sum += (int) ABS.invokeExact(-i);
            }
        });
        time("critical downcall", () -> {
            for (int i = 0; i < CALLS; i++) {
                sum += (int) CRITICAL_ABS.invokeExact(-i);
            }
        });

        Arena arena = Arena.global();
        SegmentAllocator reused = SegmentAllocator.prefixAllocator(arena.allocate(QUOTIENT));
        time("struct result", () -> {
            for (long i = 0; i < CALLS; i++) {
                sum += ((MemorySegment) LDIV.invokeExact(reused, i, 7L)).get(JAVA_LONG, 8);
            }
        });

        FunctionDescriptor comparison = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
        MemorySegment differ = LINKER.upcallStub(
            MethodHandles.lookup().findStatic(Calls.class, "differ", comparison.toMethodType()), comparison, arena);
        MemorySegment elements = arena.allocate(CALLS);
        MemorySegment count = arena.allocateFrom(JAVA_LONG, CALLS);
        time("upcall", () -> sum += ((MemorySegment) LFIND.invokeExact(elements, elements, count, 1L, differ)).address());
        System.out.println("checksum " + sum);
    }
}
