package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Resend;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Store;

/** Starts resends, each to a queue of its own, and checks that each gave its topic's sent events again, in order. */
final class ResendChecks {
    static final String QUEUE = "copy";

    private final SimulatedDatabase database;
    private final SimulatedBroker broker;
    private final Store store;
    private final List<Started> started = new ArrayList<>();
    private int queues;

    /** The events are those that had been sent and settled when it started. */
    private record Started(long id, String topic, String queue, List<UUID> events) {}

    ResendChecks(SimulatedDatabase database, SimulatedBroker broker, Store store) {
        this.database = database;
        this.broker = broker;
        this.store = store;
    }

    /** Returns false if the topic has nothing to resend. */
    boolean start(String topic, Actor actor) {
        String queue = QUEUE + ++queues;
        Resend resend;
        try {
            resend = store.resends().start(topic, new LogRange(null, null), Route.typed(queue), actor);
        } catch (Refusal nothingSent) {
            return false;
        }
        List<UUID> settled = database.run("""
                SELECT event_id FROM outbox_log g WHERE topic = ? AND replaces IS NULL AND log_position BETWEEN ? AND ?
                   AND NOT EXISTS (SELECT 1 FROM outbox_held h WHERE h.log_position = g.log_position)""", topic, resend.from(), resend.to()).stream()
                .map(UUID::fromString)
                .toList();
        return started.add(new Started(resend.id(), topic, queue, settled));
    }

    Runnable backUp() {
        int count = started.size();
        return () -> started.subList(count, started.size()).clear();
    }

    void check(History history) {
        for (Started one : started) {
            List<Envelope> copies = Receiver.firsts(broker.arrivals.stream()
                    .filter(arrival -> arrival.topic().equals(one.queue()))
                    .map(SimulatedBroker.Arrival::event)
                    .toList());
            List<UUID> ids = copies.stream().map(Envelope::id).toList();
            copies.forEach(copy -> history.checkWasSent(one.topic(), copy));
            assertThat(copies.stream()
                            .filter(copy ->
                                    one.events().contains(copy.id()) && copy.key() != null && history.isSent(copy.id()))
                            .collect(Collectors.groupingBy(
                                    Envelope::key, Collectors.mapping(Envelope::position, Collectors.toList())))
                            .values())
                    .as("the order of a resend")
                    .allSatisfy(positions -> assertThat(positions).isSorted());
            Resend resend = store.resends().get(one.id());
            if (resend.state() == Resend.Stage.DONE) {
                assertThat(ids)
                        .as("a resend that is done")
                        .containsAll(
                                one.events().stream().filter(history::isSent).toList());
            } else {
                assertThat(resend.error()).as("why a resend failed").contains("removed");
            }
        }
    }
}
