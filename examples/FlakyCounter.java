// A check that passes on almost every ordinary run. The explorer finds the schedule in which it does not.
// Run it with: scripts/run -Xexplore examples/FlakyCounter.java
public class FlakyCounter {
    static int count;

    static void add() {
        count++;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(FlakyCounter::add, "other");
        other.start();
        add();
        other.join();
        if (count != 2) throw new AssertionError("count is " + count);
    }
}
