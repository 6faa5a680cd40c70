// Large methods pass, and one made to exhaust the verifier is refused before it exhausts the machine.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// heddle-only: HotSpot has no such limit
package verifier;

import support.Assembly;
import support.Show;

public class HugeMethods {
    static void link(int locals, int joins) throws Exception {
        StringBuilder code = new StringBuilder("iconst_0, istore " + (locals - 1));
        for (int join = 0; join < joins; join++) code.append(", goto at" + join + ", at" + join + ":");
        Assembly.function(49, "()V", code + " return");
    }

    public static void main(String[] args) {
        Show.thrown("many locals", () -> link(65535, 10)); // expect: many locals: nothing thrown
        Show.thrown("many joins", () -> link(100, 15000)); // expect: many joins: nothing thrown
        Show.thrown("both", () -> link(65535, 15000)); // expect: both: OutOfMemoryError
    }
}
