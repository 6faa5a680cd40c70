// Code that no longer fits the classes it names fails when it runs, not before, and in the same way each time.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package linking;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import support.Assembly;
import support.Show;

public class LinkageErrors {
    static final String INTERFACE = "public interface abstract ", OBJECT = "java/lang/Object";
    static final Assembly[] CLASSES = {
        new Assembly("public p/Target").constructor().field("public own I").field("public static shared I")
            .field("private static secret I").field("static local I").field("protected static family I")
            .field("public static final fixed I").method("public instance ()V", "return").method("public static plain ()V", "return")
            .method("private static hidden ()V", "return").method("public static native unbound ()V", "")
            .method("public final last ()V", "return"),
        new Assembly("p/Hidden").constructor(),
        new Assembly("public final Final"),
        new Assembly("public abstract Abstract").constructor().method("public abstract work ()V", ""),
        new Assembly("public Unfinished", "Abstract").constructor(),
        new Assembly(INTERFACE + "Job").method("public abstract work ()V", ""),
        new Assembly(INTERFACE + "Left").method("public work ()V", "return"),
        new Assembly(INTERFACE + "Right").method("public work ()V", "return"),
        new Assembly("public Idle", OBJECT, "Job").constructor(),
        new Assembly("public Shy", OBJECT, "Job").constructor().method("work ()V", "return"),
        new Assembly("public Torn", OBJECT, "Left", "Right").constructor(),
        new Assembly("public Orphan", "Missing"),
        new Assembly("public ExtendsFinal", "Final"),
        new Assembly("public ExtendsInterface", "Job"),
        new Assembly("public ExtendsHidden", "p/Hidden"),
        new Assembly("public ImplementsClass", OBJECT, "Abstract"),
        new Assembly("public OverridesFinal", "p/Target").method("public last ()V", "return"),
        new Assembly("public Hen", "Egg"),
        new Assembly("public Egg", "Hen"),
    };

    static String create(String name) {
        return "new " + name + ", dup, invokespecial " + name + " <init> ()V, ";
    }

    static String failure(Method method) throws Exception {
        try {
            method.invoke(null, true);
            return "nothing thrown";
        } catch (InvocationTargetException wrapper) {
            return wrapper.getCause().getClass().getSimpleName();
        }
    }

    static void show(String label, String code) throws Exception {
        Method method = new Assembly("public User")
            .method("public static run (Z)V", "iload 0, ifeq skip, " + code + ", return, skip: return").entry(CLASSES);
        for (int i = 0; i < Show.HOT_RUNS; i++) method.invoke(null, false);
        String first = failure(method), second = failure(method);
        Show.value(label, second.equals(first) ? first : first + ", then " + second);
    }

    public static void main(String[] args) throws Exception {
        for (String code : new String[] {"new Missing", "ldc LMissing;", "iconst_0, anewarray Missing", "ldc 'x, instanceof Missing",
                 "aconst_null, checkcast Missing", "getstatic Missing field I", "new Abstract", "new Job", "new p/Hidden",
                 "ldc [Lp/Hidden;", "getstatic p/Target absent I", "getstatic p/Target shared J", "getstatic p/Target own I",
                 "aconst_null, getfield p/Target shared I", "aconst_null, getfield p/Target absent I", "getstatic p/Target secret I",
                 "getstatic p/Target local I", "getstatic p/Target family I", "iconst_0, putstatic p/Target fixed I",
                 "invokestatic p/Target absent ()V", "invokestatic p/Target instance ()V", "invokestatic p/Target hidden ()V",
                 "invokestatic p/Target unbound ()V",
                 "aconst_null, invokevirtual Job work ()V", "aconst_null, invokeinterface Abstract work ()V",
                 "ldc 'x, invokeinterface Job work ()V", "new Orphan", "new ExtendsFinal", "new ExtendsInterface",
                 "new ExtendsHidden", "new ImplementsClass", "new OverridesFinal", "new Hen"}) {
            show(code, code);
        }
        show("a static method through an instance", create("p/Target") + "invokevirtual p/Target plain ()V");
        show("an absent constructor", "new Final, invokespecial Final <init> ()V");
        show("an abstract method", create("Unfinished") + "invokevirtual Abstract work ()V");
        show("an unimplemented interface method", create("Idle") + "invokeinterface Job work ()V");
        show("the same through the class", create("Idle") + "invokevirtual Idle work ()V");
        show("an implementation that is not public", create("Shy") + "invokeinterface Job work ()V");
        show("conflicting defaults", create("Torn") + "invokevirtual Torn work ()V");
    }
}

// expect: new Missing: NoClassDefFoundError
// expect: ldc LMissing;: NoClassDefFoundError
// expect: iconst_0, anewarray Missing: NoClassDefFoundError
// expect: ldc 'x, instanceof Missing: NoClassDefFoundError
// expect: aconst_null, checkcast Missing: nothing thrown
// expect: getstatic Missing field I: NoClassDefFoundError
// expect: new Abstract: InstantiationError
// expect: new Job: InstantiationError
// expect: new p/Hidden: IllegalAccessError
// expect: ldc [Lp/Hidden;: IllegalAccessError
// expect: getstatic p/Target absent I: NoSuchFieldError
// expect: getstatic p/Target shared J: NoSuchFieldError
// expect: getstatic p/Target own I: IncompatibleClassChangeError
// expect: aconst_null, getfield p/Target shared I: IncompatibleClassChangeError
// expect: aconst_null, getfield p/Target absent I: NoSuchFieldError
// expect: getstatic p/Target secret I: IllegalAccessError
// expect: getstatic p/Target local I: IllegalAccessError
// expect: getstatic p/Target family I: IllegalAccessError
// expect: iconst_0, putstatic p/Target fixed I: IllegalAccessError
// expect: invokestatic p/Target absent ()V: NoSuchMethodError
// expect: invokestatic p/Target instance ()V: IncompatibleClassChangeError
// expect: invokestatic p/Target hidden ()V: IllegalAccessError
// expect: invokestatic p/Target unbound ()V: UnsatisfiedLinkError
// expect: aconst_null, invokevirtual Job work ()V: IncompatibleClassChangeError
// expect: aconst_null, invokeinterface Abstract work ()V: IncompatibleClassChangeError
// expect: ldc 'x, invokeinterface Job work ()V: IncompatibleClassChangeError
// expect: new Orphan: NoClassDefFoundError
// expect: new ExtendsFinal: IncompatibleClassChangeError
// expect: new ExtendsInterface: IncompatibleClassChangeError
// expect: new ExtendsHidden: IllegalAccessError
// expect: new ImplementsClass: IncompatibleClassChangeError
// expect: new OverridesFinal: IncompatibleClassChangeError
// expect: new Hen: ClassCircularityError
// expect: a static method through an instance: IncompatibleClassChangeError
// expect: an absent constructor: NoSuchMethodError
// expect: an abstract method: AbstractMethodError
// expect: an unimplemented interface method: AbstractMethodError
// expect: the same through the class: AbstractMethodError
// expect: an implementation that is not public: IllegalAccessError
// expect: conflicting defaults: IncompatibleClassChangeError
