package org.eeoutbox.internal.relay;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.eeoutbox.internal.config.LaneName;

/** The senders of destinations and those of consumers. They are apart, so that busy handlers never delay a broker. */
final class Crews {
    private final Senders destinations;
    private final Senders consumers;

    /** By topic. A lane that this node does not know of yet is found at the next tick. */
    private final Map<String, Set<LaneName>> further = new ConcurrentHashMap<>();

    Crews(Senders destinations, Senders consumers, Set<LaneName> handled) {
        this.destinations = destinations;
        this.consumers = consumers;
        handled.forEach(this::learn);
    }

    private void learn(LaneName lane) {
        further.computeIfAbsent(lane.topic(), topic -> ConcurrentHashMap.newKeySet())
                .add(lane);
    }

    void published(Set<String> topics) {
        destinations.offer(topics);
        topics.forEach(topic -> offer(topic, lane -> true));
    }

    void received(String topic) {
        offer(topic, LaneName::isConsumer);
    }

    private void offer(String topic, Predicate<LaneName> concerned) {
        further.getOrDefault(topic, Set.of()).stream()
                .filter(concerned)
                .forEach(lane -> (lane.isConsumer() ? consumers : destinations).offer(List.of(lane.key())));
    }

    void offerDue(List<TopicLane> lanes, int lapsedToo) {
        lanes.stream().map(TopicLane::name).filter(name -> !name.isOwn()).forEach(this::learn);
        destinations.offerDue(
                lanes.stream().filter(lane -> !lane.name().isConsumer()).toList(), lapsedToo);
        consumers.offerDue(
                lanes.stream().filter(lane -> lane.name().isConsumer()).toList(), lapsedToo);
    }

    void watch() {
        destinations.watch();
        consumers.watch();
    }

    void stop() {
        destinations.stop();
        consumers.stop();
    }

    boolean isRunning() {
        return destinations.isRunning() || consumers.isRunning();
    }
}
