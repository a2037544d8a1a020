package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.jms.JMSContext;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.activemq.artemis.core.config.FileDeploymentManager;
import org.apache.activemq.artemis.core.config.impl.FileConfiguration;
import org.apache.activemq.artemis.core.config.impl.SecurityConfiguration;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.spi.core.security.ActiveMQJAASSecurityManager;
import org.apache.activemq.artemis.spi.core.security.jaas.InVMLoginModule;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.Step;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;

class ResendIT extends RelayRig {
    private static final LogRange ALL = new LogRange(null, null);

    private long resend(LogRange range, String destination) {
        return store.resends().start("t", range, Route.typed(destination), ANN).id();
    }

    private Resend awaitDone(long id) {
        eventually(() -> assertThat(store.resends().get(id).state()).isEqualTo(Resend.Stage.DONE));
        return store.resends().get(id);
    }

    @Test
    void aResendSkipsWhatWasNotSentAndEndsAtTheLiveCursor() {
        node();
        tables.publish("t", "a", 1, "{corrected", 3);
        tables.publish("t", "b", "{discarded", 5);
        tables.publish("t", "c", "{parked", 7);
        tables.publish("t", "d", 8);
        tables.awaitCounts(0, 3, 3);
        store.actions()
                .replace(
                        tables.idOf("{corrected"),
                        null,
                        (event, lane) -> event.with(Payload.of("2", Payload.JSON), null),
                        ANN);
        store.actions().discard(tables.idOf("{discarded"), null, ANN);
        tables.awaitCounts(0, 1, 1);
        Step.all(after -> store.erasures().step(ErasureTarget.ofKeys("d"), after, ANN));
        store.lanes().setPaused("t", null, true, ANN);
        eventually(() -> assertThat(tables.number("SELECT COUNT(token) FROM outbox_lane"))
                .isZero());
        tables.publish("t", "e", 10);
        eventually(() -> assertThat(store.log().head()).isEqualTo(10));
        store.lanes().discard("t", null, 10, ANN);
        tables.publish("t", "e", 11);
        eventually(() -> assertThat(store.log().head()).isEqualTo(11));

        Resend done = awaitDone(resend(new LogRange(null, new LogRange.Position(99)), "again"));

        receive("again").expect(1, 2, 3, 5);
        assertThat(List.of(done.to(), done.sent(), done.skipped())).containsExactly(10L, 4L, 5L);
    }

    @Test
    void aResendToTheLiveQueueIsNotTakenForARepeat() {
        node("relay.batch-events=2");
        tables.publish("t", "k", 1, 2, 3, 4);
        tables.awaitCounts(0, 0, 0);
        awaitDone(resend(new LogRange(new LogRange.Position(2), null), "Queue: t"));
        awaitDone(resend(new LogRange(new LogRange.Time(Instant.EPOCH), new LogRange.Position(2)), "t"));
        receive("t").expect(1, 2, 3, 4, 2, 3, 4, 1, 2);
    }

    @Test
    void containedAResendThatHangsHoldsUpNoLiveEventAndCanBeCancelled() {
        artemis()
                .getAddressSettingsRepository()
                .addMatch(
                        "full",
                        new AddressSettings()
                                .setMaxSizeBytes(10_000)
                                .setAddressFullMessagePolicy(AddressFullMessagePolicy.BLOCK));
        node("relay.senders=1", "relay.send-timeout=8s");
        tables.publishRange("t", 1, 6000, 10);
        tables.awaitCounts(0, 0, 0);
        long id = resend(ALL, "full");
        String inFlight =
                "SELECT COUNT(token) FROM outbox_lane WHERE kind = 'RESEND' AND stalls = 0 AND lease_until < now() + INTERVAL '9 seconds'";
        eventually(() -> assertThat(tables.number(inFlight)).isOne());

        tables.publishRange("t", 6001, 6100, 10);
        receive("t").expectRange(6100);
        assertThat(tables.number(inFlight)).isOne();

        store.resends().cancel(id, ANN);
        eventually(() -> assertThat(store.resends().get(id).error()).contains("did not answer"));
        assertThat(store.resends().get(id).state()).isEqualTo(Resend.Stage.CANCELLED);
        assertThat(store.due().all()).isEmpty();
    }

    @Test
    void orderedAResendWaitsAtARejectedEventAndAnotherNodeFinishesIt() {
        TestNode first = node("relay.batch-events=50");
        tables.publishRange("t", 1, 300, 300);
        tables.awaitCounts(0, 0, 0);
        refusedKeys.add("120");
        long id = resend(ALL, "again");
        eventually(() -> assertThat(store.resends().get(id).error()).contains("at position 120"));
        assertThat(store.resends().get(id).percent()).isEqualTo(39);

        first.outbox().close();
        refusedKeys.clear();
        node();
        assertThat(awaitDone(id).sent()).isEqualTo(300);
        receive("again").expect(IntStream.rangeClosed(1, 300).boxed().toArray());
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void theShippedPermissionsGiveEachConsumerItsOwnEventsOnly() throws Exception {
        var config = new FileConfiguration();
        new FileDeploymentManager("artemis/consumers.xml").addDeployable(config).readConfiguration();
        String url = "tcp://127.0.0.1:" + Scratch.port();
        config.setPersistenceEnabled(false).setJMXManagementEnabled(false).addAcceptorConfiguration("loopback", url);
        config.setBrokerInstance(Scratch.folder("artemis").toFile());
        var users = new SecurityConfiguration();
        for (String user : List.of("outbox", "stock", "acme")) {
            users.addUser(user, "secret");
            users.addRole(user, user);
        }
        var secured = ActiveMQServers.newActiveMQServer(
                config, null, new ActiveMQJAASSecurityManager(InVMLoginModule.class.getName(), users));
        secured.start();
        closeLater(secured::stop);
        node("broker.url=" + url, "broker.user=outbox", "broker.password=secret", "route.t.destination=topic:payments");
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, tenant, payload) VALUES ('t', 'T', 'other', '1'), ('t', 'T', 'acme', '2')");
        tables.awaitCounts(0, 0, 0);
        awaitDone(resend(ALL, "topic:payments::payments.stock"));

        assertThat(secured.locateQueue("payments.stock").getMessageCount()).isEqualTo(4);
        assertThat(secured.locateQueue("payments.acme").getMessageCount()).isOne();
        try (var factory = new ActiveMQConnectionFactory(url);
                JMSContext acme = factory.createContext("acme", "secret")) {
            assertThat(acme.createConsumer(acme.createQueue("payments::payments.acme"))
                            .receiveBody(String.class, 60_000))
                    .isEqualTo("2");
            assertThatThrownBy(() -> acme.createConsumer(acme.createQueue("payments::payments.stock")))
                    .hasMessageContaining("permission");
            assertThatThrownBy(() -> acme.createConsumer(acme.createTopic("payments")))
                    .hasMessageContaining("permission");
        }
    }
}
