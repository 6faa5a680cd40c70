// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package loading;

import static loading.tools.Classes.show;

import loading.tools.Classes;
import support.Assembly;

/** Classes near the limits of the class file format (JVMS 4.11), and hierarchies far deeper than usual. */
public class Extremes {
    static final int MEMBERS = 30_000, DEPTH = 1500;

    static Object manyMembers() throws Exception {
        Assembly base = new Assembly("public abstract Base").constructor(), full = new Assembly("public Full", "Base").constructor();
        for (int i = 0; i < MEMBERS; i++) {
            base.field("public m" + i + " " + "BSIJ".charAt(i % 4)).method("public abstract m" + i + " ()I", "");
            int result = i;
            full.method("public m" + i + " ()I", code -> Assembly.assemble(code, "sipush " + result + ", ireturn"));
        }
        full.method("public static run ()I", "new Full, dup, invokespecial Full <init> ()V, dup, dup, iconst_5, putfield Base m29998 I, "
            + "getfield Base m29998 I, swap, invokevirtual Base m29999 ()I, iadd, ireturn");
        return new Classes("many", null, base, full).run("Full");
    }

    static Classes chain() {
        Classes loader = new Classes("deep", null, new Assembly("public C0"));
        for (int i = 1; i <= DEPTH; i++) loader.add(new Assembly("public C" + i, "C" + (i - 1)).bytes());
        return loader;
    }

    public static void main(String[] args) throws Exception {
        show("many members", Extremes::manyMembers);
        show("a long name", () -> new Classes("long", null).define(new Assembly("x".repeat(65_535)).bytes()).getName().length());

        Classes loader = chain();
        Thread small = new Thread(null, () -> show("a chain from its end", () -> loader.link("C" + DEPTH)), "small", 256 * 1024);
        small.start();
        small.join();
        show("and then from its start", () -> {
            for (int i = 0; i < DEPTH; i++) loader.link("C" + i);
            Class<?> last = loader.link("C" + DEPTH), middle = loader.link("C" + DEPTH / 2);
            return middle.isAssignableFrom(last) + " " + last.isAssignableFrom(middle);
        });
    }
}

// expect: many members: 30004
// expect: a long name: 65535
// expect: a chain from its end: StackOverflowError: null
// expect: and then from its start: true false
