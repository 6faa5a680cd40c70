package verifier.tools;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jdk.internal.org.objectweb.asm.ClassReader;

/** Changes a class file in the places that only the verifier reads, so that most mutants get that far. */
final class Damage {
    private static final int VERSION_OFFSET = 6;
    private static final int OPCODES = 202;

    private record Span(int start, int length) {}

    private record Code(Span limits, Span bytecode, Span handlers, Span stackMap) {}

    private final byte[] original;
    private final ClassReader reader;
    private final List<Code> methods = new ArrayList<>();

    Damage(byte[] original) {
        this.original = original;
        reader = new ClassReader(original);
        int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
        for (int table = 0; table < 2; table++) {
            int members = reader.readUnsignedShort(at);
            for (at += 2; members > 0; members--) {
                Span code = attribute(at + 6, "Code");
                if (code != null) methods.add(readCode(code.start));
                at = skipAttributes(at + 6);
            }
        }
    }

    static int version(byte[] file) {
        return ByteBuffer.wrap(file).getShort(VERSION_OFFSET);
    }

    private Code readCode(int start) {
        Span bytecode = new Span(start + 8, reader.readInt(start + 4));
        int table = bytecode.start + bytecode.length;
        Span handlers = new Span(table + 2, 8 * reader.readUnsignedShort(table));
        return new Code(new Span(start, 4), bytecode, handlers, attribute(handlers.start + handlers.length, "StackMapTable"));
    }

    private Span attribute(int table, String name) {
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int at = table + 2, end = skipAttributes(table); at < end; at += 6 + reader.readInt(at + 2)) {
            if (reader.readUTF8(at, buffer).equals(name)) return new Span(at + 6, reader.readInt(at + 2));
        }
        return null;
    }

    private int skipAttributes(int table) {
        int at = table + 2;
        for (int count = reader.readUnsignedShort(table); count > 0; count--) at += 6 + reader.readInt(at + 2);
        return at;
    }

    /** Damages one method only, because VMs verify methods in different orders. */
    byte[] mutant(Random random) {
        byte[] file = original.clone();
        int oldVersion = 48 + random.nextInt(8);
        if (oldVersion <= 50 && version(file) > 50) ByteBuffer.wrap(file).putShort(VERSION_OFFSET, (short) oldVersion);
        if (methods.isEmpty()) return file;

        Code one = methods.get(random.nextInt(methods.size())), other = methods.get(random.nextInt(methods.size()));
        Code code = one.bytecode.length > other.bytecode.length ? one : other;
        for (int changes = random.nextInt(4) == 0 ? 2 : 1; changes > 0; changes--) {
            Span span = switch (random.nextInt(12)) {
                case 0 -> code.limits;
                case 1 -> code.handlers;
                case 2, 3 -> code.stackMap;
                default -> code.bytecode;
            };
            change(file, span == null || span.length == 0 ? code.bytecode : span, random);
        }
        return file;
    }

    private static void change(byte[] file, Span span, Random random) {
        int at = span.start + random.nextInt(span.length), other = span.start + random.nextInt(span.length);
        switch (random.nextInt(6)) {
            case 0 -> file[at] = (byte) random.nextInt(OPCODES);
            case 1 -> file[at] = (byte) random.nextInt(9);
            case 2 -> file[at] = file[other];
            case 3 -> System.arraycopy(file, other, file, at, Math.min(3, span.start + span.length - Math.max(at, other)));
            default -> file[at] += (byte) (random.nextInt(9) - 4);
        }
    }
}
