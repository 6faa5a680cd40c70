// HotSpotDiagnosticMXBean and DiagnosticCommandMBean, and that every platform bean can be read.
// flags: -Xmx64m -XX:MaxTenuringThreshold=7
package management;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.RuntimeMBeanException;
import support.Show;

public class Diagnostics {
    static final HotSpotDiagnosticMXBean BEAN = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);

    static void showFlag(String name) {
        VMOption flag = BEAN.getVMOption(name);
        Show.value(name, new Object[] {flag.getValue(), flag.getOrigin(), flag.isWriteable()});
    }

    static void flags() {
        showFlag("MaxTenuringThreshold");
        showFlag("MaxRAMPercentage");
        showFlag("HeapDumpOnOutOfMemoryError");
        BEAN.setVMOption("HeapDumpOnOutOfMemoryError", "true");
        BEAN.setVMOption("HeapDumpPath", "two words");
        showFlag("HeapDumpOnOutOfMemoryError");
        showFlag("HeapDumpPath");
        Show.value("listed", BEAN.getDiagnosticOptions().stream().anyMatch(flag -> flag.getName().equals("HeapDumpPath")));
        Show.thrown("unknown flag", () -> BEAN.getVMOption("NoSuchFlag"));
        Show.thrown("fixed flag", () -> BEAN.setVMOption("MaxHeapSize", "1"));
    }

    static void heapDump() throws Exception {
        BEAN.dumpHeap("héap.hprof", true);
        Show.value("dump", new String(Files.readAllBytes(Path.of("héap.hprof")), 0, 18, StandardCharsets.US_ASCII));
        Show.thrown("the file exists", () -> BEAN.dumpHeap("héap.hprof", true));
    }

    static void readEveryAttribute(MBeanServer server) throws Exception {
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException failure) {
                    if (!(failure.getCause() instanceof UnsupportedOperationException)) throw failure;
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        flags();
        heapDump();

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        readEveryAttribute(server);
        ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
        String[] signature = {String[].class.getName()};
        Object dump = server.invoke(commands, "threadPrint", new Object[] {new String[] {"-l"}}, signature);
        Show.value("threadPrint", dump.toString().contains("management.Diagnostics.main"));
        Show.thrown("bad argument", () -> server.invoke(commands, "threadPrint", new Object[] {new String[] {"-z"}}, signature));
    }
}

// expect: MaxTenuringThreshold: [7, VM_CREATION, false]
// expect: MaxRAMPercentage: [25.0, DEFAULT, false]
// expect: HeapDumpOnOutOfMemoryError: [false, DEFAULT, true]
// expect: HeapDumpOnOutOfMemoryError: [true, MANAGEMENT, true]
// expect: HeapDumpPath: [two words, MANAGEMENT, true]
// expect: listed: true
// expect: unknown flag: IllegalArgumentException
// expect: fixed flag: IllegalArgumentException
// expect: dump: JAVA PROFILE 1.0.2
// expect: the file exists: IOException
// expect: threadPrint: true
// expect: bad argument: RuntimeMBeanException
