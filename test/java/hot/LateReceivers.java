// A call site that has only ever seen one class meets another: between calls, in the middle of a running loop,
// from inside the call itself, and from another thread.
package hot;

import java.util.function.IntSupplier;
import support.Show;

public class LateReceivers {
    static final int RUNS = 50_000;

    static class Shape implements IntSupplier {
        int sides = 1;

        int sides() {
            return sides;
        }

        int corners() {
            return sides;
        }

        int edges() {
            return sides;
        }

        int faces(int round) {
            if (round == RUNS - 10) current = create("Solid");
            return sides;
        }

        boolean finished() {
            return false;
        }

        @Override
        public int getAsInt() {
            return sides;
        }
    }

    static class Square extends Shape {
        @Override
        int sides() {
            return 4;
        }

        @Override
        public int getAsInt() {
            return 40;
        }
    }

    static class Inheritor extends Shape {}

    static class Triangle extends Shape {
        @Override
        int corners() {
            return 3;
        }
    }

    static class Cube extends Shape {
        @Override
        int edges() {
            return 12;
        }
    }

    static class Solid extends Shape {
        @Override
        int faces(int round) {
            return 6;
        }
    }

    static class Last extends Shape {
        @Override
        boolean finished() {
            return true;
        }
    }

    static volatile Shape current = new Shape();
    static volatile int spins;

    /** Naming a subclass in code could make the verifier load it early. */
    static Shape create(String name) {
        try {
            return (Shape) Class.forName("hot.LateReceivers$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new AssertionError(failure);
        }
    }

    static int sides(Shape shape) {
        return shape.sides();
    }

    static int supplied(IntSupplier supplier) {
        return supplier.getAsInt();
    }

    static int cornersInOneLoop() {
        Shape shape = new Shape();
        int sum = 0;
        for (int i = 0; i < RUNS; i++) {
            if (i == RUNS - 10) shape = create("Triangle");
            sum += shape.corners();
        }
        return sum;
    }

    /** The late class arrives while several frames of this method wait for their callees. */
    static int edgesBelow(int depth, boolean change) {
        if (depth == 0 && change) current = create("Cube");
        return depth == 0 ? 0 : edgesBelow(depth - 1, change) + current.edges();
    }

    static int facesInOneLoop() {
        int sum = 0;
        for (int i = 0; i < RUNS; i++) sum += current.faces(i);
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Shape shape = new Shape();
        Show.hot("one class", () -> sides(shape) + supplied(shape));
        Shape inheritor = create("Inheritor"), square = create("Square");
        Show.hot("three classes", () -> new int[] {sides(shape), sides(inheritor), sides(square), supplied(square), supplied(() -> 7)});
        Show.thrown("null", () -> sides(null));
        Show.thrown("null interface", () -> supplied(null));

        Show.value("inside a loop", cornersInOneLoop());
        Show.hot("below, before", () -> edgesBelow(5, false));
        Show.value("below", edgesBelow(5, true));
        Show.value("inside the call", facesInOneLoop());

        Thread spinner = new Thread(() -> {
            while (!current.finished()) spins++;
        });
        spinner.start();
        while (spins < RUNS * 4) Thread.yield();
        current = create("Last");
        spinner.join();
        Show.value("another thread", spinner.getState());
    }
}

// expect: one class: 2
// expect: three classes: [1, 1, 4, 40, 7]
// expect: null: NullPointerException
// expect: null interface: NullPointerException
// expect: inside a loop: 50020
// expect: below, before: 5
// expect: below: 60
// expect: inside the call: 50045
// expect: another thread: TERMINATED
