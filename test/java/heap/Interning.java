package heap;

import heap.tools.Garbage;
import java.lang.ref.WeakReference;

// The intern table finds its strings while they are young, as they age and after it has grown and shrunk.
// flags: -Xmx64m -Xmn2m
public class Interning {
    static String text(int number) {
        return (number % 3 == 0 ? "\u5806" : number % 3 == 1 ? "caf\u00e9" : "plain").concat(Integer.toString(number));
    }

    static int lost(String[] kept) {
        int lost = 0;
        for (int i = 0; i < kept.length; i++) {
            if (kept[i] != null && text(i).intern() != kept[i]) lost++;
        }
        return lost;
    }

    public static void main(String[] args) throws InterruptedException {
        String[] kept = new String[30_000], rival = new String[kept.length];
        Thread other = new Thread(() -> {
            for (int i = 0; i < rival.length; i++) rival[i] = text(i).intern();
        });
        other.start();
        for (int i = 0; i < kept.length; i++) kept[i] = text(i).intern();
        other.join();
        System.out.println(lost(kept) + " " + lost(rival)); // expect: 0 0
        Garbage.collectYoung(17);
        System.out.println(lost(kept)); // expect: 0

        WeakReference<String> dropped = new WeakReference<>(kept[12_345]);
        for (int i = 0; i < kept.length; i++) {
            if (i % 1000 > 2) kept[i] = rival[i] = null;
        }
        System.gc();
        System.out.println(lost(kept) + " " + dropped.refersTo(null)); // expect: 0 true
        System.out.println((kept[0] == "\u58060") + " " + (kept[1] == "caf\u00e91")); // expect: true true

        // Dead entries keep their places until the table is full, and a text that comes back must be found again.
        int fresh = 0;
        for (int round = 0; round < 20; round++) {
            String[] passing = new String[500];
            for (int i = 0; i < passing.length; i++) {
                passing[i] = text(-1 - i);
                if (passing[i].intern() == passing[i] && text(-1 - i).intern() == passing[i]) fresh++;
            }
            java.util.Arrays.fill(passing, null);
            System.gc();
        }
        System.out.println(fresh + " " + lost(kept)); // expect: 10000 0

        // These two have the same bytes, in different coders.
        System.out.println(new String(new char[] {'\u4141'}).intern() == "AA"); // expect: false
        System.out.println(new String(new char[] {0, '\ud83d'}).intern() == "\0\ud83d"); // expect: true
    }
}
