// Lesson 8. Two threads take two monitors in opposite orders. The program never ends: press Ctrl-C.
// Run:  heddle -Xrecord:deadlock.html examples/course/Deadlock.java
// Look: the page opens at the deadlock. Each monitor is owned by one thread, and has the other in its entry queue.
import java.util.concurrent.Phaser;

public class Deadlock {
    static class Fork {}

    static final Phaser bothHoldOne = new Phaser(2);

    static void dine(Fork first, Fork second) {
        synchronized (first) {
            bothHoldOne.arriveAndAwaitAdvance();
            synchronized (second) {
                System.out.println("dinner");
            }
        }
    }

    public static void main(String[] args) {
        Fork left = new Fork(), right = new Fork();
        new Thread(() -> dine(right, left), "guest").start();
        dine(left, right);
    }
}
