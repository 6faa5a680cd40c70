package heap;

import java.lang.reflect.Array;

// Overlapping copies of every short length and element size behave as if through a temporary array.
public class ArrayCopies {
    static final int LENGTH = 44;

    static int mistakes(Class<?> type) {
        Object original = Array.newInstance(type, LENGTH), array = Array.newInstance(type, LENGTH);
        for (int i = 0; i < LENGTH; i++) Array.set(original, i, (byte) i);
        int mistakes = 0;
        for (int count = 0; count <= 35; count++) {
            for (int to : new int[] {0, 3, 4, 5, 9}) {
                System.arraycopy(original, 0, array, 0, LENGTH);
                System.arraycopy(array, 4, array, to, count);
                for (int i = 0; i < LENGTH; i++) {
                    int expected = i >= to && i < to + count ? i - to + 4 : i;
                    if (((Number) Array.get(array, i)).intValue() != expected) mistakes++;
                }
            }
        }
        return mistakes;
    }

    public static void main(String[] args) {
        System.out.println(mistakes(byte.class) + " " + mistakes(short.class)); // expect: 0 0
        System.out.println(mistakes(int.class) + " " + mistakes(double.class)); // expect: 0 0
        System.out.println(mistakes(Object.class)); // expect: 0
    }
}
