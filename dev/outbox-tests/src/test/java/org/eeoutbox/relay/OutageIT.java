package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.security.CheckType;
import org.apache.activemq.artemis.core.security.Role;
import org.apache.activemq.artemis.core.server.impl.ActiveMQServerImpl;
import org.apache.activemq.artemis.core.server.impl.AddressInfo;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.spi.core.security.ActiveMQSecurityManager;
import org.eeoutbox.internal.schema.Schema;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures for which no event is to blame. */
class OutageIT extends RelayRig {
    private static final String DEADLINE = "did not answer within outbox.relay.send-timeout";

    @Test
    void patientABrokerThatIsDownForLongerThanAllRetriesParksNothing() throws Exception {
        TestNode node = node("stall.max-delay=4s", "relay.send-timeout=1s");
        tables.publishRange("t", 1, 100, 10);
        tables.awaitCounts(0, 0, 0);
        artemis().stop();
        int before = node.brokerLink().attempts();
        long start = System.nanoTime();
        tables.publishRange("t", 101, 2000, 10);
        tables.awaitStall("t", 3, ".");
        // The node keeps trying for as long as this test takes to look.
        int attempts = node.brokerLink().attempts() - before;
        assertThat(attempts).isLessThan(10 + 2 * (int) ((System.nanoTime() - start) / 1e9));
        assertThat(tables.counts().waiting()).isEqualTo(1900);
        startBroker(server -> {});
        receive("t").expectRange(2000);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientAForbiddenDestinationStallsAndRecoversUnaided() throws Exception {
        var allowed = new AtomicBoolean();
        startBroker(server -> {
            server.getConfiguration().setSecurityEnabled(true).setAuthorizationCacheSize(0);
            ((ActiveMQServerImpl) server).setSecurityManager(new ActiveMQSecurityManager() {
                @Override
                public boolean validateUser(String user, String password) {
                    return user == null || "right".equals(password);
                }

                @Override
                public boolean validateUserAndRole(String user, String password, Set<Role> roles, CheckType check) {
                    return check != CheckType.SEND || allowed.get();
                }
            });
        });
        TestNode wrongLogin = node("broker.user=relay", "broker.password=wrong");
        tables.publishRange("t", 1, 40_000, 100);
        tables.awaitStall("t", 1, "AMQ229031");
        wrongLogin.outbox().close();
        node("broker.user=relay", "broker.password=right");
        tables.awaitStall("t", 3, "permission='SEND'");
        allowed.set(true);
        receive("t").expectRange(40_000);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientASlowConnectionIsGivenUpWithinTheLeaseSoThatTheStallShows() {
        var nodes = Stream.generate(() -> node("relay.send-timeout=3s", "relay.lease=5s"))
                .limit(2)
                .toList();
        nodes.forEach(node -> node.brokerLink().delay(Duration.ofMillis(800)));
        tables.publish("t", "k", 1);
        tables.awaitStall("t", 2, "did not answer");
        nodes.forEach(node -> node.brokerLink().delay(Duration.ZERO));
        receive("t").expect(1);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientABrokerThatRefusesEveryMessageWithoutSayingWhyBlamesNoEvent() {
        // The probe has no key.
        refusedKeys.addAll(List.of("k", "null"));
        node();
        tables.publish("t", "k", 1, 2);
        tables.awaitStall("t", 2, "refused by policy");
        refusedKeys.clear();
        receive("t").expect(1, 2);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientAnUnknownDestinationStallsUntilItIsCreated() throws Exception {
        artemis()
                .getAddressSettingsRepository()
                .addMatch("t", new AddressSettings().setAutoCreateQueues(false).setAutoCreateAddresses(false));
        node();
        tables.publish("t", "k", 1);
        tables.awaitStall("t", 2, "Destination t does not exist");
        artemis().addAddressInfo(new AddressInfo(SimpleString.of("t"), RoutingType.ANYCAST));
        artemis().createQueue(QueueConfiguration.of("t").setRoutingType(RoutingType.ANYCAST));
        receive("t").expect(1);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientAQueueThatIsSmallerThanABatchGetsSmallerBatches() {
        limit("t", AddressFullMessagePolicy.FAIL);
        node();
        tables.publishRange("t", 1, 600, 10);
        tables.awaitStall("t", 1, "full");
        receive("t").expectRange(600);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void containedSendsThatHangOnFullQueuesHoldUpNeitherOtherTopicsNorShutdown() {
        List<String> full = IntStream.range(0, 10).mapToObj(n -> "full" + n).toList();
        full.forEach(topic -> limit(topic, AddressFullMessagePolicy.BLOCK));
        // With this little credit, the first batch hangs.
        TestNode patient = node("relay.send-timeout=8s", "broker.url=" + brokerUrl() + "?producerWindowSize=65536");
        full.forEach(topic -> tables.publishRange(topic, 1, 500, 10));
        eventually(() -> assertThat(tables.number("SELECT COUNT(token) FROM outbox_lane"))
                .isEqualTo(10));
        tables.publish("free", "k", 1);
        receive("free").expect(1);
        assertThat(tables.number("SELECT COUNT(token) FROM outbox_lane WHERE topic LIKE 'full%' AND stalls = 0"))
                .isEqualTo(10);

        patient.outbox().close();
        assertThat(tables.rows("SELECT token, batch_limit FROM outbox_lane WHERE topic LIKE 'full%'"))
                .containsOnly("null 250");
        tables.awaitStall("full0", 1, DEADLINE);
        node("relay.send-timeout=1s");
        full.stream().map(this::receive).toList().forEach(queue -> queue.expectRange(500));
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void neverLostNothingCountsAsSentOnAFrozenOrSlowLink() throws Exception {
        TestNode node = node("relay.send-timeout=1s");
        Proxy link = node.brokerLink();
        link.before("cloudEvents_id", link::freeze);
        tables.publishRange("t", 1, 300, 10);
        tables.awaitStall("t", 2, DEADLINE);
        assertThat(tables.counts().waiting()).isEqualTo(300);

        link.drop();
        link.restore();
        link.delay(Duration.ofMillis(15));
        for (int from = 301; from < 1000; from += 20) {
            tables.publishRange("t", from, from + 19, 10);
            long cursor = tables.number("SELECT cursor_position FROM outbox_lane");
            assertThat(cursor).isLessThanOrEqualTo(artemis().locateQueue("t").getMessagesAdded());
            Thread.sleep(60);
        }
        receive("t").expectRange(1000);
        tables.assertDrainedWithoutBlame();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void atLeastOnceRepeatsAfterALostCursorNeitherLoopNorParkNorHideFreshEvents(boolean brokerDetects)
            throws Exception {
        if (!brokerDetects) {
            withoutDuplicateDetection();
        }
        TestNode node = node("relay.lease=4s", "relay.send-timeout=2s");
        node.brokerLink().before("cloudEvents_id", node.databaseLink()::cut);
        Receiver queue = receive("t");
        tables.publishRange("t", 1, 50, 5);
        queue.await(50);
        // The consumer can be quicker than the relay, which must have failed to record the batch before the link is
        // back.
        eventually(() -> assertThat(tables.rows("SELECT cursor_position FROM outbox_lane WHERE lease_until < now()"))
                .containsExactly("0"));
        tables.publishRange("t", 51, 100, 5);
        store.move(100, 10_000);
        node.databaseLink().restore();
        assertThat(queue.expectRangeWithRepeats(100)).isEqualTo(brokerDetects ? 0 : 50);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientALongDatabaseOutageCostsFewAttemptsAndLogLines() {
        var lines = new CopyOnWriteArrayList<String>();
        Logger relayLog = Logger.getLogger("org.eeoutbox.internal.relay");
        var handler = new java.util.logging.StreamHandler() {
            @Override
            public void publish(LogRecord entry) {
                lines.add(entry.getLevel() + " " + entry.getMessage());
            }
        };
        relayLog.addHandler(handler);
        closeLater(() -> relayLog.removeHandler(handler));
        TestNode node = node("stall.max-delay=4s");
        node.databaseLink().cut();
        tables.publishRange("t", 1, 100, 10);
        steadily(
                Duration.ofSeconds(10),
                () -> assertThat(node.outbox().scheduler().isLive()).isTrue());
        assertThat(new Schema(node.outbox().database()).isCurrent()).isFalse();
        assertThat(lines).singleElement().asString().startsWith("WARNING The relay will try again");
        node.databaseLink().restore();
        receive("t").expectRange(100);
        tables.assertDrainedWithoutBlame();
    }

    private void limit(String address, AddressFullMessagePolicy policy) {
        artemis()
                .getAddressSettingsRepository()
                .addMatch(
                        address,
                        new AddressSettings()
                                .setMaxSizeBytes(150_000)
                                .setPageSizeBytes(10_000)
                                .setAddressFullMessagePolicy(policy));
    }
}
