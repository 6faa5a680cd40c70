import java.util.ArrayList;
import java.util.List;

/** Two threads that call, allocate and lock for longer than the default budget of steps. */
public class Busy {
    record Point(int x, int y) {}

    static final List<Point> points = new ArrayList<>();

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static void work() {
        for (int i = 0; i < 1000; i++) {
            Point point = new Point(i, fibonacci(4));
            synchronized (points) {
                points.add(point);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(Busy::work, "other");
        other.start();
        work();
        other.join();
    }
}
