package support;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;

/**
 * Assembles classes that javac would never write. Its users need the flag
 * --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED.
 *
 * <p>Instructions are separated by commas or new lines, and may follow a label:
 *
 * <pre>
 * again: iload 0, ifeq done, iinc 0 -1, goto again
 * ldc 1, ldc 1L, ldc 1.5f, ldc 1.5d, ldc 'text, ldc Ljava/lang/String;
 * getfield Owner name I, invokestatic Owner name ()V, newarray int
 * catch FROM TO HANDLER java/lang/Error (or "any")
 * tableswitch LOW DEFAULT LABEL..., lookupswitch DEFAULT KEY LABEL...
 * </pre>
 */
public final class Assembly {
    private static final Map<String, Integer> CONSTANTS = new HashMap<>();

    public final String name;
    private final ClassWriter writer;
    private String superName;

    /** A class loader that defines assemblies on demand. */
    public static class Loader extends ClassLoader {
        private final Map<String, byte[]> files = new HashMap<>();

        public Loader(Assembly... classes) {
            for (Assembly assembly : classes) {
                files.put(assembly.name.replace('/', '.'), assembly.bytes());
            }
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] file = files.get(name);
            if (file == null) throw new ClassNotFoundException(name);
            return defineClass(name, file, 0, file.length);
        }
    }

    /** Starts a class from a header such as "public abstract Name", and its superclass and interfaces. */
    public Assembly(int version, String header, String... supertypes) {
        String[] words = header.split(" ");
        name = words[words.length - 1];
        superName = supertypes.length > 0 ? supertypes[0] : "java/lang/Object";
        boolean needsFrames = (version & 0xffff) > Opcodes.V1_6;
        writer = new ClassWriter(needsFrames ? ClassWriter.COMPUTE_FRAMES : ClassWriter.COMPUTE_MAXS) {
            @Override
            protected String getCommonSuperClass(String one, String other) {
                return "java/lang/Object";
            }
        };
        String[] interfaces = Arrays.stream(supertypes).skip(1).toArray(String[]::new);
        writer.visit(version, access(words, 1), name, null, superName, interfaces);
    }

    public Assembly(String header, String... supertypes) {
        this(61, header, supertypes);
    }

    /** Returns the method "run" of a new class that holds nothing else. */
    public static Method function(int version, String descriptor, String code) throws Exception {
        return new Assembly(version, "public Function").method("public static run " + descriptor, code).entry();
    }

    /** Adds a field from a header such as "static count I". */
    public Assembly field(String header) {
        return field(header, null);
    }

    public Assembly field(String header, Object constantValue) {
        String[] words = header.split(" ");
        writer.visitField(access(words, 2), words[words.length - 2], words[words.length - 1], null, constantValue);
        return this;
    }

    /** Adds a public constructor that only calls the superclass's. */
    public Assembly constructor() {
        return method("public <init> ()V", "aload 0, invokespecial " + superName + " <init> ()V, return");
    }

    /** Adds a method from a header such as "public static run ()I"; an abstract one has empty code. */
    public Assembly method(String header, String code) {
        return method(header, code.isEmpty() ? null : visitor -> assemble(visitor, code));
    }

    public Assembly method(String header, Consumer<MethodVisitor> body) {
        String[] words = header.split(" ");
        MethodVisitor visitor =
            writer.visitMethod(access(words, 2), words[words.length - 2], words[words.length - 1], null, null);
        if (body != null) {
            visitor.visitCode();
            body.accept(visitor);
            visitor.visitMaxs(0, 0);
        }
        return this;
    }

    public byte[] bytes() {
        return writer.toByteArray();
    }

    /** Loads this class in a new loader that also knows the others, and returns its method "run". */
    public Method entry(Assembly... others) throws Exception {
        Assembly[] all = Arrays.copyOf(others, others.length + 1);
        all[others.length] = this;
        for (Method method : new Loader(all).loadClass(name.replace('/', '.')).getDeclaredMethods()) {
            if (method.getName().equals("run")) return method;
        }
        throw new NoSuchMethodException("run");
    }

    public static void assemble(MethodVisitor visitor, String code) {
        Map<String, Label> labels = new HashMap<>();
        for (String line : code.replace('\n', ',').split(",")) {
            List<String> words = Arrays.asList(line.trim().split(" "));
            while (!words.isEmpty() && words.get(0).endsWith(":")) {
                visitor.visitLabel(label(labels, words.get(0).replace(":", "")));
                words = words.subList(1, words.size());
            }
            if (!words.isEmpty() && !words.get(0).isEmpty()) {
                instruction(visitor, labels, words.get(0), words.subList(1, words.size()));
            }
        }
    }

    private static void instruction(MethodVisitor visitor, Map<String, Label> labels, String mnemonic, List<String> operands) {
        String first = operands.isEmpty() ? null : operands.get(0);
        switch (mnemonic) {
            case "catch" -> visitor.visitTryCatchBlock(label(labels, first), label(labels, operands.get(1)),
                label(labels, operands.get(2)), operands.get(3).equals("any") ? null : operands.get(3));
            case "ldc" -> visitor.visitLdcInsn(literal(first));
            case "iinc" -> visitor.visitIincInsn(Integer.parseInt(first), Integer.parseInt(operands.get(1)));
            case "bipush", "sipush" -> visitor.visitIntInsn(constant(mnemonic), Integer.parseInt(first));
            case "newarray" -> visitor.visitIntInsn(Opcodes.NEWARRAY, constant("t_" + first));
            case "multianewarray" -> visitor.visitMultiANewArrayInsn(first, Integer.parseInt(operands.get(1)));
            case "new", "anewarray", "checkcast", "instanceof" -> visitor.visitTypeInsn(constant(mnemonic), first);
            case "getfield", "putfield", "getstatic", "putstatic" ->
                visitor.visitFieldInsn(constant(mnemonic), first, operands.get(1), operands.get(2));
            case "invokevirtual", "invokespecial", "invokestatic", "invokeinterface" ->
                visitor.visitMethodInsn(constant(mnemonic), first, operands.get(1), operands.get(2),
                    mnemonic.equals("invokeinterface") || operands.contains("interface"));
            case "tableswitch" -> {
                Label[] targets = operands.stream().skip(2).map(name -> label(labels, name)).toArray(Label[]::new);
                int low = Integer.parseInt(first);
                visitor.visitTableSwitchInsn(low, low + targets.length - 1, label(labels, operands.get(1)), targets);
            }
            case "lookupswitch" -> {
                int[] keys = new int[operands.size() / 2];
                Label[] targets = new Label[keys.length];
                for (int i = 0; i < keys.length; i++) {
                    keys[i] = Integer.parseInt(operands.get(1 + 2 * i));
                    targets[i] = label(labels, operands.get(2 + 2 * i));
                }
                visitor.visitLookupSwitchInsn(label(labels, first), keys, targets);
            }
            default -> {
                if (first == null) visitor.visitInsn(constant(mnemonic));
                else if (Character.isDigit(first.charAt(0))) visitor.visitVarInsn(constant(mnemonic), Integer.parseInt(first));
                else visitor.visitJumpInsn(constant(mnemonic), label(labels, first));
            }
        }
    }

    private static Label label(Map<String, Label> labels, String name) {
        return labels.computeIfAbsent(name, unused -> new Label());
    }

    private static Object literal(String text) {
        if (text.startsWith("'")) return text.substring(1);
        if (text.startsWith("L") || text.startsWith("[") || text.startsWith("(")) return Type.getType(text);
        String number = text.substring(0, text.length() - 1);
        if (text.endsWith("L")) return Long.valueOf(number);
        if (text.endsWith("f")) return Float.valueOf(number);
        if (text.endsWith("d")) return Double.valueOf(number);
        return Integer.valueOf(text);
    }

    /** Combines the modifiers that come before the last {@code trailing} words. */
    private static int access(String[] words, int trailing) {
        int flags = 0;
        for (int i = 0; i < words.length - trailing; i++) flags |= constant("acc_" + words[i]);
        return flags;
    }

    private static int constant(String name) {
        return CONSTANTS.computeIfAbsent(name, unused -> {
            try {
                return Opcodes.class.getField(name.toUpperCase(Locale.ROOT)).getInt(null);
            } catch (ReflectiveOperationException unknown) {
                throw new IllegalArgumentException(name, unknown);
            }
        });
    }
}
