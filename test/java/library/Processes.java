// Child processes: their streams, environment, status and end.
package library;

import java.io.OutputStream;
import java.util.List;
import support.Show;

public class Processes {
    static String output(Process process) throws Exception {
        return new String(process.getInputStream().readAllBytes()).trim();
    }

    public static void main(String[] args) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", "read line; echo \"$line $WORD\" >&2; exit 3");
        builder.redirectErrorStream(true).environment().put("WORD", "caf\u00e9");
        Process child = builder.start();
        try (OutputStream input = child.getOutputStream()) {
            input.write("hello\n".getBytes());
        }
        Show.value("child", new Object[] {output(child), child.waitFor()});

        List<Process> pipeline = ProcessBuilder.startPipeline(
            List.of(new ProcessBuilder("echo", "piped"), new ProcessBuilder("tr", "a-z", "A-Z")));
        Show.value("pipeline", output(pipeline.get(1)));

        // A child must not inherit a mask that blocks the signals the VM handles itself.
        Process waiting = new ProcessBuilder("cat").start();
        Show.value("its parent is us", waiting.toHandle().parent().get().equals(ProcessHandle.current()));
        waiting.toHandle().destroy();
        Show.value("terminated", waiting.onExit().get().exitValue());

        Show.thrown("no such program", () -> new ProcessBuilder("./absent").start());
    }
}

// expect: child: [hello café, 3]
// expect: pipeline: PIPED
// expect: its parent is us: true
// expect: terminated: 143
// expect: no such program: IOException
