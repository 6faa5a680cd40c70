// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.lang.reflect.Array;
import java.util.concurrent.CountDownLatch;

/** Code that assumed a method was not overridden must notice at once, in every frame and thread. */
public class LateClasses {
    static class Shape {
        int sides() { return 1; }
    }

    static class Square extends Shape {
        @Override int sides() { return 4; }
    }

    static class Tool {
        int weight() { return 2; }
    }

    static class Hammer extends Tool {
        @Override int weight() { return 50; }
    }

    static class Leaf {}

    static class Twig extends Leaf {}

    static class Eager {
        static final int SEEN = sizeOf(new Child());

        int size() { return 1; }
    }

    static class Child extends Eager {
        @Override int size() { return 7; }
    }

    static Shape shape = new Shape();
    static volatile Tool tool = new Tool();

    static int sizeOf(Eager eager) { return eager.size(); }

    static void maybeSwitch(boolean now) throws ReflectiveOperationException {
        if (now) shape = (Shape) Class.forName("compiler.LateClasses$Square").getDeclaredConstructor().newInstance();
    }

    static long descend(int depth, long kept, double half, boolean switches) throws ReflectiveOperationException {
        if (depth == 0) {
            maybeSwitch(switches);
            return 0;
        }
        long below = descend(depth - 1, kept + 1, half / 2, switches);
        return below + shape.sides() * kept + (long) half;
    }

    static int countLeaves(Object[] objects) {
        int count = 0;
        for (Object object : objects) count += object instanceof Leaf ? 1 : 0;
        return count;
    }

    static boolean isLeafArray(Object object) { return object instanceof Leaf[]; }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 2000; i++) descend(5, 1, 64, false);
        System.out.println(descend(5, 1, 64, false)); // expect: 139
        System.out.println(descend(5, 1, 64, true)); // expect: 184

        CountDownLatch hot = new CountDownLatch(1);
        int[] last = new int[1];
        Thread spinner = new Thread(() -> {
            for (int turn = 0; (last[0] = tool.weight()) == 2; turn++) if (turn == 50_000) hot.countDown();
        });
        spinner.start();
        hot.await();
        tool = new Hammer();
        spinner.join();
        System.out.println(last[0]); // expect: 50

        Object[] objects = {new Leaf(), "text", null};
        for (int i = 0; i < 2000; i++) if (!isLeafArray(new Leaf[0]) || countLeaves(objects) != 1) throw new Error();
        Class<?> uninitialized = Class.forName("compiler.LateClasses$Twig", false, Leaf.class.getClassLoader());
        System.out.println(isLeafArray(Array.newInstance(uninitialized, 0))); // expect: true
        objects[2] = new Twig();
        System.out.println(countLeaves(objects)); // expect: 2

        System.out.println(new Child().size() + Eager.SEEN); // expect: 14
    }
}
