// A superclass that type inference finds is not mistaken for another loader's class of the same name.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package verifier;

import java.util.Set;
import support.Assembly;
import support.Show;

public class NamesakeSuperclass {
    /** Takes the shared names from one loader, and everything else from another. */
    static Class<?> subjectSharing(Set<String> shared) throws ClassNotFoundException {
        Assembly base = new Assembly("public Base").field("public value I");
        ClassLoader library = new Assembly.Loader(base, new Assembly("public Left", "Base"), new Assembly("public Right", "Base"));
        Assembly subject = new Assembly(49, "public Subject").method("static run (LLeft;LRight;)I",
            "aload 0, ifnull right, aload 0, goto join, right: aload 1, join: getfield Base value I, ireturn");
        return new Assembly.Loader(base, subject) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return shared.contains(name) ? library.loadClass(name) : super.loadClass(name, resolve);
            }
        }.loadClass("Subject");
    }

    public static void main(String[] args) {
        Show.thrown("one Base", () -> subjectSharing(Set.of("Left", "Right", "Base")).getFields());
        Show.thrown("two", () -> subjectSharing(Set.of("Left", "Right")).getFields());
    }
}

// expect: one Base: nothing thrown
// expect: two: VerifyError
