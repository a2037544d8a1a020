package org.eeoutbox.transport;

import jakarta.jms.JMSException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Broker;
import org.eeoutbox.config.RelaySettings;
import org.eeoutbox.config.Route;
import org.eeoutbox.rules.Text;

/** Sends to Artemis with its own client, outside any JTA transaction. */
public final class ArtemisTransport implements Transport {
    private static final int CONFIRMATION_WINDOW_BYTES = 1 << 20;

    private final ActiveMQConnectionFactory factory;
    private final BlockingQueue<ArtemisSession> idle;
    private final Executor threads;

    /** Connects to nothing yet, so that a node starts while its broker is down. */
    public ArtemisTransport(Broker broker, RelaySettings settings, Executor threads) {
        this.threads = threads;
        try {
            factory = new ActiveMQConnectionFactory(broker.url(), broker.user(), broker.password());
        } catch (RuntimeException e) {
            // The cause quotes the URL, with any password in it.
            throw new OutboxException("The Artemis client cannot read the broker URL " + Text.quote(broker.toString())
                    + "; write tcp://host:port?name=value");
        }
        // Bounds connecting and committing; the relay's watchdog ends a send that waits for credit.
        factory.setCallTimeout(settings.sendTimeout().toMillis());
        // Without a window the broker does not answer sends, and the client reports each of them as taken.
        factory.setConfirmationWindowSize(CONFIRMATION_WINDOW_BYTES);
        // With one, the broker keeps a lost connection's uncommitted messages until this time has passed.
        factory.setConnectionTTL(settings.lease().toMillis());
        factory.setClientFailureCheckPeriod(settings.lease().toMillis() / 2);
        // The client's global threads would outlive an undeployment.
        factory.setUseGlobalPools(false);
        factory.setScheduledThreadPoolMaxSize(1);
        idle = new ArrayBlockingQueue<>(settings.senders());
    }

    @Override
    public Link open(Route route, BooleanSupplier inTime) {
        return new ArtemisLink(this, route, inTime);
    }

    /** Connects on another thread, since the client cannot be stopped while it does, and may take longer than a lease. */
    CompletableFuture<ArtemisSession> borrow() {
        for (ArtemisSession session = idle.poll(); session != null; session = idle.poll()) {
            if (session.isOpen()) {
                return CompletableFuture.completedFuture(session);
            }
            session.sever();
        }
        var connecting = new CompletableFuture<ArtemisSession>();
        threads.execute(() -> {
            try {
                var session = new ArtemisSession(factory);
                if (!connecting.complete(session)) {
                    session.sever();
                }
            } catch (JMSException | RuntimeException e) {
                connecting.completeExceptionally(e);
            }
        });
        return connecting;
    }

    void giveBack(ArtemisSession session) {
        if (!idle.offer(session)) {
            session.sever();
        }
    }

    @Override
    public void close() {
        for (ArtemisSession session = idle.poll(); session != null; session = idle.poll()) {
            session.sever();
        }
        factory.close();
        ArtemisThreads.endIfUnused();
    }
}
