// Every access mode on fields and elements, and each way in which a call can be wrong.
// size: small
package invoke;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import support.Show;

public class VarHandles {
    static long total;
    int count;
    long big;
    byte small;
    char letter;
    boolean flag;
    double ratio;
    CharSequence text;
    final int fixed = Integer.valueOf(7);

    static VarHandle field(String name) throws Exception {
        return MethodHandles.lookup().unreflectVarHandle(VarHandles.class.getDeclaredField(name));
    }

    static List<Object> everyMode(VarHandle count, VarHandles o) {
        count.set(o, 1);
        count.setOpaque(o, (int) count.get(o) + 1);
        count.setRelease(o, (int) count.getOpaque(o) + 1);
        count.setVolatile(o, (int) count.getAcquire(o) + 1);
        while (!count.weakCompareAndSetPlain(o, 4, -5)) {}
        return List.of(count.compareAndSet(o, 4, 0), count.compareAndSet(o, -5, 6), (int) count.compareAndExchange(o, 0, 1),
            (int) count.compareAndExchangeRelease(o, 6, 7), (int) count.getAndSet(o, 8), (int) count.getAndAdd(o, 4),
            (int) count.getAndBitwiseOr(o, 3), (int) count.getAndBitwiseAndAcquire(o, 6),
            (int) count.getAndBitwiseXor(o, -1), (int) count.getVolatile(o));
    }

    static Object read(VarHandle any, Object holder) {
        return any.get(holder);
    }

    public static void main(String[] args) throws Throwable {
        VarHandles o = new VarHandles();
        VarHandle count = field("count"), big = field("big"), text = field("text"), total = field("total");
        Show.hot("int", () -> everyMode(count, o));
        // expect: int: [false, true, 6, 6, 7, 8, 12, 15, 6, -7]

        big.set(o, -1);
        big.getAndAdd(o, 1L << 40);
        Show.value("long", List.of(big.compareAndSet(o, -1, 0), (long) big.getAndBitwiseXor(o, -1), o.big));
        // expect: long: [false, 1099511627775, -1099511627776]
        total.setVolatile(5L);
        Show.value("static", List.of(total.compareAndSet(5L, 6L), (long) total.getAndAdd(1), (long) total.get()));
        // expect: static: [true, 6, 7]

        field("small").set(o, (byte) -3);
        field("letter").setVolatile(o, '\uffff');
        field("flag").setRelease(o, true);
        field("ratio").set(o, 2);
        Show.value("narrow", List.of((byte) field("small").get(o), (int) field("letter").get(o), o.flag, o.ratio));
        // expect: narrow: [-3, 65535, true, 2.0]
        Show.value("narrow updates", List.of(field("flag").compareAndSet(o, true, false),
            (byte) field("small").getAndAdd(o, (byte) 1), field("ratio").compareAndSet(o, 2.0, 3.0), o.small));
        // expect: narrow updates: [true, -3, true, -2]

        Show.value("reference", List.of(text.compareAndSet(o, null, "a"), (String) text.getAndSet(o, "b"), o.text));
        // expect: reference: [true, a, b]
        Show.value("one site, many handles", List.of(read(text, o), read(count, o), read(field("fixed"), o), read(text, o)));
        // expect: one site, many handles: [b, -7, 7, b]
        Show.once("wrong value", () -> text.compareAndSet(o, "b", (Object) 1));
        // expect: wrong value: ClassCastException: Cannot cast java.lang.Integer to java.lang.CharSequence
        Show.once("wrong expected value", () -> text.compareAndSet(o, (Object) 1, "c"));
        // expect: wrong expected value: ClassCastException: Cannot cast java.lang.Integer to java.lang.CharSequence
        Show.once("wrong result", () -> (StringBuilder) text.getAndSet(o, "stored anyway"));
        // expect: wrong result: ClassCastException: Cannot cast java.lang.String to java.lang.StringBuilder
        Show.value("after it", o.text);
        // expect: after it: stored anyway
        Show.once("wrong holder", () -> read(text, "no holder"));
        // expect: wrong holder: ClassCastException: Cannot cast java.lang.String to invoke.VarHandles
        Show.thrown("null holder", () -> read(text, null));
        // expect: null holder: NullPointerException
        Show.thrown("null handle", () -> read(null, o));
        // expect: null handle: NullPointerException
        Show.thrown("wrong arity", () -> count.set(1));
        // expect: wrong arity: WrongMethodTypeException
        Show.thrown("narrowing", () -> count.set(o, 1L));
        // expect: narrowing: WrongMethodTypeException
        Show.thrown("final field", () -> field("fixed").set(o, 1));
        // expect: final field: UnsupportedOperationException
        Show.thrown("adding references", () -> text.getAndAdd(o, "x"));
        // expect: adding references: UnsupportedOperationException
        Show.thrown("exact", () -> text.withInvokeExactBehavior().set(o, "not a CharSequence"));
        // expect: exact: WrongMethodTypeException

        VarHandle longs = MethodHandles.arrayElementVarHandle(long[].class);
        VarHandle objects = MethodHandles.arrayElementVarHandle(Object[].class);
        long[] numbers = {1, 2};
        Object[] strings = new String[] {"s"};
        Show.value("elements", List.of((long) longs.getAndAdd(numbers, 1, 5L), numbers[1], objects.getAndSet(strings, 0, "t")));
        // expect: elements: [2, 7, s]
        Show.once("past the end", () -> (long) longs.getVolatile(numbers, 2));
        // expect: past the end: ArrayIndexOutOfBoundsException: Index 2 out of bounds for length 2
        Show.once("negative", () -> objects.get(strings, -1));
        // expect: negative: ArrayIndexOutOfBoundsException: Index -1 out of bounds for length 1
        Show.thrown("store check", () -> objects.setRelease(strings, 0, (Object) 1));
        // expect: store check: ArrayStoreException
        Show.once("other expected type", () -> objects.compareAndSet(strings, 0, (Object) 1, "u"));
        // expect: other expected type: false
        Show.thrown("wrong array", () -> longs.set(new int[2], 0, 1L));
        // expect: wrong array: ClassCastException

        byte[] bytes = {1, 2, 3, 4, 5};
        Show.value("view", (int) MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN).get(bytes, 1));
        // expect: view: 33752069
        VarHandle buffer = MethodHandles.byteBufferViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
        Show.value("buffer", (short) buffer.get(ByteBuffer.wrap(bytes), 0));
        // expect: buffer: 513
        Show.value("as a method handle", (int) count.toMethodHandle(VarHandle.AccessMode.GET).invokeExact(o));
        // expect: as a method handle: -7
        Show.value("invoker", MethodHandles.varHandleInvoker(VarHandle.AccessMode.GET,
            MethodType.methodType(Object.class, Object.class)).invoke(text, o));
        // expect: invoker: stored anyway
    }
}
