// Reflection from compiled code does what it did at first: with constant members and others, used and misused.
// flags: -Xbatch
package reflection;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

public class HotAccessors {
    interface Named {
        default String name(int[] parts) {
            return "default" + parts.length;
        }
    }

    static class Base implements Named {
        static int shared;
        boolean flag;
        byte tiny;
        char letter;
        short small;
        int number;
        long wide;
        float single;
        double real;
        CharSequence text;
        volatile int published;
        final int fixed;

        Base(int fixed, CharSequence text) {
            this.fixed = 10 / fixed;
            this.text = text;
        }

        private double mix(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object any, Named named) {
            return (z ? 1 : 0) + b + c + s + i + j + f + d + (any == null ? 0 : 100) + (named == null ? 0 : 1000);
        }

        static void check(CharSequence text) {
            shared = ((String) text).length();
        }

        static String trace(long value) {
            StackTraceElement[] frames = new Throwable().getStackTrace();
            return value + " " + Arrays.stream(frames).limit(4).anyMatch(frame -> frame.getClassName().startsWith("reflection.Hot")
                && !frame.getMethodName().matches("trace|invoke|lambda.*") || frame.getClassName().contains("Adapter"));
        }
    }

    static class Derived extends Base {
        Derived() {
            super(1, null);
        }

        @Override
        public String name(int[] parts) {
            return "derived";
        }
    }

    static final Method MIX = method(Base.class, "mix"), CHECK = method(Base.class, "check"), NAME = method(Named.class, "name");
    static final Constructor<?> NEW = Base.class.getDeclaredConstructors()[0];
    static final Field TEXT = field("text"), TINY = field("tiny"), FIXED = field("fixed");

    static Method method(Class<?> holder, String name) {
        return Arrays.stream(holder.getDeclaredMethods()).filter(method -> method.getName().equals(name)).findAny().get();
    }

    static Field field(String name) {
        return Arrays.stream(Base.class.getDeclaredFields()).filter(field -> field.getName().equals(name)).findAny().get();
    }

    static Object invoke(Method method, Object receiver, Object... values) throws Exception {
        return method.invoke(receiver, values);
    }

    static Object setAndGet(Field field, Object owner, Object value) throws Exception {
        field.set(owner, value);
        return field.get(owner);
    }

    static String outcome(Callable<?> use) {
        try {
            return String.valueOf(use.call());
        } catch (InvocationTargetException e) {
            return "wrapped " + e.getCause().getClass().getSimpleName();
        } catch (Exception e) {
            return e.getClass().getSimpleName();
        }
    }

    public static void main(String[] args) {
        Base base = new Base(1, ""), derived = new Derived();
        Method trace = method(Base.class, "trace");
        Field finalField = field("fixed");
        finalField.setAccessible(true);
        List<Callable<?>> uses = new ArrayList<>(List.of(
            () -> MIX.invoke(base, true, (byte) -2, 'a', (short) -4, 5, 6L, 0.5F, 0.25, null, derived), // expect: 1103.75
            () -> invoke(MIX, derived, false, (byte) 2, 'a', (short) 4, 5, 6L, 0.5F, 0.25, "", null), // expect: 214.75
            () -> CHECK.invoke(null, "four") + " " + Base.shared, // expect: null 4
            () -> NAME.invoke(base, new int[2]) + " " + invoke(NAME, derived, (Object) null), // expect: default2 derived
            () -> ((Base) NEW.newInstance(2, "made")).text, // expect: made
            () -> setAndGet(finalField, base, 7), // expect: 7
            () -> {
                TEXT.set(derived, "set");
                TINY.setByte(derived, (byte) -3);
                return TEXT.get(derived) + " " + TINY.getLong(derived) + " " + FIXED.get(derived); // expect: set -3 10
            }));
        Object[] values = {true, (byte) -1, '\uffff', (short) -3, -4, -5L << 40, 6.5F, 7.5, null, 9, 10};
        Field[] fields = Arrays.stream("flag tiny letter small number wide single real text published shared".split(" "))
            .map(HotAccessors::field).toArray(Field[]::new);
        uses.add(() -> {
            Object[] read = new Object[values.length];
            for (int i = 0; i < read.length; i++) read[i] = setAndGet(fields[i], derived, values[i]);
            return Arrays.equals(read, values) && derived.letter == '\uffff' && derived.wide == -5L << 40; // expect: true
        });
        int usual = uses.size();
        uses.addAll(List.of(
            () -> invoke(trace, null, 1L), // expect: 1 false
            () -> invoke(trace, null, 'a'), // expect: 97 false
            () -> invoke(trace, null, 1.0), // expect: IllegalArgumentException
            () -> invoke(trace, null, (Object) null), // expect: IllegalArgumentException
            () -> invoke(CHECK, null, 1), // expect: IllegalArgumentException
            () -> invoke(CHECK, null, (Object) null), // expect: wrapped NullPointerException
            () -> CHECK.invoke(null, new StringBuilder()), // expect: wrapped ClassCastException
            () -> invoke(NAME, "", new int[0]), // expect: IllegalArgumentException
            () -> invoke(NAME, null, new int[0]), // expect: NullPointerException
            () -> ((Base) NEW.newInstance((byte) 5, null)).fixed, // expect: 2
            () -> NEW.newInstance(0, ""), // expect: wrapped ArithmeticException
            () -> NEW.newInstance(1, 1), // expect: IllegalArgumentException
            () -> setAndGet(TEXT, base, 1), // expect: IllegalArgumentException
            () -> setAndGet(TEXT, "", ""), // expect: IllegalArgumentException
            () -> setAndGet(TINY, null, (byte) 1), // expect: NullPointerException
            () -> setAndGet(FIXED, base, 1))); // expect: IllegalAccessException

        String[] first = uses.stream().limit(usual).map(HotAccessors::outcome).toArray(String[]::new);
        int changes = 0;
        for (int turn = 0; turn < 2500; turn++) {
            for (int i = 0; i < usual; i++) changes += outcome(uses.get(i)).equals(first[i]) ? 0 : 1;
            if (turn % 8 == 0) outcome(uses.get(usual));
        }
        for (Callable<?> use : uses) System.out.println(outcome(use));
        System.out.println(changes + " changes"); // expect: 0 changes
    }
}
