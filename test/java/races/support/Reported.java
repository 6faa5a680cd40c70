package races.support;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Races to be reported. The first argument chooses the race, and the second the way out of the program. */
public class Reported {
    static final Lock LOCK = new ReentrantLock();
    static final Map<Integer, String> MAP = new HashMap<>();
    static final List<Integer> LIST = new ArrayList<>();
    static int total;

    /** Waiting for the other thread's state orders nothing. */
    static void race(String name, Runnable earlier, Runnable later) {
        Thread other = new Thread(() -> {
            earlier.run();
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        }, name);
        other.setDaemon(true);
        other.start();
        while (other.getState() != Thread.State.TIMED_WAITING) Thread.onSpinWait();
        later.run();
    }

    static void addLocked() {
        LOCK.lock();
        total += 1;
        LOCK.unlock();
    }

    static void add() {
        total += 2;
    }

    static void useCollections() {
        for (int key = 0; key < 100; key++) {
            MAP.put(key, MAP.get(key - 1));
            LIST.add(MAP.size());
            MAP.remove(key - 10);
        }
    }

    public static void main(String[] args) {
        switch (args[0]) {
            case "field" -> race("adder", Reported::addLocked, Reported::add);
            case "name" -> race("\"\\\n\0\33[2J{0}\ud83d\ude00\ud800", Reported::add, Reported::add);
            case "collections" -> race("filler", Reported::useCollections, Reported::useCollections);
            default -> {}
        }
        switch (args.length > 1 ? args[1] : "") {
            case "exit" -> System.exit(3);
            case "halt" -> Runtime.getRuntime().halt(3);
            case "throw" -> throw new IllegalStateException();
            case "memory" -> System.out.println(new long[1 << 28].length);
            default -> {}
        }
    }
}
