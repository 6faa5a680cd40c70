package loading.tools;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * Usage: FormatMutants FIRST_SEED END_SEED
 *
 * <p>Defines one class with damaged bytes for each seed and prints the verdict, for comparing two VMs. With
 * -Dmessages=true it names the error too, though a file with two faults may be refused for either.
 */
public final class FormatMutants {
    private static final int OLDEST_VERSION = 45, VERSIONS = 17, VERSION_OFFSET = 7;

    private FormatMutants() {}

    sealed interface Shape permits Square, Blob {
        long WIDE = 1L << 40;
        String TEXT = "caf\u00e9\u20ac";

        double area();

        default boolean isEmpty() {
            return area() == 0.5;
        }
    }

    @SuppressWarnings("deprecation") // The annotation is there to give the component an attribute.
    record Square(@Deprecated double side, List<String> tags) implements Shape {
        @Override
        public double area() {
            return side * side;
        }
    }

    abstract static non-sealed class Blob implements Shape, Serializable, Cloneable {
        private static final long serialVersionUID = 1;
        static final float RATIO = 1.5f;
        static Object[][] table = new Object[2][3];
        @Deprecated protected transient volatile List<String> names;

        native void scan(int[] rows) throws IOException;

        synchronized <T> Supplier<T> keep(T value, long count) {
            List<T> values = new ArrayList<>();
            try {
                values.add(value);
            } catch (IllegalStateException full) {
                return null;
            }
            return () -> values.get(0);
        }
    }

    /** Uses nothing that old versions lack. */
    static class Plain {
        static final int LIMIT = 7;
        private char letter;

        Object anonymous(double weight) throws Exception {
            List<String> none = null;
            return new Object() {
                @Override
                public int hashCode() {
                    return letter + (none == null ? 1 : (int) weight);
                }
            };
        }
    }

    /** Gives sealed supertypes to the mutant's own loader, as they require. */
    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return name.equals(Shape.class.getName()) ? define(fileOf("Shape")) : Class.forName(name, false, null);
        }
    }

    private static byte[] fileOf(String name) {
        try (InputStream in = FormatMutants.class.getResourceAsStream("FormatMutants$" + name + ".class")) {
            return in.readAllBytes();
        } catch (IOException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static byte[] mutant(byte[] original, SplittableRandom random) {
        byte[] file = original.clone();
        if (random.nextInt(3) == 0) file[VERSION_OFFSET] = (byte) (OLDEST_VERSION + random.nextInt(VERSIONS));
        // The tables after the constant pool have most of the rules.
        int at = random.nextBoolean() ? random.nextInt(file.length) : file.length - 1 - random.nextInt(file.length / 3);
        switch (random.nextInt(8)) {
            case 0 -> file[at] = 0;
            case 1 -> file[at] += random.nextBoolean() ? (byte) 1 : (byte) -1;
            case 2, 3 -> file[at] ^= (byte) (1 << random.nextInt(8));
            case 4, 5 -> file[at] = (byte) random.nextInt(64);
            case 6 -> file[at] = (byte) "./;[<>()VLJ".charAt(random.nextInt(11));
            default -> file = random.nextInt(8) == 0 ? Arrays.copyOf(file, at) : file;
        }
        return file;
    }

    private static String verdict(byte[] file) {
        try {
            new Loader().define(file);
            return "defined";
        } catch (LinkageError | SecurityException refusal) {
            if (!Boolean.getBoolean("messages")) return "refused";
            String message = ": " + refusal.getMessage();
            return refusal.getClass().getSimpleName() + message.replaceAll("@\\p{XDigit}+|[^ -~]", "");
        }
    }

    public static void main(String[] args) {
        List<byte[]> files = new ArrayList<>();
        for (String name : List.of("Shape", "Square", "Blob", "Plain", "Plain$1")) files.add(fileOf(name));
        StringBuilder out = new StringBuilder();
        for (int seed = Integer.parseInt(args[0]); seed < Integer.parseInt(args[1]); seed++) {
            byte[] file = mutant(files.get(seed % files.size()), new SplittableRandom(seed));
            out.append(seed).append(' ').append(verdict(file)).append('\n');
        }
        System.out.print(out);
    }
}
