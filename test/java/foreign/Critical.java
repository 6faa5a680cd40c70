// jdk: 25
// flags: --enable-native-access=ALL-UNNAMED -Xmx32m
package foreign;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import foreign.shared.C;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/** A critical function writes to arrays, and its errno to another, while a second thread keeps moving them. */
public class Critical {
    static volatile Object garbage;

    public static void main(String[] args) throws Throwable {
        MethodHandle square = C.function("square_all", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT),
            Linker.Option.critical(true), Linker.Option.captureCallState("errno"));
        Thread allocator = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < 20_000; i++) {
                garbage = new byte[10_000];
            }
        });
        int[] values;
        int[] errno;
        do {
            values = new int[] {2, 3, 4, 5};
            errno = new int[1];
            square.invokeExact(MemorySegment.ofArray(errno), MemorySegment.ofArray(values).asSlice(4), 2);
        } while (values[2] == 16 && errno[0] == 2 && allocator.isAlive());
        System.out.println(Arrays.toString(values) + " " + errno[0]); // expect: [2, 9, 16, 5] 2
    }
}
