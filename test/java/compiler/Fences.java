// Of two threads that each write one volatile field and then read the other's, one sees the other's write (JLS 17.4.4),
// whatever lies between the write and the read.
// flags: -Xbatch
package compiler;

import java.util.concurrent.atomic.AtomicInteger;

public class Fences {
    static final int ROUNDS = 60, CELLS = 5000;

    static class Cell {
        volatile int left, right, spare;
        int plain, seenByLeft, seenByRight;
    }

    static final AtomicInteger arrivals = new AtomicInteger(), detours = new AtomicInteger();

    // Another fence follows on only one path.
    static void left(Cell cell) {
        cell.left = 1;
        if (cell.plain != 0) detours.incrementAndGet();
        cell.seenByLeft = cell.right;
    }

    // The second store's fence serves both.
    static void right(Cell cell) {
        cell.right = 1;
        if (cell.plain == 0) cell.spare = 1;
        cell.seenByRight = cell.left;
    }

    static void sweep(Cell[][] rounds, boolean isLeft) {
        for (int round = 0; round < ROUNDS; round++) {
            arrivals.incrementAndGet();
            for (int spins = 0; arrivals.get() < 2 * (round + 1); spins++) {
                if (spins > 1000) Thread.yield();
            }
            for (Cell cell : rounds[round]) {
                if (isLeft) left(cell);
                else right(cell);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Cell[][] rounds = new Cell[ROUNDS][CELLS];
        for (Cell[] cells : rounds) {
            for (int i = 0; i < CELLS; i++) (cells[i] = new Cell()).plain = i % 3 == 0 ? 1 : 0;
        }
        Thread other = new Thread(() -> sweep(rounds, true));
        other.start();
        sweep(rounds, false);
        other.join();
        int blind = 0;
        for (Cell[] cells : rounds) {
            for (Cell cell : cells) blind += cell.seenByLeft + cell.seenByRight == 0 ? 1 : 0;
        }
        System.out.println(blind + " " + detours); // expect: 0 100020
    }
}
