package virtual;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;
import support.Show;
import virtual.support.Virtual;

/** Continuations by themselves: nested ones, their stacks, and what pins them. */
// jdk: 21+
// flags: --add-exports=java.base/jdk.internal.vm=ALL-UNNAMED
// size: small
// heddle-only: HotSpot 25 lets a continuation yield with a monitor, which it then never releases
public final class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");
    static final List<String> LOG = new ArrayList<>();

    static void innerBody() {
        LOG.add("inner");
        Continuation.yield(INNER);
        synchronized (LOG) {
            LOG.add("pinned " + Continuation.isPinned(OUTER));
        }
        Continuation.yield(OUTER);
        LOG.add("inner again");
    }

    static void outerBody() {
        Continuation inner = new Continuation(INNER, Continuations::innerBody);
        while (!inner.isDone()) {
            inner.run();
            LOG.add("outer");
        }
    }

    static void nested() {
        Continuation outer = new Continuation(OUTER, Continuations::outerBody);
        outer.run();
        LOG.add("main");
        Show.value("frozen", Virtual.methods(outer.getStackTrace())); // expect: frozen: innerBody run outerBody
        System.gc();
        outer.run();
        Show.value("order", LOG); // expect: order: [inner, outer, pinned true, main, inner again, outer]
        Show.once("after its end", () -> { // expect: after its end: IllegalStateException: Continuation terminated
            outer.run();
            return null;
        });
    }

    static void inside(String label, Runnable body) {
        Show.once(label, () -> {
            Continuation continuation = new Continuation(OUTER, body);
            continuation.run();
            return continuation.isDone() ? "done" : "yielded";
        });
    }

    static final class YieldsWhileInitialising {
        static {
            Show.once("in an initialiser", () -> Continuation.yield(OUTER));
        }
    }

    public static void main(String[] args) {
        nested();
        inside("a monitor", () -> { // expect: a monitor: IllegalStateException: Pinned: MONITOR
            synchronized (LOG) {
                Continuation.yield(OUTER);
            }
        });
        synchronized (LOG) {
            inside("its caller's monitor", () -> Continuation.yield(OUTER)); // expect: its caller's monitor: yielded
        }
        inside("a pin", () -> { // expect: a pin: IllegalStateException: Pinned: CRITICAL_SECTION
            Continuation.pin();
            try {
                Continuation.yield(OUTER);
            } finally {
                Continuation.unpin();
            }
        });
        inside("unpinning too often", Continuation::unpin); // expect: unpinning too often: IllegalStateException: not pinned
        // expect: in an initialiser: IllegalStateException: Pinned: NATIVE
        inside("afterwards", YieldsWhileInitialising::new); // expect: afterwards: done
        inside("own trace", () -> Show.value("trace", Virtual.methods(new Throwable().getStackTrace())));
        // expect: trace: run outcome once inside main
        // expect: own trace: done
    }
}
