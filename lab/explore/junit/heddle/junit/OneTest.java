package heddle.junit;

import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** The program that is explored: one test with its set-up, and none of JUnit's engine. Takes a class and a method. */
public final class OneTest {
    private OneTest() {
    }

    public static void main(String[] args) throws Throwable {
        Class<?> testClass = Class.forName(args[0]);
        try {
            callAll(testClass, null, BeforeAll.class, true);
            Constructor<?> constructor = testClass.getDeclaredConstructor();
            constructor.setAccessible(true);
            Object instance = constructor.newInstance();
            callAll(testClass, instance, BeforeEach.class, true);
            call(methodsOf(testClass, false).stream().filter(method -> method.getName().equals(args[1])).findFirst()
                    .orElseThrow(() -> new NoSuchMethodException(args[1] + " must have no parameters")), instance);
            callAll(testClass, instance, AfterEach.class, false);
            callAll(testClass, null, AfterAll.class, false);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    /** Those without parameters that are not overridden. */
    private static Deque<Method> methodsOf(Class<?> testClass, boolean inheritedFirst) {
        Deque<Method> methods = new ArrayDeque<>();
        Set<String> names = new HashSet<>();
        for (Class<?> holder = testClass; holder != Object.class; holder = holder.getSuperclass()) {
            for (Method method : holder.getDeclaredMethods()) {
                if (method.getParameterCount() != 0 || !names.add(method.getName())) {
                    continue;
                }
                if (inheritedFirst) {
                    methods.addFirst(method);
                } else {
                    methods.addLast(method);
                }
            }
        }
        return methods;
    }

    private static void callAll(Class<?> testClass, Object instance, Class<? extends Annotation> marker,
            boolean inheritedFirst) throws ReflectiveOperationException {
        for (Method method : methodsOf(testClass, inheritedFirst)) {
            if (method.isAnnotationPresent(marker)) {
                call(method, instance);
            }
        }
    }

    private static void call(Method method, Object instance) throws ReflectiveOperationException {
        method.setAccessible(true);
        method.invoke(instance);
    }
}
