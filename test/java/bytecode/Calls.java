// The four invoke instructions select the right method, and pass and return every type.
// size: small
package bytecode;

import support.Show;

public class Calls {
    interface Named {
        default String name() {
            return secret();
        }

        private String secret() {
            return "named";
        }

        static String describe(Named named) {
            return named.name();
        }
    }

    interface Titled extends Named {
        @Override
        default String name() {
            return "titled " + Named.super.name();
        }
    }

    interface Plain extends Named {}

    abstract static class Base implements Plain {
        int hidden = 1;

        abstract Object covariant();

        private String own() {
            return "base";
        }

        String callOwn() {
            return own();
        }
    }

    static class Diamond extends Base implements Titled {
        int hidden = 2;

        @Override
        String covariant() {
            return "narrow";
        }

        String own() {
            return "diamond";
        }
    }

    static class Leaf extends Diamond {
        @Override
        public String name() {
            return "leaf " + super.name();
        }

        @Override
        public String toString() {
            return "a leaf";
        }
    }

    static class Fields {
        static volatile long sharedLong;
        static double sharedDouble;
        byte b = -1;
        long j = Long.MIN_VALUE;
        char c = 0xfffe;
        Object o = "o";
        volatile short s = -3;
        float f = 1.5f;
        boolean z = true;
        volatile double d = -0.0;
    }

    static class MoreFields extends Fields {
        byte gap = 7;
        int i = 9;
    }

    static Object[] mixed(byte b, long j, char c, double d, Object o, short s, float f, boolean z, int i) {
        return new Object[] {b, j, c, d, o, s, f, z, i};
    }

    static int ackermann(int m, int n) {
        return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }

    static long clobber(long value) {
        value *= 2;
        return value;
    }

    static int traced(StringBuilder trace, int value) {
        trace.append(value);
        return value;
    }

    public static void main(String[] args) {
        Named[] receivers = {new Plain() {}, new Titled() {}, new Diamond(), new Leaf()};
        Show.hot("interface", () -> new String[] {Named.describe(receivers[0]), Named.describe(receivers[1]),
            Named.describe(receivers[2]), Named.describe(receivers[3])});
        Base leaf = new Leaf();
        Show.hot("default through a class", leaf::name);
        Show.hot("bridge", () -> leaf.covariant());
        Show.hot("private is not overridden", () -> leaf.callOwn());
        Show.hot("Object's method through an interface", () -> receivers[3].toString());
        Show.hot("hidden fields", () -> new int[] {leaf.hidden, ((Diamond) leaf).hidden});
        Show.hot("arguments", () -> mixed((byte) -1, 1L << 40, 'c', 0.25, "o", (short) -2, 1.5f, true, 7));
        Show.hot("recursion", () -> ackermann(2, 2));
        Show.hot("arguments are copies", () -> {
            long value = 21;
            return clobber(value) + value + clobber(clobber(value));
        });
        Show.hot("fields", () -> {
            MoreFields f = new MoreFields();
            Fields.sharedDouble = Fields.sharedLong = f.j + 1;
            return new Object[] {f.b, f.j, (int) f.c, f.o, f.s, f.f, f.z, f.d, f.gap, f.i, Fields.sharedLong, Fields.sharedDouble};
        });
        Show.hot("arguments come before the null check", () -> {
            StringBuilder trace = new StringBuilder();
            String nothing = null;
            try {
                return nothing.substring(traced(trace, 1), traced(trace, 2));
            } catch (NullPointerException expected) {
                return trace.toString();
            }
        });
    }
}

// expect: interface: [named, titled named, titled named, leaf titled named]
// expect: default through a class: leaf titled named
// expect: bridge: narrow
// expect: private is not overridden: base
// expect: Object's method through an interface: a leaf
// expect: hidden fields: [1, 2]
// expect: arguments: [-1, 1099511627776, c, 0.25, o, -2, 1.5, true, 7]
// expect: recursion: 7
// expect: arguments are copies: 147
// expect: fields: [-1, -9223372036854775808, 65534, o, -3, 1.5, true, -0.0, 7, 9, -9223372036854775807, -9.223372036854776E18]
// expect: arguments come before the null check: 12
