// The calls that frameworks make: reflection, proxies, method handles and VarHandles.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.LongUnaryOperator;

public class Indirection implements LongUnaryOperator {
    long total;

    @Override
    public long applyAsLong(long value) {
        return value * 31 + total;
    }

    public static void main(String[] args) throws Throwable {
        Indirection target = new Indirection();
        Method method = Indirection.class.getMethod("applyAsLong", long.class);
        Field field = Indirection.class.getDeclaredField("total");
        MethodHandle handle = MethodHandles.lookup().unreflect(method).bindTo(target);
        VarHandle variable = MethodHandles.lookup().unreflectVarHandle(field);
        LongUnaryOperator proxy = (LongUnaryOperator) Proxy.newProxyInstance(Indirection.class.getClassLoader(),
            new Class<?>[] {LongUnaryOperator.class}, (self, called, arguments) -> called.invoke(target, arguments));

        long value = 1;
        for (int i = 400_000 * (args.length > 0 ? Integer.parseInt(args[0]) : 1); i > 0; i--) {
            value = (Long) method.invoke(target, value);
            value = (long) handle.invokeExact(proxy.applyAsLong(value));
            value ^= (long) variable.getAndAdd(target, (long) i) + field.getLong(target);
        }
        System.out.println("value " + value);
    }
}
