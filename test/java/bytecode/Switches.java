// tableswitch and lookupswitch at every alignment and at the ends of int's range.
// size: small
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.reflect.Method;
import support.Assembly;
import support.Show;

public class Switches {
    static final int MIN = Integer.MIN_VALUE, MAX = Integer.MAX_VALUE;
    static final int[] KEYS = {MIN, MIN + 1, MIN + 2, -2, -1, 0, 1, 2, 1000, MAX - 1, MAX};
    static final String TARGETS = ", a: iconst_1, ireturn, b: iconst_2, ireturn, c: iconst_3, ireturn, other: iconst_0, ireturn";

    static void show(String label, String code) throws Exception {
        Method each = new Assembly(49, "public Switch").method("static pick (I)I", code + TARGETS)
            .method("public static run ([I)[I", """
                aload 0, arraylength, dup, istore 2, newarray int, astore 1
                next: iinc 2 -1, aload 1, iload 2, aload 0, iload 2, iaload, invokestatic Switch pick (I)I, iastore
                iload 2, ifgt next, aload 1, areturn""").entry();
        Show.hot(label, () -> each.invoke(null, KEYS));
    }

    static int byName(String name) {
        return switch (name) {
            case "Aa" -> 1;
            case "BB" -> 2; // It has the same hash code as "Aa".
            default -> 0;
        };
    }

    static String byState(Thread.State state) {
        String text = "";
        switch (state) {
            case NEW -> text = "new";
            case BLOCKED, WAITING -> text = "stuck";
            default -> { }
        }
        return text;
    }

    public static void main(String[] args) throws Exception {
        for (int padding = 0; padding < 4; padding++) {
            String start = "nop, ".repeat(padding) + "iload 0, ";
            show("table after " + padding, start + "tableswitch -1 other a b c");
            show("lookup after " + padding, start + "lookupswitch other -2 a 1 b 1000 c");
        }
        show("lowest table", "iload 0, tableswitch " + MIN + " other a b");
        show("highest table", "iload 0, tableswitch " + (MAX - 1) + " other b c");
        show("widest lookup", "iload 0, lookupswitch other " + MIN + " a 0 b " + MAX + " c");
        show("empty lookup", "iload 0, lookupswitch other");
        show("constant key", "iconst_1, tableswitch 0 other a b c");
        show("operand below", "bipush 9, iload 0, lookupswitch keep 0 bump, bump: iconst_m1, iadd, keep: ireturn");
        show("backwards", "goto test, halve: iload 0, iconst_2, idiv, istore 0, test: iload 0, tableswitch -1 halve a b c");

        StringBuilder sparse = new StringBuilder("iload 0, lookupswitch other");
        for (int key = -999; key <= 1002; key += 3) sparse.append(" " + key + " " + "abc".charAt(Math.abs(key) % 7 % 3));
        show("668 keys", sparse.toString());

        Show.hot("strings", () -> new int[] {byName("Aa"), byName("BB"), byName("C#")});
        Show.hot("enums", () -> new String[] {byState(Thread.State.NEW), byState(Thread.State.WAITING), byState(Thread.State.RUNNABLE)});
    }
}

// expect: table after 0: [0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0]
// expect: lookup after 0: [0, 0, 0, 1, 0, 0, 2, 0, 3, 0, 0]
// expect: table after 1: [0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0]
// expect: lookup after 1: [0, 0, 0, 1, 0, 0, 2, 0, 3, 0, 0]
// expect: table after 2: [0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0]
// expect: lookup after 2: [0, 0, 0, 1, 0, 0, 2, 0, 3, 0, 0]
// expect: table after 3: [0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0]
// expect: lookup after 3: [0, 0, 0, 1, 0, 0, 2, 0, 3, 0, 0]
// expect: lowest table: [1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0]
// expect: highest table: [0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 3]
// expect: widest lookup: [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3]
// expect: empty lookup: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
// expect: constant key: [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2]
// expect: operand below: [9, 9, 9, 9, 9, 8, 9, 9, 9, 9, 9]
// expect: backwards: [1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3]
// expect: 668 keys: [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]
// expect: strings: [1, 2, 0]
// expect: enums: [new, stuck, ]
