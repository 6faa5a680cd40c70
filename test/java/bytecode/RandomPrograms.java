// Seeded random methods, each run cold and hot. They mix every stack instruction with branches, loops, switches,
// handlers, calls and allocation while operands wait on the stack, which is where a translator goes wrong.
// The arguments FIRST COUNT print one line for each of other seeds, to compare with another VM's.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.reflect.Method;
import java.util.Random;
import support.Assembly;
import support.Show;

public class RandomPrograms {
    /** The generator's types: int, long, float, double, and A for a Cell that may be null. */
    static final String TYPES = "ILFDA";
    static final String CELL = "bytecode/RandomPrograms$Cell";
    static final String[] CONDITIONS = {"eq", "ne", "lt", "ge", "gt", "le"};
    static final int[] CONSTANTS = {0, 1, -1, 2, 3, 5, 8, 31, 32, 63, 255, -128, 1000, 65535, 1 << 20, Integer.MIN_VALUE, Integer.MAX_VALUE};

    /** Each entry is the types popped, the types pushed, and the code. */
    static final String[] OPERATIONS = """
        II I iadd|II I isub|II I imul|II I idiv|II I irem|II I iand|II I ior|II I ixor|II I ishl|II I ishr|II I iushr
        LL L ladd|LL L lsub|LL L lmul|LL L ldiv|LL L lrem|LL L land|LL L lor|LL L lxor|LI L lshl|LI L lshr|LI L lushr
        FF F fadd|FF F fsub|FF F fmul|FF F fdiv|DD D dadd|DD D dsub|DD D dmul|DD D ddiv|I I ineg|L L lneg|F F fneg|D D dneg
        I I i2b|I I i2c|I I i2s|I L i2l|I F i2f|I D i2d|L I l2i|L F l2f|L D l2d|F I f2i|F L f2l|F D f2d|D I d2i|D L d2l|D F d2f
        LL I lcmp|FF I fcmpl|FF I fcmpg|DD I dcmpl|DD I dcmpg
        A I getfield @ i I|A L getfield @ l J|A D getfield @ d D|A A getfield @ next L@;|AI - putfield @ i I|AL - putfield @ l J
        AD - putfield @ d D|AA - putfield @ next L@;|- I getstatic @ total I|I - putstatic @ total I
        A I instanceof @Twin|A A checkcast @|- A new @, dup, invokespecial @ <init> ()V|I A invokestatic @ of (I)L@;
        A I invokevirtual @ get ()I|AI - invokevirtual @ set (I)V|AL L invokevirtual @ mix (J)J|AA A invokevirtual @ link (L@;)L@;
        II I invokestatic @ clamp (II)I|ILD D invokestatic @ blend (IJD)D|A I invokeinterface java/util/function/IntSupplier getAsInt ()I
        II I invokestatic java/lang/Math max (II)I|D D invokestatic java/lang/Math sqrt (D)D|I I invokestatic java/lang/Integer bitCount (I)I
        I I bipush 15, iand, aload 1, swap, iaload|II - bipush 7, iand, swap, aload 1, dup_x2, pop, iastore
        I I iconst_3, iand, aload 1, swap, dup2, iaload, iconst_1, iadd, dup_x2, iastore"""
        .replace("@Twin", "bytecode/RandomPrograms$Twin").replace("@", CELL).replace('\n', '|').split("\\|");

    public static class Cell implements java.util.function.IntSupplier {
        public static int total;
        public int i;
        public long l;
        public double d;
        public Cell next = this;

        public static Cell of(int value) {
            Cell cell = value % 3 == 0 ? new Twin() : new Cell();
            cell.i = value;
            return value % 16 == 7 ? null : cell;
        }

        public static int clamp(int value, int limit) {
            if (value > limit) value = limit;
            return value;
        }

        public static double blend(int a, long b, double c) {
            return a + b * c;
        }

        public static long hash(Cell cell) {
            return cell == null ? 0 : cell.i + cell.l + Double.hashCode(cell.d);
        }

        public int get() {
            return i;
        }

        public void set(int value) {
            i = value;
        }

        public long mix(long value) {
            return l += value ^ i;
        }

        public Cell link(Cell other) {
            Cell old = next;
            next = other;
            return old;
        }

        @Override
        public int getAsInt() {
            return i++;
        }
    }

    public static class Twin extends Cell {
        @Override
        public long mix(long value) {
            return value - i;
        }
    }

    /** Writes one method (int, int[]) -> long. Slots 2 and 3 hold its checksum, and 4 to 7 count loops. */
    static final class Generator {
        final Random random;
        final StringBuilder code = new StringBuilder(), handlers = new StringBuilder();
        String stack = "";
        int labels;

        Generator(int seed) {
            random = new Random(seed * 0x9e3779b97f4a7c15L);
        }

        String method() {
            emit("lconst_0, lstore 2");
            for (char type : TYPES.toCharArray()) {
                for (int i = 0; i < 3; i++) {
                    emit("iload 0, bipush " + (i + 2) + ", imul");
                    if (type != 'I') emit(type == 'A' ? "invokestatic " + CELL + " of (I)L" + CELL + ";" : "i2" + prefix(type));
                    emit(prefix(type) + "store " + slot(type, i));
                }
            }
            for (int i = 0; i < 6; i++) guardedBlock();
            for (char type : TYPES.toCharArray()) {
                for (int i = 0; i < 3; i++) {
                    emit(prefix(type) + "load " + slot(type, i));
                    stack += type;
                    consume();
                }
            }
            return handlers + code.toString() + "lload 2, lreturn";
        }

        void emit(String instructions) {
            code.append(instructions).append(", ");
        }

        String label() {
            return "at" + labels++;
        }

        static char prefix(char type) {
            return Character.toLowerCase(type);
        }

        static int slot(char type, int index) {
            return 8 + TYPES.indexOf(type) * 6 + index * 2;
        }

        int anySlot(char type) {
            return slot(type, random.nextInt(3));
        }

        static int size(String types) {
            return types.length() + types.replaceAll("[IFA]", "").length();
        }

        char pop() {
            char type = stack.charAt(stack.length() - 1);
            stack = stack.substring(0, stack.length() - 1);
            return type;
        }

        void push(char type) {
            int constant = CONSTANTS[random.nextInt(CONSTANTS.length)];
            if (type == 'A' || random.nextInt(3) > 0) emit(prefix(type) + "load " + anySlot(type));
            else emit("ldc " + constant + (type == 'I' ? "" : type == 'L' ? "L" : prefix(type)));
            stack += type;
        }

        /** Makes the top of the stack hold these types, using what is there already where it can. */
        void provide(String types) {
            int present = types.length();
            while (!stack.endsWith(types.substring(0, present))) present--;
            for (char type : types.substring(present).toCharArray()) push(type);
        }

        /** Folds the top of the stack into the checksum. */
        void consume() {
            emit(switch (pop()) {
                case 'I' -> "i2l";
                case 'F' -> "invokestatic java/lang/Float floatToIntBits (F)I, i2l";
                case 'D' -> "invokestatic java/lang/Double doubleToLongBits (D)J";
                case 'A' -> "invokestatic " + CELL + " hash (L" + CELL + ";)J";
                default -> "nop";
            });
            emit("lload 2, ldc 31L, lmul, ladd, lstore 2");
        }

        void guardedBlock() {
            String start = label(), end = label(), after = label();
            handlers.append("catch " + start + " " + end + " " + end + " java/lang/RuntimeException, ");
            emit(start + ": nop");
            block(0, 25);
            emit("goto " + after + ", " + end + ": pop, iinc " + anySlot('I') + " 1, " + after + ": nop");
        }

        /** Emits code that leaves the types on the stack as it found them, though perhaps not the values. */
        void block(int depth, int steps) {
            String before = stack;
            for (int i = random.nextInt(steps); i >= 0; i--) step(depth);
            while (!before.startsWith(stack)) consume();
            for (char type : before.substring(stack.length()).toCharArray()) push(type);
        }

        void step(int depth) {
            int choice = random.nextInt(depth < 3 ? 24 : 20);
            char type = TYPES.charAt(random.nextInt(3) == 0 ? 0 : random.nextInt(5));
            if (stack.length() > 7) consume();
            else if (choice < 3) push(type);
            else if (choice < 12) operate();
            else if (choice < 15) store(stack.isEmpty() ? type : stack.charAt(stack.length() - 1));
            else if (choice < 16) emit("iinc " + anySlot('I') + " " + (random.nextInt(9) - 4));
            else if (choice < 20) shuffle();
            else if (choice < 22) branch(depth + 1);
            else if (choice < 23) loop(depth + 1);
            else select(depth + 1);
        }

        void operate() {
            String[] parts = OPERATIONS[random.nextInt(OPERATIONS.length)].split(" ", 3);
            String popped = parts[0].replace("-", "");
            provide(popped);
            emit(parts[2]);
            stack = stack.substring(0, stack.length() - popped.length()) + parts[1].replace("-", "");
        }

        void store(char type) {
            provide("" + type);
            emit(prefix(pop()) + "store " + anySlot(type));
        }

        /** Returns the end of the types that fills exactly this many slots, or null. */
        static String top(String types, int slots) {
            for (int start = types.length(); start >= 0; start--) {
                if (size(types.substring(start)) == slots) return types.substring(start);
            }
            return null;
        }

        void shuffle() {
            int width = 1 + random.nextInt(2), under = random.nextInt(3);
            String copied = top(stack, width), both = top(stack, width + under);
            if (copied == null || both == null) return;
            String rest = stack.substring(0, stack.length() - both.length());
            if (width == 1 && under == 1 && random.nextBoolean()) {
                emit("swap");
                stack = rest + copied + both.charAt(0);
            } else if (under == 0 && random.nextInt(4) == 0) {
                emit(width == 1 ? "pop" : "pop2");
                stack = rest;
            } else {
                emit((width == 1 ? "dup" : "dup2") + (under == 0 ? "" : "_x" + under));
                stack = rest + copied + both;
            }
        }

        void branch(int depth) {
            String otherwise = label(), end = label(), condition = CONDITIONS[random.nextInt(6)];
            String[] tests = {"I if*", "II if_icmp*", "II if_icmp*", "LL lcmp, if*", "FF fcmpg, if*", "DD dcmpl, if*",
                "A ifnull", "A ifnonnull", "AA if_acmpeq", "AA if_acmpne"};
            String[] test = tests[random.nextInt(tests.length)].split(" ", 2);
            provide(test[0]);
            stack = stack.substring(0, stack.length() - test[0].length());
            emit(test[1].replace("*", condition) + " " + otherwise);
            block(depth, 6);
            boolean hasElse = random.nextBoolean();
            if (hasElse) emit("goto " + end);
            emit(otherwise + ":");
            if (hasElse) block(depth, 6);
            emit(end + ":");
        }

        void loop(int depth) {
            String top = label();
            int counter = 3 + depth;
            emit("iconst_0, istore " + counter + ", " + top + ":");
            block(depth, 8);
            emit("iinc " + counter + " 1, iload " + counter + ", iconst_3, if_icmplt " + top);
        }

        void select(int depth) {
            String first = label(), second = label(), end = label();
            provide("I");
            pop();
            emit("iconst_3, irem, " + (random.nextBoolean() ? "tableswitch 0 " + end + " " + first + " " + second
                                                            : "lookupswitch " + end + " -1 " + first + " 2 " + second));
            emit(first + ":");
            block(depth, 5);
            emit(second + ":");
            block(depth, 5);
            emit(end + ":");
        }
    }

    static long run(Method method, int inputs) throws Exception {
        long checksum = 0;
        int[] array = new int[12];
        Cell.total = 0;
        for (int input = 0; input < inputs; input++) checksum = checksum * 31 + (long) method.invoke(null, input - 5, array);
        return checksum;
    }

    static long check(int seed) throws Exception {
        Method method = Assembly.function(seed % 2 == 0 ? 61 : 49, "(I[I)J", new Generator(seed).method());
        long cold = run(method, 20);
        run(method, Show.HOT_RUNS / 2);
        if (run(method, 20) != cold) System.out.println("seed " + seed + " changed when hot");
        return cold;
    }

    public static void main(String[] args) throws Exception {
        boolean explore = args.length == 2;
        int first = explore ? Integer.parseInt(args[0]) : 0, end = first + (explore ? Integer.parseInt(args[1]) : 40);
        long checksum = 0;
        for (int seed = first; seed < end; seed++) {
            checksum = checksum * 31 + check(seed);
            if (explore || seed % 10 == 9) {
                System.out.println("up to seed " + seed + ": " + Long.toHexString(checksum));
                checksum = 0;
            }
        }
    }
}

// expect: up to seed 9: 8ba39e0bd3e86906
// expect: up to seed 19: e8435f903cd4f3fd
// expect: up to seed 29: 358e934b1d35782f
// expect: up to seed 39: 14a45effcc441991
