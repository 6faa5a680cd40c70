// The parts of the language that javac leaves to the VM's linkage: lambdas, concatenation, records, assertions.
// flags: -ea:library...
package library;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import support.Show;

public class Language {
    sealed interface Shape permits Circle, Label {}

    record Circle(double radius, long id, boolean filled) implements Shape, Serializable {}

    record Label(String text, char mark) implements Shape {}

    enum Colour { RED, GREEN }

    interface Source {
        Object get();
    }

    interface TextSource {
        String get();
    }

    interface Bridged extends Source, TextSource {}

    static class Checked {
        static Object fail() {
            assert false : "enabled here";
            return "disabled";
        }
    }

    static class Noisy {
        @Override
        public String toString() {
            return null;
        }
    }

    static Object copy(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static Runnable stateless() {
        return () -> { };
    }

    static String concatenate(byte b, char c, long j, float f, double d, boolean z, Object o) {
        return b + "\1" + c + "\2" + j + f + ' ' + d + z + o;
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() {
        long wide = 1L << 40;
        double fraction = 0.5;
        char letter = 'x';
        Show.hot("captures", () -> ((Function<Integer, String>) i -> "" + (wide + i) + fraction + letter).apply(1));
        Show.hot("unbox and widen", () -> ((ToLongFunction<Integer>) Math::negateExact).applyAsLong(5));
        Show.hot("widen both ways", () -> ((IntToDoubleFunction) Long::reverseBytes).applyAsDouble(1));
        Show.hot("unbound receiver", () -> ((BiFunction<String, Integer, Character>) String::charAt).apply("abc", 1));
        Show.hot("interface method", () -> ((Function<List<?>, Integer>) List::size).apply(List.of(1, 2)));
        Show.hot("constructors", () -> new Object[] {((Supplier<List<?>>) ArrayList::new).get(), ((IntFunction<int[]>) int[]::new).apply(2)});
        Show.hot("varargs", () -> ((BiFunction<String, Integer, String>) String::format).apply("%03d", 7));
        Show.hot("bridge", () -> ((Source) (Bridged) () -> "bridged").get());
        Show.hot("marker", () -> (Object) (Runnable & RandomAccess) () -> { } instanceof RandomAccess);
        Show.hot("one instance without captures", () -> stateless() == stateless());
        Show.thrown("wrong argument", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        Show.thrown("null to unbox", () -> ((ToLongFunction<Integer>) Math::negateExact).applyAsLong(null));
        Class<?> spun = stateless().getClass();
        Show.value("lambda class", new Object[] {spun.isHidden(), spun.isSynthetic(), spun.getNestHost(), spun.getName().split("\\$\\d|/")[0]});
    }

    public static void main(String[] args) throws Exception {
        lambdas();
        Show.hot("concatenation", () -> concatenate((byte) -1, '\u20ac', Long.MIN_VALUE, 1e10f, -0.0, true, null).replace('\1', '|').replace('\2', '|'));
        Show.hot("toString returns null", () -> "a" + new Noisy());
        Show.hot("a new string each time", () -> {
            String empty = "", text = "text";
            return (empty + text) != text;
        });

        Circle circle = new Circle(Double.NaN, 7, true);
        Show.hot("records", () -> new Object[] {circle, circle.equals(new Circle(Double.NaN, 7, true)), circle.hashCode(), new Label(null, 'm')});
        Show.value("sealed", Shape.class.getPermittedSubclasses());
        Show.value("serialised", copy(new ArrayList<>(List.of(circle, Colour.GREEN, 1.5f))));
        Show.value("serialised lambda", ((Supplier<?>) copy((Supplier<Object> & Serializable) () -> circle)).get());

        Show.once("assertion", Checked::fail);
        Show.value("assertions elsewhere", Show.class.desiredAssertionStatus());
    }
}

// expect: captures: 10995116277770.5x
// expect: unbox and widen: -5
// expect 17: widen both ways: 7.2057594037927936E16
// expect 21+: widen both ways: 7.205759403792794E16
// expect: unbound receiver: b
// expect: interface method: 2
// expect: constructors: [[], [0, 0]]
// expect: varargs: 007
// expect: bridge: bridged
// expect: marker: true
// expect: one instance without captures: true
// expect: wrong argument: ClassCastException
// expect: null to unbox: NullPointerException
// expect: lambda class: [true, true, class library.Language, library.Language$$Lambda]
// expect: concatenation: -1|€|-92233720368547758081.0E10 -0.0truenull
// expect: toString returns null: anull
// expect: a new string each time: true
// expect: records: [Circle[radius=NaN, id=7, filled=true], true, 1643644328, Label[text=null, mark=m]]
// expect: sealed: [class library.Language$Circle, class library.Language$Label]
// expect: serialised: [Circle[radius=NaN, id=7, filled=true], GREEN, 1.5]
// expect: serialised lambda: Circle[radius=NaN, id=7, filled=true]
// expect: assertion: AssertionError: enabled here
// expect: assertions elsewhere: false
