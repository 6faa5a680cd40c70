// Stores and returns narrow an int to the declared type, even where javac would have narrowed it first.
// size: small
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.reflect.Method;
import support.Assembly;
import support.Show;

public class Narrowing {
    static final String[] PLACES = {
        "iload 0, putstatic N shared T, getstatic N shared T",
        "new N, dup, invokespecial N <init> ()V, dup, iload 0, putfield N own T, getfield N own T",
        "new N, dup, invokespecial N <init> ()V, dup, iload 0, invokevirtual N set (T)V, getfield N own T",
        "iload 0, invokestatic N same (I)T",
        "iconst_1, newarray ELEMENT, dup, iconst_0, iload 0, Pastore, iconst_0, Paload",
    };

    public static void main(String[] args) throws Exception {
        for (String kind : new String[] {"Z boolean b", "B byte b", "C char c", "S short s"}) {
            String[] words = kind.split(" ");
            String type = words[0];
            StringBuilder code = new StringBuilder("iconst_5, newarray int");
            for (int i = 0; i < PLACES.length; i++) code.append(", dup, bipush " + i + ", " + PLACES[i] + ", iastore");
            Method method = new Assembly("public N").constructor().field("static shared " + type).field("own " + type)
                .method("static same (I)" + type, "iload 0, ireturn")
                .method("set (" + type + ")V", "aload 0, iload 1, putfield N own " + type + ", return")
                .method("public static run (I)[I",
                    code.toString().replace("ELEMENT", words[1]).replace("T", type).replace("P", words[2]) + ", areturn")
                .entry();
            Show.hot(words[1], () -> new Object[] {method.invoke(null, 0x1234_8082), method.invoke(null, -1)});
        }
    }
}

// expect: boolean: [[0, 0, 0, 0, 0], [1, 1, 1, 1, 1]]
// expect: byte: [[-126, -126, -126, -126, -126], [-1, -1, -1, -1, -1]]
// expect: char: [[32898, 32898, 32898, 32898, 32898], [65535, 65535, 65535, 65535, 65535]]
// expect: short: [[-32638, -32638, -32638, -32638, -32638], [-1, -1, -1, -1, -1]]
