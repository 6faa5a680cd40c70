// Call sites of the library's bootstrap methods that javac never writes: they work or fail as the library says.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package invoke;

import java.io.Serializable;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.StringConcatFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.function.Function;
import java.util.function.Supplier;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;
import support.Assembly;
import support.Show;

public class UnusualSites {
    static final String OBJECT = "Ljava/lang/Object;", STRING = "Ljava/lang/String;";
    static final String FUNCTION = "()Ljava/util/function/Function;";

    public interface Storable extends Supplier<Object>, Serializable {}

    static Handle bootstrap(Class<?> holder, String name) {
        for (Method method : holder.getMethods()) {
            if (method.getName().equals(name)) {
                return new Handle(Opcodes.H_INVOKESTATIC, Type.getInternalName(holder), name, Type.getMethodDescriptor(method), false);
            }
        }
        throw new AssertionError(name);
    }

    /** Runs a site whose arguments `prelude` pushes. A failure gives the classes of the error and its cause. */
    static Object run(String prelude, String name, String descriptor, Handle bootstrap, Object... arguments) throws Exception {
        try {
            return new Assembly("public Site").method("public static run ()" + OBJECT, code -> {
                Assembly.assemble(code, prelude);
                code.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
                code.visitInsn(Opcodes.ARETURN);
            }).entry().invoke(null);
        } catch (InvocationTargetException wrapper) {
            Throwable error = wrapper.getCause();
            boolean wraps = error instanceof BootstrapMethodError;
            return (wraps ? error.getCause() : error).getClass().getSimpleName();
        }
    }

    static Object concat(String descriptor, Object... arguments) throws Exception {
        return run("ldc 1", "concat", descriptor, bootstrap(StringConcatFactory.class, "makeConcatWithConstants"), arguments);
    }

    static Object lambda(String factory, String name, String erased, Handle target, String dynamic) throws Exception {
        return run("nop", name, factory, bootstrap(LambdaMetafactory.class, "metafactory"), Type.getType(erased), target, Type.getType(dynamic));
    }

    @SuppressWarnings("unchecked")
    static Object apply(Handle target, String dynamic, Object argument) throws Exception {
        Object made = lambda(FUNCTION, "apply", "(" + OBJECT + ")" + OBJECT, target, dynamic);
        return made instanceof Function ? ((Function<Object, Object>) made).apply(argument) : made;
    }

    static Handle method(int kind, String holder, String name, String descriptor) {
        return new Handle(kind, holder, name, descriptor, false);
    }

    public static void main(String[] args) throws Throwable {
        Show.value("numeric constant", concat("(I)" + STRING, "\2:\1", 2.5));
        // expect: numeric constant: 2.5:1
        Show.value("Object result", concat("(I)" + OBJECT, "<\1>"));
        // expect 17-21: Object result: <1>
        // expect 25: Object result: StringConcatException
        Show.value("too few tags", concat("(I)" + STRING, "none"));
        // expect: too few tags: StringConcatException
        Show.value("too many tags", concat("(I)" + STRING, "\1\1"));
        // expect: too many tags: StringConcatException
        Show.value("missing constant", concat("(I)" + STRING, "\1\2"));
        // expect: missing constant: StringConcatException
        Show.value("spare constant", concat("(I)" + STRING, "\1", "spare"));
        // expect: spare constant: StringConcatException
        Show.value("no recipe", concat("(I)" + STRING));
        // expect: no recipe: WrongMethodTypeException

        Handle parse = method(Opcodes.H_INVOKESTATIC, "java/lang/Integer", "parseInt", "(" + STRING + ")I");
        String fromString = "(" + STRING + ")" + OBJECT;
        Show.value("valid", apply(parse, fromString, "12"));
        // expect: valid: 12
        Show.value("argument type", apply(parse, "(" + OBJECT + ")" + OBJECT, "12"));
        // expect: argument type: LambdaConversionException
        Show.value("result type", apply(parse, "(" + STRING + ")" + STRING, "12"));
        // expect: result type: LambdaConversionException
        Show.value("arity", apply(parse, "()" + OBJECT, "12"));
        // expect: arity: LambdaConversionException
        Show.value("not an interface", lambda("()" + STRING, "apply", fromString, parse, fromString));
        // expect: not an interface: LambdaConversionException
        Show.value("wrong receiver", apply(method(Opcodes.H_INVOKEVIRTUAL, "java/lang/Thread", "getName", "()" + STRING), fromString, ""));
        // expect: wrong receiver: LambdaConversionException
        Show.value("field", apply(method(Opcodes.H_GETFIELD, "java/io/StreamTokenizer", "sval", STRING), fromString, ""));
        // expect: field: LambdaConversionException
        Show.value("missing", apply(method(Opcodes.H_INVOKESTATIC, "java/lang/Integer", "absent", fromString), fromString, ""));
        // expect: missing: NoSuchMethodError
        Show.value("private", apply(method(Opcodes.H_INVOKEVIRTUAL, "java/lang/String", "coder", "()B"), fromString, ""));
        // expect: private: IllegalAccessError
        Show.value("wrong kind", apply(method(Opcodes.H_INVOKESTATIC, "java/lang/String", "trim", "()" + STRING), fromString, ""));
        // expect: wrong kind: IncompatibleClassChangeError

        Handle now = method(Opcodes.H_INVOKESTATIC, "java/lang/System", "lineSeparator", "()" + STRING);
        Object storable = lambda("()Linvoke/UnusualSites$Storable;", "get", "()" + OBJECT, now, "()" + OBJECT);
        Show.once("serializable by accident", () -> {
            new java.io.ObjectOutputStream(java.io.OutputStream.nullOutputStream()).writeObject(storable);
            return "written";
        });
        // expect: serializable by accident: NotSerializableException: Non-serializable lambda
    }
}
