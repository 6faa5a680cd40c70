// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// flags: -XX:MaxMetaspaceSize=24m -Xmx256m
package loading;

import static java.lang.invoke.MethodHandles.Lookup.ClassOption.STRONG;
import static loading.tools.Classes.show;

import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import loading.tools.Classes;
import support.Assembly;
import support.Show;

/** A class is unloaded once nothing can use it, and not before (JLS 12.7). */
public class Unloading {
    interface Holder {
        Object keep(Class<?> type) throws Exception;
    }

    static class Forgetful extends ClassLoader {
        Class<?> answer;

        @Override
        public Class<?> loadClass(String name) {
            return answer;
        }
    }

    static Class<?> fresh() throws Exception {
        return new Classes("fresh", null, new Assembly("public A").constructor()).link("A");
    }

    static Class<?> hidden(byte[] file, MethodHandles.Lookup.ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(file, true, options).lookupClass();
    }

    /** Returns a weak reference to a new class, and what the holder keeps of it. No frame is left to hold it. */
    static Object[] prepare(Show.Code maker, Holder holder) throws Throwable {
        Class<?> type = (Class<?>) maker.run();
        return new Object[] {new WeakReference<>(type), holder.keep(type)};
    }

    static void attempt(String label, Show.Code maker, Holder holder) {
        show(label, () -> {
            Object[] both = prepare(maker, holder);
            System.gc();
            boolean unloaded = ((WeakReference<?>) both[0]).refersTo(null);
            Reference.reachabilityFence(both);
            return unloaded ? "unloaded" : "kept";
        });
    }

    /** The file has a name and a constant that no other has. */
    static byte[] bulky(int number) {
        return new Assembly("loading/Bulky" + number).field("static text Ljava/lang/String;", number + "x".repeat(20_000)).bytes();
    }

    public static void main(String[] args) throws Exception {
        attempt("held by nothing", Unloading::fresh, type -> null);
        attempt("by its loader", Unloading::fresh, Class::getClassLoader);
        attempt("by its module", Unloading::fresh, Class::getModule);
        attempt("by an instance", Unloading::fresh, type -> type.getConstructor().newInstance());
        attempt("by an empty array", Unloading::fresh, type -> Array.newInstance(type, 0, 0));
        attempt("by a subclass", Unloading::fresh, type -> new Classes("child", type.getClassLoader(), new Assembly("B", "A")).link("B"));
        attempt("by a loader that recorded it", Unloading::fresh, type -> {
            Forgetful initiating = new Forgetful();
            initiating.answer = type;
            Class.forName("A", false, initiating);
            initiating.answer = null;
            return initiating;
        });

        byte[] ghost = new Assembly("public loading/Ghost").constructor().bytes();
        attempt("a hidden class", () -> hidden(ghost), type -> null);
        attempt("a strong hidden class", () -> hidden(ghost, STRONG), type -> null);
        attempt("a hidden class with an instance", () -> hidden(ghost), type -> type.getConstructor().newInstance());
        attempt("a hidden class with an array class", () -> hidden(ghost), Class::arrayType);

        show("twice the limit in loaders, hidden classes and refused classes", () -> {
            for (int i = 0; i < 2400; i++) {
                byte[] file = bulky(i);
                new Classes("bulk", null).define(file);
                hidden(file);
                try {
                    hidden(java.util.Arrays.copyOf(file, file.length + 1));
                    return "accepted";
                } catch (ClassFormatError expected) {
                    continue;
                }
            }
            return "fitted";
        });
    }
}

// expect: held by nothing: unloaded
// expect: by its loader: kept
// expect: by its module: kept
// expect: by an instance: kept
// expect: by an empty array: kept
// expect: by a subclass: kept
// expect: by a loader that recorded it: kept
// expect: a hidden class: unloaded
// expect: a strong hidden class: kept
// expect: a hidden class with an instance: kept
// expect: a hidden class with an array class: kept
// expect: twice the limit in loaders, hidden classes and refused classes: fitted
