// Reflection's accessors, which the library of JDK 21 and 25 builds from method handles, and the VM without them.
// jdk: 21+
// size: small
package invoke;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import support.Show;

public class Accessors {
    static class Base {
        int made = 1;
    }

    static class Values extends Base implements Serializable {
        private static final long serialVersionUID = 1;
        static volatile long shared;
        static final Object FIXED = new Object();
        boolean z;
        byte b;
        char c;
        short s;
        int i;
        volatile long j;
        float f;
        double d;
        String text;

        Values(int i) {
            this.i = made = i;
        }

        int get() {
            return i;
        }

        static boolean cast(Object text) {
            return ((String) text).isEmpty();
        }
    }

    static Field field(String name) throws Exception {
        return Values.class.getDeclaredField(name);
    }

    static Throwable failure(Show.Action action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            return thrown;
        }
        throw new AssertionError("nothing was thrown");
    }

    static void fields() throws Exception {
        Values values = new Values(0);
        Object[] given = {true, (byte) -1, '\uffff', (byte) -2, 'a', -3, 1L << 40, 0.5f, "t"};
        String[] names = "z b c s i j f d text".split(" ");
        List<Object> read = new ArrayList<>();
        for (int k = 0; k < names.length; k++) {
            field(names[k]).set(values, given[k]);
            read.add(names[k].equals("c") ? field("c").getInt(values) : field(names[k]).get(values));
        }
        Show.value("fields", read);
        // expect: fields: [true, -1, 65535, -2, 97, -3, 1.0995116E12, 0.5, t]
        field("shared").setLong("ignored", Long.MIN_VALUE);
        Show.value("static", field("shared").getDouble(null));
        // expect: static: -9.223372036854776E18

        Field text = field("text"), j = field("j");
        Show.once("wrong value", () -> { text.set(values, 1); return null; });
        // expect: wrong value: IllegalArgumentException: Can not set java.lang.String field invoke.Accessors$Values.text to java.lang.Integer
        Show.once("wrong object", () -> j.getLong("text"));
        // expect: wrong object: IllegalArgumentException: Can not get long field invoke.Accessors$Values.j on java.lang.String
        Show.thrown("no object", () -> j.setLong(null, 1));
        // expect: no object: NullPointerException
        Show.thrown("final", () -> field("FIXED").set(null, 1));
        // expect: final: IllegalAccessException
        Show.value("frames of a refusal", Show.frames(failure(() -> j.getLong("text")), 3).replaceAll(":\\d+", ""));
        // expect: frames of a refusal: newGetIllegalArgumentException getLong getLong
        Show.hot("after misuse", () -> text.get(values) + " " + j.getLong(values));
        // expect: after misuse: t -3
    }

    static void calls() throws Exception {
        Constructor<Values> constructor = Values.class.getDeclaredConstructor(int.class);
        Method get = Values.class.getDeclaredMethod("get"), cast = Values.class.getDeclaredMethod("cast", Object.class);
        Show.value("small results are cached", List.of(get.invoke(constructor.newInstance('a')) == Integer.valueOf(97),
            cast.invoke(null, "") == Boolean.TRUE));
        // expect: small results are cached: [true, true]
        Show.value("wrong argument", failure(() -> constructor.newInstance("text")).getCause().getClass());
        // expect: wrong argument: class java.lang.ClassCastException
        Show.hot("after misuse", () -> get.invoke(constructor.newInstance(1000)));
        // expect: after misuse: 1000
        Show.value("the callee's own cast", failure(() -> cast.invoke(null, 1)) instanceof InvocationTargetException);
        // expect: the callee's own cast: true
        Show.value("caller", Class.class.getMethod("forName", String.class).invoke(null, "invoke.Accessors"));
        // expect: caller: class invoke.Accessors

        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Values(7));
        }
        Values copy = (Values) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        Show.value("deserialised", List.of(copy.i, copy.made));
        // expect: deserialised: [7, 1]
    }

    public static void main(String[] args) throws Exception {
        fields();
        calls();
    }
}
