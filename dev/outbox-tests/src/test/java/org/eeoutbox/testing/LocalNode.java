package org.eeoutbox.testing;

import io.opentelemetry.api.GlobalOpenTelemetry;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eeoutbox.Converter;
import org.eeoutbox.internal.assembly.Host;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.ejb.jms.BuiltInTransports;
import org.eeoutbox.internal.ejb.jms.ServerResources;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.trace.OpenTelemetrySpans;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.spi.Transport;

/** A real relay in this JVM, with short delays. */
public final class LocalNode {
    private LocalNode() {}

    /** Settings are given as {@code relay.lease=4s}. The factory is what it finds under any JNDI name. */
    public static Outbox of(
            Tables pool,
            Map<String, Converter> converters,
            Supplier<ConnectionFactory> factory,
            List<String> settings) {
        return of(new LocalHandlers(pool.pool()), converters, factory, settings);
    }

    public static Outbox of(
            LocalHandlers handlers,
            Map<String, Converter> converters,
            Supplier<ConnectionFactory> factory,
            List<String> settings) {
        return of(handlers, converters, factory, settings, Thread::new);
    }

    public static Outbox of(
            LocalHandlers handlers,
            Map<String, Converter> converters,
            Supplier<ConnectionFactory> factory,
            List<String> settings,
            ThreadFactory threads) {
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
        return new Outbox(
                Settings.read(properties, "test"),
                Store.attach(handlers.dataSource()).database(),
                new Application(handlers.all(), converters, factory, threads));
    }

    private record Application(
            List<Handler> handlers,
            Map<String, Converter> converters,
            Supplier<ConnectionFactory> factory,
            ThreadFactory threads)
            implements Host, ServerResources {
        @Override
        public Thread newThread(Runnable task) {
            return threads.newThread(task);
        }

        @Override
        public Spans spans() {
            return new OpenTelemetrySpans(GlobalOpenTelemetry::getOrNoop);
        }

        @Override
        public Optional<Converter> converter(String name) {
            return Optional.ofNullable(converters.get(name));
        }

        @Override
        public Transport transport(Broker broker, RelaySettings settings, Executor threads) {
            return BuiltInTransports.to(broker, settings, threads, this);
        }

        @Override
        public boolean hasDestination(String jndiName) {
            return false;
        }

        @Override
        public ConnectionFactory connectionFactory(String jndiName) {
            return factory.get();
        }

        @Override
        public Optional<Destination> destination(String jndiName) {
            return Optional.empty();
        }
    }

    /** Ticks often, until closed. */
    public static AutoCloseable tick(Outbox outbox) {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        timer.scheduleWithFixedDelay(outbox.scheduler()::tick, 0, 50, TimeUnit.MILLISECONDS);
        return timer::shutdown;
    }
}
