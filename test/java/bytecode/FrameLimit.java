// A method with more locals than the interpreter can address is refused by name when it is called.
// flags: --add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// heddle-only: HotSpot runs methods with up to 65,535 locals
package bytecode;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import support.Assembly;

public class FrameLimit {
    static Method withLocals(int count) throws Exception {
        return Assembly.function(61, "()I", "iconst_4, istore " + (count - 1) + ", iload " + (count - 1) + ", ireturn");
    }

    public static void main(String[] args) throws Exception {
        System.out.println(withLocals(32_000).invoke(null)); // expect: 4
        Method tooLarge = withLocals(65_535);
        try {
            tooLarge.invoke(null);
        } catch (InvocationTargetException wrapper) {
            // expect: java.lang.InternalError: 'int Function.run()' cannot be translated
            System.out.println(wrapper.getCause().toString().replaceAll("(translated).*", "$1"));
        }
    }
}
