// Lambdas and method references: every kind of call, every conversion, and the class that implements them.
// size: small
package invoke;

import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.*;
import support.Show;

@SuppressWarnings("serial")
public class Lambdas extends ArrayList<String> {
    interface Marker {}

    interface General<T> {
        T make(T value);
    }

    interface Specific {
        String make(String value);
    }

    interface Bridged extends General<String>, Specific {}

    interface Greeter {
        private String secret() {
            return "private";
        }

        default Supplier<String> supplier() {
            return this::secret;
        }

        static String name() {
            return "static";
        }
    }

    interface Eager {
        String LOG = log("Eager initialised");

        void run();

        default void other() {}
    }

    static class Lazy {
        static final String LOG = log("Lazy initialised");

        static String get() {
            return "got";
        }
    }

    static final List<String> EVENTS = new ArrayList<>();

    static String log(String event) {
        EVENTS.add(event);
        return event;
    }

    static double mix(long whole, float single, double wide) {
        return whole + single + wide;
    }

    static <T> T same(T value) {
        return value;
    }

    static Supplier<String> constant() {
        return () -> "constant";
    }

    static Supplier<String> capturing(boolean z, byte b, char c, short s, int i, long j, float f, double d, int[] a) {
        return () -> Arrays.asList(z, b, c, s, i, j, f, d, a[0]).toString();
    }

    static List<String> members(Object[] members) {
        return Arrays.stream(members).map(m -> m.toString().replaceAll("(\\$\\d+)?/0x\\p{XDigit}+", "")).sorted().toList();
    }

    private String own() {
        return "own";
    }

    void instanceCalls() {
        Show.once("private method", ((Supplier<String>) this::own)::get);
        Show.once("super method", () -> ((Supplier<String>) super::toString).get());
        Show.once("protected method", () -> ((Supplier<Object>) this::clone).get());
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        Show.value("one instance", constant() == constant());
        // expect: one instance: true
        Supplier<String> all = capturing(true, (byte) -1, 'c', (short) -2, 3, 1L << 40, 1.5f, 2.5, new int[] {9});
        Show.hot("captures", all::get);
        // expect: captures: [true, -1, c, -2, 3, 1099511627776, 1.5, 2.5, 9]
        // expect: private method: own
        // expect: super method: []
        // expect: protected method: []
        new Lambdas().instanceCalls();
        Show.once("interface private", () -> new Greeter() {}.supplier().get());
        // expect: interface private: private
        Show.once("interface static", () -> ((Supplier<String>) Greeter::name).get());
        // expect: interface static: static
        Show.once("unbound", () -> ((Function<List<?>, Integer>) List::size).apply(List.of(1, 2)));
        // expect: unbound: 2
        Show.once("inherited default", () -> ((Function<Lambdas, Object>) Lambdas::stream).apply(new Lambdas()) != null);
        // expect: inherited default: true
        Show.once("constructor", () -> ((Function<String, StringBuilder>) StringBuilder::new).apply("built"));
        // expect: constructor: built
        Show.once("array constructor", () -> ((IntFunction<int[]>) int[]::new).apply(2));
        // expect: array constructor: [0, 0]
        Show.once("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        // expect: null receiver: NullPointerException

        Show.once("widening", () -> ((IntToDoubleFunction) Math::sqrt).applyAsDouble(16));
        // expect: widening: 4.0
        Show.once("widened result", () -> ((ToLongFunction<String>) String::length).applyAsLong("abc"));
        // expect: widened result: 3
        interface Three<A, B, C> {
            Object apply(A a, B b, C c);
        }
        Three<Character, Long, Float> mix = Lambdas::mix;
        Show.hot("unboxing", () -> mix.apply('a', 2L, 0.5f));
        // expect: unboxing: 99.5
        Show.once("unboxing null", () -> mix.apply(null, 2L, 0.5f));
        // expect: unboxing null: NullPointerException
        Show.thrown("wrong argument", () -> ((Three) mix).apply("a", 2L, 0.5f));
        // expect: wrong argument: ClassCastException
        Show.once("boxing", () -> ((IntFunction<Object>) Lambdas::same).apply(5).getClass());
        // expect: boxing: class java.lang.Integer
        Show.once("generic result", () -> ((ToLongFunction<Integer>) Lambdas::same).applyAsLong(7));
        // expect: generic result: 7
        Show.once("boolean result", () -> ((Predicate<Boolean>) Lambdas::same).test(true));
        // expect: boolean result: true
        Show.thrown("discarded result", () -> ((LongConsumer) Math::abs).accept(1));
        // expect: discarded result: nothing thrown

        Object marked = (Runnable & Marker) () -> {};
        Show.value("markers", marked.getClass().getInterfaces());
        // expect: markers: [interface java.lang.Runnable, interface invoke.Lambdas$Marker]
        Bridged bridged = value -> value + "!";
        Show.value("bridges", ((General<String>) bridged).make("a") + ((Specific) bridged).make("b"));
        // expect: bridges: a!b!
        Show.value("bridge methods", members(bridged.getClass().getDeclaredMethods()));
        // expect: bridge methods: [public java.lang.Object invoke.Lambdas$$Lambda.make(java.lang.Object), public java.lang.String invoke.Lambdas$$Lambda.make(java.lang.String)]

        Class<?> type = all.getClass();
        Show.value("name", type.getName().replaceAll("\\d+/", "N/").replaceAll("0x\\p{XDigit}+", "A"));
        // expect 17: name: invoke.Lambdas$$Lambda$N/A
        // expect 21+: name: invoke.Lambdas$$Lambda/A
        Show.value("kind", List.of(type.isHidden(), type.isSynthetic(), Modifier.toString(type.getModifiers())));
        // expect: kind: [true, true, final]
        Show.value("nest", type.getNestHost());
        // expect: nest: class invoke.Lambdas
        Show.value("domain", type.getProtectionDomain() == Lambdas.class.getProtectionDomain());
        // expect: domain: true
        Show.value("methods", members(type.getDeclaredMethods()));
        // expect: methods: [public java.lang.Object invoke.Lambdas$$Lambda.get()]
        Show.value("first field", members(type.getDeclaredFields()).get(0));
        // expect: first field: private final boolean invoke.Lambdas$$Lambda.arg$1
        Show.value("constructors", members(type.getDeclaredConstructors()));
        // expect: constructors: [private invoke.Lambdas$$Lambda(boolean,byte,char,short,int,long,float,double,int[])]
        Show.value("no fields", members(constant().getClass().getDeclaredFields()));
        // expect: no fields: []
        Show.value("serializable", all instanceof Serializable);
        // expect: serializable: false

        Supplier<Throwable> thrower = Throwable::new;
        Show.value("top frame", thrower.get().getStackTrace()[0].getMethodName());
        // expect: top frame: main

        Supplier<String> lazy = Lazy::get;
        Eager eager = () -> {};
        log("linked");
        lazy.get();
        Show.value("initialisation", EVENTS);
        // expect: initialisation: [Eager initialised, linked, Lazy initialised]
    }
}
