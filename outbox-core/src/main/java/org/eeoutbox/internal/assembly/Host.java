package org.eeoutbox.internal.assembly;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.eeoutbox.Converter;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.spi.Transport;

/** What the outbox takes from the application that it runs in. */
public interface Host extends ThreadFactory {
    Optional<Converter> converter(String name);

    List<Handler> handlers();

    Spans spans();

    /** Throws an {@link OutboxException} that names the fix if the application has none for this broker. */
    Transport transport(Broker broker, RelaySettings settings, Executor threads);

    /** Whether the application knows a queue or topic by this JNDI name. */
    boolean hasDestination(String jndiName);
}
