// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// size: small
package loading;

import static loading.tools.Classes.show;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import loading.tools.Classes;
import support.Assembly;

/** A class may use another module's only if its module reads that, and that exports the package (JVMS 5.4.4). */
public class Layers {
    static final ModuleDescriptor APP = ModuleDescriptor.newModule("app").exports("app").build();
    static final ModuleDescriptor LIB =
        ModuleDescriptor.newModule("lib").version("1.5").exports("lib.api").packages(Set.of("lib.inner")).build();

    record Finder(Set<ModuleReference> findAll) implements ModuleFinder {
        @Override
        public Optional<ModuleReference> find(String name) {
            return findAll.stream().filter(module -> module.descriptor().name().equals(name)).findAny();
        }
    }

    static ModuleLayer.Controller layer(Classes loader, ModuleDescriptor... modules) {
        Finder finder = new Finder(Arrays.stream(modules).map(descriptor -> new ModuleReference(descriptor, null) {
            @Override
            public ModuleReader open() {
                throw new UnsupportedOperationException();
            }
        }).collect(Collectors.toSet()));
        Configuration configuration = ModuleLayer.boot().configuration()
            .resolve(finder, ModuleFinder.of(), Arrays.stream(modules).map(ModuleDescriptor::name).toList());
        return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
    }

    /** A failed resolution is final, so each attempt has a class of its own. */
    static void use(String label, Classes loader, String user, String used) {
        Assembly assembly = new Assembly("public " + user).method("public static run ()Ljava/lang/Object;", "ldc L" + used + ";, areturn");
        show(label, () -> loader.define(assembly.bytes()).getMethod("run").invoke(null));
    }

    static WeakReference<Module> readAndDrop(ModuleLayer.Controller controller, Module lib) {
        Module other = new Classes("short-lived", null).getUnnamedModule();
        controller.addReads(lib, other).addExports(lib, "lib.inner", other);
        return new WeakReference<>(other);
    }

    public static void main(String[] args) throws Exception {
        Classes loader = new Classes("layer", null, new Assembly("public lib/api/Api"), new Assembly("public lib/inner/Inner"),
            new Assembly("lib/api/Local"), new Assembly("public loose/Loose"));
        ModuleLayer.Controller controller = layer(loader, APP, LIB);
        Module app = controller.layer().findModule("app").get(), lib = controller.layer().findModule("lib").get();

        show("the module of a class", () -> loader.link("lib.api.Api").getModule() == lib && loader.link("[Llib.api.Api;").getModule() == lib);
        use("not read", loader, "app/A", "lib/api/Api");
        controller.addReads(app, lib);
        use("read", loader, "app/B", "lib/api/Api");
        use("not exported", loader, "app/C", "lib/inner/Inner");
        use("not public", loader, "app/D", "lib/api/Local");
        controller.addExports(lib, "lib.inner", app);
        use("exported to it", loader, "app/E", "lib/inner/Inner");
        use("but not to others", loader, "loose/F", "lib/inner/Inner");
        use("an unnamed module reads all", loader, "loose/G", "lib/api/Api");
        use("but is not read", loader, "app/H", "loose/Loose");
        controller.addReads(app, loader.getUnnamedModule());
        use("until it is", loader, "app/I", "loose/Loose");
        use("the JDK's internals", loader, "app/J", "jdk/internal/misc/Unsafe");

        WeakReference<Module> dropped = readAndDrop(controller, lib);
        while (!dropped.refersTo(null)) System.gc();
        use("a new module does not inherit a dead one's rights", new Classes("later", loader), "K", "lib/inner/Inner");

        show("a module twice", () -> layer(loader, ModuleDescriptor.newModule("app").build()));
        show("a package twice", () -> layer(loader, ModuleDescriptor.newModule("more").exports("lib.api").build()));
        show("a package in use", () -> layer(loader, ModuleDescriptor.newModule("late").exports("loose").build()));
    }
}

// expect: the module of a class: true
// expect: not read: IllegalAccessError: class app.A (in module app) cannot access class lib.api.Api (in module lib) because module app does not read module lib
// expect: read: class lib.api.Api
// expect: not exported: IllegalAccessError: class app.C (in module app) cannot access class lib.inner.Inner (in module lib) because module lib does not export lib.inner to module app
// expect: not public: IllegalAccessError: failed to access class lib.api.Local from class app.D (lib.api.Local is in module lib@1.5 of loader 'layer'; app.D is in module app of loader 'layer')
// expect: exported to it: class lib.inner.Inner
// expect: but not to others: IllegalAccessError: class loose.F (in unnamed module) cannot access class lib.inner.Inner (in module lib) because module lib does not export lib.inner to unnamed module
// expect: an unnamed module reads all: class lib.api.Api
// expect: but is not read: IllegalAccessError: class app.H (in module app) cannot access class loose.Loose (in unnamed module) because module app does not read unnamed module
// expect: until it is: class loose.Loose
// expect: the JDK's internals: IllegalAccessError: class app.J (in module app) cannot access class jdk.internal.misc.Unsafe (in module java.base) because module java.base does not export jdk.internal.misc to module app
// expect: a new module does not inherit a dead one's rights: IllegalAccessError: class K (in unnamed module) cannot access class lib.inner.Inner (in module lib) because module lib does not export lib.inner to unnamed module
// expect: a module twice: LayerInstantiationException: Module app is already defined
// expect: a package twice: LayerInstantiationException: Package lib/api for module more is already in another module, lib, defined to the class loader
// expect: a package in use: LayerInstantiationException: Package loose for module late is already in the unnamed module defined to the class loader
