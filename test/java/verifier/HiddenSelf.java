// In a hidden class, this_class means the class itself, but the same name in a descriptor means the ordinary class.
package verifier;

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import support.Show;

public class HiddenSelf {
    static class UsesItself {
        int count;

        int next() {
            return ++new UsesItself().count;
        }
    }

    static class ReturnsItself {
        ReturnsItself self() {
            return this;
        }
    }

    static void defineHidden(Class<?> model) throws Exception {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(model.getName().replace('.', '/') + ".class")) {
            MethodHandles.lookup().defineHiddenClass(in.readAllBytes(), true);
        }
    }

    public static void main(String[] args) {
        Show.thrown("this_class", () -> defineHidden(UsesItself.class));
        Show.thrown("descriptor", () -> defineHidden(ReturnsItself.class));
    }
}

// expect: this_class: nothing thrown
// expect: descriptor: VerifyError
