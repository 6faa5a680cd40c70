// Wide locals, far jumps, large constant pools, deep operand stacks and the longest argument lists.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.reflect.Method;
import support.Assembly;
import support.Show;

public class WideAndFar {
    static void show(String label, int version, String descriptor, String code) throws Exception {
        Method method = Assembly.function(version, descriptor, code);
        Show.hot(label, () -> method.invoke(null));
    }

    public static void main(String[] args) throws Exception {
        show("wide int", 61, "()I", "bipush 9, istore 300, iinc 300 -30000, iinc 300 1, iload 300, ireturn");
        show("wide increment", 61, "()I", "iconst_0, istore 0, iinc 0 32767, iinc 0 128, iinc 0 -128, iload 0, ireturn");
        show("wide long", 61, "()J", "ldc -5000000000L, lstore 255, lload 255, lreturn");
        show("wide float", 61, "()F", "fconst_2, fstore 256, fload 256, freturn");
        show("wide double", 61, "()D", "dconst_1, dstore 1000, dload 1000, dreturn");
        show("wide reference", 61, "()Ljava/lang/Object;", "ldc 'far, astore 400, aload 400, areturn");
        show("wide ret", 49, "()I", "iconst_1, istore 0, jsr twice, jsr twice, iload 0, ireturn, "
            + "twice: astore 500, iload 0, iconst_2, imul, istore 0, ret 500");

        Method hugeFrame = Assembly.function(61, "()I", "iconst_4, istore 29999, iconst_3, istore 16384, iconst_1, "
            + "istore 0, iload 29999, iload 16384, imul, iload 0, iadd, ireturn");
        Show.once("30,000 locals", () -> hugeFrame.invoke(null));

        String filler = "iinc 0 1, ".repeat(12_000);
        show("goto_w", 49, "()I", "iconst_0, istore 0, goto end, back: iload 0, ireturn, " + filler + "end: iinc 0 7, goto back");
        show("jsr_w", 49, "()I", "iconst_0, istore 0, jsr end, iload 0, ireturn, " + filler + "end: astore 1, iinc 0 3, ret 1");
        Method longLoop = Assembly.function(49, "()I", "iconst_0, istore 0, top: " + filler + "iload 0, ldc 50000, if_icmplt top, iload 0, ireturn");
        Show.once("a loop of 36,000 bytes", () -> longLoop.invoke(null));

        StringBuilder constants = new StringBuilder("iconst_0, ");
        for (int i = 0; i < 400; i++) constants.append("ldc ").append(100_000 + i).append(", iadd, ");
        show("ldc_w", 61, "()I", constants + "ldc 'abc, invokevirtual java/lang/String length ()I, iadd, ldc 2.5f, f2i, iadd, ireturn");
        show("deep stack", 61, "()J", "lconst_1, dup2, ladd, ".repeat(300) + "ladd, ".repeat(299) + "lreturn");

        String ints = "(" + "I".repeat(255) + ")I";
        StringBuilder arguments = new StringBuilder();
        for (int i = 0; i < 255; i++) arguments.append("sipush ").append(i).append(", ");
        Method caller = new Assembly("public Wide")
            .method("static pick " + ints, "iload 254, iload 1, isub, iload 128, imul, ireturn")
            .method("public static run ()I", arguments + "invokestatic Wide pick " + ints + ", ireturn").entry();
        Show.hot("255 arguments", () -> caller.invoke(null));

        Assembly manyFields = new Assembly("public Fields").constructor();
        for (int i = 0; i < 9000; i++) manyFields.field("f" + i + " J");
        Method farField = manyFields.field("last Ljava/lang/Object;").method("public static run ()J", """
            new Fields, dup, invokespecial Fields <init> ()V, astore 0
            aload 0, ldc 77L, putfield Fields f8999 J, aload 0, aload 0, putfield Fields last Ljava/lang/Object;
            invokestatic java/lang/System gc ()V
            aload 0, getfield Fields last Ljava/lang/Object;, checkcast Fields, getfield Fields f8999 J, lreturn""").entry();
        Show.once("a field beyond 64 KB", () -> farField.invoke(null));
    }
}

// expect: wide int: -29990
// expect: wide increment: 32767
// expect: wide long: -5000000000
// expect: wide float: 2.0
// expect: wide double: 1.0
// expect: wide reference: far
// expect: wide ret: 4
// expect: 30,000 locals: 13
// expect: goto_w: 7
// expect: jsr_w: 3
// expect: a loop of 36,000 bytes: 60000
// expect: ldc_w: 40079805
// expect: deep stack: 600
// expect: 255 arguments: 32384
// expect: a field beyond 64 KB: 77
