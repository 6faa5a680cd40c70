// jdk: 21+
// Monitors: pairs of virtual threads take turns with wait and notify. JDK 21 pins them, and 25 does not.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class VirtualWaitNotify {
    static final int PAIRS = 50, TURNS = 10_000;

    static final class Table {
        long hits;

        synchronized void hit(int side) throws InterruptedException {
            while (hits % 2 != side) wait();
            hits++;
            notify();
        }
    }

    public static void main(String[] args) {
        int turns = TURNS * (args.length > 0 ? Integer.parseInt(args[0]) : 1);
        Table[] tables = new Table[PAIRS];
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 2 * PAIRS; i++) {
                int side = i % 2;
                Table table = side == 0 ? tables[i / 2] = new Table() : tables[i / 2];
                executor.submit(() -> {
                    for (int turn = 0; turn < turns; turn++) table.hit(side);
                    return null;
                });
            }
        }
        long checksum = 0;
        for (Table table : tables) checksum += table.hits;
        System.out.println("checksum " + checksum);
    }
}
