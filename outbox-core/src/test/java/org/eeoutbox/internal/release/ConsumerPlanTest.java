package org.eeoutbox.internal.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.TestLanes;
import org.junit.jupiter.api.Test;

class ConsumerPlanTest {
    private static final Lane STOCK = TestLanes.consumer(1, "stock", Lane.Stage.ACTIVE, "shop");

    private static Node node(String application, boolean relays, String... types) {
        List<Offer> offers = Stream.of(types)
                .<Offer>map(type -> new Offer.Consumer("t", "stock", type))
                .toList();
        return new Node(UUID.randomUUID(), application, relays, Instant.EPOCH, true, offers);
    }

    private static List<LaneChange> changes(Lane lane, Map<String, Boolean> taken, Node... running) {
        return new ConsumerPlan("t", List.of(running), List.of(lane), Map.of(1L, taken)).changes();
    }

    @Test
    void anOldNodeTakesNoTypeAway() {
        assertThat(changes(STOCK, Map.of("A", true, "B", true), node("shop", true, "A")))
                .isEmpty();
    }

    @Test
    void aTypeThatIsNewOrWasDismissedIsTaken() {
        assertThat(changes(STOCK, Map.of("A", true, "B", false), node("shop", true, "A", "B"), node("shop", true, "C")))
                .containsExactly(new LaneChange.Take(STOCK, "B"), new LaneChange.Take(STOCK, "C"));
    }

    @Test
    void aHandlerWithoutATypeTakesTheIgnoredOnesToo() {
        assertThat(changes(STOCK, Map.of("B", false), node("shop", true, "")))
                .containsExactly(new LaneChange.Take(STOCK, ""), new LaneChange.Take(STOCK, "B"));
    }

    @Test
    void onlyARelayOfItsOwnApplicationLeavesAConsumerOver() {
        assertThat(changes(STOCK, Map.of(), node("billing", true), node("shop", false)))
                .isEmpty();
        assertThat(changes(STOCK, Map.of(), node("shop", true))).containsExactly(new LaneChange.Retire(STOCK, false));
    }

    @Test
    void aLeftOverConsumerGoesOnAndARemovedOneBeginsAgain() {
        Lane left = TestLanes.consumer(1, "stock", Lane.Stage.LEFT_OVER, "shop");
        Lane removed = TestLanes.consumer(1, "stock", Lane.Stage.ENDED, "shop");
        assertThat(changes(left, Map.of("A", true), node("shop", true, "A")))
                .containsExactly(new LaneChange.Use(left, null, "shop"));
        assertThat(changes(removed, Map.of(), node("shop", true, "A")))
                .containsExactly(new LaneChange.Begin("stock", null, "shop", false, removed, null, false));
    }
}
