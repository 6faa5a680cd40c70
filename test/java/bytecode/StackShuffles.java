// Every form of pop, dup and swap, and values that wait on the operand stack while their source changes.
// size: small
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.reflect.Method;
import java.util.Map;
import support.Assembly;
import support.Show;

public class StackShuffles {
    /** The arguments are ints in slots 0 and 1, longs in 2 and 4, a double in 6 and a String in 8. */
    static final String DESCRIPTOR = "(IIJJDLjava/lang/String;)Ljava/lang/Object;";
    static final Map<Character, String> BOX = Map.of(
        'I', "invokestatic java/lang/Integer valueOf (I)Ljava/lang/Integer;",
        'J', "invokestatic java/lang/Long valueOf (J)Ljava/lang/Long;",
        'D', "invokestatic java/lang/Double valueOf (D)Ljava/lang/Double;",
        'A', "nop");

    /** Shows the stack that the code leaves, whose types are listed from the bottom up. */
    static void show(String code, String types) throws Exception {
        StringBuilder collect = new StringBuilder(", bipush " + types.length() + ", anewarray java/lang/Object, astore 9");
        for (int i = types.length() - 1; i >= 0; i--) {
            collect.append(", " + BOX.get(types.charAt(i)) + ", aload 9, swap, bipush " + i + ", swap, aastore");
        }
        Method method = Assembly.function(61, DESCRIPTOR, code + collect + ", aload 9, areturn");
        Show.hot(code, () -> method.invoke(null, 1, 2, 30L, 40L, 0.5, "s"));
    }

    public static void main(String[] args) throws Exception {
        show("iload 0, aload 8, pop", "I");
        show("iload 0, iload 1, aload 8, pop2", "I");
        show("aload 8, lload 2, pop2", "A");
        show("iload 0, aload 8, swap", "AI");
        show("aload 8, dup", "AA");
        show("iload 0, aload 8, dup_x1", "AIA");
        show("iload 0, iload 1, aload 8, dup_x2", "AIIA");
        show("lload 2, aload 8, dup_x2", "AJA");
        show("iload 0, aload 8, dup2", "IAIA");
        show("dload 6, dup2", "DD");
        show("iload 0, iload 1, aload 8, dup2_x1", "IAIIA");
        show("aload 8, lload 2, dup2_x1", "JAJ");
        show("iload 0, iload 1, iconst_5, aload 8, dup2_x2", "IAIIIA");
        show("iload 0, aload 8, lload 2, dup2_x2", "JIAJ");
        show("dload 6, iload 0, aload 8, dup2_x2", "IADIA");
        show("lload 2, dload 6, dup2_x2", "DJD");

        show("iload 0, ineg, iload 1, ineg, swap, dup_x1, isub", "II");
        show("lload 2, lneg, lload 4, lneg, dup2_x2, lsub", "JJ");
        show("iload 0, iinc 0 5, iload 0", "II");
        show("iload 0, iload 1, istore 0, istore 1, iload 0, iload 1", "II");
        show("iload 0, iload 0, iload 1, iadd, dup, istore 0, iload 0", "III");
        show("lload 2, iconst_3, istore 3", "J");
        show("iload 1, lload 4, lstore 0, lload 0", "IJ");
        show("aload 8, iconst_4, istore 8, iload 8", "AI");
        show("iload 0, iload 1, ifeq on, iinc 0 7, on: iload 0", "II");
        show("iload 0, top: iload 1, iadd, iinc 1 -1, iload 1, ifgt top", "I");
        show("iload 0, iload 1, top: swap, iinc 0 1, iload 0, iconst_4, if_icmplt top", "II");
    }
}

// expect: iload 0, aload 8, pop: [1]
// expect: iload 0, iload 1, aload 8, pop2: [1]
// expect: aload 8, lload 2, pop2: [s]
// expect: iload 0, aload 8, swap: [s, 1]
// expect: aload 8, dup: [s, s]
// expect: iload 0, aload 8, dup_x1: [s, 1, s]
// expect: iload 0, iload 1, aload 8, dup_x2: [s, 1, 2, s]
// expect: lload 2, aload 8, dup_x2: [s, 30, s]
// expect: iload 0, aload 8, dup2: [1, s, 1, s]
// expect: dload 6, dup2: [0.5, 0.5]
// expect: iload 0, iload 1, aload 8, dup2_x1: [2, s, 1, 2, s]
// expect: aload 8, lload 2, dup2_x1: [30, s, 30]
// expect: iload 0, iload 1, iconst_5, aload 8, dup2_x2: [5, s, 1, 2, 5, s]
// expect: iload 0, aload 8, lload 2, dup2_x2: [30, 1, s, 30]
// expect: dload 6, iload 0, aload 8, dup2_x2: [1, s, 0.5, 1, s]
// expect: lload 2, dload 6, dup2_x2: [0.5, 30, 0.5]
// expect: iload 0, ineg, iload 1, ineg, swap, dup_x1, isub: [-1, -1]
// expect: lload 2, lneg, lload 4, lneg, dup2_x2, lsub: [-40, 10]
// expect: iload 0, iinc 0 5, iload 0: [1, 6]
// expect: iload 0, iload 1, istore 0, istore 1, iload 0, iload 1: [2, 1]
// expect: iload 0, iload 0, iload 1, iadd, dup, istore 0, iload 0: [1, 3, 3]
// expect: lload 2, iconst_3, istore 3: [30]
// expect: iload 1, lload 4, lstore 0, lload 0: [2, 40]
// expect: aload 8, iconst_4, istore 8, iload 8: [s, 4]
// expect: iload 0, iload 1, ifeq on, iinc 0 7, on: iload 0: [1, 8]
// expect: iload 0, top: iload 1, iadd, iinc 1 -1, iload 1, ifgt top: [4]
// expect: iload 0, iload 1, top: swap, iinc 0 1, iload 0, iconst_4, if_icmplt top: [2, 1]
