package heap;

import java.lang.ref.WeakReference;

// A moved object keeps its hash, its lock, its contents and its weak references.
// size: small
public class MovesKeepIdentity {
    public static void main(String[] args) {
        Object garbage = new byte[1000];
        long[] object = {1L << 40, 2};
        WeakReference<long[]> weak = new WeakReference<>(object);
        int hash = System.identityHashCode(object);
        garbage = null;
        synchronized (object) {
            System.gc();
            System.out.println(Thread.holdsLock(object)); // expect: true
        }
        System.out.println(System.identityHashCode(object) == hash); // expect: true
        System.out.println(weak.get() == object); // expect: true
        System.out.println(object[0] + object[1]); // expect: 1099511627778
    }
}
