// What frameworks ask of objects and classes that they know nothing about, and checks that they leave to exceptions.
import java.lang.reflect.Array;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.concurrent.TimeUnit;

public class ObjectQueries {
    static class Settings implements Cloneable {
        int width, height;

        Settings copy() {
            try {
                return (Settings) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static Object kept;

    static long classes(Object object, Class<?> other) {
        Class<?> type = object.getClass();
        kept = Array.newInstance(type, 2);
        return type.getModifiers() + (type.isEnum() ? 1 : 0) + (other.isAssignableFrom(type) ? 2 : 0)
            + (other.isInstance(object) ? 4 : 0) + (type.getSuperclass() == Object.class ? 8 : 0);
    }

    @SuppressWarnings("removal")
    static long objects(Object object, Settings settings) {
        kept = settings.copy();
        return object.hashCode() == AccessController.doPrivileged((PrivilegedAction<?>) () -> object).hashCode() ? 1 : 0;
    }

    static int cellOrZero(int[] row, int index) {
        try {
            return row[index];
        } catch (ArrayIndexOutOfBoundsException e) {
            return 0;
        }
    }

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Settings settings = new Settings();
        int[] row = {1, 2, 3, 4, 5, 6};
        Object[] objects = {"a", 1, new ArrayList<>(), row, settings, 2L, new HashMap<>(), TimeUnit.DAYS};
        long sum = 0;
        for (int i = 0; i < 15_000_000 * scale; i++) {
            Object object = objects[i & 7];
            sum += classes(object, objects[i >> 3 & 7].getClass()) + objects(object, settings) + cellOrZero(row, i & 7);
        }
        System.out.println(sum);
    }
}
