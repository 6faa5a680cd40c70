// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// size: small
package loading;

import static loading.tools.Classes.show;

import java.util.ArrayList;
import java.util.List;
import loading.tools.Classes;
import support.Assembly;
import support.Show;

/** What the VM asks of a class loader, and what it makes of the answers (JVMS 5.3.2, 5.3.3). */
public class Loaders {
    static class Answering extends ClassLoader {
        final Class<?> answer;
        boolean locked;

        Answering(Class<?> answer) {
            this.answer = answer;
        }

        @Override
        public Class<?> loadClass(String name) throws ClassNotFoundException {
            locked = Thread.holdsLock(this);
            return name.equals("Again") ? Class.forName(name, false, this) : answer;
        }

        Class<?> recorded(String name) {
            return findLoadedClass(name);
        }
    }

    static class Logging extends Classes {
        final List<String> asked = new ArrayList<>();

        Logging(Assembly... classes) {
            super("logging", null, classes);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            return super.loadClass(name, resolve);
        }
    }

    public static void main(String[] args) throws Exception {
        Answering honest = new Answering(Loaders.class);
        show("before the VM asks", () -> honest.recorded("loading.Loaders"));
        show("delegation", () -> Class.forName("loading.Loaders", false, honest));
        show("recorded as initiating", () -> honest.recorded("loading.Loaders"));
        show("locked during the call", () -> honest.locked);
        show("a class of another name", () -> Class.forName("a.Other", false, honest));
        show("null", () -> Class.forName("a.Other", false, new Answering(null)));
        show("a primitive", () -> Class.forName("int", false, new Answering(int.class)));
        show("asking the VM again", () -> Class.forName("Again", false, honest));

        Logging logging = new Logging(new Assembly("A", "B", "I", "J"), new Assembly("B"),
            new Assembly("abstract interface I"), new Assembly("abstract interface J"));
        show("an array", () -> logging.link("[[LA;").getClassLoader().getName());
        show("each name is asked for once", () -> logging.link("A") + " " + logging.asked);
        for (String name : List.of("[V", "[", "[L;", "[LA", "[II", "LA;", "[Lno.Such;", "a..b"))
            show("forName " + name, () -> Class.forName(name, false, null));
        Show.thrown("256 dimensions", () -> Class.forName("[".repeat(256) + "I"));
        show("255 dimensions", () -> Class.forName("[".repeat(255) + "I").getName().length());

        Classes twice = new Classes("twice", null);
        byte[] file = new Assembly("public abstract p/A").bytes();
        show("once", () -> twice.define(file));
        show("twice", () -> twice.define(file));
        show("prohibited", () -> twice.define(new Assembly("java/lang/Mine").bytes()));
        show("the wrong name", () -> new ClassLoader() {
            Class<?> define() {
                return defineClass("p.B", file, 0, file.length);
            }
        }.define());
        show("a boot package", () -> Object.class.getPackage() + " " + String.class.getModule());
    }
}

// expect: before the VM asks: null
// expect: delegation: class loading.Loaders
// expect: recorded as initiating: class loading.Loaders
// expect: locked during the call: true
// expect: a class of another name: ClassNotFoundException: a/Other
// expect: null: ClassNotFoundException: a/Other
// expect: a primitive: ClassNotFoundException: int
// expect: asking the VM again: ClassCircularityError: Again
// expect: an array: logging
// expect: each name is asked for once: class A [A, I, java.lang.Object, J, B]
// expect: forName [V: ClassNotFoundException: [V
// expect: forName [: ClassNotFoundException: [
// expect: forName [L;: ClassNotFoundException: [L;
// expect: forName [LA: ClassNotFoundException: [LA
// expect: forName [II: ClassNotFoundException: [II
// expect: forName LA;: ClassNotFoundException: LA;
// expect: forName [Lno.Such;: ClassNotFoundException: [Lno/Such;
// expect: forName a..b: ClassNotFoundException: a//b
// expect: 256 dimensions: ClassNotFoundException
// expect: 255 dimensions: 256
// expect: once: class p.A
// expect: twice: LinkageError: loader 'twice' attempted duplicate abstract class definition for p.A. (p.A is in unnamed module of loader 'twice', parent loader 'bootstrap')
// expect: prohibited: SecurityException: Class loader (instance of): 'twice' tried to load prohibited package name: java.lang
// expect: the wrong name: NoClassDefFoundError: p/B (wrong name: p/A)
// expect: a boot package: package java.lang module java.base
