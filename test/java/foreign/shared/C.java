// jdk: 21+
package foreign.shared;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.function.Function;

/** The functions of Functions.c and of the C library, and callbacks for them. */
@SuppressWarnings({"preview", "restricted"})
public final class C {
    public static final Linker LINKER = Linker.nativeLinker();

    private static final SymbolLookup OURS = SymbolLookup.libraryLookup(
        Path.of(System.getProperty("java.library.path"), "libFunctions.so"), Arena.global());

    private C() {}

    public static MethodHandle function(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        return LINKER.downcallHandle(OURS.or(LINKER.defaultLookup()).find(name).orElseThrow(), descriptor, options);
    }

    public static MemorySegment callback(FunctionDescriptor descriptor, Arena arena, Function<Object[], Object> body)
            throws ReflectiveOperationException {
        MethodType type = descriptor.toMethodType();
        MethodHandle target = MethodHandles.lookup()
            .findVirtual(Function.class, "apply", MethodType.genericMethodType(1))
            .bindTo(body)
            .asCollector(Object[].class, type.parameterCount())
            .asType(type);
        return LINKER.upcallStub(target, descriptor, arena);
    }
}
