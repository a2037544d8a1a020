package org.eeoutbox.transport;

import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.Executor;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Broker;
import org.eeoutbox.config.RelaySettings;
import org.eeoutbox.spi.BrokerSettings;
import org.eeoutbox.spi.Transport;
import org.eeoutbox.spi.TransportProvider;

/** Picks a broker's transport by the scheme of its URL. */
public final class Transports {
    private static final Map<String, String> ARTIFACTS = Map.of(
            "amqp", "outbox-rabbitmq",
            "amqps", "outbox-rabbitmq",
            "amqp10", "outbox-amqp",
            "amqp10s", "outbox-amqp",
            "kafka", "outbox-kafka");

    private Transports() {}

    public static Links to(
            Broker broker,
            RelaySettings settings,
            Executor threads,
            ServerResources server,
            BrokerCheck check,
            Destinations destinations) {
        Transport transport = switch (broker.scheme()) {
            case "jndi" -> new FactoryTransport(broker, server, threads, settings.sendTimeout());
            case "tcp" -> artemis(broker, settings);
            default -> provided(broker, settings);
        };
        return new PooledLinks(transport, settings, threads, check, destinations);
    }

    private static Transport artemis(Broker broker, RelaySettings settings) {
        try {
            return new ArtemisTransport(broker, settings);
        } catch (NoClassDefFoundError e) {
            throw new OutboxException(
                    "The broker " + broker + " needs the Artemis client, which this application leaves out;"
                            + " add it, or name a connection factory as jndi:<name>",
                    e);
        }
    }

    private static Transport provided(Broker broker, RelaySettings settings) {
        for (TransportProvider provider :
                ServiceLoader.load(TransportProvider.class, Transports.class.getClassLoader())) {
            if (provider.schemes().contains(broker.scheme())) {
                return provider.create(
                        new BrokerSettings(broker.url(), broker.user(), broker.password(), settings.sendTimeout()));
            }
        }
        String artifact = ARTIFACTS.get(broker.scheme());
        throw new OutboxException(
                artifact == null
                        ? "No transport knows the scheme of the broker URL " + broker + ". Write " + Broker.FORMS
                        : "The broker " + broker + " needs org.eeoutbox:" + artifact + "; add it to the application");
    }
}
