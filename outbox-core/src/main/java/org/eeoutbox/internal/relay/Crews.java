package org.eeoutbox.internal.relay;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    ClaimingMove.Wanted wanted() {
        List<ClaimingMove.Wanted> crews = Stream.of(destinations.wanted(), consumers.wanted())
                .filter(crew -> !crew.lanes().isEmpty())
                .toList();
        return new ClaimingMove.Wanted(
                crews.stream().flatMap(crew -> crew.lanes().stream()).toList(),
                crews.stream().mapToInt(ClaimingMove.Wanted::most).min().orElse(0));
    }

    /** Starts the lanes that the move has claimed, and queues the topics' others. */
    void published(Set<String> topics, List<Handover> claimed, Executor on) {
        claimed.forEach(lane -> crewOf(lane.claim().lane().name()).take(lane, on));
        Set<String> started = claimed.stream().map(Handover::key).collect(Collectors.toSet());
        destinations.offer(
                topics.stream().filter(topic -> !started.contains(topic)).toList());
        topics.forEach(topic -> offer(topic, lane -> !started.contains(lane.key())));
    }

    void received(String topic) {
        offer(topic, LaneName::isConsumer);
    }

    private void offer(String topic, Predicate<LaneName> concerned) {
        further.getOrDefault(topic, Set.of()).stream()
                .filter(concerned)
                .forEach(lane -> crewOf(lane).offer(List.of(lane.key())));
    }

    private Senders crewOf(LaneName lane) {
        return lane.isConsumer() ? consumers : destinations;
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
