package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Resend;
import org.eeoutbox.testing.Receiver;

/** Starts resends, each to a queue of its own, and checks that each gave its topic's sent events again, in order. */
final class ResendChecks {
    static final String QUEUE = "copy";

    private static final String SETTLED = """
            SELECT event_id FROM outbox_log g
             WHERE topic = ? AND replaces IS NULL AND origin IS NULL AND log_position BETWEEN ? AND ?
               AND NOT EXISTS (SELECT 1 FROM outbox_held h JOIN outbox_lane l ON l.id = h.lane_id
                                WHERE h.log_position = g.log_position AND l.kind = 'DESTINATION')""";

    private final World world;
    private final Oracle oracle;
    private final List<Started> started = new ArrayList<>();
    private int queues;

    /** The events are those that had been sent and settled when it started. */
    private record Started(long id, String topic, String queue, List<UUID> events) {}

    ResendChecks(World world) {
        this.world = world;
        oracle = world.oracle;
    }

    void start() {
        String topic = world.chance.pick(oracle.lanes().stream()
                .filter(lane -> !lane.isConsumer())
                .map(lane -> lane.name.topic())
                .distinct()
                .toList());
        String queue = QUEUE + ++queues;
        Resend resend;
        try {
            resend = world.store.resends().start(topic, new LogRange(null, null), Route.typed(queue), World.OPERATOR);
        } catch (Refusal nothingSent) {
            return;
        }
        world.chance.note("resend", topic + " to " + queue);
        List<UUID> settled = world.database.run(SETTLED, topic, resend.from(), resend.to()).stream()
                .map(UUID::fromString)
                .toList();
        started.add(new Started(resend.id(), topic, queue, settled));
    }

    Runnable backUp() {
        int count = started.size();
        return () -> started.subList(count, started.size()).clear();
    }

    void check() {
        for (Started one : started) {
            List<Envelope> copies = Receiver.firsts(world.broker.arrivals.copiesAt(one.queue()));
            copies.forEach(copy -> checkWasSent(one.topic(), copy));
            List<UUID> owed =
                    one.events().stream().filter(id -> isSent(oracle.event(id))).toList();
            assertThat(copies.stream()
                            .filter(copy -> owed.contains(copy.id()) && copy.key() != null)
                            .collect(Collectors.groupingBy(
                                    Envelope::key, Collectors.mapping(Envelope::position, Collectors.toList())))
                            .values())
                    .as("the order of the resend to %s", one.queue())
                    .allSatisfy(positions -> assertThat(positions).isSorted());
            Resend resend = world.store.resends().get(one.id());
            if (resend.state() == Resend.Stage.DONE) {
                assertThat(copies.stream().map(Envelope::id))
                        .as("the resend to %s, which is done", one.queue())
                        .containsAll(owed);
            } else {
                assertThat(resend.error()).as("why a resend failed").contains("removed");
            }
        }
    }

    /** Where several destinations may disagree about an event, the resend follows one of them. */
    private boolean isSent(Event event) {
        List<Expectation> all = oracle.atDestinations(event);
        return !event.erased
                && all.stream().noneMatch(at -> at.discarded || at.waitedAtRemoval)
                && all.stream().noneMatch(at -> at.mayBeDiscarded && !at.delivered)
                && (all.size() == 1 || !oracle.mayHaveBeenHeld(event));
    }

    /** A resend gives nothing that was discarded everywhere, and the latest correction of some destination. */
    private void checkWasSent(String topic, Envelope copy) {
        Event event = oracle.event(copy.id());
        List<Expectation> all = oracle.atDestinations(event);
        assertThat(event.topic).isEqualTo(topic);
        assertThat(event.exists() && !event.received)
                .as("%s was published", event)
                .isTrue();
        assertThat(all).as("%s may be resent", event).anyMatch(at -> !at.discarded);
        var payloads = new ArrayList<>(event.corrections);
        payloads.add(0, event.payload);
        assertThat(copy.payload().text())
                .as("what is resent of %s", event)
                .isIn(all.size() == 1 ? List.of(payloads.get(payloads.size() - 1)) : payloads);
    }
}
