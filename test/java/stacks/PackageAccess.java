// jdk: 17-21
// A security manager is asked about each protection domain that names a class, though its loader found it only once.
// flags: -Djava.security.manager=allow
package stacks;

import java.security.*;
import java.util.concurrent.Callable;
import support.Show;

@SuppressWarnings("removal")
public class PackageAccess {
    public static class ByConstant implements Callable<Object> {
        public Object call() {
            return java.util.zip.CRC32.class;
        }
    }

    public static class ByArray implements Callable<Object> {
        public Object call() {
            return java.util.zip.CRC32[].class;
        }
    }

    public static class ByName implements Callable<Object> {
        public Object call() throws Exception {
            return Class.forName("java.util.zip.CRC32");
        }
    }

    public static class Harmless implements Callable<Object> {
        public Object call() {
            return java.util.BitSet.class;
        }
    }

    static class Sandbox extends ClassLoader {
        Callable<?> instance(String name) throws Exception {
            byte[] file = PackageAccess.class.getResourceAsStream("PackageAccess$" + name + ".class").readAllBytes();
            Class<?> defined = defineClass(null, file, 0, file.length, new ProtectionDomain(null, new Permissions()));
            return (Callable<?>) defined.getConstructor().newInstance();
        }
    }

    static class Manager extends SecurityManager {
        @Override
        public void checkPermission(Permission permission) {}

        @Override
        public void checkPackageAccess(String name) {
            if (name.equals("java.util.zip")) throw new SecurityException(name);
        }
    }

    static Object outcome(Callable<?> code) throws Exception {
        try {
            return code.call();
        } catch (SecurityException refusal) {
            return "refused " + refusal.getMessage();
        }
    }

    public static void main(String[] args) throws Exception {
        Sandbox sandbox = new Sandbox();
        Class.forName("java.util.zip.CRC32", false, sandbox);
        Callable<?> byConstant = sandbox.instance("ByConstant"), byArray = sandbox.instance("ByArray");
        Callable<?> byName = sandbox.instance("ByName"), harmless = sandbox.instance("Harmless");
        Manager manager = new Manager();
        manager.checkPackageAccess("stacks");
        System.setSecurityManager(manager);

        Show.value("constant", outcome(byConstant)); // expect: constant: refused java.util.zip
        Show.value("array", outcome(byArray)); // expect: array: refused java.util.zip
        Show.value("forName", outcome(byName)); // expect: forName: refused java.util.zip
        Show.value("another package", outcome(harmless)); // expect: another package: class java.util.BitSet

        System.setSecurityManager(null);
        Show.value("a refusal is not remembered", outcome(byConstant));
        // expect: a refusal is not remembered: class java.util.zip.CRC32
    }
}
