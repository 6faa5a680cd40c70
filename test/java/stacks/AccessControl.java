// jdk: 17-21
// A security manager checks every protection domain on the stack, down to the newest privileged frame.
// flags: -Djava.security.manager=allow
package stacks;

import java.security.*;
import java.util.PropertyPermission;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
import support.Show;

@SuppressWarnings("removal")
public class AccessControl {
    /** Runs in a domain of its own, which has no permissions. */
    public static class Untrusted implements java.util.function.Function<Supplier<Object>, Object> {
        public Object apply(Supplier<Object> code) {
            return code.get();
        }
    }

    static class Sandbox extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length, new ProtectionDomain(null, new Permissions()));
        }
    }

    static class Manager extends SecurityManager {
        Object context() {
            return Stream.of(getClassContext()).map(Class::getSimpleName).toList();
        }
    }

    static Object check() {
        try {
            AccessController.checkPermission(new PropertyPermission("secret", "read"));
            return "allowed";
        } catch (AccessControlException refusal) {
            return "refused";
        }
    }

    static Object privileged(AccessControlContext context) {
        return AccessController.doPrivileged((PrivilegedAction<Object>) AccessControl::check, context);
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        byte[] file = AccessControl.class.getResourceAsStream("AccessControl$Untrusted.class").readAllBytes();
        var untrusted = (java.util.function.Function<Supplier<Object>, Object>) new Sandbox().define(file).getConstructor().newInstance();
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return true;
            }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);

        Show.value("trusted", check());
        // expect: trusted: allowed
        Show.value("called by untrusted", untrusted.apply(AccessControl::check));
        // expect: called by untrusted: refused
        Show.hot("privileged", () -> untrusted.apply(() -> privileged(null)));
        // expect: privileged: allowed
        AccessControlContext captured = (AccessControlContext) untrusted.apply(AccessController::getContext);
        Show.hot("privileged within a context", () -> privileged(captured));
        // expect: privileged within a context: refused

        FutureTask<Object> task = new FutureTask<>(AccessControl::check);
        ((Thread) untrusted.apply(() -> new Thread(task))).start();
        Show.value("inherited by a thread", task.get());
        // expect: inherited by a thread: refused
        Show.value("class context", Manager.class.getDeclaredMethod("context").invoke(manager));
        // expect: class context: [Manager, AccessControl]
    }
}
