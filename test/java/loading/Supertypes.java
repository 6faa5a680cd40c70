// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// size: small
package loading;

import static loading.tools.Classes.show;

import jdk.internal.org.objectweb.asm.ClassWriter;
import loading.tools.Classes;
import support.Assembly;

/** What a class may extend and implement (JVMS 5.3.5). */
public class Supertypes {
    static final String OBJECT = "java/lang/Object";

    static Classes library() {
        return new Classes("library", null,
                new Assembly("public final p/Final"), new Assembly("public abstract interface p/Face"),
                new Assembly("p/Local"), new Assembly("abstract p/Vague"), new Assembly("abstract interface p/Inner"),
                new Assembly("public p/Fixed").method("public final work (I)V", "return").method("final near ()V", "return"))
            .add(new Assembly("public p/Sealed"), writer -> {
                permit(writer, "p/Listed");
                permit(writer, "q/Far");
            })
            .add(new Assembly("public abstract interface p/Closed"), writer -> permit(writer, "p/Listed"));
    }

    static void attempt(String label, Assembly assembly) {
        show(label, () -> library().define(assembly.bytes()));
    }

    /** The ASM of JDK 17 has "Experimental" at the end of this method's name. */
    private static void permit(ClassWriter writer, String subclass) {
        try {
            String name = "visitPermittedSubclass" + (Runtime.version().feature() == 17 ? "Experimental" : "");
            ClassWriter.class.getMethod(name, String.class).invoke(writer, subclass);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        attempt("final", new Assembly("public A", "p/Final"));
        attempt("an interface as superclass", new Assembly("public A", "p/Face"));
        attempt("a class as interface", new Assembly("public A", OBJECT, "p/Fixed"));
        attempt("missing", new Assembly("public A", "p/Absent"));
        attempt("not public", new Assembly("public A", "p/Local"));
        attempt("abstract and not public", new Assembly("public A", "p/Vague"));
        attempt("an interface that is not public", new Assembly("public A", OBJECT, "p/Inner"));
        show("the same package of another loader", () -> new Classes("other", library()).define(new Assembly("p/A", "p/Local").bytes()));
        attempt("not exported", new Assembly("public A", "sun/nio/cs/US_ASCII"));
        attempt("an interface that is not exported", new Assembly("public A", OBJECT, "sun/nio/ch/Interruptible"));
        attempt("a false accessor", new Assembly("public A", "jdk/internal/reflect/MethodAccessorImpl"));
        attempt("a final method", new Assembly("public A", "p/Fixed").method("public work (I)V", "return"));
        attempt("a final method out of reach", new Assembly("public A", "p/Fixed").method("public near ()V", "return"));
        attempt("a final method of Object", new Assembly("public abstract interface A").method("public abstract notify ()V", ""));

        attempt("permitted", new Assembly("p/Listed", "p/Sealed", "p/Closed"));
        attempt("not permitted", new Assembly("public p/Other", "p/Sealed"));
        attempt("permitted, but out of reach", new Assembly("q/Far", "p/Sealed"));
        attempt("implementing a sealed interface", new Assembly("public A", OBJECT, "p/Closed"));
        attempt("extending a sealed interface", new Assembly("public abstract interface A", OBJECT, "p/Closed"));
        show("permitted, in another module", () -> new Classes("other", library()).define(new Assembly("public p/Listed", "p/Sealed").bytes()));

        attempt("itself", new Assembly("public A", "A"));
        show("a circle", () -> new Classes("circle", null, new Assembly("A", "B"), new Assembly("B", "C"), new Assembly("C", "A")).link("A"));
    }
}

// expect: final: IncompatibleClassChangeError: class A cannot inherit from final class p.Final
// expect: an interface as superclass: IncompatibleClassChangeError: class A has interface p.Face as super class
// expect: a class as interface: IncompatibleClassChangeError: class A can not implement p.Fixed, because it is not an interface (p.Fixed is in unnamed module of loader 'library')
// expect: missing: NoClassDefFoundError: p/Absent
// expect: not public: IllegalAccessError: class A cannot access its superclass p.Local (A and p.Local are in unnamed module of loader 'library')
// expect: abstract and not public: IllegalAccessError: class A cannot access its abstract superclass p.Vague (A and p.Vague are in unnamed module of loader 'library')
// expect: an interface that is not public: IllegalAccessError: class A cannot access its superinterface p.Inner (A and p.Inner are in unnamed module of loader 'library')
// expect: the same package of another loader: IllegalAccessError: class p.A cannot access its superclass p.Local (p.A is in unnamed module of loader 'other'; p.Local is in unnamed module of loader 'library')
// expect: not exported: IllegalAccessError: superclass access check failed: class A (in unnamed module) cannot access class sun.nio.cs.US_ASCII (in module java.base) because module java.base does not export sun.nio.cs to unnamed module
// expect: an interface that is not exported: IllegalAccessError: superinterface check failed: class A (in unnamed module) cannot access class sun.nio.ch.Interruptible (in module java.base) because module java.base does not export sun.nio.ch to unnamed module
// expect 17-21: a false accessor: IllegalAccessError: class A loaded by 'library' cannot access jdk/internal/reflect superclass jdk.internal.reflect.MethodAccessorImpl
// expect 25: a false accessor: IllegalAccessError: class A cannot access its abstract superclass jdk.internal.reflect.MethodAccessorImpl (A is in unnamed module of loader 'library'; jdk.internal.reflect.MethodAccessorImpl is in module java.base of loader 'bootstrap')
// expect: a final method: IncompatibleClassChangeError: class A overrides final method p.Fixed.work(I)V
// expect: a final method out of reach: class A
// expect: a final method of Object: IncompatibleClassChangeError: class A overrides final method java.lang.Object.notify()V
// expect: permitted: class p.Listed
// expect 17-21: not permitted: IncompatibleClassChangeError: class p.Other cannot inherit from sealed class p.Sealed
// expect 25: not permitted: IncompatibleClassChangeError: Failed listed permitted subclass check: class p.Other is not a permitted subclass of p.Sealed
// expect 17-21: permitted, but out of reach: IncompatibleClassChangeError: class q.Far cannot inherit from sealed class p.Sealed
// expect 25: permitted, but out of reach: IncompatibleClassChangeError: Failed same package check: non-public subclass q.Far is in package 'q' with classloader 'library', and sealed class p.Sealed is in package 'p' with classloader 'library'
// expect 17-21: implementing a sealed interface: IncompatibleClassChangeError: class A cannot implement sealed interface p.Closed
// expect 25: implementing a sealed interface: IncompatibleClassChangeError: Failed listed permitted subclass check: class A is not a permitted subclass of p.Closed
// expect 17-21: extending a sealed interface: IncompatibleClassChangeError: class A cannot extend sealed interface p.Closed
// expect 25: extending a sealed interface: IncompatibleClassChangeError: Failed listed permitted subclass check: class A is not a permitted subclass of p.Closed
// expect 17-21: permitted, in another module: IncompatibleClassChangeError: class p.Listed cannot inherit from sealed class p.Sealed
// expect 25: permitted, in another module: IncompatibleClassChangeError: Failed same module check: subclass p.Listed is in module 'unnamed module' with loader 'other', and sealed class p.Sealed is in module 'unnamed module' with loader 'library'
// expect: itself: ClassCircularityError: A
// expect: a circle: ClassCircularityError: A
