package verifier.tools;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedList;
import java.util.List;
import java.util.function.IntSupplier;

/** Classes that between them use every kind of instruction. They are damaged and verified, but never run. */
public final class Specimens {
    private Specimens() {}

    public static class Numbers {
        static long total;
        double scale;

        long mix(int i, long j, float f, double d) {
            long copy = j = total += i << 3;
            for (int n = 0; n < i; n += 2) {
                d = scale *= f > 1.5f ? d / j : -d % 3;
                if (d >= 1e10 || j >>> n == copy) break;
            }
            return (byte) i + (char) f + (short) d + (j ^ 123456789012L);
        }

        static int choose(int key, String text) {
            switch (key) {
                case 1: case 2: case 3: key *= 1000; break;
                case 4: return text.length();
                default: key--;
            }
            switch (key) {
                case -70000: return 1;
                case 5: return 100000;
                default: return text == null ? 0 : -1;
            }
        }
    }

    public static class Arrays {
        static Object fill(int[] ints, long[] longs, byte[] bytes, boolean[] flags, String[][] names, double[] reals) {
            ints[0]++;
            long last = longs[ints.length] += bytes[1];
            flags[2] = reals[3] < last;
            char[] chars = {(char) (new short[4][5])[0][0], 'x'};
            float[] floats = {chars[1]};
            Object[] any = flags[0] ? names[1] : new Integer[(int) floats[0]];
            Cloneable copy = flags[1] ? ints.clone() : any;
            Serializable saved = flags[3] ? names : longs;
            any[0] = saved;
            return any instanceof CharSequence[] texts ? texts : copy;
        }
    }

    public static class Construction extends AbstractList<Object> implements IntSupplier {
        final Object held;

        class Inner extends Construction {
            Inner(boolean flag) {
                super(flag ? new StringBuilder(flag ? "a" : "b") : held());
            }

            Object outer() {
                return Construction.this;
            }
        }

        Construction(Object held) {
            this.held = held;
        }

        Construction(long size) {
            this(size > 0 ? new ArrayList<>((int) size) : new LinkedList<>());
            try {
                modCount = super.hashCode();
            } catch (IllegalStateException | ArithmeticException failure) {
                throw new AssertionError(failure);
            }
        }

        static Object held() {
            return Construction.class;
        }

        @Override
        public Object get(int index) {
            Construction other = index > 0 ? new Inner(true) : this;
            AbstractList<Object> list = index > 1 ? other : new ArrayList<>();
            other.removeRange(other.modCount, list.size());
            return list;
        }

        @Override
        public int size() {
            return ((List<?>) held).size();
        }

        @Override
        public int getAsInt() {
            return modCount++;
        }
    }

    public static class Unwinding {
        int guarded(Object lock, List<Number> numbers) throws Exception {
            int sum = 0;
            synchronized (lock) {
                for (Number number : numbers) {
                    try (AutoCloseable resource = (AutoCloseable) lock) {
                        long wide = number.longValue();
                        if (wide == 0 || resource == lock) continue;
                        sum += (int) wide;
                    } catch (RuntimeException failure) {
                        number = sum > 0 ? Integer.valueOf(1) : numbers.get(0);
                        if (number != null) throw failure;
                    } finally {
                        sum--;
                    }
                }
            }
            return sum;
        }
    }

    public interface Modern extends Comparator<String> {
        @Override
        default Comparator<String> reversed() {
            Comparator<String> inherited = Comparator.super.reversed();
            return (one, other) -> inherited.compare(one + 1L, List.of(other).get(0));
        }
    }
}
