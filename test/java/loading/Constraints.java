// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// size: small
package loading;

import static loading.tools.Classes.show;

import java.lang.ref.WeakReference;
import loading.tools.Classes;
import support.Assembly;

/** Loaders must agree on the classes in the descriptors that they share (JVMS 5.3.4). */
public class Constraints {
    static final Assembly TOKEN = new Assembly("public Token").constructor();
    static final Assembly SERVICE = new Assembly("public Service").constructor().field("public static field LToken;")
        .method("public static take (LToken;)V", "return").method("public use ([LToken;)V", "return");
    static final Assembly PORT = new Assembly("public abstract interface Port").method("public abstract use ([LToken;)V", "");
    static final Assembly CALLER = new Assembly("public Caller")
        .method("public static run ()I", "aconst_null, invokestatic Service take (LToken;)V, iconst_1, ireturn");
    static final Assembly READER =
        new Assembly("public Reader").method("public static run ()Ljava/lang/Object;", "getstatic Service field LToken;, areturn");
    static final Assembly OVERRIDER = new Assembly("public Overrider", "Service").method("public use ([LToken;)V", "return");
    static final Assembly PLUG = new Assembly("public Plug", "java/lang/Object", "Port").method("public use ([LToken;)V", "return");

    static Classes parent() {
        return new Classes("parent", null, TOKEN, SERVICE, PORT);
    }

    static Classes child(Classes parent) {
        return new Classes("child", parent, TOKEN, CALLER, READER, OVERRIDER, PLUG);
    }

    /** Both loaders have a Token of their own already. */
    static Classes disagreeing() throws Exception {
        Classes parent = parent(), child = child(parent);
        parent.link("Token");
        child.link("Token");
        return child;
    }

    static WeakReference<Classes> constrainAndDrop(Classes parent) throws Exception {
        Classes child = child(parent);
        child.link("Token");
        child.run("Caller");
        return new WeakReference<>(child);
    }

    public static void main(String[] args) throws Exception {
        show("method", () -> disagreeing().run("Caller"));
        show("field", () -> disagreeing().run("Reader"));
        show("overriding", () -> disagreeing().link("Overrider"));
        show("implementing", () -> disagreeing().link("Plug"));

        Classes parent = parent(), first = child(parent), second = child(parent);
        show("before either has loaded it", () -> (int) first.run("Caller") + (int) second.run("Caller"));
        show("the first to load it decides", () -> first.link("Token"));
        show("the parent is bound", () -> parent.link("Token"));
        show("so is a sibling", () -> second.link("Token"));

        Classes survivor = parent();
        WeakReference<Classes> dropped = constrainAndDrop(survivor);
        while (!dropped.refersTo(null)) System.gc();
        show("a dead loader binds nobody", () -> survivor.link("Token"));
    }
}

// expect: method: LinkageError: loader constraint violation: when resolving method 'void Service.take(Token)' the class loader 'child' of the current class, Caller, and the class loader 'parent' for the method's defining class, Service, have different Class objects for the type Token used in the signature (Caller is in unnamed module of loader 'child', parent loader 'parent'; Service is in unnamed module of loader 'parent', parent loader 'bootstrap')
// expect: field: LinkageError: loader constraint violation: when resolving field "field" of type Token, the class loader 'child' of the current class, Reader, and the class loader 'parent' for the field's defining class, Service, have different Class objects for type Token (Reader is in unnamed module of loader 'child', parent loader 'parent'; Service is in unnamed module of loader 'parent', parent loader 'bootstrap')
// expect: overriding: LinkageError: loader constraint violation for class Overrider: when selecting overriding method 'void Overrider.use(Token[])' the class loader 'child' of the selected method's type Overrider, and the class loader 'parent' for its super type Service have different Class objects for the type [LToken; used in the signature (Overrider is in unnamed module of loader 'child', parent loader 'parent'; Service is in unnamed module of loader 'parent', parent loader 'bootstrap')
// expect: implementing: LinkageError: loader constraint violation in interface itable initialization for class Plug: when selecting method 'void Port.use(Token[])' the class loader 'parent' for super interface Port, and the class loader 'child' of the selected method's class, Plug have different Class objects for the type [LToken; used in the signature (Port is in unnamed module of loader 'parent', parent loader 'bootstrap'; Plug is in unnamed module of loader 'child', parent loader 'parent')
// expect: before either has loaded it: 2
// expect: the first to load it decides: class Token
// expect: the parent is bound: LinkageError: loader constraint violation: loader 'parent' wants to load class Token. A different class with the same name was previously loaded by 'child'. (Token is in unnamed module of loader 'child', parent loader 'parent')
// expect: so is a sibling: LinkageError: loader constraint violation: loader 'child' wants to load class Token. A different class with the same name was previously loaded by 'child'. (Token is in unnamed module of loader 'child', parent loader 'parent')
// expect: a dead loader binds nobody: class Token
