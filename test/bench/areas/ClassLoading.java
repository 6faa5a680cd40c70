// Loading the JDK's classes from its image, and defining, verifying, running and dropping classes in new loaders.
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

public class ClassLoading {
    public static class Plugin implements IntSupplier {
        @Override
        public int getAsInt() {
            List<String> names = new ArrayList<>();
            for (int i = 0; i < 5; i++) names.add(Integer.toString(i * 99));
            return names.stream().mapToInt(name -> name.length()).sum();
        }
    }

    static final class PluginLoader extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static long loadModule(String module) throws IOException {
        Path top = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module);
        Module loaded = ModuleLayer.boot().findModule(module).orElseThrow();
        try (Stream<Path> files = Files.walk(top)) {
            return files.map(file -> top.relativize(file).toString().replace('/', '.'))
                .filter(name -> name.endsWith(".class") && !name.startsWith("module-info"))
                .map(name -> Class.forName(loaded, name.substring(0, name.lastIndexOf('.'))))
                .mapToLong(type -> type.getDeclaredMethods().length).sum();
        }
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        long sum = loadModule("java.xml") + loadModule("jdk.compiler");
        byte[] bytes = ClassLoading.class.getResourceAsStream("ClassLoading$Plugin.class").readAllBytes();
        for (int i = 0; i < 5000 * scale; i++) {
            sum += ((IntSupplier) new PluginLoader().define(bytes).getConstructor().newInstance()).getAsInt();
        }
        System.out.println(sum);
    }
}
