package org.eeoutbox.internal.ejb.jms;

import java.util.concurrent.Executor;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.transport.DiscreetTransport;
import org.eeoutbox.internal.transport.Transports;
import org.eeoutbox.spi.Transport;

/** Picks a broker's transport by the scheme of its URL. */
public final class BuiltInTransports {
    private BuiltInTransports() {}

    /** Any other scheme is left to the extensions. */
    public static Transport to(Broker broker, RelaySettings settings, Executor threads, ServerResources server) {
        return switch (broker.scheme()) {
            case "jndi" -> new FactoryTransport(broker, server, threads, settings.sendTimeout());
            case "tcp" -> artemis(broker, settings);
            default -> Transports.provided(broker, settings, BuiltInTransports.class.getClassLoader());
        };
    }

    private static Transport artemis(Broker broker, RelaySettings settings) {
        try {
            return new DiscreetTransport(new ArtemisTransport(broker, settings), broker);
        } catch (NoClassDefFoundError e) {
            throw new OutboxException(
                    "The broker " + broker + " needs the Artemis client, which this application leaves out;"
                            + " add it, or name a connection factory as jndi:<name>",
                    e);
        }
    }
}
