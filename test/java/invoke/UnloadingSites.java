// What linking makes for a class does not keep its loader alive, and works again for the next loader.
// flags: -XX:SoftRefLRUPolicyMSPerMB=0
package invoke;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import support.Show;

public class UnloadingSites {
    public static class Plugin implements Callable<String> {
        record Point(int x, Plugin owner) {}

        int count;

        public String call() throws Exception {
            VarHandle handle = MethodHandles.lookup().findVarHandle(Plugin.class, "count", int.class);
            IntSupplier next = () -> (int) handle.getAndAdd(this, 2);
            next.getAsInt();
            Object boxed = handle.get(this);
            return next.getAsInt() + " " + boxed + " " + new Point(count, null);
        }
    }

    static WeakReference<ClassLoader> runPlugin(List<Object> results) throws Exception {
        URL classes = UnloadingSites.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
            Object result = ((Callable<?>) loader.loadClass(Plugin.class.getName()).getConstructor().newInstance()).call();
            if (!results.contains(result)) results.add(result);
            return new WeakReference<>(loader);
        }
    }

    public static void main(String[] args) throws Exception {
        List<Object> results = new ArrayList<>();
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        for (int round = 0; round < 5; round++) loaders.add(runPlugin(results));
        runPlugin(results); // The library's caches may hold the newest.
        for (int attempt = 0; attempt < 5; attempt++) System.gc();
        long survivors = loaders.stream().filter(loader -> loader.get() != null).count();
        Show.value("results", results);
        // expect: results: [2 2 Point[x=4, owner=null]]
        Show.value("survivors", survivors);
        // expect: survivors: 0
    }
}
