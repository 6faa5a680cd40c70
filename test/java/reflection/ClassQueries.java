// What Class says about nesting, modifiers, records, sealed classes and generics.
// size: small
package reflection;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import support.Show;

public class ClassQueries<T extends Comparable<T>> implements Cloneable {
    private static final class Hidden {}

    protected sealed interface Shape permits Point, Kind {}

    record Point(int x, List<String> labels) implements Shape {}

    enum Kind implements Shape { ONE }

    static final Object FROM_INITIALISER = new Object() {};

    Class<?> local;

    ClassQueries(long unused) {
        class Local {}
        local = Local.class;
    }

    static List<String> names(Class<?>[] classes) {
        return Stream.of(classes).map(Class::getSimpleName).sorted().toList();
    }

    static String kind(Class<?> type) {
        return type.getName() + " [" + Modifier.toString(type.getModifiers()) + "] " + type.getSuperclass() + " "
            + names(type.getInterfaces()) + " " + type.getDeclaredFields().length + " " + type.getNestHost().getSimpleName();
    }

    public static void main(String[] args) {
        Show.value("nested", kind(Hidden.class));
        // expect: nested: reflection.ClassQueries$Hidden [private static final] class java.lang.Object [] 0 ClassQueries
        Show.value("interface", kind(Shape.class));
        // expect: interface: reflection.ClassQueries$Shape [protected abstract static interface] null [] 0 ClassQueries
        Show.value("array", kind(Hidden[][].class));
        // expect: array: [[Lreflection.ClassQueries$Hidden; [private abstract final] class java.lang.Object [Cloneable, Serializable] 0 Hidden[][]
        Show.value("primitive array", kind(int[].class));
        // expect: primitive array: [I [public abstract final] class java.lang.Object [Cloneable, Serializable] 0 int[]
        Show.value("primitive", kind(void.class));
        // expect: primitive: void [public abstract final] null [] 0 void
        Show.value("assignable", List.of(Object.class.isAssignableFrom(int.class), int.class.isAssignableFrom(int.class),
            long.class.isAssignableFrom(int.class), Shape[].class.isAssignableFrom(Point[].class),
            Cloneable.class.isAssignableFrom(int[].class), Object.class.isAssignableFrom(Shape.class)));
        // expect: assignable: [false, true, false, true, true, true]
        Show.value("instance", List.of(int.class.isInstance(1), Shape.class.isInstance(Kind.ONE), Object.class.isInstance(null)));
        // expect: instance: [false, true, false]
        Show.thrown("assignable from null", () -> Object.class.isAssignableFrom(null));
        // expect: assignable from null: NullPointerException

        Class<?> local = new ClassQueries<String>(0).local, anonymous = FROM_INITIALISER.getClass();
        Show.value("members", names(ClassQueries.class.getDeclaredClasses()));
        // expect: members: [Hidden, Kind, Point, Shape]
        Show.value("nest", names(Point.class.getNestMembers()));
        // expect: nest: [, ClassQueries, Hidden, Kind, Local, Point, Shape]
        Show.value("declaring", Arrays.asList(Point.class.getDeclaringClass(), local.getDeclaringClass(), String.class.getDeclaringClass()));
        // expect: declaring: [class reflection.ClassQueries, null, null]
        Show.value("local", Arrays.asList(local.getSimpleName(), local.getEnclosingConstructor(), local.getCanonicalName()));
        // expect: local: [Local, reflection.ClassQueries(long), null]
        Show.value("anonymous", Arrays.asList(anonymous.isAnonymousClass(), anonymous.getEnclosingMethod(), anonymous.getEnclosingClass()));
        // expect: anonymous: [true, null, class reflection.ClassQueries]
        Show.value("sealed", Arrays.asList(names(Shape.class.getPermittedSubclasses()), Point.class.getPermittedSubclasses()));
        // expect: sealed: [[Kind, Point], null]
        Show.value("components", Point.class.getRecordComponents());
        // expect: components: [int x, java.util.List labels]
        Show.value("component", List.of(Point.class.getRecordComponents()[1].getGenericType(), Point.class.getRecordComponents()[0].getAccessor()));
        // expect: component: [java.util.List<java.lang.String>, public int reflection.ClassQueries$Point.x()]
        Show.value("no record", Arrays.asList(Kind.class.isRecord(), Kind.class.getRecordComponents(), Kind.class.isEnum()));
        // expect: no record: [false, null, true]
        Show.value("generic", ClassQueries.class.toGenericString() + " " + ClassQueries.class.getTypeParameters()[0].getBounds()[0]);
        // expect: generic: public class reflection.ClassQueries<T extends java.lang.Comparable<T>> java.lang.Comparable<T>
        Show.value("interned name", Hidden.class.getName() == "reflection.ClassQueries$Hidden");
        // expect: interned name: true
        Show.value("signers", ClassQueries.class.getSigners());
        // expect: signers: null
        Show.value("injected fields", Stream.of(Class.class.getDeclaredFields()).anyMatch(field -> field.getName().equals("vmClass")));
        // expect: injected fields: false
    }
}
