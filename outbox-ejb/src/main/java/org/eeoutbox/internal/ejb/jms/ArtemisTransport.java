package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.JMSException;
import java.util.Optional;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.core.remoting.impl.netty.TransportConstants;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;

/** Connects with the bundled Artemis client. Only this class and its session need that client. */
public final class ArtemisTransport implements JmsTransport {
    private static final int CONFIRMATION_WINDOW_BYTES = 1 << 20;

    private static final int PRODUCER_WINDOW_BYTES = 2 << 20;

    private static final int INITIAL_MESSAGE_BYTES = 2560;

    private final Broker broker;
    private final RelaySettings settings;
    private final ArtemisManagement.Access access;
    private volatile ActiveMQConnectionFactory current;
    private volatile boolean hasConnected;

    ArtemisTransport(Broker broker, RelaySettings settings) {
        this.broker = broker;
        this.settings = settings;
        access = new ArtemisManagement.Access(settings.sendTimeout());
        current = newFactory(broker, settings);
    }

    private static ActiveMQConnectionFactory plainFactory(Broker broker, RelaySettings settings) {
        ActiveMQConnectionFactory factory;
        try {
            factory = new ActiveMQConnectionFactory(broker.url(), broker.user(), broker.password());
        } catch (RuntimeException e) {
            // The cause quotes the URL, with any password in it.
            throw new OutboxException("The Artemis client cannot read the broker URL " + Text.quote(broker.toString())
                    + "; write tcp://host:port?name=value");
        }
        // Bounds connecting and committing; the relay's watchdog ends a send that waits for credit.
        factory.setCallTimeout(settings.sendTimeout().toMillis());
        // The broker keeps a lost connection's uncommitted messages until this time has passed.
        factory.setConnectionTTL(settings.lease().toMillis());
        factory.setClientFailureCheckPeriod(settings.lease().toMillis() / 2);
        for (TransportConfiguration connector : factory.getStaticConnectors()) {
            // By default a host that does not answer keeps a thread for 30 s at each attempt.
            connector.getParams().putIfAbsent(TransportConstants.NETTY_CONNECT_TIMEOUT, (int)
                    settings.sendTimeout().toMillis());
        }
        // The client's global threads would outlive an undeployment.
        factory.setUseGlobalPools(false);
        factory.setScheduledThreadPoolMaxSize(1);
        return factory;
    }

    private static ActiveMQConnectionFactory newFactory(Broker broker, RelaySettings settings) {
        ActiveMQConnectionFactory factory = plainFactory(broker, settings);
        // Without a window the broker does not answer sends, and the client reports each of them as taken.
        factory.setConfirmationWindowSize(CONFIRMATION_WINDOW_BYTES);
        // The default of 64 KiB costs a round trip for every few dozen messages.
        if (!broker.url().contains("producerWindowSize")) {
            factory.setProducerWindowSize(PRODUCER_WINDOW_BYTES);
        }
        // Room for the properties beside a typical payload, which the default has to be copied for.
        factory.setInitialMessagePacketSize(INITIAL_MESSAGE_BYTES);
        // Lets messages share a write to the socket. The session flushes them itself, long before this time.
        for (TransportConfiguration connector : factory.getStaticConnectors()) {
            connector.getParams().put(TransportConstants.BATCH_DELAY, 100);
        }
        return factory;
    }

    @Override
    public Subscription subscribe(Source source) throws JMSException {
        ActiveMQConnectionFactory factory = plainFactory(broker, settings);
        // A connection that came back by itself would have lost its transaction, and its place in the queue.
        factory.setReconnectAttempts(0);
        factory.setUseTopologyForLoadBalancing(false);
        ActiveMQConnection connection;
        try {
            connection = (ActiveMQConnection) factory.createConnection();
        } catch (JMSException | RuntimeException | Error e) {
            factory.close();
            throw e;
        }
        return Subscriptions.open(connection, source, Optional.empty(), () -> {
            // In good order, so that the broker counts no delivery of what was only fetched ahead. The call timeout
            // bounds it.
            FactorySession.close(connection);
            factory.close();
        });
    }

    @Override
    public BrokerConnection connect() throws JMSException {
        ActiveMQConnectionFactory factory = current;
        try {
            var connection = new JmsConnection(new ArtemisSession(factory, access));
            hasConnected = true;
            return connection;
        } catch (Error e) {
            replace(factory);
            throw e;
        }
    }

    /** A factory sets itself up at its first use, and after an Error there believes that it has. */
    private synchronized void replace(ActiveMQConnectionFactory broken) {
        if (!hasConnected && broken.equals(current)) {
            current = newFactory(broker, settings);
            broken.close();
        }
    }

    @Override
    public void close() {
        current.close();
        ArtemisThreads.endIfUnused();
    }
}
