// Class files of every version run, and those from before Java 7 keep their looser rules.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import support.Assembly;
import support.Show;

public class OldVersions {
    static final int NEWEST = 44 + Runtime.version().feature();
    static final String FACTORIAL = """
        iconst_1, top: iload 0, imul, iinc 0 -1, iload 0, ifgt top, ireturn""";

    public static void main(String[] args) throws Exception {
        int sum = (int) Assembly.function(3 << 16 | 45, "(I)I", FACTORIAL).invoke(null, 5);
        for (int version = 45; version <= NEWEST; version++) sum += (int) Assembly.function(version, "(I)I", FACTORIAL).invoke(null, 5);
        Show.value("versions 45 to " + NEWEST, sum);
        Show.thrown("version 44", () -> Assembly.function(44, "(I)I", FACTORIAL));
        Show.thrown("the next version", () -> Assembly.function(NEWEST + 1, "(I)I", FACTORIAL));
        Show.thrown("a preview", () -> Assembly.function(0xffff << 16 | 61, "(I)I", FACTORIAL));

        String subroutine = "jsr away, iconst_1, ireturn, away: astore 0, ret 0";
        Show.once("jsr in version 50", () -> Assembly.function(50, "()I", subroutine).invoke(null));
        Show.once("dead code", () -> Assembly.function(49, "()I", "iconst_2, ireturn, nop, aconst_null, athrow").invoke(null));

        Show.once("an initialiser without ACC_STATIC", () -> new Assembly(46, "public Old").field("static x I")
            .method("<clinit> ()V", "iconst_5, putstatic Old x I, return")
            .method("public static run ()I", "getstatic Old x I, ireturn").entry().invoke(null));

        for (int version : new int[] {52, 53}) {
            Show.thrown("a late store to a final field in version " + version, () -> new Assembly(version, "public Late")
                .field("static final x I").method("public static run ()V", "iconst_1, putstatic Late x I, return")
                .entry().invoke(null));
        }

        // Since Java 8 every class behaves as if it had ACC_SUPER (JVMS 4.1).
        Assembly top = new Assembly(45, "public Top").constructor().method("public who ()I", "iconst_1, ireturn");
        Assembly middle = new Assembly(45, "public Middle", "Top").constructor().method("public who ()I", "iconst_2, ireturn");
        Show.once("invokespecial without ACC_SUPER", () -> new Assembly(45, "public Bottom", "Middle").constructor()
            .method("public static run ()I", "new Bottom, dup, invokespecial Bottom <init> ()V, invokespecial Top who ()I, ireturn")
            .entry(top, middle).invoke(null));
    }
}

// expect 17: versions 45 to 61: 2160
// expect 21: versions 45 to 65: 2640
// expect 25: versions 45 to 69: 3120
// expect: version 44: UnsupportedClassVersionError
// expect: the next version: UnsupportedClassVersionError
// expect: a preview: UnsupportedClassVersionError
// expect: jsr in version 50: 1
// expect: dead code: 2
// expect: an initialiser without ACC_STATIC: 5
// expect: a late store to a final field in version 52: nothing thrown
// expect: a late store to a final field in version 53: IllegalAccessError
// expect: invokespecial without ACC_SUPER: 2
