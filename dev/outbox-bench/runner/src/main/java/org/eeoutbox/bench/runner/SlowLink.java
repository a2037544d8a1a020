package org.eeoutbox.bench.runner;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import org.eeoutbox.bench.Loop;

/** A loopback proxy that adds a millisecond each way, and does not limit what can be in flight. */
final class SlowLink implements Closeable {
    private static final long DELAY_NANOS = 1_000_000;

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());

    private record Chunk(ByteBuffer bytes, long due) {}

    SlowLink(int target) throws IOException {
        daemon(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                var server = new Socket(InetAddress.getLoopbackAddress(), target);
                pass(client, server);
                pass(server, client);
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private static void pass(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        var inFlight = new LinkedBlockingQueue<Chunk>();
        daemon(() -> {
            try {
                var buffer = new byte[1 << 18];
                for (int count = from.getInputStream().read(buffer);
                        count > 0;
                        count = from.getInputStream().read(buffer)) {
                    inFlight.add(
                            new Chunk(ByteBuffer.wrap(Arrays.copyOf(buffer, count)), System.nanoTime() + DELAY_NANOS));
                }
            } finally {
                inFlight.add(new Chunk(ByteBuffer.allocate(0), 0));
            }
        });
        daemon(() -> {
            try (to) {
                for (Chunk chunk = inFlight.take(); chunk.bytes().hasRemaining(); chunk = inFlight.take()) {
                    while (System.nanoTime() - chunk.due() < 0) {
                        LockSupport.parkNanos(chunk.due() - System.nanoTime());
                    }
                    to.getOutputStream().write(chunk.bytes().array());
                }
            }
        });
    }

    private static void daemon(Loop.Step work) {
        var thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception closed) {
                System.getLogger(SlowLink.class.getName()).log(System.Logger.Level.DEBUG, "A link has closed", closed);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
