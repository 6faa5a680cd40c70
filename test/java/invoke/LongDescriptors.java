// A constant may be a descriptor with more parameters than any method has. Each use of one fails cleanly.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package invoke;

import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;
import support.Assembly;
import support.Show;

public class LongDescriptors {
    static final String LONG = "(" + "I".repeat(2000) + ")Ljava/lang/Object;";
    static final Handle METAFACTORY = new Handle(Opcodes.H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory", "metafactory",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;"
                    + "Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;", false);
    static final Handle TARGET = new Handle(Opcodes.H_INVOKESTATIC, "java/lang/System", "lineSeparator", "()Ljava/lang/String;", false);

    static void attempt(String label, Consumer<MethodVisitor> use) throws Exception {
        try {
            Show.value(label, new Assembly("public User").method("public static run ()Ljava/lang/Object;", code -> {
                use.accept(code);
                code.visitInsn(Opcodes.ARETURN);
            }).entry().invoke(null));
        } catch (InvocationTargetException wrapper) {
            Show.value(label, wrapper.getCause().getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws Exception {
        attempt("method type", code -> code.visitLdcInsn(Type.getType(LONG)));
        // expect: method type: IllegalArgumentException
        attempt("method handle", code -> code.visitLdcInsn(
                new Handle(Opcodes.H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", LONG, false)));
        // expect: method handle: IllegalArgumentException
        attempt("lambda's method", code -> code.visitInvokeDynamicInsn("get", "()Ljava/util/function/Supplier;", METAFACTORY,
                Type.getType(LONG), TARGET, Type.getType(LONG)));
        // expect: lambda's method: BootstrapMethodError
    }
}
