package org.eeoutbox.internal.debezium;

import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.spi.OffsetCommitPolicy;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.kafka.connect.source.SourceRecord;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Failure;
import org.jspecify.annotations.Nullable;

/** One run of Debezium's engine. It never retries, since only a new run starts from what the log has. */
final class Engine {
    private static final Map<String, String> FIXED = Map.of(
            "offset.storage", StartingOffset.class.getName(),
            "errors.max.retries", "0",
            "tombstones.on.delete", "false",
            "heartbeat.interval.ms", "1000",
            "poll.interval.ms", "10",
            "statistics.metrics.enabled", "false",
            // The engine's records are many times the size of their rows, so few of them wait.
            "max.batch.size", "256",
            "max.queue.size", "512",
            "max.queue.size.in.bytes", Integer.toString(4 << 20),
            "record.processing.threads", "1");

    /** Left to the router, which can park a row where the engine could only stop. */
    private static final Pattern ROUTERS =
            Pattern.compile("(transforms|predicates|(key|value|header)\\.converter)(\\..*)?");

    private static final Duration TIME_TO_STOP = Duration.ofSeconds(5);

    private final DebeziumEngine<?> engine;
    private final Thread thread;
    private volatile @Nullable Throwable failure;

    Engine(
            String name,
            Map<String, String> connector,
            Position start,
            DebeziumEngine.ChangeConsumer<ChangeEvent<SourceRecord, SourceRecord>> consumer) {
        var config = new Properties();
        // These describe a run of Kafka Connect.
        config.put("extended.headers.enabled", "false");
        config.put("skipped.operations", "u,d,t");
        config.putAll(connector);
        config.keySet().removeIf(key -> ROUTERS.matcher(key.toString()).matches());
        config.putAll(FIXED);
        config.put("name", name);
        config.put(StartingOffset.SETTING, start.offsetAsJson());
        // It waits a minute for a JMX name that another run in this JVM has.
        config.put("custom.metric.tags", "run=" + UUID.randomUUID());
        engine = DebeziumEngine.create(Connect.class)
                .using(config)
                .using(Engine.class.getClassLoader())
                .using(OffsetCommitPolicy.always())
                .using((boolean success, String message, Throwable error) -> failure = error)
                .notifying(consumer)
                .build();
        thread = new Thread(engine, "outbox-capture-" + name);
        thread.setDaemon(true);
        thread.setContextClassLoader(Engine.class.getClassLoader());
        thread.start();
    }

    void requireRunning() {
        if (!thread.isAlive()) {
            throw new OutboxException("Reading the database's log has stopped"
                    + (failure == null ? "" : ": " + Failure.of(failure).summary()));
        }
    }

    /** The engine refuses to stop while it starts, and can hang on a frozen server, so another thread keeps at it. */
    void stop() {
        var stopper = new Thread(this::stopWhenAllowed, thread.getName() + "-stop");
        stopper.setDaemon(true);
        stopper.start();
        try {
            thread.join(TIME_TO_STOP.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void stopWhenAllowed() {
        try {
            while (thread.isAlive()) {
                try {
                    engine.close();
                } catch (IOException | IllegalStateException notNow) {
                    System.getLogger(Engine.class.getName()).log(Level.DEBUG, "The engine cannot stop yet", notNow);
                }
                thread.join(100);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
