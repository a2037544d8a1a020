package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.eeoutbox.internal.scheduled.Cancellation;

/** Publishes and cancels events, also in transactions that end much later, and fills the receiver's queue. */
final class Producers {
    private static final int MAX_OPEN = 3;
    private static final List<String> TYPES = List.of("A", "A", "A", "B", "B", "C", "Z");
    private static final String INSERT =
            "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, payload, created_at, due_at) VALUES (?, ?, ?, ?, ?, ?, ?)";

    private final World world;
    private final Chance chance;
    private final Oracle oracle;
    private final SimulatedDatabase database;
    private final List<Open> open = new ArrayList<>();

    /** The listener hears whether the transaction has committed. */
    private record Open(SimulatedDatabase.Transaction transaction, Consumer<Boolean> onEnd) {}

    Producers(World world) {
        this.world = world;
        chance = world.chance;
        oracle = world.oracle;
        database = world.database;
    }

    void publish(SimulatedNode node) {
        boolean late = open.size() < MAX_OPEN && chance.oneIn(6);
        SimulatedDatabase.Transaction transaction = database.begin();
        var events = new ArrayList<Event>();
        for (int count = 1 + chance.random.nextInt(3); count > 0; count--) {
            Event event = newEvent();
            events.add(event);
            boolean delayed = event.dueMillis > database.millis();
            event.transaction = delayed ? 0 : events.get(0).number;
            transaction
                    .session()
                    .run(
                            INSERT,
                            event.id,
                            event.topic,
                            event.type,
                            event.key,
                            event.payload,
                            Session.time(database.millis()),
                            delayed ? Session.time(event.dueMillis) : null);
        }
        world.journal.add((late ? "begin: " : "publish: ") + events);
        if (late) {
            open.add(new Open(transaction, committed -> ended(events, committed)));
            return;
        }
        database.end(transaction, true);
        events.forEach(oracle::commit);
        if (chance.random.nextBoolean()) {
            node.wake();
        }
    }

    private void ended(List<Event> events, boolean committed) {
        chance.note(committed ? "late commit of a producer" : "rollback of a producer", events);
        for (Event event : events) {
            event.withdrawn = !committed;
            if (committed) {
                oracle.commit(event);
            }
        }
    }

    private Event newEvent() {
        String key = chance.pick(Arrays.asList("k", "k", "l", "m", null));
        long delay = chance.oneIn(8) ? 1 + chance.random.nextInt(8000) : 0;
        Event event = oracle.add(chance.pick(Release.TOPICS), chance.pick(TYPES), key, false, delay);
        int dice = chance.random.nextInt(100);
        event.payload = (dice < 3 ? "{" : "") + event.payload;
        event.refused = dice >= 3 && dice < 8;
        event.guilty = dice < 8;
        maybeRefuseAtConsumers(event);
        return event;
    }

    private void maybeRefuseAtConsumers(Event event) {
        for (ExpectedLane lane : oracle.lanesOf(event)) {
            if (lane.isConsumer() && chance.oneIn(10)) {
                lane.of(event.id).refused = true;
                lane.of(event.id).guiltyFrom = 0;
            }
        }
    }

    /** Received events have keys of their own, since they have no order among published ones. */
    void sendToReceiver(SimulatedNode node) {
        String key = chance.pick(List.of("n", "n", "o"));
        Event event = oracle.add(node.release.receivedTopic(), chance.pick(TYPES), key, true, 0);
        world.journal.add("enqueue: " + event);
        maybeRefuseAtConsumers(event);
        oracle.commit(event);
        world.queue.add(event);
    }

    /** Tries to cancel an event that is delayed, or was until lately. */
    void cancel() {
        List<Event> delayed = oracle.events().stream()
                .filter(event -> event.transaction == 0 && !event.received && event.exists())
                .filter(event -> event.dueMillis > database.millis() - 2000)
                .toList();
        if (delayed.isEmpty()) {
            return;
        }
        Event event = chance.pick(delayed);
        boolean inTime = event.dueMillis > database.millis() && !event.erased && event.latest != Event.OPEN;
        if (event.latest == Event.OPEN || open.size() == MAX_OPEN || chance.oneIn(4)) {
            assertThat(world.store.scheduled().cancel(List.of(event.id), World.OPERATOR))
                    .as("an operator's cancelling of %s", event)
                    .isEqualTo(inTime ? 1 : 0);
            chance.note(inTime ? "cancel by an operator" : "cancel too late", event);
            event.withdrawn = inTime;
        } else {
            cancelInTransaction(event, inTime);
        }
    }

    private void cancelInTransaction(Event event, boolean inTime) {
        SimulatedDatabase.Transaction transaction = database.begin();
        database.within(
                transaction,
                () -> assertThat(new Cancellation(world.store.database()).cancel(event.id))
                        .as("the cancelling of %s", event)
                        .isEqualTo(inTime));
        if (!inTime) {
            chance.note("cancel too late", event);
            database.end(transaction, true);
            return;
        }
        world.journal.add("begin to cancel: " + event);
        event.latest = Event.OPEN;
        open.add(new Open(transaction, committed -> {
            chance.note(committed ? "cancel" : "cancel rolled back", event);
            event.withdrawn = committed;
            oracle.commit(event);
        }));
    }

    void endOne() {
        if (!open.isEmpty()) {
            Open one = open.remove(chance.random.nextInt(open.size()));
            boolean commits = !chance.oneIn(4);
            database.end(one.transaction(), commits);
            one.onEnd().accept(commits);
        }
    }

    void endAll() {
        while (!open.isEmpty()) {
            endOne();
        }
    }
}
