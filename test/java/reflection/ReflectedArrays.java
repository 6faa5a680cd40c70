// java.lang.reflect.Array, with its conversions and its errors.
// size: small
package reflection;

import java.lang.reflect.Array;
import java.util.List;
import support.Show;

public class ReflectedArrays {
    static Object set(Object array, int index, Object value) {
        Array.set(array, index, value);
        return array;
    }

    public static void main(String[] args) {
        Show.value("new", new Object[] {Array.newInstance(long.class, 2), Array.newInstance(int[].class, 1)});
        // expect: new: [[0, 0], [null]]
        Show.value("many dimensions", Array.newInstance(char[].class, 2, 1));
        // expect: many dimensions: [[null], [null]]
        Show.once("negative", () -> Array.newInstance(int.class, -1));
        // expect: negative: NegativeArraySizeException: -1
        Show.once("negative inside", () -> Array.newInstance(int.class, 0, -2));
        // expect: negative inside: NegativeArraySizeException: -2
        Show.once("void", () -> Array.newInstance(void.class, 1));
        // expect: void: IllegalArgumentException
        Show.thrown("no class", () -> Array.newInstance(null, 1));
        // expect: no class: NullPointerException
        Show.once("no dimensions", () -> Array.newInstance(int.class));
        // expect: no dimensions: IllegalArgumentException
        Show.once("too many dimensions", () -> Array.newInstance(int[].class, new int[255]));
        // expect: too many dimensions: IllegalArgumentException
        Show.once("one too many", () -> Array.newInstance(Array.newInstance(int.class, new int[255]).getClass(), 1));
        // expect: one too many: IllegalArgumentException

        byte[] bytes = {-1};
        char[] chars = {'\uffff'};
        Show.value("boxed", List.of(Array.get(bytes, 0), Array.get(new boolean[] {true}, 0), Array.get(new double[] {0.5}, 0)));
        // expect: boxed: [-1, true, 0.5]
        Show.value("widened", List.of(Array.getShort(bytes, 0), Array.getInt(chars, 0), Array.getLong(bytes, 0),
            Array.getFloat(new long[] {3}, 0), Array.getDouble(new float[] {0.5f}, 0)));
        // expect: widened: [-1, 65535, -1, 3.0, 0.5]
        Show.once("narrowed", () -> Array.getShort(chars, 0));
        // expect: narrowed: IllegalArgumentException: argument type mismatch
        Show.once("references", () -> Array.getInt(new Integer[] {1}, 0));
        // expect: references: IllegalArgumentException: Argument is not an array of primitive type
        Show.once("no array", () -> Array.getLength("text"));
        // expect: no array: IllegalArgumentException: Argument is not an array
        Show.once("no primitive array", () -> Array.getInt("text", 0));
        // expect: no primitive array: IllegalArgumentException: Argument is not an array
        Show.thrown("null", () -> Array.getLength(null));
        // expect: null: NullPointerException
        Show.once("index", () -> Array.get(bytes, 1));
        // expect: index: ArrayIndexOutOfBoundsException

        double[] doubles = new double[3];
        Array.setByte(doubles, 0, (byte) -2);
        Array.setChar(doubles, 1, '\uffff');
        Show.value("stored", set(doubles, 2, 7L));
        // expect: stored: [-2.0, 65535.0, 7.0]
        Show.once("wrong box", () -> set(bytes, 0, 1));
        // expect: wrong box: IllegalArgumentException: argument type mismatch
        Show.once("no box", () -> set(bytes, 0, "text"));
        // expect: no box: IllegalArgumentException: argument type mismatch
        Show.once("null box", () -> set(bytes, 0, null));
        // expect: null box: IllegalArgumentException
        Show.once("wrong element", () -> set(new String[1], 0, 1));
        // expect: wrong element: IllegalArgumentException: array element type mismatch
        Show.once("index before type", () -> set(new String[1], -1, 1));
        // expect: index before type: ArrayIndexOutOfBoundsException
    }
}
