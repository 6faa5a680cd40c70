package races.support;

import java.util.ArrayList;
import java.util.List;

/** Runs tasks on threads that nothing orders but their start and their end. */
public final class Together {
    private Together() { }

    public interface Task {
        void run() throws Throwable;
    }

    public static void run(Task... tasks) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (Task task : tasks) {
            threads.add(new Thread(() -> {
                try {
                    task.run();
                } catch (Throwable failure) {
                    failure.printStackTrace();
                    Runtime.getRuntime().halt(1);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
    }

    /** Runs one task on three threads, often enough for it to be optimised. */
    public static void repeat(int times, Task task) throws InterruptedException {
        Task loop = () -> {
            for (int i = 0; i < times; i++) task.run();
        };
        run(loop, loop, loop);
    }
}
