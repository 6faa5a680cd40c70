// Lesson 4. A class is loaded, linked and initialised on demand, and its symbols are resolved one by one.
// Run:  heddle -Xrecord:linking.html examples/course/Linking.java
// Look: in the method area, open Linking's constant pool. Shape.name is resolved once, yet the frame that the
//       call pushes is Square's one time and Shape's the next. Config appears only at the last line.
public class Linking {
    static class Shape {
        String name() {
            return "shape";
        }
    }

    static class Square extends Shape {
        @Override
        String name() {
            return "square";
        }
    }

    static class Config {
        static int size = 6 * Integer.parseInt("7");
    }

    public static void main(String[] args) {
        for (Shape shape : new Shape[] {new Square(), new Shape()}) {
            System.out.println(shape.name());
        }
        // expect: square
        // expect: shape
        System.out.println(Config.size); // expect: 42
    }
}
