package org.eeoutbox.internal.amqp;

import java.net.URI;
import java.util.Map;
import org.apache.qpid.jms.provider.ProviderFactory;
import org.apache.qpid.jms.transports.TransportOptions;
import org.apache.qpid.jms.util.PropertyUtil;
import org.eeoutbox.OutboxException;

/** Checks the options that Qpid JMS reads only as it connects. It would then log a wrong one, with its value. */
final class AmqpOptions {
    private AmqpOptions() {}

    /** Opens no connection. The URL is the factory's, which has taken the {@code jms.} options out. */
    static void check(String url) {
        Map<String, String> unknown;
        try {
            Map<String, String> options = PropertyUtil.parseQuery(URI.create(url));
            unknown = PropertyUtil.setProperties(
                    new TransportOptions(), PropertyUtil.filterProperties(options, "transport."));
            // Without the transport's options, since a provider leaves those for the connection, and with all others.
            URI rest = PropertyUtil.replaceQuery(URI.create(url), options);
            ProviderFactory.findProviderFactory(rest).createProvider(rest);
        } catch (Exception e) {
            // The cause quotes the options' values.
            throw new OutboxException(
                    "The AMQP 1.0 URL has an option that Qpid JMS does not know, or a wrong value for one."
                            + " Mind the letter case, and write any & in a value as %26");
        }
        if (!unknown.isEmpty()) {
            throw new OutboxException("The AMQP 1.0 URL has transport."
                    + unknown.keySet().iterator().next().replaceFirst("(?s)[^\\w.].*", "")
                    + ", which is not an option of Qpid JMS. Mind the letter case");
        }
    }
}
