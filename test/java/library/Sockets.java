// Streams, datagrams, selectors and asynchronous channels between sockets of this process, on loopback.
package library;

import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Random;
import support.Show;
import support.Threads;

public class Sockets {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    static void streams() throws Exception {
        byte[] sent = new byte[1 << 20];
        new Random(1).nextBytes(sent);
        try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK); Socket client = new Socket(LOOPBACK, server.getLocalPort())) {
            client.setSoTimeout(2);
            Show.thrown("silence", () -> client.getInputStream().read());
            client.setSoTimeout(0);
            Thread writer = Threads.start(() -> {
                try (Socket accepted = server.accept()) {
                    System.gc(); // The reader is blocked in native code meanwhile.
                    accepted.getOutputStream().write(sent);
                }
            });
            Show.value("a megabyte arrives", Arrays.equals(client.getInputStream().readAllBytes(), sent));
            writer.join();
        }
    }

    static void datagrams() throws Exception {
        try (DatagramSocket socket = new DatagramSocket(0, LOOPBACK)) {
            socket.send(new DatagramPacket(new byte[] {1, 2, 3}, 3, socket.getLocalSocketAddress()));
            DatagramPacket packet = new DatagramPacket(new byte[4], 4);
            socket.receive(packet);
            Show.value("datagram", packet.getData());
        }
    }

    static void selector() throws Exception {
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of("socket");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
             SocketChannel client = SocketChannel.open(address); Selector selector = Selector.open()) {
            server.accept().configureBlocking(false).register(selector, SelectionKey.OP_READ);
            int before = selector.selectNow();
            client.write(ByteBuffer.allocateDirect(5));
            Show.value("ready before and after", new int[] {before, selector.select()});
        }
    }

    static void asynchronous() throws Exception {
        try (AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
             SocketChannel client = SocketChannel.open(server.getLocalAddress())) {
            client.write(ByteBuffer.allocate(1));
            Show.value("asynchronous", server.accept().get().read(ByteBuffer.allocate(8)).get());
        }
    }

    public static void main(String[] args) throws Exception {
        streams();
        datagrams();
        selector();
        asynchronous();

        Pipe pipe = Pipe.open();
        pipe.source().close();
        Show.once("SIGPIPE is survived", () -> pipe.sink().write(ByteBuffer.allocate(1)));
    }
}

// expect: silence: SocketTimeoutException
// expect: a megabyte arrives: true
// expect: datagram: [1, 2, 3, 0]
// expect: ready before and after: [0, 1]
// expect: asynchronous: 1
// expect: SIGPIPE is survived: IOException: Broken pipe
