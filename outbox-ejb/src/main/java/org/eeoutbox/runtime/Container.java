package org.eeoutbox.runtime;

import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import org.eeoutbox.Converter;
import org.eeoutbox.transport.ServerResources;

/** What the outbox takes from its server. */
public interface Container extends ThreadFactory, ServerResources {
    Optional<Converter> converter(String name);
}
