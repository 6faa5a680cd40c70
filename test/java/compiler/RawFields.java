// flags: -Xbatch -XX:CompileThreshold=100
package compiler;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A field is one variable, whether bytecodes or a VarHandle name it, and whether or not its object exists. */
public class RawFields {
    static class Base { int number; byte small; }

    static final class Cell extends Base { Object link; }

    static final VarHandle NUMBER = find(Base.class, "number", int.class), SMALL = find(Base.class, "small", byte.class),
        LINK = find(Cell.class, "link", Object.class);

    static VarHandle find(Class<?> holder, String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(holder, name, type);
        } catch (ReflectiveOperationException error) {
            throw new AssertionError(error);
        }
    }

    static int twoNames(Cell first, Cell second, int value) {
        first.number = value;
        NUMBER.setRelease(second, value + 1);
        SMALL.set(first, (byte) value);
        return first.number * 1000 + second.small;
    }

    /** The last call takes a new path, and so needs the object after all. */
    static Object unescaped(int value) {
        Cell cell = new Cell();
        NUMBER.setVolatile(cell, value);
        LINK.setOpaque(cell, "link");
        if ((int) NUMBER.getAcquire(cell) < 0) return cell.link + " " + cell.number;
        return LINK.getVolatile(cell);
    }

    static void await(Cell cell) {
        while ((int) NUMBER.getOpaque(cell) > 0) continue;
    }

    public static void main(String[] args) throws InterruptedException {
        Cell one = new Cell(), other = new Cell();
        for (int i = 0; i < 2000; i++) {
            twoNames(one, other, i);
            unescaped(i);
        }
        System.out.println(twoNames(one, one, 255)); // expect: 255999
        System.out.println(unescaped(-5)); // expect: link -5
        Thread waiter = new Thread(() -> await(one));
        waiter.start();
        Thread.sleep(50);
        NUMBER.setOpaque(one, 0);
        waiter.join();
    }
}
