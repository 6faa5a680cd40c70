// Each rule of the verifier, under type inference (version 49) and under type checking (version 61).
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package verifier;

import support.Assembly;

public class Refusals {
    static final String NEW_OBJECT = "new java/lang/Object";
    static final String INIT_OBJECT = "invokespecial java/lang/Object <init> ()V";
    static final String LIST = "java/util/AbstractList";

    static String verdict(int version, String superName, String header, String code) throws Exception {
        Assembly subject = new Assembly(version, "public abstract Subject", superName).field("own I").method(header, code);
        try {
            new Assembly.Loader(subject).loadClass("Subject").getFields();
            return "passes";
        } catch (LinkageError refusal) {
            return refusal.getClass().getSimpleName();
        }
    }

    static void both(String label, String superName, String header, String code) throws Exception {
        System.out.println(label + ": " + verdict(49, superName, header, code) + ", " + verdict(61, superName, header, code));
    }

    static void both(String label, String header, String code) throws Exception {
        both(label, "java/lang/Object", header, code);
    }

    static void old(String label, String code) throws Exception {
        System.out.println(label + ": " + verdict(49, "java/lang/Object", "static run (I)V", code));
    }

    static void assignment(String from, String to) throws Exception {
        both(from + " to " + to, "static run (" + from + ")" + to, "aload 0, areturn");
    }

    static void assignments() throws Exception {
        assignment("Ljava/lang/Integer;", "Ljava/lang/Number;");
        assignment("Ljava/lang/Number;", "Ljava/lang/Integer;");
        assignment("LMissing;", "Ljava/lang/Runnable;");
        assignment("LMissing;", "Ljava/lang/Object;");
        assignment("LMissing;", "Ljava/lang/Number;");
        assignment("Ljava/lang/String;", "LMissing;");
        assignment("[[I", "[Ljava/lang/Cloneable;");
        assignment("[I", "Ljava/lang/Runnable;");
        assignment("[Ljava/lang/String;", "Ljava/lang/Runnable;");
        assignment("[I", "[Ljava/lang/Object;");
        assignment("[Z", "[B");
    }

    static void construction() throws Exception {
        both("used before its constructor", "static run ()Ljava/lang/Object;", NEW_OBJECT + ", areturn");
        both("locked before its constructor", "static run ()V", NEW_OBJECT + ", monitorenter, return");
        both("constructed twice", "static run ()V", NEW_OBJECT + ", dup, " + INIT_OBJECT + ", " + INIT_OBJECT + ", return");
        both("another class's constructor", "static run ()V", "new java/lang/String, " + INIT_OBJECT + ", return");
        both("no super()", "<init> ()V", "return");
        both("a grandparent's constructor", LIST, "<init> ()V", "aload 0, " + INIT_OBJECT + ", return");
        both("own field before super()", "<init> ()V", "aload 0, iconst_1, putfield Subject own I, aload 0, " + INIT_OBJECT + ", return");
        both("read before super()", "<init> ()V", "aload 0, getfield Subject own I, pop, aload 0, " + INIT_OBJECT + ", return");
        both("a failed super() is caught", "<init> ()V",
            "catch try end caught any, try: aload 0, " + INIT_OBJECT + ", end: return, caught: pop, return");
    }

    static void protection() throws Exception {
        String read = "aload 0, getfield " + LIST + " modCount I, ireturn";
        String clone = "aload 0, invokevirtual java/lang/Object clone ()Ljava/lang/Object;, areturn";
        both("protected field of our own", LIST, "static run (LSubject;)I", read);
        both("protected field of another list", LIST, "static run (Ljava/util/ArrayList;)I", read);
        both("clone of any object", "static run (Ljava/lang/Object;)Ljava/lang/Object;", clone);
        both("clone of an array", "static run ([I)Ljava/lang/Object;", clone);
        both("protected constructor", LIST, "static run ()V", "new " + LIST + ", invokespecial " + LIST + " <init> ()V, return");
        both("invokespecial of a stranger", "run ()I", "aload 0, invokespecial java/lang/String length ()I, ireturn");
    }

    static void slots() throws Exception {
        both("half a long is popped", "static run ()V", "lconst_0, pop, pop, return");
        both("half a long is overwritten", "static run (J)J", "iconst_0, istore 1, lload 0, lreturn");
        both("a long is split by dup_x1", "static run ()V", "lconst_0, iconst_0, dup_x1, return");
        both("a float is thrown", "static run ()V", "fconst_0, athrow");
        both("a String is caught", "static run ()V", "catch try end end java/lang/String, try: return, end: return");
    }

    static void subroutines() throws Exception {
        old("a local survives a subroutine", "jsr sub, fconst_0, fstore 0, jsr sub, fload 0, pop, return, sub: astore 1, ret 1");
        old("a subroutine changes a local", "jsr sub, iload 0, pop, return, sub: astore 1, fconst_0, fstore 0, ret 1");
        old("recursion", "jsr sub, return, sub: astore 1, jsr sub, ret 1");
        old("ret after returning", "jsr sub, ret 1, sub: astore 1, ret 1");
        old("two rets", "jsr sub, return, sub: astore 1, iload 0, ifeq other, ret 1, other: ret 1");
        old("an address is loaded", "jsr sub, return, sub: astore 1, aload 1, pop, ret 1");
        old("ret of an int", "ret 0");
        old("stacks of two heights meet", "iload 0, ifeq join, iconst_0, join: return");
        old("unreachable code is ill typed", "return, iadd, areturn");
        System.out.println("version 50 falls back on inference: "
            + verdict(50, "java/lang/Object", "static run ()V", "jsr sub, return, sub: astore 0, ret 0"));
    }

    public static void main(String[] args) throws Exception {
        assignments();
        construction();
        protection();
        slots();
        subroutines();
    }
}

// expect: Ljava/lang/Integer; to Ljava/lang/Number;: passes, passes
// expect: Ljava/lang/Number; to Ljava/lang/Integer;: VerifyError, VerifyError
// expect: LMissing; to Ljava/lang/Runnable;: passes, passes
// expect: LMissing; to Ljava/lang/Object;: passes, passes
// expect: LMissing; to Ljava/lang/Number;: NoClassDefFoundError, NoClassDefFoundError
// expect: Ljava/lang/String; to LMissing;: NoClassDefFoundError, NoClassDefFoundError
// expect: [[I to [Ljava/lang/Cloneable;: passes, passes
// expect: [I to Ljava/lang/Runnable;: passes, VerifyError
// expect: [Ljava/lang/String; to Ljava/lang/Runnable;: VerifyError, VerifyError
// expect: [I to [Ljava/lang/Object;: VerifyError, VerifyError
// expect: [Z to [B: VerifyError, VerifyError
// expect: used before its constructor: VerifyError, VerifyError
// expect: locked before its constructor: VerifyError, passes
// expect: constructed twice: VerifyError, VerifyError
// expect: another class's constructor: VerifyError, VerifyError
// expect: no super(): VerifyError, VerifyError
// expect: a grandparent's constructor: VerifyError, VerifyError
// expect: own field before super(): passes, passes
// expect: read before super(): VerifyError, VerifyError
// expect: a failed super() is caught: VerifyError, VerifyError
// expect: protected field of our own: passes, passes
// expect: protected field of another list: VerifyError, VerifyError
// expect: clone of any object: VerifyError, VerifyError
// expect: clone of an array: passes, passes
// expect: protected constructor: VerifyError, VerifyError
// expect: invokespecial of a stranger: VerifyError, VerifyError
// expect: half a long is popped: VerifyError, VerifyError
// expect: half a long is overwritten: VerifyError, VerifyError
// expect: a long is split by dup_x1: VerifyError, VerifyError
// expect: a float is thrown: VerifyError, VerifyError
// expect: a String is caught: VerifyError, VerifyError
// expect: a local survives a subroutine: passes
// expect: a subroutine changes a local: VerifyError
// expect: recursion: VerifyError
// expect: ret after returning: VerifyError
// expect: two rets: VerifyError
// expect: an address is loaded: VerifyError
// expect: ret of an int: VerifyError
// expect: stacks of two heights meet: VerifyError
// expect: unreachable code is ill typed: passes
// expect: version 50 falls back on inference: passes
