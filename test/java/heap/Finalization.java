package heap;

import heap.tools.Garbage;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

// Two finalizable objects that refer to each other are finalized once each, with all that they reach intact.
// Weak references to them are cleared before that, and phantom ones after.
// flags: -Xmx32m -Xmn2m
public class Finalization {
    static final BlockingQueue<Partner> FINALIZED = new LinkedBlockingQueue<>();

    static final class Partner {
        final int[] data = {21};
        Partner other;

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            FINALIZED.add(this);
        }
    }

    static Partner couple() {
        Partner first = new Partner();
        first.other = new Partner();
        first.other.other = first;
        return first;
    }

    static Partner awaitFinalized(Runnable collect) throws InterruptedException {
        for (int attempt = 0; ; attempt++) {
            if (attempt < 20) collect.run();
            else System.gc();
            Partner partner = FINALIZED.poll(20, TimeUnit.MILLISECONDS);
            if (partner != null) return partner;
        }
    }

    static void dieTwice(Runnable collect) throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Partner first = couple();
        WeakReference<Object> weak = new WeakReference<>(first.data);
        PhantomReference<Object> phantom = new PhantomReference<>(first.data, queue);
        first = null;

        first = awaitFinalized(collect);
        Partner second = awaitFinalized(collect);
        System.out.println((first.other == second) + " " + (first.data[0] + second.data[0]) + " "
            + weak.refersTo(null) + " " + phantom.refersTo(null));
        first = second = null;
        while (queue.remove(20) != phantom) System.gc();
        System.runFinalization();
        System.out.println(phantom.refersTo(null) + " " + FINALIZED.size());
    }

    public static void main(String[] args) throws InterruptedException {
        dieTwice(System::gc);
        // expect: true 42 true false
        // expect: true 0
        dieTwice(() -> Garbage.collectYoung(1));
        // expect: true 42 true false
        // expect: true 0
    }
}
