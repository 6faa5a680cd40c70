// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// size: small
package loading;

import static java.lang.invoke.MethodHandles.Lookup.ClassOption.NESTMATE;
import static loading.tools.Classes.show;

import java.lang.invoke.MethodHandles;
import loading.tools.Classes;
import support.Assembly;

/** Private access within a nest (JVMS 5.4.4), and hidden classes, which may join one. */
public class Nests {
    private static int secret = 7;

    static Object claim(String member, String host) throws Exception {
        Assembly peeker = new Assembly("public " + member).method("public static run ()I", "invokestatic p/Host secret ()I, ireturn");
        return new Classes("nest", null)
            .add(new Assembly("public p/Host").method("private static secret ()I", "iconst_5, ireturn"), writer -> {
                writer.visitNestMember("p/Member");
                writer.visitNestMember("q/Member");
            })
            .add(peeker, writer -> writer.visitNestHost(host))
            .run(member.replace('/', '.'));
    }

    static Class<?> hide(String code, MethodHandles.Lookup.ClassOption... options) throws Exception {
        byte[] file = new Assembly("public loading/Ghost").method("public static run ()Ljava/lang/Object;", code + ", areturn").bytes();
        return MethodHandles.lookup().defineHiddenClass(file, true, options).lookupClass();
    }

    static Object run(Class<?> type) throws Exception {
        return type.getMethod("run").invoke(null);
    }

    public static void main(String[] args) throws Exception {
        show("a member", () -> claim("p/Member", "p/Host"));
        show("not listed", () -> claim("p/Stranger", "p/Host"));
        show("in another package", () -> claim("q/Member", "p/Host"));
        show("a missing host", () -> claim("p/Member", "p/Absent"));

        String peek = "getstatic loading/Nests secret I, invokestatic java/lang/String valueOf (I)Ljava/lang/String;";
        show("a hidden nestmate", () -> run(hide(peek, NESTMATE)) + " " + hide(peek, NESTMATE).getNestHost());
        show("a hidden stranger", () -> run(hide(peek)));

        Class<?> ghost = hide("ldc Lloading/Ghost;");
        show("its own name means itself", () -> run(ghost) == ghost);
        show("its names", () -> ghost.getName() + " " + ghost.arrayType().getName() + " " + ghost.getPackageName());
        show("each has its own", () -> ghost.getName().equals(hide("aconst_null").getName()));
        show("nobody finds it", () -> Class.forName("loading.Ghost"));
        show("its loader and module",
            () -> ghost.getClassLoader() == Nests.class.getClassLoader() && ghost.getModule() == Nests.class.getModule());
    }
}

// expect: a member: 5
// expect: not listed: IllegalAccessError: class p.Stranger tried to access private method 'int p.Host.secret()' (p.Stranger and p.Host are in unnamed module of loader 'nest'), (Type p.Stranger (loader: 'nest') is not a nest member of type p.Host (loader: 'nest'): current type is not listed as a nest member)
// expect: in another package: IllegalAccessError: class q.Member tried to access private method 'int p.Host.secret()' (q.Member and p.Host are in unnamed module of loader 'nest'), (Type q.Member (loader: 'nest') is not a nest member of type p.Host (loader: 'nest'): types are in different packages)
// expect: a missing host: IllegalAccessError: class p.Member tried to access private method 'int p.Host.secret()' (p.Member and p.Host are in unnamed module of loader 'nest'), (Nest host resolution of p.Member with host p/Absent failed: java.lang.NoClassDefFoundError: p/Absent)
// expect: a hidden nestmate: 7 class loading.Nests
// expect: a hidden stranger: IllegalAccessError: class loading.Ghost/ tried to access private field loading.Nests.secret (loading.Ghost/ and loading.Nests are in unnamed module of loader 'app')
// expect: its own name means itself: true
// expect: its names: loading.Ghost/ [Lloading.Ghost/; loading
// expect: each has its own: false
// expect: nobody finds it: ClassNotFoundException: loading.Ghost
// expect: its loader and module: true
