package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.control.Change;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;

class FanOutIT extends RelayRig {
    private List<String> lanes() {
        return store.backlog().status(Tenants.ALL).lanes().stream()
                .map(lane ->
                        lane.endpoint().name() + " " + lane.counts().waiting() + (lane.leftOver() ? " left over" : ""))
                .toList();
    }

    @Test
    void containedADestinationThatIsDownDelaysNoOtherAndKeepsItsPlaceWhenTheListChanges() {
        Proxy far = closeLater(new Proxy(URI.create(brokerUrl()).getPort()));
        far.cut();
        String transport = "transport.far.url=" + far.brokerUrl();
        TestNode first = node(transport, "route.t.destination=queue:a, queue:b", "route.t.transport=far, default");
        tables.publishRange("t", 1, 50, 3);
        Receiver b = receive("b");
        b.expectRange(50);
        tables.awaitStall("t", 1, ".");
        eventually(() -> assertThat(lanes()).containsExactly("queue:a 50", "queue:b 0"));
        assertThatThrownBy(() -> store.lanes().waiting("t", null)).hasMessageContaining("several destinations");

        first.outbox().close();
        far.restore();
        node(transport, "route.t.destination=queue:b,queue:a", "route.t.transport=default,far");
        receive("a").expectRange(50);
        tables.assertDrainedWithoutBlame();
        b.expectRange(50);
    }

    @Test
    void aDestinationThatIsTakenOutOfTheListGetsNothingMoreAndIsLeftOver() {
        node("route.t.destination=queue:a, queue:b").outbox().close();
        node("route.t.destination=queue:a");
        tables.publish("t", "k", 1);
        receive("a").expect(1);
        eventually(() -> assertThat(lanes()).containsExactly("queue:a 0", "queue:b 1 left over"));
        assertThat(artemis().locateQueue("b")).isNull();
        store.lanes().remove("t", Endpoint.destination("b"), ANN);
        assertThat(lanes()).containsExactly("queue:a 0");
    }

    @Test
    void neverLostTheEventsOfADestinationThatIsTakenOutArriveAfterARollback() {
        Proxy far = closeLater(new Proxy(URI.create(brokerUrl()).getPort()));
        far.cut();
        String[] both = {
            "transport.far.url=" + far.brokerUrl(),
            "route.t.destination=queue:a, queue:b",
            "route.t.transport=far, default"
        };
        TestNode first = node(both);
        tables.publishRange("t", 1, 50, 3);
        Receiver b = receive("b");
        b.expectRange(50);
        first.outbox().close();
        far.restore();

        TestNode second = node(both[0], "route.t.destination=queue:b");
        tables.publishRange("t", 51, 60, 3);
        b.expectRange(60);
        eventually(() -> assertThat(lanes()).containsExactly("queue:a 60 left over", "queue:b 0"));
        store.runRetention(new HistorySettings(Duration.ZERO, null, null, null));
        second.outbox().close();

        node(both);
        receive("a").expectRange(60);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void orderedByKeyADestinationThatReplacesAnotherGetsWhatWaitsAndWhatIsParkedThere() {
        refusedKeys.add("k");
        TestNode first = node("route.t.destination=queue:old");
        tables.publish("t", "sent", 0);
        tables.publish("t", "k", 1, 2);
        tables.awaitCounts(0, 1, 1);
        first.outbox().close();
        refusedKeys.clear();
        tables.publish("t", "k", 3);
        tables.publish("t", "other", 4);

        node("route.t.destination=queue:new");
        Receiver replacement = receive("new");
        replacement.expect(4);
        assertThat(store.actions().replay(tables.idOf("1"), null, ANN)).isTrue();
        replacement.expect(4, 1, 2, 3);

        assertThatThrownBy(() -> store.lanes().remove("t", Endpoint.destination("new"), ANN))
                .hasMessageContaining("in use");
        assertThat(store.lanes().remove("t", Endpoint.destination("old"), ANN)).isEqualTo(new Change.Done(4));
        tables.awaitCounts(0, 0, 0);
        assertThat(Stream.of("0", "1", "4")
                        .map(payload -> store.details()
                                .detail(tables.idOf(payload), null, Tenants.ALL)
                                .orElseThrow()
                                .event()
                                .state()))
                .containsOnly(State.SENT);
        store.resends().start("t", new LogRange(null, null), Route.typed("again"), ANN);
        receive("again").expect(0, 1, 2, 3, 4);
    }

    @Test
    void oneQueueOnTwoTransportsIsTwoLanes() throws Exception {
        var other = new Broker(Scratch.folder("artemis"), 0);
        String url = other.start();
        closeLater(other::stop);
        node("transport.far.url=" + url, "route.t.destination=queue:a, queue:a", "route.t.transport=default, far");
        store.lanes().setPaused("t", Endpoint.destination("queue:a@far"), true, ANN);
        tables.publish("t", "k", 1);
        receive("a").expect(1);
        eventually(() -> assertThat(lanes()).containsExactly("queue:a 0", "queue:a@far 1"));

        store.lanes().setPaused("t", null, false, ANN);
        closeLater(new Receiver(url, "a")).expect(1);
    }

    @Test
    void neverLostTwoQueuesOfOneAddressEachGetTheEvent() throws Exception {
        for (String name : List.of("one", "two")) {
            artemis()
                    .createQueue(
                            QueueConfiguration.of(name).setAddress("shared").setRoutingType(RoutingType.ANYCAST));
        }
        node("route.t.destination=queue:shared::one, queue:shared::two");
        tables.publish("t", "k", 1);
        receive("shared::one").expect(1);
        receive("shared::two").expect(1);
    }

    @Test
    void eachDestinationParksAndIsPausedAndReplayedByItself() {
        refusedKeys.add("k");
        node("route.t.destination=queue:a, queue:b");
        tables.publish("t", "k", 1, 2);
        tables.awaitCounts(0, 2, 2);
        refusedKeys.clear();
        assertThat(store.actions()
                        .replay(ParkedFilter.ALL.at(Endpoint.destination("Queue: a")), 0, ANN)
                        .events())
                .isOne();
        receive("a").expect(1, 2);
        assertThat(store.parked()
                        .list(ParkedFilter.ALL, new Paging(null, 9), Tenants.ALL)
                        .items())
                .extracting(ParkedEvent::destination)
                .containsExactly("queue:b");

        store.lanes().setPaused("t", null, true, ANN);
        assertThat(store.backlog().status(Tenants.ALL).lanes()).allMatch(LaneStatus::paused);
        store.lanes().setPaused("t", Endpoint.destination("queue:b"), false, ANN);
        store.actions().replay(tables.idOf("1"), null, ANN);
        receive("b").expect(1, 2);
    }

    @Test
    void theStatusHasEachQueuesDepthAndConsumers() {
        node("route.t.destination=queue:a, queue:b");
        tables.publish("t", "k", 1, 2);
        receive("b").expect(1, 2);
        eventually(() -> assertThat(store.backlog().status(Tenants.ALL).lanes())
                .map(lane -> lane.queue() == null
                        ? ""
                        : lane.queue().messages() + " " + lane.queue().consumers())
                .containsExactly("2 0", "0 1"));
    }
}
