package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.activemq.artemis.core.config.ClusterConnectionConfiguration;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two Artemis brokers that know of each other through fixed addresses on loopback. */
@Tag("slow")
class ClusterIT extends RelayRig {
    private final List<Integer> ports = List.of(Scratch.port(), Scratch.port());
    private final List<Path> folders = List.of(Scratch.folder("first"), Scratch.folder("second"));
    private final Broker[] brokers = new Broker[2];

    private String url(int which) {
        return "tcp://127.0.0.1:" + ports.get(which);
    }

    private void start(int which) throws Exception {
        var broker = new Broker(folders.get(which), ports.get(which));
        broker.server()
                .getConfiguration()
                .addConnectorConfiguration("self", url(which))
                .addConnectorConfiguration("other", url(1 - which))
                .addClusterConfiguration(new ClusterConnectionConfiguration()
                        .setName("pair")
                        .setConnectorName("self")
                        .setStaticConnectors(List.of("other"))
                        .setRetryInterval(100));
        broker.start();
        closeLater(broker::stop);
        brokers[which] = broker;
    }

    private long stored(int which) {
        var queue = brokers[which].server().locateQueue("t");
        return queue == null ? 0 : queue.getMessageCount();
    }

    /** Returns the broker that has all the events. */
    private int sendThroughNewConnections(String url) throws Exception {
        start(0);
        start(1);
        eventually(() -> assertThat(brokers)
                .allMatch(broker -> broker.server()
                                .getClusterManager()
                                .getDefaultConnection(null)
                                .getTopology()
                                .getMembers()
                                .size()
                        == 2));
        TestNode node = node("broker.url=" + url, "relay.batch-events=10");
        for (int round = 0; round < 8; round++) {
            tables.publishRange("t", round * 50 + 1, round * 50 + 50, 5);
            tables.assertDrainedWithoutBlame();
            // The client takes the cluster's brokers in turn for its connections. The cluster's own have a user.
            Stream.of(brokers)
                    .flatMap(broker -> broker.server().getSessions().stream())
                    .filter(session -> session.getUsername() == null)
                    .forEach(session -> session.getRemotingConnection().destroy());
        }
        node.outbox().close();
        eventually(() -> assertThat(List.of(stored(0), stored(1))).containsExactlyInAnyOrder(0L, 400L));
        return stored(0) == 0 ? 1 : 0;
    }

    @Test
    void orderedByKeyAllBatchesGoToOneBrokerOfAClusterWhichHidesRepeats() throws Exception {
        int used = sendThroughNewConnections(url(0));

        tables.update("UPDATE outbox_lane SET cursor_position = 380");
        tables.update("DELETE FROM outbox_passed WHERE log_position > 380");
        node("broker.url=" + url(0));
        tables.assertDrainedWithoutBlame();

        assertThat(tables.number("SELECT repeats FROM outbox_lane")).isEqualTo(20);
        closeLater(new Receiver(url(used) + "?useTopologyForLoadBalancing=false", "t"))
                .expectRange(400);
    }

    @Test
    void orderedByKeyNothingOvertakesWhatAStoppedBrokerOfAClusterHolds() throws Exception {
        String both = "(" + url(0) + "," + url(1) + ")";
        int used = sendThroughNewConnections(both);
        Outbox outbox = node("broker.url=" + both).outbox();

        brokers[used].stop();
        tables.publishRange("t", 401, 410, 5);
        eventually(() -> assertThat(outbox.status().status(Tenants.ALL).troubles())
                .anyMatch(trouble ->
                        trouble.duty() == Duty.BROKER && trouble.reason().contains("one of a cluster")));
        steadily(Duration.ofSeconds(1), () -> assertThat(stored(1 - used)).isZero());

        start(used);
        tables.assertDrainedWithoutBlame();
        eventually(() -> assertThat(stored(used)).isEqualTo(410));
    }
}
