package org.eeoutbox.internal.transport;

import java.util.Map;
import java.util.ServiceLoader;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.Transport;
import org.eeoutbox.spi.TransportProvider;

/** Finds the extension that knows the scheme of a broker's URL. */
public final class Transports {
    private static final Map<String, String> ARTIFACTS = Map.of(
            "amqp",
            "outbox-rabbitmq",
            "amqps",
            "outbox-rabbitmq",
            "amqp10",
            "outbox-amqp",
            "amqp10s",
            "outbox-amqp",
            "kafka",
            "outbox-kafka",
            "nats",
            "outbox-nats",
            "pubsub",
            "outbox-pubsub",
            "tls",
            "outbox-nats");

    private Transports() {}

    public static Transport provided(Broker broker, RelaySettings settings, ClassLoader application) {
        for (TransportProvider provider : ServiceLoader.load(TransportProvider.class, application)) {
            if (provider.schemes().contains(broker.scheme())) {
                return new DiscreetTransport(
                        provider.create(new BrokerSettings(
                                broker.url(), broker.user(), broker.password(), settings.sendTimeout())),
                        broker);
            }
        }
        String artifact = ARTIFACTS.get(broker.scheme());
        throw new OutboxException(
                artifact == null
                        ? "No transport knows the scheme of the broker URL " + broker + ". Write " + Broker.FORMS
                        : "The broker " + broker + " needs org.eeoutbox:" + artifact + "; add it to the application");
    }
}
