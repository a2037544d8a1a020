package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import io.nats.client.Connection;
import io.nats.client.PurgeOptions;
import io.nats.client.api.DiscardPolicy;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Processes;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class NatsIT extends TransportContract<NatsBroker> {
    @Override
    NatsBroker newBroker() throws IOException {
        return new NatsBroker("");
    }

    @Test
    void atLeastOnceJetStreamHidesARepeatAndDeliversAResend() throws Exception {
        tables.publishRange(topic, 1, 50, 7);
        node();
        tables.assertDrainedWithoutBlame();
        // As after a crash between the broker's answer and the cursor's commit.
        tables.update(
                "WITH undone AS (DELETE FROM outbox_passed) UPDATE outbox_lane SET cursor_position = 0, sent = 0");
        eventually(() -> assertThat(store.statistics().totals().repeats()).containsEntry(topic, 50L));
        assertThat(broker.read(topic)).hasSize(50);
        long resend = store.resends()
                .start(topic, new LogRange(null, null), Route.typed(topic), ANN)
                .id();
        eventually(() -> assertThat(store.resends().get(resend).sent()).isEqualTo(50));
        assertThat(broker.read(topic)).hasSize(50);
    }

    @Test
    void neverLostAStreamThatWouldNotKeepAMessageGetsNone() throws Exception {
        Map<String, UnaryOperator<StreamConfiguration.Builder>> flawed = Map.of(
                "in memory", stream -> stream.storageType(StorageType.Memory),
                "has none", stream -> stream.retentionPolicy(RetentionPolicy.Interest),
                "only the last", stream -> stream.maxMessagesPerSubject(1),
                "drops its oldest",
                        stream -> stream.retentionPolicy(RetentionPolicy.WorkQueue)
                                .maxMessages(10));
        node();
        for (var stream : flawed.entrySet()) {
            String subject = Scratch.name("flawed");
            broker.create(subject, stream.getValue());
            tables.publish(subject, "k", 1);
            tables.awaitStall(subject, 1, stream.getKey());
        }
    }

    @Test
    void patientAFullStreamStallsAndOnlyAMessageOverItsLimitIsParked() throws Exception {
        String small = Scratch.name("small");
        broker.create(
                small,
                stream -> stream.maxMessages(3).discardPolicy(DiscardPolicy.New).maximumMessageSize(1000));
        tables.publish(small, "large", '"' + "x".repeat(2000) + '"');
        tables.publishRange(small, 1, 5, 1);
        node("retry.attempts=1");
        tables.awaitStall(small, 2, "maximum messages");
        tables.awaitCounts(2, 0, 1);
        List<Envelope> events = new ArrayList<>(broker.read(small));
        // What it refused must not count as a duplicate when there is room.
        try (Connection nats = broker.connect()) {
            nats.jetStreamManagement().purgeStream(NatsBroker.streamOf(small));
        }
        tables.awaitCounts(0, 0, 1);
        events.addAll(broker.read(small));
        Receiver.assertRange(events, 5);
    }

    @Test
    void headersThatAreNotPlainTextArriveUnchanged() {
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload, headers) VALUES (?, 'T', ' 100%41+\"', '1', ?)",
                topic,
                "{\"empty\": \"\", \"spaced\": \" a \", \"lines\": \"a\\r\\nNats-Rollup: all\", \"percent\": \"5%41\"}");
        var events = new CopyOnWriteArrayList<Envelope>();
        receivingNode((event, connection) -> events.add(event));
        eventually(() -> assertThat(events).hasSize(1));
        assertThat(events.get(0).key()).isEqualTo(" 100%41+\"");
        assertThat(events.get(0).headers())
                .isEqualTo(Map.of("empty", "", "spaced", " a ", "lines", "a\r\nNats-Rollup: all", "percent", "5%41"));
    }

    @Test
    void neverLostAReceiverPassesOtherSubjectsButNotMessagesThatWereRemovedUnread() throws Exception {
        receivingNode((event, connection) -> {}, SHORT_DEADLINE, "relay.lease=5s");
        for (String subject : List.of(topic, topic + ".other", topic, topic + ".other")) {
            broker.sendForeign(subject);
        }
        eventually(() -> assertThat(
                        tables.rows("SELECT resume_at FROM outbox_receiver").get(0))
                .endsWith(" 4"));
        stopNodes();
        broker.sendForeign(topic);
        broker.sendForeign(topic);
        try (Connection nats = broker.connect()) {
            nats.jetStreamManagement()
                    .purgeStream(
                            NatsBroker.streamOf(topic),
                            PurgeOptions.builder().keep(1).build());
        }
        receivingNode((event, connection) -> {});
        tables.awaitReceiverStall("in", 1, "removed messages");
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_log")).isEqualTo(2);
    }

    @Test
    void neverLostAReceiverKeepsItsPlaceThroughARestartAndRereadsAStreamThatIsNewOrShorter() throws Exception {
        var events = new CopyOnWriteArrayList<Envelope>();
        String[] settings = {SHORT_DEADLINE, "relay.lease=5s"};
        receivingNode((event, connection) -> events.add(event), settings);
        broker.sendForeign(topic);
        eventually(() -> assertThat(events).hasSize(1));
        broker.kill();
        broker.start();
        broker.sendForeign(topic);
        eventually(() -> assertThat(events).hasSize(2));
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_log")).isEqualTo(2);

        stopNodes();
        // As if the server had lost all that came after the second message.
        tables.update("UPDATE outbox_receiver SET resume_at = resume_at || '0'");
        broker.sendForeign(topic);
        receivingNode((event, connection) -> events.add(event), settings);
        eventually(() -> assertThat(events).hasSize(3));

        try (Connection nats = broker.connect()) {
            nats.jetStreamManagement().deleteStream(NatsBroker.streamOf(topic));
        }
        broker.create(topic);
        for (int n = 0; n < 4; n++) {
            broker.sendForeign(topic);
        }
        eventually(() -> assertThat(events).hasSize(7));
    }

    @Test
    void appliedInOrderABacklogThatIsLargerThanTheClientsBuffer() throws Exception {
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload) SELECT ?, 'T', 'k' || n % 20, RPAD(n::text, 100000) FROM generate_series(1, 900) n ORDER BY n",
                topic);
        node();
        tables.assertDrainedWithoutBlame();
        stopNodes();
        tables.update(LocalHandlers.EFFECTS);
        receivingNode(LocalHandlers.recording("stock"), "receive.in.max-ahead=50");
        tables.awaitEffects("stock", 900);
    }

    @Test
    void patientAWrongPasswordStallsTheTopic() {
        tables.publish(topic, "k", 1);
        node("broker.password=wrong");
        tables.awaitStall(topic, 1, "(?i)authorization");
    }

    @Test
    void aUserWithTheRightsThatTheManualNamesSendsAndReceives() throws Exception {
        tables.publishRange(topic, 1, 5, 1);
        node("broker.user=sender", "broker.password=s");
        tables.assertDrainedWithoutBlame();
        stopNodes();
        var events = new CopyOnWriteArrayList<Envelope>();
        receivingNode((event, connection) -> events.add(event), "broker.user=reader", "broker.password=r");
        eventually(() -> assertThat(events).hasSize(5));
    }

    @Test
    void aUrlAsPeopleWriteItReachesTheServerThatIsUp() {
        tables.publishRange(topic, 1, 5, 1);
        node("broker.url=NATS://127.0.0.1:%s , nats://localhost:%s/".formatted(Scratch.port(), broker.port));
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void aUrlThatCannotBeUsedIsRefusedAtStart() {
        assertThatThrownBy(() -> node("broker.url=nats://relay:secret@127.0.0.1:" + broker.port))
                .hasMessageContaining("user and password settings")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> node("broker.url=nats://127.0.0.1:" + broker.port + "?credentials=missing.creds"))
                .hasMessageContaining("missing.creds");
        assertThatThrownBy(() -> node("broker.url=nats://127.0.0.1:" + broker.port + "?credentials=SUAHUSH"))
                .hasMessageContaining("cannot be read")
                .hasMessageNotContaining("SUAHUSH");
    }

    @Test
    void tlsChecksTheHostsName() throws Exception {
        SSLContext before = SSLContext.getDefault();
        try (var secure = new NatsBroker("tls {cert_file: cert.pem, key_file: key.pem}")) {
            Processes.run(new ProcessBuilder(
                            "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 2 -subj /CN=localhost"
                                    .split(" "))
                    .directory(secure.folder.toFile()));
            secure.start();
            SSLContext.setDefault(Certificates.trusting(secure.folder.resolve("cert.pem")));
            tables.publish(topic, "k", 1);
            node("broker.url=tls://127.0.0.1:" + secure.port);
            tables.awaitStall(topic, 1, "subject alternative names");
            stopNodes();
            node("broker.url=tls://localhost:" + secure.port);
            tables.awaitStall(topic, 1, "no stream for the subject");
        } finally {
            SSLContext.setDefault(before);
        }
    }
}
