// size: small
package loading;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The VM's quick subtype test agrees with the rules of checkcast, for deep hierarchies and their arrays. */
public class Subtyping {
    interface Top {}
    interface Left extends Top {}
    interface Right extends Top, Cloneable {}
    static class C1 {}
    static class C2 extends C1 implements Left {}
    static class C3 extends C2 {}
    static class C4 extends C3 {}
    static class C5 extends C4 {}
    static class C6 extends C5 {}
    static class C7 extends C6 {}
    static class C8 extends C7 implements Right, Left {}
    static class C9 extends C8 {}
    static class Cousin extends C7 {}

    static boolean byTheRules(Class<?> sub, Class<?> sup) {
        if (sub == sup) return true;
        if (sub.isPrimitive()) return false;
        if (sup == Object.class) return true;
        if (sub.isArray() && sup.isArray()) return byTheRules(sub.componentType(), sup.componentType());
        if (sub.getSuperclass() != null && byTheRules(sub.getSuperclass(), sup)) return true;
        for (Class<?> face : sub.getInterfaces()) {
            if (byTheRules(face, sup)) return true;
        }
        return false;
    }

    public static void main(String[] args) {
        List<Class<?>> types = new ArrayList<>(List.of(Object.class, Cloneable.class, Serializable.class, int.class, long.class));
        types.addAll(Arrays.asList(Subtyping.class.getNestMembers()));
        for (Class<?> type : List.copyOf(types)) {
            for (int dimensions = 1; dimensions <= 9; dimensions++) {
                type = type.arrayType();
                if (dimensions <= 2 || dimensions >= 7) types.add(type);
            }
        }
        int related = 0;
        for (Class<?> sub : types) {
            for (Class<?> sup : types) {
                if (sup.isAssignableFrom(sub)) related++;
                if (sup.isAssignableFrom(sub) != byTheRules(sub, sup)) System.out.println(sub + " and " + sup);
            }
        }
        System.out.println(related + " related pairs");
    }
}

// expect: 1473 related pairs
