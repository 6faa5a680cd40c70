// flags: -Xbatch -XX:-TieredCompilation -XX:CompileThreshold=1000
package management;

import com.sun.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.util.Arrays;

/** The beans know of the code cache, and give each monitor of a compiled frame to the method that entered it. */
public class CompiledCode {
    static final StringBuilder OUTER = new StringBuilder();
    static final int[] INNER = {};
    static Runnable[] actions = {() -> {}, () -> {}, () -> {}, () -> {}, () -> {}, () -> {}};

    static void outer(Runnable action) {
        synchronized (OUTER) {
            middle(action);
        }
    }

    static synchronized void middle(Runnable action) {
        unlocked(action);
    }

    static void unlocked(Runnable action) {
        inner(action);
    }

    static void inner(Runnable action) {
        synchronized (INNER) {
            action.run();
        }
    }

    static void printMonitors() {
        @SuppressWarnings("deprecation")
        long[] own = {Thread.currentThread().getId()};
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(own, true, false)[0];
        for (MonitorInfo monitor : info.getLockedMonitors())
            System.out.println(monitor.getLockedStackFrame().getMethodName() + " " + monitor.getClassName());
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) outer(actions[i % actions.length]);
        outer(CompiledCode::printMonitors);
        // expect: inner [I
        // expect: middle java.lang.Class
        // expect: outer java.lang.StringBuilder

        MemoryPoolMXBean cache = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("CodeCache")).findAny().get();
        System.out.println(cache.getType() + " " + Arrays.toString(cache.getMemoryManagerNames()));
        // expect: Non-heap memory [CodeCacheManager]

        var compiler = ManagementFactory.getCompilationMXBean();
        boolean compiles = !System.getProperty("java.vm.info").contains("interpreted");
        System.out.println(compiles == (compiler != null)); // expect: true
        System.out.println(!compiles || compiler.getTotalCompilationTime() >= 0 && cache.getUsage().getUsed() > 0); // expect: true

        System.gc();
        System.out.println(ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
            .anyMatch(bean -> bean.getLastGcInfo() != null && bean.getLastGcInfo().getMemoryUsageAfterGc().containsKey("CodeCache")));
        // expect: true
    }
}
