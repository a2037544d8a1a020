package org.eeoutbox.testing;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eeoutbox.Converter;
import org.eeoutbox.config.Settings;
import org.eeoutbox.runtime.Container;
import org.eeoutbox.runtime.Outbox;
import org.eeoutbox.store.Store;

/** A real relay in this JVM, with short delays. */
public final class LocalNode {
    private LocalNode() {}

    /** Settings are given as {@code relay.lease=4s}. The factory is what it finds under any JNDI name. */
    public static Outbox of(
            Tables pool,
            Map<String, Converter> converters,
            Supplier<ConnectionFactory> factory,
            List<String> settings) {
        var properties = new HashMap<String, String>();
        Stream.concat(
                        Stream.of(
                                "node=" + Scratch.name("node"),
                                "retry.attempts=3",
                                "retry.first-delay=20ms",
                                "stall.max-delay=1s"),
                        settings.stream())
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> properties.put("outbox." + pair[0], pair[1]));
        return new Outbox(Settings.read(properties, "test"), Store.attach(pool.pool()), new Container() {
            @Override
            public Thread newThread(Runnable task) {
                return new Thread(task);
            }

            @Override
            public Optional<Converter> converter(String name) {
                return Optional.ofNullable(converters.get(name));
            }

            @Override
            public ConnectionFactory connectionFactory(String jndiName) {
                return factory.get();
            }

            @Override
            public Optional<Destination> destination(String jndiName) {
                return Optional.empty();
            }
        });
    }

    /** Ticks often, until closed. */
    public static AutoCloseable tick(Outbox outbox) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        timer.scheduleWithFixedDelay(outbox::tick, 0, 50, TimeUnit.MILLISECONDS);
        return timer::shutdown;
    }
}
