package org.eeoutbox.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.transports.KafkaBroker;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Nodes in this JVM with the capture {@code orders}, whose way to the log can be cut. */
abstract class CaptureRig<O extends Origin> {
    static final String CAPTURE = "orders";
    static final Actor ANN = new Actor("ann", Tenants.ALL, null);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    Database database;
    Tables log;
    Proxy link;
    O origin;
    private Tables throughLink;

    abstract DatabaseServer logServer();

    abstract O newOrigin() throws Exception;

    @BeforeEach
    void setUp() throws Exception {
        database = logServer().newDatabase();
        log = closeLater(new Tables(database));
        Store.open(log.pool(), true);
        link = closeLater(new Proxy(logServer().port()));
        throughLink = closeLater(new Tables(logServer().through(link, database)));
        // So that the proxy sees the text of each statement.
        throughLink.pool().addDataSourceProperty("prepareThreshold", "0");
        origin = closeLater(newOrigin());
    }

    @AfterEach
    void tearDown() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        open.push(resource);
        return resource;
    }

    /** Settings are given as {@code relay.lease=4s}, and overrule the origin's. */
    AutoCloseable start(String... more) {
        var settings = new ArrayList<>(List.of("broker.url=none", "relay.lease=4s", "relay.send-timeout=2s"));
        origin.settings().forEach((name, value) -> settings.add("capture.orders." + name + "=" + value));
        settings.addAll(List.of(more));
        Outbox outbox = LocalNode.of(throughLink, Map.of(), () -> null, settings);
        AutoCloseable ticks = LocalNode.tick(outbox);
        return closeLater(() -> {
            ticks.close();
            outbox.close();
        });
    }

    /** The same, with a broker. */
    AutoCloseable start(KafkaBroker kafka, String... more) {
        return start(
                Stream.concat(kafka.settings().entrySet().stream().map(setting -> "broker." + setting), Stream.of(more))
                        .toArray(String[]::new));
    }

    LaneStatus status() {
        return Store.attach(log.pool()).backlog().status(Tenants.ALL).lanes().stream()
                .filter(LaneStatus::isCapture)
                .findAny()
                .orElseThrow();
    }

    void setPaused(boolean paused) {
        Store.attach(log.pool()).lanes().setPaused(CAPTURE, Endpoint.receiver(CAPTURE), paused, ANN);
    }

    long logged() {
        return log.number("SELECT COUNT(*) FROM outbox_log");
    }

    void awaitLogged(int count) {
        eventually(() -> assertThat(logged())
                .as("events, with the stalls %s", log.rows("SELECT stall_reason FROM outbox_receiver"))
                .isGreaterThanOrEqualTo(count));
    }

    List<String> payloads() {
        return log.rows("SELECT payload FROM outbox_log ORDER BY log_position");
    }

    /** The log has the payloads 1 to {@code count}, once each and in that order. */
    void expectRange(int count) throws Exception {
        // Whatever came twice would come before this one.
        origin.write(count + 1, count + 1);
        eventually(() -> assertThat(log.rows("SELECT 1 FROM outbox_log WHERE payload = ?", "" + (count + 1)))
                .isNotEmpty());
        List<String> payloads = payloads();
        for (int index = 0; index < payloads.size(); index++) {
            assertThat(payloads.get(index)).isEqualTo("" + (index + 1));
        }
    }
}
