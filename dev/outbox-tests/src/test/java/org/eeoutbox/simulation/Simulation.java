package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.relay.TopicActions;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Store;

/** One seeded run: producers, operators and two or three nodes act at random, then all is mended and checked. */
final class Simulation extends World {
    private static final int STEPS = 250;

    private static final List<String> TOPICS = List.of("a", "b");
    private static final Actor OPERATOR = new Actor("operator", Tenants.ALL, "simulated");

    private final SimulatedBroker broker;
    private final Settings settings;
    private final Store store;
    private final History history;

    private final ResendChecks resends;

    Simulation(Chance chance, SimulatedDatabase database) {
        super(chance, database);
        broker = new SimulatedBroker(chance, database);
        store = database.store(call -> {});
        history = new History(database, broker, chance.hasFaults());
        resends = new ResendChecks(database, broker, store);
        settings = Settings.read(
                Map.of(
                        "outbox.broker.url",
                        "none",
                        "outbox.node",
                        "simulated",
                        "outbox.relay.batch-events",
                        chance.pick(List.of("1", "3", "8", "500")),
                        "outbox.retry.attempts",
                        chance.pick(List.of("1", "3"))),
                "simulation");
        startNodes();
    }

    @Override
    SimulatedNode newNode() {
        return new SimulatedNode(this, settings, chance, database, broker::transportFor, node -> List.of());
    }

    void run() {
        meanwhile(STEPS / 2, true);
        if (chance.random.nextInt(3) == 0
                && !database.run("SELECT 1 FROM outbox_restore").isEmpty()) {
            database.backUp();
            List<Runnable> undo = List.of(history.backUp(), broker.backUp(), resends.backUp());
            for (int times = 1 + chance.random.nextInt(2); times > 0; times--) {
                meanwhile(STEPS / 3, true);
                restore(undo);
            }
        }
        meanwhile(STEPS / 2, true);

        chance.endFaults();
        undisturbed(this::mendAndCheck);
    }

    private void mendAndCheck() {
        TOPICS.forEach(topic -> store.topics().setPaused(topic, null, false, OPERATOR));
        settle();
        history.checkOnlyTheGuiltyAndTheirKeysAreLeft(
                store.backlog().status(Tenants.ALL).total());

        for (List<String> parked = parked(); !parked.isEmpty(); parked = parked()) {
            parked.forEach(id -> resolve(UUID.fromString(id), true));
            settle();
        }
        history.checkTheEnd(store.backlog().status(Tenants.ALL).total());
        history.checkWhatOperatorsAreTold(store);
        resends.check(history);
    }

    /** Each node is restarted, or else runs on through the outage. */
    private void restore(List<Runnable> undo) {
        chance.note("restore");
        undisturbed(() -> nodes.forEach(SimulatedNode::meetAnOutage));
        database.advance(1000);
        database.restore();
        undo.forEach(Runnable::run);
        nodes.replaceAll(node -> chance.random.nextBoolean() ? node : newNode());
    }

    @Override
    void act(int dice, SimulatedNode node) {
        if (dice < 14) {
            publish(node);
        } else if (dice < 18) {
            operate();
        } else {
            changeHistory(node);
        }
    }

    private void publish(SimulatedNode node) {
        for (int count = 1 + chance.random.nextInt(3); count > 0; count--) {
            int dice = chance.random.nextInt(100);
            String key = chance.pick(Arrays.asList("k", "k", "l", "m", null));
            long delay = chance.random.nextInt(12) == 0 ? 1 + chance.random.nextInt(8000) : 0;
            History.Published event = history.publish(chance.pick(TOPICS), key, dice < 3, delay);
            if (dice >= 3 && dice < 8) {
                history.refuse(event);
            }
        }
        if (node.canRun() && chance.random.nextBoolean()) {
            node.relay().wake();
        }
    }

    private void operate() {
        List<String> parked = parked();
        if (chance.random.nextInt(4) == 0) {
            chance.note("pause topic");
            store.topics().setPaused(chance.pick(TOPICS), null, chance.random.nextInt(3) == 0, OPERATOR);
        } else if (chance.random.nextInt(5) == 0) {
            discardWaiting(chance.pick(TOPICS));
        } else if (!parked.isEmpty()) {
            resolve(UUID.fromString(chance.pick(parked)), chance.random.nextBoolean());
        }
    }

    private void changeHistory(SimulatedNode node) {
        int dice = chance.random.nextInt(3);
        if (dice == 0 && resends.start(chance.pick(TOPICS), OPERATOR)) {
            chance.note("resend");
        } else if (dice == 1 && !history.ids().isEmpty()) {
            chance.note("erase");
            UUID id = chance.pick(history.ids());
            history.erase(id);
            Step.all(after -> store.erasures().step(new ErasureTarget(List.of(id), null, null, null), after, OPERATOR));
        } else if (dice == 2 && node.canRun()) {
            history.noteRetention();
            node.removeHistory(Duration.ofSeconds(1 + chance.random.nextInt(10)));
            if (!database.run("SELECT 1 FROM outbox_purged").isEmpty()) {
                chance.note("removal");
            }
        }
    }

    private void discardWaiting(String topic) {
        List<String> waiting = database.run("""
                SELECT event_id FROM outbox_log g JOIN outbox_lane l ON l.topic = g.topic
                 WHERE g.topic = ? AND log_position > cursor_position AND replaces IS NULL""", topic);
        if (store.topics().discard(topic, null, Long.MAX_VALUE, OPERATOR) instanceof TopicActions.Change.Done done) {
            chance.note("discard topic");
            assertThat(done.events()).isEqualTo(waiting.size());
            waiting.forEach(id -> history.discardInFlight(UUID.fromString(id)));
        }
    }

    private void resolve(UUID id, boolean mendFirst) {
        String action = chance.pick(List.of("replay", "replace", "discard"));
        chance.note(action);
        boolean done = switch (action) {
            case "replay" -> {
                if (mendFirst) {
                    history.mend(id);
                }
                yield store.actions().replay(id, null, OPERATOR);
            }
            case "replace" ->
                store.actions().replace(id, null, (event, lane) -> event.with(history.correct(id), null), OPERATOR);
            default -> store.actions().discard(history.discard(id), null, OPERATOR);
        };
        assertThat(done).as(action).isTrue();
    }

    private List<String> parked() {
        return database.run("SELECT event_id FROM outbox_held WHERE state = 'PARKED' ORDER BY log_position");
    }

    /** Ticks, and nothing else, until all that is left needs an operator. */
    private void settle() {
        nodes.replaceAll(node -> node.isAlive() ? node : newNode());
        for (int ticks = 0; ticks < 500; ticks++) {
            database.advance(3000);
            for (SimulatedNode node : nodes) {
                node.relay().tick();
                for (int tasks = 0; node.hasTasks(); tasks++) {
                    assertThat(tasks).as("tasks after one tick").isLessThan(10_000);
                    node.runATask();
                }
            }
            Counts left = store.backlog().status(Tenants.ALL).total();
            if (left.scheduled() + left.waiting() + left.retrying() == 0
                    && database.run(
                                    "SELECT 1 FROM outbox_held WHERE state = 'DISCARDED' UNION ALL SELECT 1 FROM outbox_resend WHERE state = 'RUNNING'")
                            .isEmpty()) {
                return;
            }
        }
        throw new AssertionError("Delivery did not resume: " + store.backlog().status(Tenants.ALL));
    }
}
