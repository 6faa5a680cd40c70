// jdk.internal.reflect.ConstantPool, which libraries use to find out what a lambda calls.
// flags: --add-exports=java.base/jdk.internal.reflect=ALL-UNNAMED --add-exports=java.base/jdk.internal.access=ALL-UNNAMED
package reflection;

import java.lang.reflect.Member;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;
import support.Show;

public class ConstantPools {
    static class Sample {
        long value = 1L << 40;

        String text() {
            return "text".repeat(100_000);
        }
    }

    static ConstantPool poolOf(Class<?> type) {
        return SharedSecrets.getJavaLangAccess().getConstantPool(type);
    }

    static Set<String> entries(ConstantPool pool) {
        Set<String> found = new TreeSet<>();
        for (int index = 1; index < pool.getSize(); index++) {
            switch (pool.getTagAt(index)) {
                case INTEGER -> found.add("int " + pool.getIntAt(index));
                case LONG -> found.add("long " + pool.getLongAt(index));
                case STRING -> found.add("string " + pool.getStringAt(index));
                case METHODREF -> found.add("method " + pool.getMethodAt(index));
                case FIELDREF -> found.add("field " + pool.getFieldAtIfLoaded(index).getName()
                    + " of " + pool.getClassAt(pool.getClassRefIndexAt(index)).getSimpleName()
                    + Arrays.toString(pool.getMemberRefInfoAt(index))
                    + Arrays.toString(pool.getNameAndTypeRefInfoAt(pool.getNameAndTypeRefIndexAt(index))));
                default -> {}
            }
        }
        return found;
    }

    /** The last method in a lambda's pool that is not a boxing conversion. */
    static Member target(Object lambda) {
        ConstantPool pool = poolOf(lambda.getClass());
        for (int index = pool.getSize() - 1; index > 0; index--) {
            if (pool.getTagAt(index) != ConstantPool.Tag.METHODREF) continue;
            Member member = pool.getMethodAt(index);
            if (!member.getName().equals("valueOf")) return member;
        }
        return null;
    }

    public static void main(String[] args) {
        ConstantPool pool = poolOf(new Sample().getClass());
        Show.value("entries", entries(pool));
        // expect: entries: [field value of Sample[reflection/ConstantPools$Sample, value, J][value, J], int 100000, long 1099511627776, method public java.lang.Object(), method public java.lang.String java.lang.String.repeat(int), string text]
        Show.value("lambda target", target((Function<String, Integer>) String::length));
        // expect: lambda target: public int java.lang.String.length()
        Show.once("out of bounds", () -> pool.getIntAt(pool.getSize()));
        // expect: out of bounds: IllegalArgumentException: Constant pool index out of bounds
        Show.once("wrong type", () -> pool.getUTF8At(1));
        // expect: wrong type: IllegalArgumentException: Wrong type at constant pool index
        Show.value("no pool", Arrays.asList(poolOf(int.class), poolOf(Sample[].class)));
        // expect: no pool: [null, null]
    }
}
