package org.eeoutbox.internal.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.TestLanes;
import org.junit.jupiter.api.Test;

/** A node is given as its application and its destinations. Later ones have started later. */
class RoutePlanTest {
    private final List<Node> nodes = new ArrayList<>();
    private final List<Lane> lanes = new ArrayList<>();
    private boolean brokerExpected = true;

    private static Route route(String destination) {
        String[] parts = destination.split("[@/]");
        return new Route(
                        Route.Kind.QUEUE,
                        "",
                        destination.contains("@") ? parts[1] : "default",
                        destination.contains("/") ? parts[1] : null,
                        List.of("key"),
                        false)
                .to(parts[0]);
    }

    private void node(boolean running, String application, String... destinations) {
        add(
                running,
                application,
                Stream.of(destinations)
                        .<Offer>map(to -> new Offer.Destination("t", route(to)))
                        .toList());
    }

    private void add(boolean running, String application, List<Offer> offers) {
        nodes.add(new Node(UUID.randomUUID(), application, true, Instant.ofEpochSecond(nodes.size()), running, offers));
    }

    private void lane(String destination, Lane.Stage stage, String owner, long cursor) {
        lanes.add(TestLanes.destination(lanes.size() + 1, route(destination), stage, owner, cursor));
    }

    private List<String> changes() {
        return new RoutePlan("t", nodes, lanes, brokerExpected)
                .changes().stream().map(RoutePlanTest::words).toList();
    }

    private static String words(LaneChange change) {
        if (change instanceof LaneChange.Begin begin) {
            return "begin " + begin.target()
                    + (begin.qualified() ? "@" + begin.route().transport() : "")
                    + (begin.after() == null
                            ? ""
                            : (begin.replaces() ? " in place of " : " beside ")
                                    + begin.after().target());
        }
        if (change instanceof LaneChange.Use use) {
            return "use " + use.lane().target()
                    + (use.route().converter() == null ? "" : "/" + use.route().converter());
        }
        var retire = (LaneChange.Retire) change;
        return (retire.ends() ? "end " : "leave ") + retire.lane().target();
    }

    @Test
    void aDestinationStaysWhileAnyRunningNodeHasItAndIsThenLeftOver() {
        lane("queue:a", Lane.Stage.ACTIVE, "shop", 0);
        lane("queue:b", Lane.Stage.ACTIVE, "shop", 50);
        node(true, "shop", "queue:a", "queue:b");
        node(true, "shop", "queue:b");
        assertThat(changes()).isEmpty();

        nodes.remove(0);
        assertThat(changes()).containsExactly("leave queue:a");
    }

    @Test
    void aRollbackUsesTheLaneThatWasLeftOver() {
        lane("queue:a", Lane.Stage.LEFT_OVER, "shop", 0);
        lane("queue:b", Lane.Stage.ACTIVE, "shop", 50);
        node(true, "shop", "queue:a", "queue:b");
        assertThat(changes()).containsExactly("use queue:a");
    }

    @Test
    void aNewDestinationReplacesTheHindmostThatItsRouteLacksOrElseStartsBesideTheOldest() {
        lane("queue:a", Lane.Stage.ACTIVE, "shop", 50);
        lane("queue:b", Lane.Stage.ACTIVE, "shop", 9);
        node(true, "shop", "queue:a", "queue:b", "queue:c");
        assertThat(changes()).containsExactly("begin queue:c beside queue:a");

        nodes.clear();
        node(true, "shop", "queue:c");
        assertThat(changes()).containsExactly("begin queue:c in place of queue:b", "leave queue:a", "leave queue:b");
    }

    @Test
    void anApplicationThatIsDownKeepsItsRouteAndOneThatRunsWithoutItHasTheDefault() {
        lane("queue:a", Lane.Stage.ACTIVE, "shop", 0);
        node(false, "shop", "queue:a");
        node(true, "billing");
        assertThat(changes()).isEmpty();

        node(true, "shop");
        assertThat(changes()).containsExactly("begin queue:t in place of queue:a", "leave queue:a");
    }

    @Test
    void aCanarysRouteDoesNotTakeTheDefaultFromTheRunningRelease() {
        lane("queue:t", Lane.Stage.ACTIVE, null, 0);
        node(true, "shop");
        node(true, "shop", "queue:new");
        assertThat(changes()).containsExactly("begin queue:new in place of queue:t");
    }

    @Test
    void theNewestSettingsHoldThroughAnOldNodesRestartAndEndWithTheirLastNode() {
        lane("queue:a/xml", Lane.Stage.ACTIVE, "shop", 0);
        node(false, "shop", "queue:a");
        node(true, "shop", "queue:a/xml");
        node(true, "shop", "queue:a");
        assertThat(changes()).isEmpty();

        nodes.remove(1);
        assertThat(changes()).containsExactly("use queue:a");
    }

    @Test
    void oneQueueOnTwoTransportsIsTwoLanes() {
        node(true, "shop", "queue:a", "queue:a@far");
        assertThat(changes()).containsExactly("begin queue:a", "begin queue:a@far");
    }

    @Test
    void aLaneWithoutAStoredTransportIsFoundByItsDestination() {
        lane("queue:a@" + Lane.UNKNOWN_TRANSPORT, Lane.Stage.LEFT_OVER, null, 0);
        node(true, "shop", "queue:a@far");
        assertThat(changes()).containsExactly("use queue:a");
    }

    @Test
    void aHandledTopicEndsInTheLogOnlyUntilTheOutboxHasABroker() {
        brokerExpected = false;
        lane("queue:t", Lane.Stage.ACTIVE, null, 0);
        add(true, "shop", List.of(new Offer.Consumer("t", "stock", "A")));
        assertThat(changes()).containsExactly("begin none beside queue:t", "end queue:t");

        lanes.clear();
        lane("none", Lane.Stage.ACTIVE, null, 0);
        brokerExpected = true;
        assertThat(changes()).containsExactly("begin queue:t in place of none", "end none");
    }
}
