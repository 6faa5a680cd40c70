// Serialization: skipped constructors, private hooks, records, proxies, and the loader found on the stack.
package reflection;

import java.io.*;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import support.Show;

@SuppressWarnings("serial")
public class Serialization {
    static class Plain {
        String origin = "Plain's constructor";
    }

    static class Stored extends Plain implements Serializable {
        final long kept = Long.valueOf(7);
        transient String note = "Stored's constructor";
        Stored self = this;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            note += " until readObject";
        }
    }

    record Point(int x, List<TimeUnit> units) implements Serializable {}

    record Answer(String text) implements InvocationHandler, Serializable {
        public Object invoke(Object proxy, Method method, Object[] arguments) {
            return text;
        }
    }

    /** Finds its own class again only through the loader of its own frame. */
    public static class Plugin implements Callable<Boolean>, Serializable {
        public Boolean call() throws Exception {
            return copy(this).getClass() == getClass();
        }
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        Stored stored = new Stored();
        stored.origin = "changed";
        Stored twin = copy(stored);
        Show.value("fields", List.of(twin.origin, twin.kept, twin.note, twin.self == twin));
        // expect: fields: [Plain's constructor, 7, null until readObject, true]
        Show.value("default version", ObjectStreamClass.lookup(Stored.class).getSerialVersionUID());
        // expect: default version: 3023316882547561354
        Show.value("record", copy(new Point(1, List.of(TimeUnit.DAYS))));
        // expect: record: Point[x=1, units=[DAYS]]
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Supplier.class}, new Answer("proxied"));
        Show.value("proxy", ((Supplier<?>) copy(proxy)).get());
        // expect: proxy: proxied
        Show.value("stack trace", copy(new Exception()).getStackTrace()[0].getMethodName());
        // expect: stack trace: main

        URL classes = Serialization.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            Show.value("own loader", ((Callable<?>) loader.loadClass(Plugin.class.getName()).getConstructor().newInstance()).call());
            // expect: own loader: true
        }
    }
}
