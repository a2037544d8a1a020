package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    final Arrivals arrivals;

    /** By queue and duplicate id. A restore of the database makes it forget nothing. */
    private final Map<List<String>, Envelope> known = new HashMap<>();

    private final World world;
    private final Chance chance;
    private final SimulatedDatabase clock;
    private final boolean atomic;
    private final boolean detectsDuplicates;

    /** By queue, so that one destination can be down while another is not. */
    private final Map<String, Long> downUntil = new HashMap<>();

    SimulatedBroker(World world) {
        this.world = world;
        chance = world.chance;
        clock = world.database;
        atomic = chance.random.nextBoolean();
        detectsDuplicates = atomic && chance.random.nextBoolean();
        arrivals = new Arrivals(world, chance.hasFaults() && !detectsDuplicates);
    }

    Links transportFor(SimulatedNode node) {
        return new Links() {
            @Override
            public Link open(Route route, BooleanSupplier inTime) {
                return new SimulatedLink(node, route.destination(), inTime);
            }

            @Override
            public Subscription subscribe(Source source) {
                return world.queue.subscribe(node);
            }

            @Override
            public void close() {}
        };
    }

    private SendResult confirm(String queue, Outgoing message) {
        return chance.fault("full queue", 3, queue)
                ? new SendResult.Unavailable(new IOException("full"), true)
                : commit(queue, List.of(message));
    }

    private SendResult commit(String queue, List<Outgoing> messages) {
        if (messages.stream().map(Outgoing::envelope).anyMatch(this::refuses)) {
            chance.note("rejection", queue);
            return new SendResult.Failed(new IOException("refused"));
        }
        if (messages.stream().anyMatch(message -> known.containsKey(List.of(queue, message.duplicateId())))) {
            chance.note(detectsDuplicates ? "duplicate" : "repeat", queue);
            if (detectsDuplicates) {
                if (messages.size() == 1) {
                    world.journal.watch(() -> recognise(queue, messages.get(0)));
                }
                return new SendResult.Duplicate();
            }
        }
        for (Outgoing message : messages) {
            known.put(List.of(queue, message.duplicateId()), message.envelope());
            world.journal.watch(() -> arrivals.stored(queue, message.envelope()));
        }
        return new SendResult.Accepted();
    }

    private boolean refuses(Envelope message) {
        Event event = world.oracle.event(message.id());
        return event.refused && message.payload().text().equals(event.payload);
    }

    /** A message that is rejected as known counts as sent, so the one that is known must be the same. */
    private void recognise(String queue, Outgoing message) {
        Envelope first = known.get(List.of(queue, message.duplicateId()));
        assertThat(List.of(first.id(), first.payload().text()))
                .as("what a known id stands for")
                .containsExactly(
                        message.envelope().id(), message.envelope().payload().text());
        arrivals.recognised(queue, message.envelope());
    }

    private final class SimulatedLink implements Link {
        private final SimulatedNode node;
        private final String queue;
        private final BooleanSupplier inTime;
        private int drops;

        SimulatedLink(SimulatedNode node, String queue, BooleanSupplier inTime) {
            this.node = node;
            this.queue = queue;
            this.inTime = inTime;
        }

        @Override
        public SendResult send(List<Outgoing> messages) {
            node.mayBeInterrupted();
            if (chance.fault("broker outage", 1, queue)) {
                downUntil.put(queue, clock.millis() + chance.random.nextInt(20_000));
            }
            if (chance.fault("hang", 1, node)) {
                clock.advance(6000);
            }
            if (!probe()) {
                return new SendResult.Unavailable(new IOException("unavailable"), !inTime.getAsBoolean());
            }
            // Four drops in a row would rightly be blamed on the event.
            if (drops < 3 && chance.fault("dropped connection", 3, node)) {
                drops++;
                return new SendResult.Failed(new IOException("dropped"));
            }
            world.journal.watch(() -> arrivals.countInFlight(queue, messages, 1));
            // The commit is on its way now, and arrives even if the node freezes or dies.
            node.mayBeInterrupted();
            SendResult result = atomic
                    ? commit(queue, messages)
                    : SendResult.of(
                            messages,
                            messages.stream()
                                    .map(message -> confirm(queue, message))
                                    .toList());
            arrivals.countInFlight(queue, messages, -1);
            if (drops < 3 && chance.fault("lost send result", 5, node)) {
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
            return node.isAlive() && inTime.getAsBoolean() && clock.millis() >= downUntil.getOrDefault(queue, 0L);
        }

        @Override
        public void abort() {}

        @Override
        public void close() {}
    }
}
