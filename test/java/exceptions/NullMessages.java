// NullPointerException says what failed and what was null (JEP 358).
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package exceptions;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.function.Function;
import support.Assembly;
import support.Show;

public class NullMessages {
    static NullMessages none;
    NullMessages next;
    long[] longs;
    Object[][][][][][] deep;
    int[] indexes = {0};

    NullMessages find(String[] names, StringBuilder text, Object any, List<?> list, double scale) {
        return null;
    }

    static void show(Show.Action action) {
        try {
            action.run();
        } catch (InvocationTargetException wrapper) {
            System.out.println(wrapper.getCause().getMessage());
        } catch (Throwable thrown) {
            System.out.println(thrown.getMessage());
        }
    }

    /** Assembled code has no names for its locals. */
    static void unnamed(String code) {
        show(() -> Assembly.function(49, "(JI[I)V", code + ", arraylength, pop, return").invoke(null, 0L, 0, null));
    }

    void expressions() {
        NullMessages ring = new NullMessages();
        ring.next = ring;
        deep = new Object[1][1][1][1][1][];
        boolean[] flags = null;
        int zero = 0;
        show(() -> longs[1] = 2);
        show(() -> flags[0] ^= true);
        show(() -> ring.next.next.next.next.next.longs[0]++);
        show(() -> deep[0][zero][indexes[0]][zero * 2][ring.indexes[zero]][0].hashCode());
        show(() -> find(null, null, null, null, 1).next = this);
        show(() -> find(null, null, null, null, 1).next.toString());
        show(() -> ((Runnable) (Object) none).run());
        show(() -> (zero == 0 ? none : ring).next.toString());
        show(() -> (new Object[200][])[130][0].toString());
        show(() -> (new NullMessages[1])["".length()].next.toString());
        show(() -> new NullMessages().next.find(null, null, null, null, 0));
        show(() -> { synchronized (none) { next = null; } });
        show(() -> { throw null; });
    }

    public static void main(String[] args) {
        new NullMessages().expressions();

        unnamed("aload 3");
        unnamed("aload 3, astore 4, aload 4");
        unnamed("aconst_null, astore 3, aload 3");
        unnamed("iload 2, ifeq use, aconst_null, astore 3, use: aload 3");
        unnamed("iload 2, ifeq other, aconst_null, astore 3, goto use, other: nop, use: aload 3");
        unnamed("again: aload 3, arraylength, pop, aconst_null, astore 3, iload 2, ifne again, aload 3");
        unnamed("aload 3, lconst_0, dup2_x1, pop2, iconst_0, swap, dup_x1");
        unnamed("catch try caught caught any, aconst_null, astore 3, try: aconst_null, athrow, caught: pop, aload 3");

        Function<String, Integer> reference = String::length;
        show(() -> reference.apply(null));
        show(() -> { throw new NullPointerException(); });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
    }
}

// expect: Cannot store to long array because "this.longs" is null
// expect: Cannot load from byte/boolean array because "flags" is null
// expect: Cannot load from long array because "next.next.next.next.longs" is null
// expect: Cannot load from object array because "<array>[0][zero][this.indexes[0]][...][ring.indexes[zero]]" is null
// expect: Cannot assign field "next" because the return value of "exceptions.NullMessages.find(String[], StringBuilder, Object, java.util.List, double)" is null
// expect: Cannot read field "next" because the return value of "exceptions.NullMessages.find(String[], StringBuilder, Object, java.util.List, double)" is null
// expect: Cannot invoke "java.lang.Runnable.run()" because "exceptions.NullMessages.none" is null
// expect: Cannot read field "next"
// expect: Cannot load from object array because "<array>[130]" is null
// expect: Cannot read field "next" because "<array>[String.length()]" is null
// expect: Cannot invoke "exceptions.NullMessages.find(String[], StringBuilder, Object, java.util.List, double)" because "next" is null
// expect: Cannot enter synchronized block because "exceptions.NullMessages.none" is null
// expect: Cannot throw exception because "null" is null
// expect: Cannot read the array length because "<parameter3>" is null
// expect: Cannot read the array length because "<local4>" is null
// expect: Cannot read the array length because "<local3>" is null
// expect: Cannot read the array length because "<local3>" is null
// expect: Cannot read the array length because "<local3>" is null
// expect: Cannot read the array length because "<parameter3>" is null
// expect: Cannot read the array length because "<parameter3>" is null
// expect: Cannot read the array length because "<parameter3>" is null
// expect: null
// expect: null
// expect: null
