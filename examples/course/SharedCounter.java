// Lesson 6. Frames are private and the heap is shared, so an update can be lost.
// Run:  heddle -Xrace -Xrecord:counter.html examples/course/SharedCounter.java
// Look: the page opens at the race. Move by "thread switch": both threads have read 0 into a slot of their own, and
//       both write 1. Click the counter to see who touched it. Each receipt is made in its own thread's TLAB.
import java.util.concurrent.Phaser;

public class SharedCounter {
    int count;
    final Phaser bothHaveRead = new Phaser(2); // This makes the unlucky order certain.

    void increment() {
        int seen = count;
        bothHaveRead.arriveAndAwaitAdvance();
        count = seen + 1;
        int[] receipt = {seen};
    }

    public static void main(String[] args) throws InterruptedException {
        SharedCounter counter = new SharedCounter();
        Thread other = new Thread(counter::increment, "other");
        other.start();
        counter.increment();
        other.join();
        System.out.println(counter.count); // expect: 1
    }
}
