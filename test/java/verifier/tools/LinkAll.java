package verifier.tools;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Usage: LinkAll MODULE_OR_JAR...
 *
 * <p>Links every class without initialising any, and prints the refusals and a count. The JDK's own modules are
 * verified only under -Xverify:all.
 */
public final class LinkAll {
    private LinkAll() {}

    private static void linkTree(String title, Path root, ClassLoader loader) throws IOException {
        int linked = 0;
        try (Stream<Path> files = Files.walk(root)) {
            for (String file : files.map(path -> root.relativize(path).toString()).sorted().toList()) {
                if (!file.endsWith(".class") || file.contains("-")) continue;
                String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
                try {
                    Class.forName(name, false, loader).getFields();
                    linked++;
                } catch (ClassNotFoundException | NoClassDefFoundError missing) {
                    System.out.println(name + ": a class is missing");
                } catch (LinkageError refusal) {
                    System.out.println(name + ": " + refusal.getClass().getSimpleName());
                }
            }
        }
        System.out.println(title + ": " + linked + " linked");
    }

    public static void main(String[] args) throws IOException {
        for (String source : args) {
            if (!source.endsWith(".jar")) {
                Path module = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", source);
                linkTree(source, module, ClassLoader.getSystemClassLoader());
                continue;
            }
            Path jar = Path.of(source);
            try (FileSystem zip = FileSystems.newFileSystem(jar);
                 URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
                linkTree(source, zip.getPath("/"), loader);
            }
        }
    }
}
