package org.eeoutbox.internal.transport;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.eeoutbox.internal.config.Prefix;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.eeoutbox.spi.Target;
import org.eeoutbox.spi.Transport;

/** Keeps a transport's idle connections. A batch has one to itself, so that it can be cut without harming another. */
public final class PooledLinks implements Links {
    private static final int MAX_TRIES = 16;

    private final Transport transport;
    private final BlockingQueue<BrokerConnection> idle;
    private final Executor threads;
    private final BrokerCheck check;
    private final Destinations destinations;
    private final DestinationWatch watch;
    private final SendSpans spans;
    private boolean introduced;
    private long roundAt = System.nanoTime();
    private volatile boolean closed;

    public PooledLinks(
            Transport transport,
            RelaySettings settings,
            Executor threads,
            BrokerCheck check,
            Destinations destinations,
            SendSpans spans) {
        this.spans = spans;
        this.check = check;
        this.transport = transport;
        this.threads = threads;
        this.destinations = destinations;
        idle = new ArrayBlockingQueue<>(settings.senders());
        watch = new DestinationWatch(this, threads, settings.sendTimeout());
    }

    @Override
    public Link open(Route route, BooleanSupplier inTime) {
        var target = new Target(
                prefix().add(route.destination()),
                route.kind() == Route.Kind.TOPIC,
                route.groupBy(),
                route.mayDrop(),
                List.of());
        return new PooledLink(this, target, inTime);
    }

    @Override
    public Subscription subscribe(Source source) throws Exception {
        return transport.subscribe(prefix().add(source));
    }

    @Override
    public Optional<String> obstacle(Route route) {
        // Such a name may belong to one application, and means nothing to any other kind of transport.
        return Route.jndiName(route.destination())
                .filter(name -> !(transport instanceof JndiDestinations server && server.knows(name)))
                .map(name -> "lacks the destination " + Text.quote(name))
                .or(check::objection);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The first send reports a broker that cannot be reached.
    public void tick(boolean anyBrokerChallenged) {
        check.tick(anyBrokerChallenged);
        watch.abortIfOverdue();
        boolean round = System.nanoTime() - roundAt >= destinations.interval().toNanos();
        if (round) {
            roundAt = System.nanoTime();
            watch.start();
        }
        // At first, so that a node which starts later finds this one's broker on record; and while this node is
        // refused, since its URL may come to lead to the right broker.
        if (!introduced || (round && check.objection().isPresent())) {
            introduced = true;
            threads.execute(() -> {
                closeIdle();
                borrow().thenAccept(this::giveBack);
            });
        }
    }

    Destinations destinations() {
        return destinations;
    }

    Prefix prefix() {
        return destinations.prefix();
    }

    SendSpans spans() {
        return spans;
    }

    int maxMessages() {
        return transport.maxMessages();
    }

    boolean keepsOrder() {
        return transport.keepsOrder();
    }

    boolean isAtomic() {
        return transport.isAtomic();
    }

    /** Connects on another thread, since a client cannot be stopped while it does, and may take longer than a lease. */
    CompletableFuture<BrokerConnection> borrow() {
        for (BrokerConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
            if (connection.isOpen()) {
                return CompletableFuture.completedFuture(connection);
            }
            connection.close();
        }
        var connecting = new CompletableFuture<BrokerConnection>();
        threads.execute(() -> {
            try {
                BrokerConnection connection = connect();
                if (!connecting.complete(connection)) {
                    connection.close();
                }
            } catch (Exception | Error e) {
                connecting.completeExceptionally(e);
            }
        });
        return connecting;
    }

    /** Artemis spreads connections over a cluster, whose brokers each keep order and hide repeats only for themselves. */
    private BrokerConnection connect() throws Exception {
        // They stay open meanwhile, or a server's pool would hand out the same again.
        var opened = new ArrayDeque<BrokerConnection>();
        try {
            String id;
            int brokers = 1;
            do {
                opened.push(transport.connect());
                id = opened.element().brokerId().orElse(null);
                brokers = Math.max(brokers, opened.element().brokersBehindUrl());
            } while (brokers > 1 && opened.size() < Math.min(2 * brokers, MAX_TRIES) && !check.isInUse(id));
            check.admit(id, brokers > 1);
            return opened.pop();
        } finally {
            opened.forEach(BrokerConnection::close);
        }
    }

    void giveBack(BrokerConnection connection) {
        if (closed || !idle.offer(connection)) {
            connection.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        watch.stop();
        closeIdle();
        transport.close();
    }

    private void closeIdle() {
        for (BrokerConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
            connection.close();
        }
    }
}
