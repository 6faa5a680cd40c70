// String.intern must return one object for each text. Without the intern table's protection, two threads can
// both find a text missing, and each adds its own copy.
//
//   scripts/run examples/unprotected/TwoCanonicalStrings.java
//   scripts/run -XX:RemoveProtection=interning examples/unprotected/TwoCanonicalStrings.java
import java.util.concurrent.atomic.AtomicInteger;

public class TwoCanonicalStrings {
    static final int TEXTS = 5_000;

    /** Replaces each string by its interned one. The thread that is behind finds its texts, and catches up. */
    static Thread startInterning(String[] strings, AtomicInteger ready) {
        Thread thread = new Thread(() -> {
            ready.incrementAndGet();
            while (ready.get() < 2) Thread.onSpinWait();
            for (int i = 0; i < strings.length; i++) strings[i] = strings[i].intern();
        });
        thread.start();
        return thread;
    }

    /** Returns a text that was interned as two objects, or null. */
    static String race(int round) throws InterruptedException {
        String[] left = new String[TEXTS], right = new String[TEXTS];
        for (int i = 0; i < TEXTS; i++) {
            left[i] = "text " + (round * TEXTS + i);
            right[i] = new String(left[i]);
        }
        AtomicInteger ready = new AtomicInteger();
        Thread first = startInterning(left, ready), second = startInterning(right, ready);
        first.join();
        second.join();
        for (int i = 0; i < TEXTS; i++) {
            if (left[i] != right[i]) return left[i];
        }
        return null;
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        for (int round = 0; round < rounds; round++) {
            String text = race(round);
            if (text != null) {
                System.out.println("Damaged: \"" + text + "\" was interned as two different objects");
                return;
            }
        }
        System.out.println("Intact: every text was interned as one object");
    }
}
