package virtual;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.stream.IntStream;
import support.Show;
import virtual.support.Virtual;

/** Every edge that orders virtual threads is seen, and what their carriers share is no race. */
// jdk: 21+
// flags: -Xrace -Xlockorder -Djdk.virtualThreadScheduler.parallelism=2
// heddle-only: it runs the race detector
public final class Ordered {
    static int value;

    static void startAndEnd() throws InterruptedException {
        value = 1;
        Virtual.run(() -> Virtual.run(() -> {
            Thread.sleep(1);
            value++;
        }));
        Thread polled = Virtual.start(() -> value++);
        while (polled.isAlive()) Thread.onSpinWait();
        Thread sleeper = Virtual.start(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                value++;
            }
        });
        value++;
        sleeper.interrupt();
        sleeper.join();
        Show.value("start, end and interrupt", value); // expect: start, end and interrupt: 5
    }

    static void monitorsAndQueues() throws InterruptedException {
        value = 0;
        BlockingQueue<int[]> queue = new SynchronousQueue<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 20; i++) {
                executor.submit(() -> {
                    queue.put(new int[] {2});
                    return null;
                });
                executor.submit(() -> {
                    int amount = queue.take()[0];
                    synchronized (Ordered.class) {
                        value += amount;
                        Ordered.class.wait(1);
                        value++;
                    }
                    return null;
                });
            }
        }
        Show.value("monitors and queues", value); // expect: monitors and queues: 60
    }

    /** More threads are alive at once than the detector has lanes. */
    static void many() throws InterruptedException {
        int[] cells = new int[17_000];
        CountDownLatch go = new CountDownLatch(1);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            IntStream.range(0, cells.length).forEach(index -> executor.submit(() -> {
                go.await();
                return cells[index]++;
            }));
            System.gc();
            go.countDown();
        }
        Show.value("many", IntStream.of(cells).sum()); // expect: many: 17000
    }

    static void socketsAndFiles() throws Exception {
        int[] echoes = new int[8];
        try (ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            IntStream.range(0, echoes.length).forEach(index -> {
                executor.submit(() -> {
                    try (Socket socket = server.accept()) {
                        socket.getOutputStream().write(socket.getInputStream().read());
                    }
                    return null;
                });
                executor.submit(() -> {
                    Path file = Files.write(Path.of("file" + index), new byte[] {(byte) index});
                    try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                        socket.getOutputStream().write(Files.readAllBytes(file));
                        return echoes[index] = socket.getInputStream().read();
                    }
                });
            });
        }
        Show.value("echoes", echoes); // expect: echoes: [0, 1, 2, 3, 4, 5, 6, 7]
    }

    public static void main(String[] args) throws Exception {
        startAndEnd();
        monitorsAndQueues();
        many();
        socketsAndFiles();
    }
}
