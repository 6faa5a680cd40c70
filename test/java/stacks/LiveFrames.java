// The JDK's internal LiveStackFrame shows a frame's locals and monitors.
// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
package stacks;

import java.lang.reflect.Method;
import support.Show;

public class LiveFrames {
    static Object call(String holder, String name, Object receiver) throws Exception {
        Method method = Class.forName(holder).getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(receiver);
    }

    static void inspect(String text, int number) throws Exception {
        synchronized (text) {
            StackWalker walker = (StackWalker) call("java.lang.LiveStackFrame", "getStackWalker", null);
            Object frame = walker.walk(frames -> frames.findFirst().get());
            Object[] locals = (Object[]) call("java.lang.LiveStackFrame", "getLocals", frame);
            Show.value("reference", locals[0]);
            // expect: reference: LOCKED
            Show.value("int", (int) (long) call("java.lang.LiveStackFrame$PrimitiveSlot", "longValue", locals[1]) == number);
            // expect: int: true
            Show.value("monitors", call("java.lang.LiveStackFrame", "getMonitors", frame));
            // expect: monitors: [LOCKED]
        }
    }

    public static void main(String[] args) throws Exception {
        inspect("locked".toUpperCase(), 42);
    }
}
