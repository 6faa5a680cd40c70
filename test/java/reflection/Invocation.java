// Method.invoke, Constructor.newInstance and Field, before and after the library generates accessors.
// size: small
package reflection;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.IntBinaryOperator;
import support.Show;

public class Invocation {
    interface Named {
        default String name() {
            return "default";
        }
    }

    abstract static class Base implements Named {
        Base() {}

        private String who() {
            return "base";
        }
    }

    static class Derived extends Base {
        Derived(long value) throws IOException {
            if (value < 0) throw new IOException("negative");
        }

        String who() {
            return "derived";
        }

        public String name() {
            return "overridden";
        }
    }

    static class Broken {
        static int value = 1 / Integer.parseInt("0");

        static void touch() {}
    }

    record Point(int x) {}

    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, CharSequence text) {
        return List.of(z, b, c, s, i, j, f, d, text).toString();
    }

    static char letter(double unused) {
        return 'x';
    }

    static int depth(int left) throws Exception {
        return left == 0 ? 0 : 1 + (int) method(Invocation.class, "depth").invoke(null, left - 1);
    }

    static Method method(Class<?> holder, String name) {
        for (Method method : holder.getDeclaredMethods()) {
            if (method.getName().equals(name)) return method;
        }
        throw new AssertionError(name);
    }

    public static void main(String[] args) throws Exception {
        Method all = method(Invocation.class, "all"), letter = method(Invocation.class, "letter");
        Show.value("exact", all.invoke(null, true, (byte) -1, 'c', (short) -2, 3, 4L, 5f, 6.0, "t"));
        // expect: exact: [true, -1, c, -2, 3, 4, 5.0, 6.0, t]
        Show.value("widened", all.invoke("ignored", false, (byte) 1, 'c', (byte) -2, 'a', -3, 1L << 40, 0.5f, "t"));
        // expect 17: widened: [false, 1, c, -2, 97, -3, 1.09951163E12, 0.5, t]
        // expect 21+: widened: [false, 1, c, -2, 97, -3, 1.0995116E12, 0.5, t]
        Show.once("narrowing", () -> all.invoke(null, true, 1, 'c', (short) 2, 3, 4L, 5f, 6.0, "t"));
        // expect: narrowing: IllegalArgumentException: argument type mismatch
        Show.once("byte to char", () -> all.invoke(null, true, (byte) 1, (byte) 1, (short) 2, 3, 4L, 5f, 6.0, "t"));
        // expect: byte to char: IllegalArgumentException: argument type mismatch
        Show.once("wrong class", () -> all.invoke(null, true, (byte) 1, 'c', (short) 2, 3, 4L, 5f, 6.0, 7));
        // expect: wrong class: IllegalArgumentException: argument type mismatch
        Show.once("boolean to number", () -> letter.invoke(null, true));
        // expect: boolean to number: IllegalArgumentException: argument type mismatch
        Show.once("null primitive", () -> letter.invoke(null, (Object) null));
        // expect 17: null primitive: IllegalArgumentException
        // expect 21+: null primitive: IllegalArgumentException: java.lang.NullPointerException: Cannot invoke "java.lang.Number.doubleValue()" because the return value of "sun.invoke.util.ValueConversions.primitiveConversion(sun.invoke.util.Wrapper, Object, boolean)" is null
        Show.once("too few", () -> letter.invoke(null));
        // expect 17: too few: IllegalArgumentException: wrong number of arguments
        // expect 21+: too few: IllegalArgumentException: wrong number of arguments: 0 expected: 1
        Show.hot("boxed result", () -> letter.invoke(null, 1));
        // expect: boxed result: x

        Constructor<Derived> constructor = Derived.class.getDeclaredConstructor(long.class);
        Derived derived = constructor.newInstance(1);
        Method name = method(Named.class, "name");
        Show.value("selected", List.of(name.invoke(derived), name.invoke(new Named() {})));
        // expect: selected: [overridden, default]
        Show.value("private", method(Base.class, "who").invoke(derived));
        // expect: private: base
        Show.thrown("null receiver", () -> name.invoke(null));
        // expect: null receiver: NullPointerException
        Show.once("wrong receiver", () -> name.invoke("text"));
        // expect 17-21: wrong receiver: IllegalArgumentException: object is not an instance of declaring class
        // expect 25: wrong receiver: IllegalArgumentException: object of type java.lang.String is not an instance of reflection.Invocation$Named
        Show.value("declared exceptions", constructor.getExceptionTypes());
        // expect: declared exceptions: [class java.io.IOException]
        try {
            constructor.newInstance(-1);
        } catch (InvocationTargetException wrapper) {
            Show.value("wrapped", wrapper.getMessage() + " " + wrapper.getTargetException());
            // expect: wrapped: null java.io.IOException: negative
        }
        Show.thrown("abstract", () -> Base.class.getDeclaredConstructor().newInstance());
        // expect: abstract: InstantiationException
        try {
            method(Broken.class, "touch").invoke(null);
        } catch (ExceptionInInitializerError error) {
            Show.value("initialiser is not wrapped", error.getCause());
            // expect: initialiser is not wrapped: ArithmeticException: / by zero
        }
        Show.value("recursion", depth(200));
        // expect: recursion: 200

        Field x = Point.class.getDeclaredField("x");
        x.setAccessible(true);
        Show.value("field", x.getLong(new Point(3)));
        // expect: field: 3
        Show.thrown("record field", () -> x.set(new Point(3), 4));
        // expect: record field: IllegalAccessException

        IntBinaryOperator proxy = (IntBinaryOperator) Proxy.newProxyInstance(null, new Class<?>[] {IntBinaryOperator.class},
            (self, method, values) -> method.invoke((IntBinaryOperator) Math::max, values));
        Show.hot("proxy", () -> proxy.applyAsInt(2, 5));
        // expect: proxy: 5
    }
}
