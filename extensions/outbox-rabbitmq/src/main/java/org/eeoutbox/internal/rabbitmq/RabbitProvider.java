package org.eeoutbox.internal.rabbitmq;

import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.eeoutbox.spi.Transport;
import org.eeoutbox.spi.TransportProvider;

/** Sends to and receives from {@code amqp://} and {@code amqps://} URLs, as RabbitMQ spells them. */
public final class RabbitProvider implements TransportProvider {
    public RabbitProvider() {}

    @Override
    public Set<String> schemes() {
        return Set.of("amqp", "amqps");
    }

    @Override
    public Transport create(BrokerSettings settings) {
        var factory = new ConnectionFactory();
        try {
            // The client would take a host that Java cannot read, such as my_rabbit, for localhost.
            URI url = new URI(settings.url()).parseServerAuthority();
            if (url.getHost() == null) {
                throw new URISyntaxException("", "no host");
            }
            if (url.getHost().toLowerCase(Locale.ROOT).endsWith(".servicebus.windows.net")) {
                throw new OutboxException("amqps:// is for RabbitMQ. For Service Bus write amqp10s://" + url.getHost());
            }
            factory.setUri(url);
            if (factory.isSSL()) {
                factory.useSslProtocol(SSLContext.getDefault());
                factory.enableHostnameVerification();
            }
        } catch (URISyntaxException | GeneralSecurityException | IllegalArgumentException e) {
            // The cause quotes the URL, with any password in it.
            throw new OutboxException(
                    "The RabbitMQ URL cannot be read. Write amqp://host:5672/vhost with no _ in the host,"
                            + " and percent-encode a login in it");
        }
        // A closing slash names the empty virtual host, which nobody means.
        if (factory.getVirtualHost().isEmpty()) {
            factory.setVirtualHost(ConnectionFactory.DEFAULT_VHOST);
        }
        Optional.ofNullable(settings.user()).ifPresent(factory::setUsername);
        Optional.ofNullable(settings.password()).ifPresent(factory::setPassword);
        int timeout = (int) settings.sendTimeout().toMillis();
        factory.setConnectionTimeout(timeout);
        factory.setHandshakeTimeout(2 * timeout);
        factory.setChannelRpcTimeout(timeout);
        // A recovered channel would number its confirms anew.
        factory.setAutomaticRecoveryEnabled(false);
        var queues = new RabbitQueues();
        return new Transport() {
            @Override
            public BrokerConnection connect() throws IOException, TimeoutException {
                return new RabbitConnection(factory, queues);
            }

            @Override
            public Subscription subscribe(Source source) throws IOException, TimeoutException {
                return new RabbitSubscription(factory, source);
            }
        };
    }
}
