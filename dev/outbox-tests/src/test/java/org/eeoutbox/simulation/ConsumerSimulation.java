package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.Unavailable;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.relay.TopicActions;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Store;

/** One seeded run in which two consumers get published and received events, while nodes fail and operators act. */
final class ConsumerSimulation extends World {
    private static final int STEPS = 300;

    private static final List<String> CONSUMERS = List.of("c", "d");
    private static final Actor OPERATOR = new Actor("operator", Tenants.ALL, "simulated");

    private final SimulatedQueue queue;
    private final Settings settings;
    private final Store store;

    /** Event {@code n} is at index {@code n - 1}. */
    private final List<String> keys = new ArrayList<>();

    private final List<Effect> effects = new ArrayList<>();
    private final Set<Effect> guilty = new HashSet<>();
    private final Set<Effect> refused = new HashSet<>();
    private final Set<Effect> discarded = new HashSet<>();

    private record Effect(String consumer, int event) {}

    ConsumerSimulation(Chance chance, SimulatedDatabase database) {
        super(chance, database);
        queue = new SimulatedQueue(chance);
        store = database.store(call -> {});
        settings = Settings.read(
                Map.of(
                        "outbox.broker.url",
                        "tcp://simulated:1",
                        "outbox.node",
                        "simulated",
                        "outbox.route.t.destination",
                        "none",
                        "outbox.receive.t.from",
                        "queue:in",
                        "outbox.receive.t.max-ahead",
                        chance.pick(List.of("2", "100")),
                        "outbox.relay.batch-events",
                        chance.pick(List.of("1", "3", "8", "500")),
                        "outbox.retry.attempts",
                        chance.pick(List.of("1", "3"))),
                "simulation");
        startNodes();
    }

    @Override
    SimulatedNode newNode() {
        return new SimulatedNode(
                this,
                settings,
                chance,
                database,
                queue::transportFor,
                node -> CONSUMERS.stream()
                        .<Handler>map(name -> new Applier(node, name))
                        .toList());
    }

    private final class Applier implements Handler {
        private final SimulatedNode node;
        private final String consumer;
        private final List<Effect> uncommitted = new ArrayList<>();

        Applier(SimulatedNode node, String consumer) {
            this.node = node;
            this.consumer = consumer;
        }

        @Override
        public String consumer() {
            return consumer;
        }

        @Override
        public String topic() {
            return "t";
        }

        @Override
        public String type() {
            return null;
        }

        @Override
        public void inTransaction(Work work) throws Throwable {
            uncommitted.clear();
            node.inTransaction(work, () -> effects.addAll(uncommitted));
        }

        @Override
        public void apply(Envelope event) {
            var effect = new Effect(consumer, (int) event.id().getLeastSignificantBits());
            uncommitted.add(effect);
            if (chance.fault("unavailable", 3)) {
                throw new Unavailable("down");
            }
            // A correction has brackets.
            if (refused.contains(effect) && !event.payload().text().startsWith("[")) {
                throw new IllegalStateException("refused");
            }
        }
    }

    void run() {
        meanwhile(STEPS, true);
        chance.endFaults();
        undisturbed(this::mendAndCheck);
    }

    private void mendAndCheck() {
        CONSUMERS.forEach(name -> store.topics().setPaused("t", Endpoint.consumer(name), false, OPERATOR));
        for (settle(); !parked().isEmpty(); settle()) {
            parked().forEach(this::resolve);
        }
        assertThat(store.backlog().status(Tenants.ALL).total()).isEqualTo(Counts.NONE);
        List<Effect> expected = CONSUMERS.stream()
                .flatMap(name -> IntStream.rangeClosed(1, keys.size()).mapToObj(n -> new Effect(name, n)))
                .filter(effect -> !discarded.contains(effect))
                .toList();
        assertThat(byKey(effects)).as("Applied once, and Applied in order").isEqualTo(byKey(expected));
        assertThat(
                        database.run(
                                "SELECT a.target, g.event_id FROM outbox_attempt a JOIN outbox_log g ON g.log_position = a.log_position"))
                .as("Patient")
                .allMatch(row -> guilty.contains(effectOf(row)));
    }

    private Map<String, List<Integer>> byKey(List<Effect> all) {
        return all.stream()
                .collect(Collectors.groupingBy(
                        effect ->
                                effect.consumer() + Objects.toString(keys.get(effect.event() - 1), "" + effect.event()),
                        Collectors.mapping(Effect::event, Collectors.toList())));
    }

    private static Effect effectOf(String targetAndId) {
        String[] words = targetAndId.split("[: ]");
        return new Effect(words[1], (int) UUID.fromString(words[2]).getLeastSignificantBits());
    }

    @Override
    void act(int dice, SimulatedNode node) {
        if (dice < 12) {
            produce();
        } else {
            operate();
        }
    }

    private void produce() {
        // The keys m and n come from the queue.
        String key = chance.pick(Arrays.asList("k", "k", "l", "m", "m", "n", null));
        keys.add(key);
        var id = new UUID(0, keys.size());
        if (chance.random.nextInt(6) == 0) {
            var effect = new Effect(chance.pick(CONSUMERS), keys.size());
            guilty.add(effect);
            refused.add(effect);
        }
        if ("m".equals(key) || "n".equals(key)) {
            queue.add(keys.size(), id, key);
        } else {
            database.run(
                    "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, payload, created_at) VALUES (?, 't', 'T', ?, ?, ?)",
                    id,
                    key,
                    "" + keys.size(),
                    database.time(database.millis()));
        }
    }

    private void operate() {
        int dice = chance.random.nextInt(8);
        String consumer = chance.pick(CONSUMERS);
        if (dice == 0) {
            store.topics().setPaused("t", Endpoint.consumer(consumer), chance.random.nextInt(3) == 0, OPERATOR);
        } else if (dice == 1) {
            long stands =
                    Long.parseLong(database.run("SELECT cursor_position FROM outbox_lane WHERE consumer = ?", consumer)
                            .get(0));
            if (store.topics()
                            .rewind(
                                    "t",
                                    consumer,
                                    new LogRange.Position(1 + chance.random.nextLong(stands + 1)),
                                    OPERATOR)
                    instanceof TopicActions.Change.Done) {
                chance.note("rewind");
            }
        } else if (!parked().isEmpty()) {
            resolve(chance.pick(parked()));
        }
    }

    /** What was discarded once is so again, when a rewind or a redelivery brings it back. */
    private void resolve(Effect parked) {
        var id = new UUID(0, parked.event());
        Endpoint at = Endpoint.consumer(parked.consumer());
        String action = discarded.contains(parked) ? "discard" : chance.pick(List.of("replay", "replace", "discard"));
        chance.note(action + " at a consumer");
        boolean done = switch (action) {
            case "replay" -> {
                refused.remove(parked);
                yield store.actions().replay(id, at, OPERATOR);
            }
            case "replace" ->
                store.actions()
                        .replace(id, at, (event, lane) -> event.with(Payload.of("[]", Payload.JSON), null), OPERATOR);
            default -> {
                discarded.add(parked);
                yield store.actions().discard(id, at, OPERATOR);
            }
        };
        assertThat(done).as(action).isTrue();
    }

    private List<Effect> parked() {
        return database
                .run("SELECT target, event_id FROM outbox_held WHERE state = 'PARKED' ORDER BY log_position, target")
                .stream()
                .map(ConsumerSimulation::effectOf)
                .toList();
    }

    /** A receiver always has a next task, so each tick is followed by a bounded number. */
    private void settle() {
        nodes.replaceAll(node -> node.isAlive() ? node : newNode());
        for (int ticks = 0; ticks < 500; ticks++) {
            database.advance(3000);
            for (SimulatedNode node : nodes) {
                node.relay().tick();
                for (int tasks = 0; node.hasTasks() && tasks < 20; tasks++) {
                    node.runATask();
                }
            }
            if (queue.isEmpty() && !store.backlog().hasWork()) {
                return;
            }
        }
        throw new AssertionError("Work did not resume: " + store.backlog().status(Tenants.ALL));
    }
}
