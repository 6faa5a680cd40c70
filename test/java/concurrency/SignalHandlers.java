// A signal reaches its Java handler, and SIGTERM runs the shutdown hooks.
// exit: 143
package concurrency;

import java.util.concurrent.CompletableFuture;
import support.Show;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class SignalHandlers {
    public static void main(String[] args) throws Exception {
        CompletableFuture<Signal> received = new CompletableFuture<>();
        Signal user = new Signal("USR1");
        Show.value("had the default", Signal.handle(user, received::complete) == SignalHandler.SIG_DFL);
        Signal.raise(user);
        Show.value("received", received.get());
        Show.once("unknown", () -> new Signal("NONE"));
        Show.once("reserved", () -> Signal.handle(new Signal("QUIT"), SignalHandler.SIG_IGN));

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        Thread.sleep(Long.MAX_VALUE);
    }
}

// expect: had the default: true
// expect: received: SIGUSR1
// expect: unknown: IllegalArgumentException: Unknown signal: NONE
// expect: reserved: IllegalArgumentException: Signal already used by VM or OS: SIGQUIT
// expect: hook
