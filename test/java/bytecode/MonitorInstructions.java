// monitorenter and monitorexit outside the nested pairs that javac writes.
// size: small
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
package bytecode;

import java.lang.reflect.Method;
import support.Assembly;
import support.Show;

public class MonitorInstructions {
    static final String HOLDS = "invokestatic java/lang/Thread holdsLock (Ljava/lang/Object;)Z";

    static void show(String label, String code) throws Exception {
        Method method = Assembly.function(61, "(Ljava/lang/Object;Ljava/lang/Object;)Z", code);
        Object first = new Object(), second = new Object();
        Show.once(label, () -> {
            try {
                return method.invoke(null, first, second);
            } catch (ReflectiveOperationException wrapper) {
                return wrapper.getCause().getClass().getSimpleName();
            }
        });
        Show.value("  still held", Thread.holdsLock(first) || Thread.holdsLock(second));
    }

    public static void main(String[] args) throws Exception {
        show("hand over hand", "aload 0, monitorenter, aload 1, monitorenter, aload 0, monitorexit, aload 1, " + HOLDS
            + ", aload 1, monitorexit, ireturn");
        show("entered 100 times", "aload 0, monitorenter, ".repeat(100) + "aload 0, monitorexit, ".repeat(99) + "aload 0, " + HOLDS
            + ", aload 0, monitorexit, ireturn");
        show("exit without entry", "aload 0, monitorexit, iconst_0, ireturn");
        show("exit twice", "aload 0, monitorenter, aload 0, monitorexit, aload 0, monitorexit, iconst_0, ireturn");
        show("enter null", "aconst_null, monitorenter, iconst_0, ireturn");
        show("exit null", "aconst_null, monitorexit, iconst_0, ireturn");
    }
}

// expect: hand over hand: true
// expect:   still held: false
// expect: entered 100 times: true
// expect:   still held: false
// expect: exit without entry: IllegalMonitorStateException
// expect:   still held: false
// expect: exit twice: IllegalMonitorStateException
// expect:   still held: false
// expect: enter null: NullPointerException
// expect:   still held: false
// expect: exit null: NullPointerException
// expect:   still held: false
