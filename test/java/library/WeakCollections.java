// The library's users of references: weak maps, thread locals, cleaners and finalizers.
// flags: -Xmx32m
package library;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import support.Show;
import support.Threads;

public class WeakCollections {
    static volatile Object revived;

    static class Phoenix {
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            revived = this;
        }
    }

    static void collectUntil(BooleanSupplier condition) throws InterruptedException {
        Threads.await(() -> {
            System.gc();
            return condition.getAsBoolean();
        });
    }

    public static void main(String[] args) throws Exception {
        Map<Object, String> map = new WeakHashMap<>();
        Object kept = new Object();
        map.put(kept, "kept");
        for (int i = 0; i < 100; i++) map.put(new Object(), "dropped");
        collectUntil(() -> map.size() == 1);
        Show.value("weak map", map.get(kept));

        ThreadLocal<Object> local = ThreadLocal.withInitial(Object::new);
        Reference<?>[] value = new Reference<?>[1];
        Threads.start(() -> value[0] = new WeakReference<>(local.get())).join();
        collectUntil(() -> value[0].refersTo(null));
        Show.value("a dead thread's local", value[0].get());

        AtomicBoolean cleaned = new AtomicBoolean();
        Cleaner.create().register(new Object(), () -> cleaned.set(true));
        collectUntil(cleaned::get);
        Show.value("cleaned", cleaned);

        Reference<Phoenix> weak = new WeakReference<>(new Phoenix());
        collectUntil(() -> revived != null);
        Show.value("revived, with its weak reference cleared", weak.get());

        Reference<?>[] cache = new Reference<?>[64];
        for (int i = 0; i < cache.length; i++) cache[i] = new SoftReference<>(new byte[1 << 20]);
        Show.value("a soft cache twice the heap's size", cache[0].get());
    }
}

// expect: weak map: kept
// expect: a dead thread's local: null
// expect: cleaned: true
// expect: revived, with its weak reference cleared: null
// expect: a soft cache twice the heap's size: null
