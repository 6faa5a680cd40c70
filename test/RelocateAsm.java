import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Usage: RelocateAsm JAR FOLDER
 *
 * <p>The tests assemble classes with the copy of ASM inside JDK 17 and 21. JDK 25 has none, so this unpacks ASM's
 * own jar under the same package name.
 */
public final class RelocateAsm {
    private static final String PACKAGE = "org/objectweb/asm/";
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6;

    /** The size of a constant (JVMS 4.4) by its tag. */
    private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private RelocateAsm() {}

    public static void main(String[] args) throws IOException {
        try (var jar = new ZipFile(args[0])) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (!entry.getName().startsWith(PACKAGE) || !entry.getName().endsWith(".class")) continue;
                Path file = Path.of(args[1], relocate(entry.getName()));
                Files.createDirectories(file.getParent());
                try (var in = new DataInputStream(jar.getInputStream(entry));
                     var out = new DataOutputStream(Files.newOutputStream(file))) {
                    copyClass(in, out);
                }
            }
        }
    }

    private static String relocate(String text) {
        return text.replace(PACKAGE, "jdk/internal/" + PACKAGE);
    }

    private static void copyClass(DataInputStream in, DataOutputStream out) throws IOException {
        out.writeLong(in.readLong());
        int count = in.readUnsignedShort();
        out.writeShort(count);
        for (int index = 1; index < count; index++) {
            int tag = in.readUnsignedByte();
            out.writeByte(tag);
            if (tag == UTF8) out.writeUTF(relocate(in.readUTF()));
            out.write(in.readNBytes(SIZES[tag]));
            if (tag == LONG || tag == DOUBLE) index++;
        }
        in.transferTo(out);
    }
}
