// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Supplier;

/** VarHandles that compiled code gets as arguments: first the kind that it expects, and then every other. */
public class UnknownHandles {
    static class Other {
        long first;
    }

    static class Derived extends UnknownHandles {}

    static int shared = 5;
    static String sharedName;

    long first, second;
    int narrow;
    double real;
    String name;
    Object anything;
    final long fixed = 7;

    static long add(VarHandle handle, Object target, int amount) { return (long) handle.getAndAdd(target, amount); }

    static boolean swap(VarHandle handle, Object target, Object from, Object to) {
        return handle.compareAndSet(target, from, to);
    }

    static String read(VarHandle handle, Object target) { return (String) handle.getAcquire(target); }

    static double bump(VarHandle handle, UnknownHandles target) {
        handle.set(target, (double) handle.get(target) + 0.5);
        return target.real;
    }

    static int addShared(VarHandle handle) { return (int) handle.getAndAdd(1); }

    static Object name(VarHandle handle, Object value) { return handle.getAndSet(value); }

    // Once add() is inlined here, the compiler can tell that its checks must fail.
    static int misuse(VarHandle handle, UnknownHandles target, int way) {
        try {
            return (int) (way == 0 ? add(null, target, 1) : way == 1 ? add(handle, null, 1) : add(handle, "", 1));
        } catch (NullPointerException | ClassCastException e) {
            return 1;
        }
    }

    static VarHandle field(Class<?> holder, String name) throws ReflectiveOperationException {
        return MethodHandles.lookup().unreflectVarHandle(holder.getDeclaredField(name));
    }

    static void show(Supplier<Object> work) {
        try {
            System.out.println(work.get());
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class<?> own = UnknownHandles.class;
        VarHandle first = field(own, "first"), second = field(own, "second"), narrow = field(own, "narrow");
        VarHandle name = field(own, "name"), anything = field(own, "anything"), real = field(own, "real");
        VarHandle fixed = field(own, "fixed"), foreign = field(Other.class, "first");
        VarHandle shared = field(own, "shared"), sharedName = field(own, "sharedName");
        UnknownHandles target = new Derived();
        int lengths = 0;
        for (int i = 0; i < 3000; i++) {
            add(i % 3 == 0 ? first : second, target, -1);
            swap(name, target, target.name, i % 2 == 0 ? null : "n" + i);
            lengths += String.valueOf(read(name, target)).length();
            bump(real, target);
            addShared(shared);
            name(sharedName, "s" + i);
        }
        System.out.println(target.first + " " + target.second + " " + lengths); // expect: -1000 -2000 12945
        System.out.println(target.real + " " + addShared(shared)); // expect: 1500.0 3005
        System.out.println(name(sharedName, null) + " " + UnknownHandles.sharedName); // expect: s2999 null

        int refusals = 0;
        for (int i = 0; i < 3000; i++) refusals += misuse(first, target, i % 3);
        System.out.println(refusals); // expect: 3000

        show(() -> add(null, target, 1)); // expect: NullPointerException
        show(() -> add(first, null, 1)); // expect: NullPointerException
        show(() -> add(first, new Other(), 1)); // expect: ClassCastException
        show(() -> add(foreign, target, 1)); // expect: ClassCastException
        show(() -> add(foreign, new Other(), 1)); // expect: 0
        show(() -> add(narrow, target, 3) + target.narrow); // expect: 3
        show(() -> add(fixed, target, 1)); // expect: UnsupportedOperationException
        show(() -> add(first.withInvokeExactBehavior(), target, 1)); // expect: WrongMethodTypeException
        show(() -> swap(name, target, target.name, 1)); // expect: ClassCastException
        show(() -> swap(name, target, 1, "n")); // expect: ClassCastException
        show(() -> swap(anything, target, null, 1)); // expect: true
        show(() -> read(anything, target)); // expect: ClassCastException
        show(() -> name(sharedName, 1)); // expect: ClassCastException
        System.out.println(target.first + " " + target.name); // expect: -1000 n2999
    }
}
