// jsr and ret, as compilers before Java 6 wrote finally blocks.
// size: small
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.reflect.Method;
import support.Assembly;
import support.Show;

public class Subroutines {
    static final String GC = "invokestatic java/lang/System gc ()V";

    static void show(String label, String code) throws Exception {
        Method method = Assembly.function(49, "(I)I", code);
        Show.hot(label, () -> new Object[] {method.invoke(null, 0), method.invoke(null, 5)});
    }

    public static void main(String[] args) throws Exception {
        show("two callers", "jsr add, jsr add, iload 0, ireturn, add: astore 1, iinc 0 10, ret 1");
        show("nested", """
            jsr outer, jsr outer, iload 0, ireturn
            outer: astore 1, jsr inner, iinc 0 1, jsr inner, ret 1
            inner: astore 2, iload 0, iconst_3, imul, istore 0, ret 2""");
        show("finally", """
            catch try end handler any, iconst_0, istore 1
            try: bipush 100, iload 0, idiv, istore 1, end: jsr finally, iload 1, ireturn
            handler: astore 2, jsr finally, iload 1, ineg, ireturn
            finally: astore 3, iinc 1 1, ret 3""");
        show("never returns", "jsr away, iconst_0, ireturn, away: pop, iload 0, ireturn");
        show("leaves by a jump", """
            top: jsr step, goto top, done: iload 0, ireturn
            step: astore 1, iinc 0 3, iload 0, bipush 20, if_icmpgt done, ret 1""");
        show("operands wait below", "iload 0, jsr bump, iload 0, imul, ireturn, bump: astore 1, iconst_2, iadd, iinc 0 1, ret 1");
        show("address is shuffled", "iload 0, jsr swapped, ireturn, swapped: swap, ineg, swap, dup, pop, astore 1, ret 1");
        show("handler inside", """
            catch try end handler java/lang/ArithmeticException, jsr guarded, jsr guarded, iload 0, ireturn
            guarded: astore 1, try: bipush 50, iload 0, idiv, istore 0, end: ret 1
            handler: pop, iconst_2, istore 0, goto end""");

        // Slot 1 holds an int for one caller and a reference for the other while the subroutine collects.
        Method mixed = Assembly.function(49, "(I)Ljava/lang/Object;", """
            iload 0, ifeq object
            ldc 123456789, istore 1, jsr collect, iload 1, invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer;, areturn
            object: iconst_2, newarray int, astore 1, jsr collect, aload 1, areturn
            collect: astore 2,\s""" + GC + ", ret 2");
        Show.once("a slot of two types", () -> new Object[] {mixed.invoke(null, 0), mixed.invoke(null, 1)});
    }
}

// expect: two callers: [20, 25]
// expect: nested: [30, 435]
// expect: finally: [-1, 21]
// expect: never returns: [0, 5]
// expect: leaves by a jump: [21, 23]
// expect: operands wait below: [2, 42]
// expect: address is shuffled: [0, -5]
// expect: handler inside: [25, 5]
// expect: a slot of two types: [[0, 0], 123456789]
