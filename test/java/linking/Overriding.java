// Which method overrides which across packages (JVMS 5.4.5), and which field a name finds (JVMS 5.4.3.2).
// size: small
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package linking;

import java.lang.reflect.Method;
import support.Assembly;
import support.Show;

public class Overriding {
    /** Each class is "NAME MODIFIERS", extends the one before, and has who() return its position. */
    static void show(String... chain) throws Exception {
        Assembly[] classes = new Assembly[chain.length];
        String last = "java/lang/Object";
        for (int i = 0; i < chain.length; i++) {
            String name = chain[i].split(" ")[0];
            classes[i] = new Assembly("public " + name, last).constructor()
                .method((chain[i].substring(name.length()) + " who ()I").trim(), "bipush " + i + ", ireturn");
            last = name;
        }
        Method method = new Assembly("public p/Caller").method("public static run ()I",
            "new " + last + ", dup, invokespecial " + last + " <init> ()V, invokevirtual p/A who ()I, ireturn").entry(classes);
        Show.hot(String.join(" < ", chain), () -> method.invoke(null));
    }

    public static void main(String[] args) throws Exception {
        show("p/A", "p/B");
        show("p/A", "q/B public");
        show("p/A", "q/B", "p/C");
        show("p/A", "p/B public", "q/C public");
        show("p/A", "q/B public", "q/C public");
        show("p/A protected", "q/B");
        show("p/A public", "p/B private");
        show("p/A public", "p/B static", "p/C public");

        Assembly parent = new Assembly("public Parent").field("public static final x I", 1);
        Assembly constants = new Assembly("public interface abstract Constants").field("public static final x I", 2);
        Show.once("interfaces come before the superclass", () -> new Assembly("public Child", "Parent", "Constants")
            .method("public static run ()I", "getstatic Child x I, ireturn").entry(parent, constants).invoke(null));
        Show.once("fields differ by type", () -> new Assembly("public Twins").field("static x I", 3).field("static x J", 40L)
            .method("public static run ()J", "getstatic Twins x I, i2l, getstatic Twins x J, ladd, lreturn").entry().invoke(null));
    }
}

// expect: p/A < p/B: 1
// expect: p/A < q/B public: 0
// expect: p/A < q/B < p/C: 2
// expect: p/A < p/B public < q/C public: 2
// expect: p/A < q/B public < q/C public: 0
// expect: p/A protected < q/B: 1
// expect: p/A public < p/B private: 0
// expect: p/A public < p/B static < p/C public: 2
// expect: interfaces come before the superclass: 2
// expect: fields differ by type: 43
