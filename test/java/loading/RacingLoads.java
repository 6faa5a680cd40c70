package loading;

import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Threads that load one class of the JDK at once, through the VM and through loadClass, all get the same. */
public class RacingLoads {
    static final int THREADS = 4;

    static List<String> classesIn(String module, String folder) throws Exception {
        try (Stream<Path> files = Files.list(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules", module, folder))) {
            return files.map(file -> folder + "/" + file.getFileName()).filter(name -> name.endsWith(".class"))
                .map(name -> name.replace(".class", "").replace('/', '.')).sorted().toList();
        }
    }

    static void race(String module, String folder) throws Exception {
        List<String> names = classesIn(module, folder);
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        CyclicBarrier barrier = new CyclicBarrier(THREADS);
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        List<Future<Set<Class<?>>>> results = IntStream.range(0, THREADS).mapToObj(id -> pool.submit(() -> {
            Set<Class<?>> found = new HashSet<>();
            try {
                for (String name : names) {
                    barrier.await();
                    found.add(id % 2 == 0 ? Class.forName(name, false, loader) : loader.loadClass(name));
                }
            } catch (LinkageError failure) {
                failure.printStackTrace();
                System.exit(1);
            }
            return found;
        })).toList();
        Set<Class<?>> all = new HashSet<>();
        for (Future<Set<Class<?>>> result : results) all.addAll(result.get());
        pool.shutdown();
        System.out.println(module + ": " + (all.size() == names.size()) + ", " + all.stream().map(Class::getModule).distinct().toList()
            + ", code sources: " + all.stream().map(type -> type.getProtectionDomain().getCodeSource()).distinct().count());
    }

    public static void main(String[] args) throws Exception {
        race("java.base", "java/time/format");
        race("java.sql", "java/sql");
        race("jdk.compiler", "com/sun/source/tree");
    }
}

// expect: java.base: true, [module java.base], code sources: 1
// expect: java.sql: true, [module java.sql], code sources: 1
// expect: jdk.compiler: true, [module jdk.compiler], code sources: 1
