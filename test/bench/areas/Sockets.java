// An echo server on the loopback interface, with a selector, and a client with short messages and long ones.
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

public class Sockets {
    static void serve(ServerSocketChannel server, int connections) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
        for (int i = 0; i < connections; i++) {
            try (SocketChannel client = server.accept(); Selector selector = Selector.open()) {
                client.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
                client.register(selector, SelectionKey.OP_READ);
                while (selector.select(key -> {}) >= 0 && client.read(buffer.clear()) >= 0) {
                    for (buffer.flip(); buffer.hasRemaining();) client.write(buffer);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public static void main(String[] args) throws IOException {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        int connections = 100 * scale;
        long sum = 0;
        try (ServerSocketChannel server = ServerSocketChannel.open()) {
            server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            new Thread(() -> serve(server, connections)).start();
            byte[] message = new byte[16_384];
            for (int connection = 0; connection < connections; connection++) {
                try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.socket().getLocalPort())) {
                    socket.setTcpNoDelay(true);
                    for (int i = 0; i < 300; i++) {
                        int length = i % 10 == 0 ? message.length : 40;
                        message[0] = (byte) i;
                        socket.getOutputStream().write(message, 0, length);
                        sum += socket.getInputStream().readNBytes(message, 0, length) + message[0];
                    }
                }
            }
        }
        System.out.println(sum);
    }
}
