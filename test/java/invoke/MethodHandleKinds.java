// Looking up, calling, combining and cracking method handles, with the library's own assertions on.
// flags: -esa
package invoke;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.ArrayList;
import java.util.List;
import support.Show;

public class MethodHandleKinds {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);
    static boolean initialised;

    public interface Named {
        String name();

        default String greeting() {
            return "hello " + name();
        }
    }

    abstract static class Base implements Named {
        static int shared = 1;
        final long id = Long.valueOf(2);
        double weight;

        @Override
        public String toString() {
            return "base";
        }

        abstract String role();

        private String secret() {
            return "secret";
        }
    }

    static class Derived extends Base {
        static final MethodHandles.Lookup OWN = MethodHandles.lookup();

        String role() {
            return "concrete";
        }

        public String name() {
            return "derived";
        }

        @Override
        public String toString() {
            return name();
        }
    }

    static class Lazy {
        static {
            initialised = true;
        }

        static void touch() {}
    }

    static String all(boolean z, byte b, char c, long j, float f, double d, Object o) {
        return List.of(z, b, c, j, f, d, o).toString();
    }

    static int depth(MethodHandle self, int left) throws Throwable {
        return left == 0 ? 0 : 1 + (int) self.invokeExact(self, left - 1);
    }

    static String cracked(MethodHandle handle) {
        return LOOKUP.revealDirect(handle).toString().replace("invoke.MethodHandleKinds$", "");
    }

    public static void main(String[] args) throws Throwable {
        Derived derived = new Derived();
        MethodHandle virtual = LOOKUP.findVirtual(Base.class, "toString", TEXT);
        MethodHandle name = LOOKUP.findVirtual(Named.class, "name", TEXT);
        MethodHandle inherited = LOOKUP.findVirtual(Base.class, "greeting", TEXT);
        Show.hot("virtual", () -> (String) virtual.invokeExact((Base) derived));
        // expect: virtual: derived
        Show.hot("interface", () -> name.invoke(derived));
        // expect: interface: derived
        Show.value("default through a class", inherited.invoke(derived));
        // expect: default through a class: hello derived
        Show.value("abstract through a class", LOOKUP.findVirtual(Base.class, "name", TEXT).invoke(derived));
        // expect: abstract through a class: derived
        Show.value("Object's through an interface", LOOKUP.findVirtual(Named.class, "toString", TEXT).invoke(derived));
        // expect: Object's through an interface: derived
        Show.value("private", LOOKUP.findVirtual(Base.class, "secret", TEXT).invoke(derived));
        // expect: private: secret
        Show.value("special", Derived.OWN.findSpecial(Base.class, "toString", TEXT, Derived.class).invoke(derived));
        // expect: special: base
        Show.value("constructor", LOOKUP.findConstructor(Derived.class, methodType(void.class)).invoke());
        // expect: constructor: derived
        Show.value("array clone", MethodHandles.publicLookup().findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {4}));
        // expect: array clone: [4]
        Show.value("unreflected", LOOKUP.unreflect(Named.class.getMethod("greeting")).invoke(derived));
        // expect: unreflected: hello derived
        Show.value("public", MethodHandles.publicLookup().findVirtual(List.class, "size", methodType(int.class)).invoke(List.of()));
        // expect: public: 0
        MethodHandle forName = LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class));
        Show.value("caller sensitive", forName.invoke("support.Show"));
        // expect: caller sensitive: class support.Show
        Show.value("cracked", List.of(cracked(virtual), cracked(name), cracked(inherited)));
        // expect: cracked: [invokeVirtual Base.toString:()String, invokeInterface Named.name:()String, invokeVirtual Base.greeting:()String]

        LOOKUP.findSetter(Derived.class, "weight", double.class).invoke(derived, 3);
        LOOKUP.findStaticSetter(Base.class, "shared", int.class).invokeExact(5);
        Show.value("fields", List.of(derived.weight, LOOKUP.findGetter(Base.class, "id", long.class).invoke(derived),
            LOOKUP.unreflectGetter(Base.class.getDeclaredField("shared")).invoke()));
        // expect: fields: [3.0, 2, 5]

        MethodHandle touch = LOOKUP.findStatic(Lazy.class, "touch", methodType(void.class));
        Show.value("initialised by lookup", initialised);
        // expect: initialised by lookup: false
        touch.invokeExact();
        Show.value("initialised by call", initialised);
        // expect: initialised by call: true

        MethodHandle all = LOOKUP.findStatic(MethodHandleKinds.class, "all", methodType(String.class, boolean.class,
            byte.class, char.class, long.class, float.class, double.class, Object.class));
        Show.hot("every type", () -> all.invoke(true, (byte) -1, 'c', 4, 5L, 6f, 7));
        // expect: every type: [true, -1, c, 4, 5.0, 6.0, 7]
        Show.value("spread", all.invokeWithArguments(false, (byte) 1, 'd', 4L, 5f, 6.0, "o"));
        // expect: spread: [false, 1, d, 4, 5.0, 6.0, o]
        MethodHandle parse = LOOKUP.findStatic(Integer.class, "parseInt", methodType(int.class, String.class));
        MethodHandle orZero = MethodHandles.catchException(parse, NumberFormatException.class,
            MethodHandles.dropArguments(MethodHandles.constant(int.class, 0), 0, Exception.class));
        Show.hot("catch", () -> (int) orZero.invokeExact("x") + (int) orZero.invokeExact("12"));
        // expect: catch: 12
        MethodHandle sum = LOOKUP.findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class));
        Show.value("loop", MethodHandles.countedLoop(MethodHandles.constant(int.class, 5), null, sum).invoke());
        // expect: loop: 10
        Show.value("proxy", MethodHandleProxies.asInterfaceInstance(Named.class, virtual.bindTo(derived)).greeting());
        // expect: proxy: hello derived

        MutableCallSite site = new MutableCallSite(TEXT);
        MethodHandle dynamic = site.dynamicInvoker();
        List<Object> seen = new ArrayList<>();
        for (String target : List.of("first", "second")) {
            site.setTarget(MethodHandles.constant(String.class, target));
            seen.add(dynamic.invoke());
        }
        Show.value("call site", seen);
        // expect: call site: [first, second]

        MethodHandle depth = LOOKUP.findStatic(MethodHandleKinds.class, "depth", methodType(int.class, MethodHandle.class, int.class));
        Show.value("recursion", depth(depth, 500));
        // expect: recursion: 500
        Show.thrown("overflow", () -> depth(depth, -1));
        // expect: overflow: StackOverflowError
        Show.thrown("null receiver", () -> name.invoke((Named) null));
        // expect: null receiver: NullPointerException
        Show.thrown("inexact", () -> virtual.invokeExact(derived));
        // expect: inexact: WrongMethodTypeException
        Show.once("missing method", () -> LOOKUP.findStatic(String.class, "neverHeardOf", TEXT));
        // expect: missing method: NoSuchMethodException: no such method: java.lang.String.neverHeardOf()String/invokeStatic
        Show.once("missing field", () -> LOOKUP.findGetter(String.class, "length", long.class));
        // expect: missing field: NoSuchFieldException: no such field: java.lang.String.length/long/getField
        Show.once("not static", () -> LOOKUP.findStatic(String.class, "trim", TEXT));
        // expect: not static: IllegalAccessException: no such method: java.lang.String.trim()String/invokeStatic
        Show.once("not virtual", () -> LOOKUP.findVirtual(String.class, "valueOf", methodType(String.class, int.class)));
        // expect: not virtual: IllegalAccessException: no such method: java.lang.String.valueOf(int)String/invokeVirtual
        Show.thrown("inherited constructor", () -> LOOKUP.findConstructor(Integer.class, methodType(void.class)));
        // expect: inherited constructor: NoSuchMethodException
        Show.thrown("inaccessible", () -> LOOKUP.findVirtual(String.class, "coder", methodType(byte.class)));
        // expect: inaccessible: IllegalAccessException
        Show.thrown("abstract special", () -> Derived.OWN.findSpecial(Base.class, "role", TEXT, Derived.class));
        // expect: abstract special: IllegalAccessException
        Show.once("reflective invoke", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(name, (Object) null));
        // expect: reflective invoke: UnsupportedOperationException: MethodHandle.invoke cannot be invoked reflectively
    }
}
