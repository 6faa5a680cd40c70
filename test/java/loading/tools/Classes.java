package loading.tools;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassWriter;
import support.Assembly;
import support.Show;

/** A named loader that defines its own classes first, and asks its parent for the rest. */
public class Classes extends ClassLoader {
    private final Map<String, byte[]> files = new HashMap<>();

    public Classes(String name, ClassLoader parent, Assembly... classes) {
        super(name, parent);
        for (Assembly assembly : classes) add(assembly.bytes());
    }

    public final Classes add(byte[] file) {
        files.put(new ClassReader(file).getClassName().replace('/', '.'), file);
        return this;
    }

    /** Adds a class with attributes that {@code more} writes. */
    public Classes add(Assembly assembly, Consumer<ClassWriter> more) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(assembly.bytes()).accept(writer, 0);
        more.accept(writer);
        return add(writer.toByteArray());
    }

    public Class<?> define(byte[] file) {
        return defineClass(null, file, 0, file.length);
    }

    /** Loads and links a class through the VM. */
    public Class<?> link(String name) throws ClassNotFoundException {
        return Class.forName(name, true, this);
    }

    public Object run(String name) throws ReflectiveOperationException {
        return link(name).getMethod("run").invoke(null);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) return loaded;
        byte[] file = files.get(name);
        return file == null ? super.loadClass(name, resolve) : defineClass(name, file, 0, file.length);
    }

    /** Like Show.once, without the addresses and identity hashes that differ between runs. */
    public static void show(String label, Show.Code code) {
        String outcome;
        try {
            outcome = String.valueOf(code.run());
        } catch (Throwable thrown) {
            Throwable cause = thrown instanceof java.lang.reflect.InvocationTargetException ? thrown.getCause() : thrown;
            outcome = cause.getClass().getSimpleName() + ": " + cause.getMessage();
        }
        System.out.println(label + ": " + outcome.replaceAll(" ?@(0x)?\\p{XDigit}{4,}|0x\\p{XDigit}{8,}", ""));
    }
}
