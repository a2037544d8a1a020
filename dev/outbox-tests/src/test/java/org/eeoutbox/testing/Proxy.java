package org.eeoutbox.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A loopback TCP proxy that delays, freezes and cuts a link. */
public final class Proxy implements AutoCloseable {
    private final ServerSocket listener;
    private final int target;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger attempts = new AtomicInteger();
    private final AtomicInteger heldBack = new AtomicInteger();
    private volatile boolean cut;
    private volatile boolean requestsFrozen;
    private volatile boolean repliesFrozen;
    private volatile long delayMillis;
    private volatile long droppedAt = System.nanoTime();
    private volatile Consumer<String> onRequest;

    public Proxy(int target) {
        this.target = target;
        try {
            listener = new ServerSocket(Scratch.port(), 100, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        daemon(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    public String brokerUrl() {
        return "tcp://127.0.0.1:" + port();
    }

    public void delay(Duration time) {
        delayMillis = time.toMillis();
    }

    public void freeze() {
        freezeRequests();
        freezeReplies();
    }

    public void freezeRequests() {
        requestsFrozen = true;
    }

    public void thawReplies() {
        repliesFrozen = false;
    }

    public void freezeReplies() {
        repliesFrozen = true;
    }

    /** Shows each chunk from a client to the action before passing it on, as text without zero bytes. */
    public void onRequest(Consumer<String> action) {
        onRequest = action;
    }

    /** Runs the action once, before the first request that contains the text is passed on. */
    public CountDownLatch before(String text, Runnable action) {
        var seen = new CountDownLatch(1);
        onRequest(request -> {
            if (seen.getCount() > 0 && request.contains(text)) {
                action.run();
                seen.countDown();
            }
        });
        return seen;
    }

    /** Closes every connection, losing what was held back. */
    public void drop() {
        sockets.forEach(this::close);
        droppedAt = System.nanoTime();
    }

    public Duration sinceDrop() {
        return Duration.ofNanos(System.nanoTime() - droppedAt);
    }

    /** Drops every connection and refuses new ones. */
    public void cut() {
        cut = true;
        drop();
    }

    public void restore() {
        onRequest = null;
        cut = false;
        requestsFrozen = false;
        repliesFrozen = false;
        delayMillis = 0;
    }

    public int attempts() {
        return attempts.get();
    }

    public int openConnections() {
        return sockets.size() / 2;
    }

    public boolean isHoldingBack() {
        return heldBack.get() > 0;
    }

    private void accept() {
        while (!listener.isClosed()) {
            Socket client = null;
            try {
                client = listener.accept();
                attempts.incrementAndGet();
                if (cut) {
                    client.close();
                } else {
                    connect(client, new Socket(InetAddress.getLoopbackAddress(), target));
                }
            } catch (IOException targetIsDown) {
                close(client);
            }
        }
    }

    private void connect(Socket client, Socket server) throws IOException {
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        sockets.addAll(List.of(client, server));
        daemon(() -> pump(client, server, true));
        daemon(() -> pump(server, client, false));
    }

    private void pump(Socket from, Socket to, boolean request) {
        var buffer = new byte[64 * 1024];
        try {
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                Consumer<String> action = onRequest;
                if (request && action != null) {
                    action.accept(new String(buffer, 0, count, UTF_8).replace("\0", ""));
                }
                while ((request ? requestsFrozen : repliesFrozen) && !to.isClosed()) {
                    heldBack.incrementAndGet();
                    LockSupport.parkNanos(20_000_000);
                    heldBack.decrementAndGet();
                }
                LockSupport.parkNanos(delayMillis * 1_000_000);
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException closed) {
            return;
        } finally {
            close(from);
            close(to);
        }
    }

    private void close(Socket socket) {
        if (socket != null) {
            sockets.remove(socket);
            try {
                socket.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static void daemon(Runnable task) {
        var thread = new Thread(task, "proxy");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
    }
}
