package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.transport.Link;
import org.eeoutbox.internal.transport.Links;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;

/** A broker with Artemis's rules, where a send is all or nothing and one known id rejects it, or with RabbitMQ's, where each message has its own answer. */
final class SimulatedBroker {
    record Arrival(String topic, Envelope event, long millis) {}

    final List<Arrival> arrivals = new ArrayList<>();
    final boolean detectsDuplicates;

    /** Events whose commit has been on its way. */
    final Set<UUID> committing = new HashSet<>();

    /** Payloads that it refuses. */
    final Set<String> refused = new HashSet<>();

    private final Map<String, Arrival> knownIds = new HashMap<>();
    /** Ids that it remembers from a time that a restore has undone. */
    private final Set<String> undone = new HashSet<>();
    /** What each position has stood for, in any history. */
    private final Map<Long, String> positions = new HashMap<>();

    private final Chance chance;
    private final SimulatedDatabase clock;
    private final boolean atomic;
    private long downUntil;

    SimulatedBroker(Chance chance, SimulatedDatabase clock) {
        this.chance = chance;
        this.clock = clock;
        atomic = chance.random.nextBoolean();
        detectsDuplicates = atomic && chance.random.nextBoolean();
    }

    Links transportFor(SimulatedNode node) {
        return new Links() {
            @Override
            public Link open(Route route, BooleanSupplier inTime) {
                return new SimulatedLink(node, route.destination(), inTime);
            }

            @Override
            public Subscription subscribe(Source source) {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        };
    }

    /** Returns what makes the checks forget all that comes later. The broker itself forgets nothing. */
    Runnable backUp() {
        int arrived = arrivals.size();
        Set<String> known = new HashSet<>(knownIds.keySet());
        known.removeAll(undone);
        Set<UUID> wereCommitting = Set.copyOf(committing);
        Set<String> wereRefused = Set.copyOf(refused);
        return () -> {
            arrivals.subList(arrived, arrivals.size()).clear();
            undone.addAll(knownIds.keySet());
            undone.removeAll(known);
            committing.retainAll(wereCommitting);
            refused.addAll(wereRefused);
        };
    }

    /** A message that is rejected as known counts as sent, so the one that is known must be the same. */
    private void checkSame(String topic, Outgoing message) {
        Arrival known = knownIds.get(message.duplicateId());
        assertThat(List.of(
                        known.topic(),
                        known.event().id(),
                        known.event().payload().text()))
                .as("what a known id stands for")
                .containsExactly(
                        topic,
                        message.envelope().id(),
                        message.envelope().payload().text());
        if (undone.remove(message.duplicateId())) {
            chance.note("duplicate from before a restore");
            arrivals.add(new Arrival(topic, message.envelope(), clock.millis()));
        }
    }

    private SendResult confirm(String topic, Outgoing message) {
        return chance.fault("full queue", 3)
                ? new SendResult.Unavailable(new IOException("full"), true)
                : commit(topic, List.of(message));
    }

    private SendResult commit(String topic, List<Outgoing> messages) {
        if (messages.stream()
                .anyMatch(
                        message -> refused.contains(message.envelope().payload().text()))) {
            chance.note("rejection");
            return new SendResult.Failed(new IOException("refused"));
        }
        if (messages.stream().anyMatch(message -> knownIds.containsKey(message.duplicateId()))) {
            chance.note(detectsDuplicates ? "duplicate" : "repeat");
            if (detectsDuplicates) {
                if (messages.size() == 1) {
                    checkSame(topic, messages.get(0));
                }
                return new SendResult.Duplicate();
            }
        }
        for (Outgoing message : messages) {
            var arrival = new Arrival(topic, message.envelope(), clock.millis());
            knownIds.put(message.duplicateId(), arrival);
            arrivals.add(arrival);
            // A correction has the brackets.
            String meaning = message.envelope().payload().text().replaceAll("[\\[\\]]", "");
            assertThat(positions.computeIfAbsent(message.envelope().position(), position -> meaning))
                    .as("what a position stands for")
                    .isEqualTo(meaning);
        }
        return new SendResult.Accepted();
    }

    private final class SimulatedLink implements Link {
        private final SimulatedNode node;
        private final String topic;
        private final BooleanSupplier inTime;
        private int drops;

        SimulatedLink(SimulatedNode node, String topic, BooleanSupplier inTime) {
            this.node = node;
            this.topic = topic;
            this.inTime = inTime;
        }

        @Override
        public SendResult send(List<Outgoing> messages) {
            node.mayBeInterrupted();
            if (chance.fault("broker outage", 1)) {
                downUntil = clock.millis() + chance.random.nextInt(20_000);
            }
            if (chance.fault("hang", 1)) {
                clock.advance(6000);
            }
            if (!probe()) {
                return new SendResult.Unavailable(new IOException("unavailable"), !inTime.getAsBoolean());
            }
            // Four drops in a row would rightly be blamed on the event.
            if (drops < 3 && chance.fault("dropped connection", 3)) {
                drops++;
                return new SendResult.Failed(new IOException("dropped"));
            }
            messages.forEach(message -> committing.add(message.envelope().id()));
            // The commit is on its way now, and arrives even if the node freezes or dies.
            node.mayBeInterrupted();
            SendResult result = atomic
                    ? commit(topic, messages)
                    : SendResult.of(
                            messages,
                            messages.stream()
                                    .map(message -> confirm(topic, message))
                                    .toList());
            if (drops < 3 && chance.fault("lost send result", 5)) {
                drops++;
                var lost = new IOException("no answer");
                return chance.random.nextBoolean()
                        ? new SendResult.Failed(lost)
                        : new SendResult.Unavailable(lost, true);
            }
            return result;
        }

        @Override
        public boolean isAtomic() {
            return atomic;
        }

        @Override
        public boolean probe() {
            return node.isAlive() && inTime.getAsBoolean() && clock.millis() >= downUntil;
        }

        @Override
        public void abort() {}

        @Override
        public void close() {}
    }
}
