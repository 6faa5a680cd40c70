package heddle.junit;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/**
 * The program that is explored: one test with its set-up, and none of JUnit. It takes the test's class, and then the
 * methods to call, each as {@code Class#name}.
 */
public final class OneTest {
    private OneTest() {
    }

    public static void main(String[] args) throws Throwable {
        Object instance = null;
        try {
            for (int index = 1; index < args.length; index++) {
                String[] names = args[index].split("#");
                Method method = Class.forName(names[0]).getDeclaredMethod(names[1]);
                if (instance == null && !Modifier.isStatic(method.getModifiers())) {
                    Constructor<?> constructor = Class.forName(args[0]).getDeclaredConstructor();
                    constructor.setAccessible(true);
                    instance = constructor.newInstance();
                }
                method.setAccessible(true);
                method.invoke(instance);
            }
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }
}
