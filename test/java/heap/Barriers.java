package heap;

import heap.tools.Garbage;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

// Every way to store a reference keeps a young object alive from an old one.
// flags: -Xmx32m -Xmn2m
public class Barriers {
    record Box(String how) {}

    static Object inStatic;
    Object plain, reflected, released;

    static String how(Object box) {
        return ((Box) box).how();
    }

    public static void main(String[] args) throws Exception {
        VarHandle handle = MethodHandles.lookup().findVarHandle(Barriers.class, "released", Object.class);
        Barriers holder = new Barriers();
        Object[] array = new Object[400_000];
        AtomicReference<Object> swapped = new AtomicReference<>();
        AtomicReferenceArray<Object> exchanged = new AtomicReferenceArray<>(1000);
        System.gc();

        inStatic = new Box("putstatic");
        holder.plain = new Box("putfield");
        Barriers.class.getDeclaredField("reflected").set(holder, new Box("Field.set"));
        handle.setRelease(holder, new Box("setRelease"));
        swapped.compareAndSet(null, new Box("compareAndSet"));
        exchanged.getAndSet(999, new Box("getAndSet"));
        array[1000] = new Box("aastore");
        Array.set(array, 2000, new Box("Array.set"));
        Object[] source = new Object[300];
        source[299] = new Box("arraycopy");
        System.arraycopy(source, 0, array, 3000, 300);
        source = null;
        array[399_999] = new Box("clone");
        Object[] copy = array.clone();
        array[399_999] = null;
        copy[1000] = copy[2000] = copy[3299] = null;

        Garbage.collectYoung(3);
        System.out.println(how(inStatic) + " " + how(holder.plain)); // expect: putstatic putfield
        System.out.println(how(holder.reflected) + " " + how(holder.released)); // expect: Field.set setRelease
        System.out.println(how(swapped.get()) + " " + how(exchanged.get(999))); // expect: compareAndSet getAndSet
        System.out.println(how(array[1000]) + " " + how(array[2000])); // expect: aastore Array.set
        System.out.println(how(array[3299]) + " " + how(copy[399_999])); // expect: arraycopy clone
    }
}
