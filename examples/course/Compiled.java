// Lesson 13. Hot methods become machine code, in which calls, objects and locks may vanish until a guess fails.
// Run:  heddle -Xrecord:compiled.html -XX:RecordSteps=0 -Xbatch examples/course/Compiled.java
// Look: each step is an event of the compiler's. In `distance`, the Point and its lock are gone; in `remember`, the Point
//       escapes, and stays. The first negative x brings a removed Point back, and Square makes `total` wrong.
public class Compiled {
    static class Point {
        final int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }

        synchronized int length() {
            return x < 0 ? y - x : x + y;
        }
    }

    static class Shape {
        int sides() {
            return 3;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }
    }

    static Point last;

    static int distance(int x, int y) {
        return new Point(x, y).length();
    }

    static void remember(int x, int y) {
        last = new Point(x, y);
    }

    static int total(Shape shape, int count) {
        return shape.sides() * count;
    }

    public static void main(String[] args) {
        Shape triangle = new Shape();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += distance(i, 1) + total(triangle, 2);
            remember(i, 1);
        }
        System.out.println(sum); // expect: 200130000
        System.out.println(distance(-5, 1)); // expect: 6
        System.out.println(total(new Square(), 2)); // expect: 8
    }
}
