package verifier.tools;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Usage: Mutants FIRST_SEED END_SEED [JAR]
 *
 * <p>Links one damaged class for each seed and prints the verdict, for comparing two VMs. The classes come from the
 * jar, which must be on the class path, or else from Specimens and Subroutines. -Dsave=FOLDER keeps the files.
 */
public final class Mutants {
    private static final Map<String, byte[]> FILES = new HashMap<>();
    private static final int FIRST_VERSION_WITHOUT_INFERENCE = 51;

    private Mutants() {}

    /** Defines every class outside the JDK by itself, and notes what the VM asks for. */
    private static final class Loader extends ClassLoader {
        final Set<String> requested = new TreeSet<>();

        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            requested.add(name);
            byte[] file = name.startsWith("java") ? null : fileOf(name);
            return file == null ? getPlatformClassLoader().loadClass(name) : define(file);
        }
    }

    private static byte[] fileOf(String className) {
        return FILES.computeIfAbsent(className, name -> {
            String path = name.replace('.', '/') + ".class";
            if (ClassLoader.getPlatformClassLoader().getResource(path) != null) return null;
            try (InputStream in = ClassLoader.getSystemResourceAsStream(path)) {
                return in == null ? null : in.readAllBytes();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }

    private static List<String> classesIn(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            return zip.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class") && !name.contains("-"))
                .map(name -> name.replace(".class", "").replace('/', '.')).filter(name -> fileOf(name) != null).toList();
        }
    }

    private static List<String> specimens() {
        List<String> names = new ArrayList<>();
        for (Class<?> specimen : Specimens.class.getNestMembers()) names.add(specimen.getName());
        names.remove(Specimens.class.getName());
        names.sort(null);
        return names;
    }

    /** Leaves out what HotSpot garbles: a stack that dup has half rewritten, and a table that is cut short. */
    private static String comparable(String message) {
        String end = message.startsWith("Operand stack overflow") ? "Current Frame:"
                   : message.startsWith("StackMapTable") ? "Stackmap Table:" : "$";
        return message.split(end)[0].replace('\n', '|');
    }

    /** HotSpot's type inference words its messages differently, and loads classes in an order of its own. */
    private static String verdict(byte[] file) {
        boolean detailed = Damage.version(file) >= FIRST_VERSION_WITHOUT_INFERENCE;
        Loader loader = new Loader();
        Class<?> defined = null;
        try {
            defined = loader.define(file);
            defined.getFields();
            return detailed ? "accepted, loading " + loader.requested : "accepted";
        } catch (LinkageError refusal) {
            if (defined == null) return "malformed";
            String name = refusal.getClass().getSimpleName();
            return detailed && refusal instanceof VerifyError ? name + ": " + comparable(refusal.getMessage()) : name;
        }
    }

    public static void main(String[] args) throws IOException {
        List<String> names = args.length > 2 ? classesIn(args[2]) : specimens();
        String folder = System.getProperty("save");
        for (int seed = Integer.parseInt(args[0]); seed < Integer.parseInt(args[1]); seed++) {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            boolean generated = args.length <= 2 && seed % 4 == 0;
            byte[] file = generated ? Subroutines.generate(random) : fileOf(names.get(random.nextInt(names.size())));
            if (!generated || random.nextBoolean()) file = new Damage(file).mutant(random);
            if (folder != null) Files.write(Path.of(folder, seed + ".class"), file);
            System.out.println(seed + " " + Damage.version(file) + " " + verdict(file));
        }
    }
}
