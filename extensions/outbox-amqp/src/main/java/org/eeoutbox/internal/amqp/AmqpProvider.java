package org.eeoutbox.internal.amqp;

import jakarta.jms.JMSException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Set;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.policy.JmsDefaultPresettlePolicy;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.eeoutbox.spi.Transport;
import org.eeoutbox.spi.TransportProvider;

/** Sends to and receives from {@code amqp10://} and, with TLS, {@code amqp10s://} URLs, whose parameters are those of Qpid JMS. */
public final class AmqpProvider implements TransportProvider {
    private static final int CLOSE_MILLIS = 500;

    public AmqpProvider() {}

    @Override
    public Set<String> schemes() {
        return Set.of("amqp10", "amqp10s");
    }

    @Override
    public Transport create(BrokerSettings settings) {
        // Once now, so that a wrong URL is refused at start.
        AmqpOptions.check(factory(settings).getRemoteURI());
        return new Transport() {
            @Override
            public BrokerConnection connect() throws JMSException {
                return new AmqpConnection(factory(settings));
            }

            @Override
            public Subscription subscribe(Source source) throws JMSException {
                return AmqpSubscription.open(factory(settings), source);
            }
        };
    }

    private static JmsConnectionFactory factory(BrokerSettings settings) {
        JmsConnectionFactory factory;
        try {
            URI url = new URI(settings.url().replaceFirst("10", ""));
            if (url.getHost() == null || url.getRawUserInfo() != null) {
                throw new URISyntaxException("", "no host, or a login");
            }
            factory = new JmsConnectionFactory(settings.user(), settings.password(), withIdleTimeout(url));
        } catch (URISyntaxException | IllegalArgumentException e) {
            // The cause quotes the URL, with any password in it.
            throw new OutboxException("The AMQP 1.0 URL cannot be read. Write amqp10://host:5672?option=value with the"
                    + " options of Qpid JMS, and any login in the user and password settings");
        }
        long timeout = settings.sendTimeout().toMillis();
        factory.setConnectTimeout(timeout);
        factory.setRequestTimeout(timeout);
        factory.setSendTimeout(timeout);
        factory.setCloseTimeout(CLOSE_MILLIS);
        // A presettled message would count as sent without an answer.
        factory.setPresettlePolicy(new JmsDefaultPresettlePolicy());
        // AMQP takes any name, and the client would refuse or hide those that JMS does not.
        factory.setValidatePropertyNames(false);
        return factory;
    }

    // Service Bus refuses the client's default as too short.
    private static String withIdleTimeout(URI url) {
        String query = url.getRawQuery();
        return query != null && query.contains("amqp.idleTimeout")
                ? url.toString()
                : url + (query == null ? "?" : "&") + "amqp.idleTimeout=120000";
    }
}
