// jdk: 21+
// Starting and ending: batches of short tasks, each on a virtual thread of its own.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class StartVirtual {
    static final int BATCHES = 100, TASKS = 10_000;

    public static void main(String[] args) {
        int batches = BATCHES * (args.length > 0 ? Integer.parseInt(args[0]) : 1);
        long[] results = new long[TASKS];
        for (int batch = 0; batch < batches; batch++) {
            try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < TASKS; i++) {
                    int index = i;
                    executor.execute(() -> results[index] += index);
                }
            }
        }
        long checksum = 0;
        for (long result : results) checksum = checksum * 31 + result;
        System.out.println("checksum " + checksum);
    }
}
