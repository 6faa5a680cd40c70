package verifier.tools;

import java.util.Random;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Assembly;

/** Writes random methods with jsr and ret, in the shapes of old compilers' finally blocks. Many are ill typed. */
final class Subroutines {
    private static final int VALUE_LOCALS = 5;
    private static final int MOST_DEPTH = 3;
    private static final String[] VALUES = {
        "iconst_1, istore", "lconst_1, lstore", "fconst_1, fstore", "aconst_null, astore", "ldc 'text, astore",
        "iconst_1, newarray int, astore", "iconst_1, anewarray java/lang/String, astore",
        "new java/util/ArrayList, dup, invokespecial java/util/ArrayList <init> ()V, astore",
        "new java/util/LinkedList, dup, invokespecial java/util/LinkedList <init> ()V, astore",
    };
    private static final String[] USES = {
        "iload %d, pop", "lload %d, pop2", "fload %d, pop", "aload %d, pop",
        "aload %d, invokevirtual java/lang/String length ()I, pop", "aload %d, arraylength, pop",
        "aload %d, iconst_0, aaload, pop", "aload %d, invokevirtual java/util/AbstractList clear ()V",
        "aload %d, invokeinterface java/util/List clear ()V",
    };

    private final Random random;
    private final StringBuilder handlers = new StringBuilder(), code = new StringBuilder();
    private final int[] lastStored = new int[VALUE_LOCALS];
    private int labels;

    private Subroutines(Random random) {
        this.random = random;
    }

    static byte[] generate(Random random) {
        Subroutines writer = new Subroutines(random);
        for (int local = 1; local < VALUE_LOCALS; local++) writer.add("iconst_0, istore %d", local);
        writer.block(0);
        writer.add("return");

        ClassWriter file = new ClassWriter(0);
        file.visit(Opcodes.V1_5, Opcodes.ACC_PUBLIC, "Old", null, "java/lang/Object", null);
        MethodVisitor method = file.visitMethod(Opcodes.ACC_STATIC, "run", "(I)V", null, null);
        Assembly.assemble(method, writer.handlers.toString() + writer.code);
        method.visitMaxs(3, VALUE_LOCALS + 1 + 2 * MOST_DEPTH);
        return file.toByteArray();
    }

    private void add(String format, Object... arguments) {
        code.append(String.format(format, arguments)).append('\n');
    }

    private void block(int depth) {
        for (int count = 1 + random.nextInt(3); count > 0; count--) statement(depth);
    }

    private void statement(int depth) {
        int local = 1 + random.nextInt(VALUE_LOCALS - 1), label = labels++;
        switch (random.nextInt(depth < MOST_DEPTH ? 6 : 2)) {
            case 0 -> add("%s %d", VALUES[lastStored[local] = random.nextInt(VALUES.length)], local);
            case 1 -> add(USES[lastStored[local]], local);
            case 2 -> {
                add("iload 0, ifeq skip%d", label);
                block(depth + 1);
                add("skip%d: nop", label);
            }
            case 3 -> {
                add("loop%d: nop", label);
                block(depth + 1);
                add("iload 0, ifne loop%d", label);
            }
            default -> tryFinally(depth, label);
        }
    }

    private void tryFinally(int depth, int label) {
        int exception = VALUE_LOCALS + 1 + 2 * depth, address = exception + 1;
        add("try%d: nop", label);
        block(depth + 1);
        add("end%d: jsr finally%<d, goto after%<d", label);
        add("caught%1$d: astore %2$d, jsr finally%1$d, aload %2$d, athrow", label, exception);
        add("finally%d: astore %d", label, address);
        block(depth + 1);
        add("ret %d, after%d: nop", address, label);
        handlers.append(String.format("catch try%d end%<d caught%<d any\n", label));
    }
}
