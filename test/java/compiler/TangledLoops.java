// flags: -Xbatch -XX:CompileThreshold=100 --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package compiler;

import java.lang.reflect.Method;
import java.util.Random;
import support.Assembly;

/** Loops with several ways in, as Kotlin's coroutines have, give the same results once they are compiled. */
public class TangledLoops {
    static final int BLOCKS = 7;

    /** Local 0 chooses the first block, 1 is mixed by each, and 2 counts them down. */
    static String code(int[] jumps, boolean[] switches) {
        StringBuilder code = new StringBuilder("iload 0, tableswitch 1 b0");
        for (int block = 1; block < BLOCKS; block++) code.append(" b").append(block);
        for (int block = 0; block < BLOCKS; block++) {
            code.append("\nb" + block + ": iinc 2 -1, iload 2, iflt b" + BLOCKS);
            code.append(", iload 1, ldc 31, imul, ldc " + block + ", iadd, istore 1, iload 1, ldc 4, iand, ");
            code.append(switches[block] ? "lookupswitch b" + (block + 1) + " 0" : "ifeq").append(" b" + jumps[block]);
        }
        return code + "\nb" + BLOCKS + ": iload 1, ireturn";
    }

    static int expected(int[] jumps, int block, int value, int steps) {
        while (block < BLOCKS && --steps >= 0) {
            value = value * 31 + block;
            block = (value & 4) == 0 ? jumps[block] : block + 1;
        }
        return value;
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        int wrong = 0;
        for (int shape = 0; shape < 25; shape++) {
            int[] jumps = random.ints(BLOCKS, 0, BLOCKS).toArray();
            boolean[] switches = new boolean[BLOCKS];
            for (int block = 0; block < BLOCKS; block++) switches[block] = random.nextInt(4) == 0;
            Method method = Assembly.function(61, "(III)I", code(jumps, switches));
            for (int call = 0; call < 300; call++) {
                int first = call % BLOCKS, value = random.nextInt();
                wrong += method.invoke(null, first, value, 500).equals(expected(jumps, first, value, 500)) ? 0 : 1;
            }
        }
        System.out.println(wrong); // expect: 0
    }
}
