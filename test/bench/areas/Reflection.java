// What a framework does with classes it has never seen: finds members and annotations, builds and copies objects.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

public class Reflection {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Weight {
        int value();
    }

    public static class Parcel {
        @Weight(3) private int count = 1;
        private long serial = 2;
        private String label = "parcel";

        public Parcel() {}

        public int getCount() { return count; }
        public void setCount(int count) { this.count = count; }
        public String describe(String prefix, long extra) { return serial + extra > 0 ? label : prefix; }
    }

    static long lookUp(int times) throws Exception {
        long sum = 0;
        for (int i = 0; i < times; i++) {
            Class<?> type = Class.forName("Reflection$Parcel");
            sum += type.getMethod("setCount", int.class).getParameterCount() + type.getDeclaredMethods().length;
            sum += type.getDeclaredField("count").getAnnotation(Weight.class).value() + type.getSimpleName().length();
        }
        return sum;
    }

    static long use(int times) throws Exception {
        Constructor<Parcel> constructor = Parcel.class.getConstructor();
        Method[] methods = {Parcel.class.getMethod("setCount", int.class), Parcel.class.getMethod("getCount"),
            Parcel.class.getMethod("describe", String.class, long.class)};
        Field[] fields = Parcel.class.getDeclaredFields();
        Field.setAccessible(fields, true);
        Parcel last = new Parcel();
        long sum = 0;
        for (int i = 0; i < times; i++) {
            Parcel next = constructor.newInstance();
            for (Field field : fields) field.set(next, field.get(last));
            methods[0].invoke(next, i);
            sum += (Integer) methods[1].invoke(next) + ((String) methods[2].invoke(next, "", sum)).length();
            last = next;
        }
        return sum;
    }

    static long classify(int times) {
        Class<?>[] types = {String.class, int.class, Parcel.class, Comparable.class, long[].class};
        long sum = 0;
        for (int i = 0; i < times; i++) {
            Class<?> type = types[i % types.length];
            sum += Array.getLength(Array.newInstance(type, i & 3)) + (Comparable.class.isAssignableFrom(type) ? 1 : 0);
            sum += (type.isInterface() || type.isPrimitive() || type.isArray() ? 2 : 0) + (type.isInstance("") ? 4 : 0);
            sum += (Modifier.isFinal(type.getModifiers()) ? 8 : 0) + (type.getSuperclass() == null ? 16 : 0);
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        System.out.println(lookUp(400_000 * scale) + " " + use(5_000_000 * scale) + " " + classify(5_000_000 * scale));
    }
}
