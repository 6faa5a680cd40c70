// A caller-sensitive method sees the same caller once it is inlined, and Class's queries give the same answers.
package compiler;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import support.Show;

public class Callers {
    static class Inner {
        static Class<?> direct() {
            return MethodHandles.lookup().lookupClass();
        }

        static Class<?> reflective(Method lookup) throws ReflectiveOperationException {
            return ((MethodHandles.Lookup) lookup.invoke(null)).lookupClass();
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Method lookup = MethodHandles.class.getMethod("lookup");
        Field hidden = String.class.getDeclaredField("hash");
        Class<?>[] types = {Runnable.class, Runnable[].class, int.class, String.class};
        Show.hot("direct", () -> Inner.direct().getSimpleName()); // expect: direct: Inner
        Show.hot("reflective", () -> Inner.reflective(lookup).getSimpleName()); // expect: reflective: Inner
        Show.hot("access", () -> hidden.canAccess("")); // expect: access: false
        Show.hot("interfaces", () -> { // expect: interfaces: [true, false, false, false, true]
            return new boolean[] {types[0].isInterface(), types[1].isInterface(), types[2].isInterface(),
                types[3].isInterface(), Comparable.class.isInterface()};
        });
    }
}
