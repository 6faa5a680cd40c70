// ldc of every kind of constant, dynamic constants, and invokedynamic with our own bootstrap methods.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.internal.org.objectweb.asm.ConstantDynamic;
import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Opcodes;
import jdk.internal.org.objectweb.asm.Type;
import support.Assembly;
import support.Show;

public class DynamicConstants {
    static final String OBJECT = "Ljava/lang/Object;";
    static final List<MutableCallSite> SITES = new ArrayList<>();
    static int bootstraps;

    public static Object constant(Lookup caller, String name, Class<?> type, Object... arguments) {
        bootstraps++;
        return switch (name) {
            case "first" -> arguments[0];
            case "list" -> Arrays.asList(arguments).toString();
            case "null" -> null;
            case "error" -> throw new NoSuchFieldError("from the bootstrap method");
            default -> throw new IllegalStateException(name);
        };
    }

    public static CallSite site(Lookup caller, String name, MethodType type) {
        SITES.add(new MutableCallSite(MethodHandles.constant(int.class, SITES.size() + 1)));
        return SITES.get(SITES.size() - 1);
    }

    static Handle bootstrap(String name) {
        Method method = Arrays.stream(DynamicConstants.class.getMethods()).filter(m -> m.getName().equals(name)).findAny().get();
        return new Handle(Opcodes.H_INVOKESTATIC, "bytecode/DynamicConstants", name, Type.getMethodDescriptor(method), false);
    }

    static ConstantDynamic dynamic(String name, String type, Object... arguments) {
        return new ConstantDynamic(name, type, bootstrap("constant"), arguments);
    }

    static Method loader(String type, Object constant) throws Exception {
        return new Assembly("public Constant").method("public static run ()" + type, code -> {
            code.visitLdcInsn(constant);
            code.visitInsn(Type.getType(type).getOpcode(Opcodes.IRETURN));
        }).entry();
    }

    static void show(String label, String type, Object constant) throws Exception {
        Method method = loader(type, constant);
        Show.hot(label, () -> method.invoke(null));
    }

    public static void main(String[] args) throws Throwable {
        show("class", OBJECT, Type.getType("[[Ljava/lang/String;"));
        show("method type", OBJECT, Type.getType("(I[J)Ljava/util/List;"));
        Show.value("literals are interned", loader(OBJECT, "nul\0 \u00e9 \ud83d\ude00").invoke(null) == "nul\0 \u00e9 \ud83d\ude00");
        Handle max = new Handle(Opcodes.H_GETSTATIC, "java/lang/Byte", "MAX_VALUE", "B", false);
        Show.value("method handle", ((MethodHandle) loader(OBJECT, max).invoke(null)).invoke());

        show("int", "I", dynamic("first", "I", -7));
        show("long", "J", dynamic("first", "J", 1L << 40));
        show("float", "F", dynamic("first", "F", 1.5f));
        show("double", "D", dynamic("first", "D", 3));
        show("null", OBJECT, dynamic("null", OBJECT));
        show("nested", OBJECT, dynamic("list", OBJECT, dynamic("first", "J", 2L), dynamic("null", OBJECT), "text", 2.5, max));
        Show.value("bootstraps", bootstraps);

        for (ConstantDynamic bad : List.of(dynamic("broken", "I"), dynamic("error", "I"), dynamic("first", "I", "text"))) {
            Method method = loader("I", bad);
            bootstraps = 0;
            Show.thrown(bad.getName(), () -> method.invoke(null));
            Show.thrown(bad.getName() + " again", () -> method.invoke(null));
            Show.value("bootstraps", bootstraps);
        }

        // Two instructions share one constant-pool entry, yet each is its own call site.
        Method sites = new Assembly("public Sites").method("public static run ()I", code -> {
            code.visitInvokeDynamicInsn("site", "()I", bootstrap("site"));
            Assembly.assemble(code, "bipush 10, imul");
            code.visitInvokeDynamicInsn("site", "()I", bootstrap("site"));
            Assembly.assemble(code, "iadd, ireturn");
        }).entry();
        Show.hot("two call sites", () -> sites.invoke(null));
        SITES.get(0).setTarget(MethodHandles.constant(int.class, 9));
        Show.hot("retargeted", () -> sites.invoke(null));

        Method mistyped = new Assembly("public Mistyped").method("public static run ()J", code -> {
            code.visitInvokeDynamicInsn("site", "()J", bootstrap("site"));
            code.visitInsn(Opcodes.LRETURN);
        }).entry();
        Show.thrown("a call site of the wrong type", () -> mistyped.invoke(null));
        Show.thrown("again", () -> mistyped.invoke(null));
        Show.value("call sites", SITES.size());
    }
}

// expect: class: class [[Ljava.lang.String;
// expect: method type: (int,long[])List
// expect: literals are interned: true
// expect: method handle: 127
// expect: int: -7
// expect: long: 1099511627776
// expect: float: 1.5
// expect: double: 3.0
// expect: null: null
// expect: nested: [2, null, text, 2.5, MethodHandle()byte]
// expect: bootstraps: 8
// expect: broken: BootstrapMethodError
// expect: broken again: BootstrapMethodError
// expect: bootstraps: 1
// expect: error: NoSuchFieldError
// expect: error again: NoSuchFieldError
// expect: bootstraps: 1
// expect: first: BootstrapMethodError
// expect: first again: BootstrapMethodError
// expect: bootstraps: 1
// expect: two call sites: 12
// expect: retargeted: 92
// expect: a call site of the wrong type: BootstrapMethodError
// expect: again: BootstrapMethodError
// expect: call sites: 3
