package heddle.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.HierarchyTraversalMode.BOTTOM_UP;
import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs an {@link Explore} test on Heddle, whichever VM runs JUnit. */
final class ExploreExtension implements InvocationInterceptor {
    private static final int STATUS_FOUND_SOMETHING = 66;

    @Override
    public void interceptTestMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> call,
            ExtensionContext context) throws IOException, InterruptedException, URISyntaxException {
        invocation.skip();
        ProcessBuilder builder = new ProcessBuilder(command(context)).redirectErrorStream(true);
        builder.environment().remove("JAVA_TOOL_OPTIONS"); // Those were meant for the VM that runs JUnit.
        Process explorer = builder.start();
        try {
            explorer.getOutputStream().close();
            String report = new String(explorer.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            int status = explorer.waitFor();
            if (status == STATUS_FOUND_SOMETHING) {
                throw new AssertionError(report);
            }
            if (status != 0) {
                throw new IllegalStateException("Heddle ended with status " + status + ":\n" + report);
            }
            context.publishReportEntry("heddle", report);
        } finally {
            explorer.destroyForcibly();
        }
    }

    private static List<String> command(ExtensionContext context) throws URISyntaxException {
        Method test = context.getRequiredTestMethod();
        Explore explore = test.getAnnotation(Explore.class);
        Class<?> testClass = context.getRequiredTestClass();
        List<String> command = new ArrayList<>(List.of(launcher(context), "-ea"));
        command.add(explore.value().isEmpty() ? "-Xexplore" : "-Xexplore:" + explore.value());
        if (explore.races()) {
            command.add("-Xrace");
        }
        command.addAll(List.of(explore.options()));
        command.addAll(List.of("-cp", classPath(testClass), OneTest.class.getName(), testClass.getName()));
        List<Method> calls = new ArrayList<>();
        calls.addAll(findAnnotatedMethods(testClass, BeforeAll.class, TOP_DOWN));
        calls.addAll(findAnnotatedMethods(testClass, BeforeEach.class, TOP_DOWN));
        calls.add(test);
        calls.addAll(findAnnotatedMethods(testClass, AfterEach.class, BOTTOM_UP));
        calls.addAll(findAnnotatedMethods(testClass, AfterAll.class, BOTTOM_UP));
        for (Method call : calls) {
            if (call.getParameterCount() != 0) {
                throw new IllegalArgumentException("@Explore cannot supply the parameters of " + call);
            }
            command.add(call.getDeclaringClass().getName() + "#" + call.getName());
        }
        return command;
    }

    private static String launcher(ExtensionContext context) {
        boolean onHeddle = System.getProperty("java.vm.name").equals("Heddle");
        return context.getConfigurationParameter("heddle.launcher")
                .orElse(onHeddle ? Path.of(System.getProperty("java.home"), "bin", "java").toString() : "heddle");
    }

    /** The console launcher and build tools load the tests through loaders of their own. */
    private static String classPath(Class<?> testClass) throws URISyntaxException {
        Set<String> entries = new LinkedHashSet<>(List.of(System.getProperty("java.class.path")));
        for (ClassLoader loader = testClass.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader listing) {
                for (URL url : listing.getURLs()) {
                    entries.add(Path.of(url.toURI()).toString());
                }
            }
        }
        return String.join(File.pathSeparator, entries);
    }
}
