package org.eeoutbox.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.status.Endpoint;

/**
 * One version of the application.
 *
 * @param lanes its destinations and consumers, each with the types that it takes; a destination has none
 * @param common the settings that all releases of a run share
 */
record Release(String name, Map<ExpectedLane.Name, Set<String>> lanes, boolean receives, Map<String, String> common) {
    static final List<String> TOPICS = List.of("a", "b");
    static final Endpoint RECEIVER = Endpoint.receiver("in");
    static final long HANDLER_TIMEOUT_MILLIS = 20_000;

    // The first is the default, and so has no route.
    private static final List<String> ROUTES = List.of("a", "a", "x", "y", "x y", "y x", "a x");
    // Some are incomparable, and the last is a handler without a type.
    private static final List<String> TYPES = List.of("A", "A B", "A B", "A C", "B C", "A B C", "A B C Z");

    /** Releases differ in the route of the topic {@code a}, in their consumers and types, and in having the receiver. */
    static List<Release> some(Chance chance) {
        Map<String, String> common = Map.of(
                "broker.url", "tcp://simulated:1",
                "relay.batch-events", chance.pick(List.of("1", "3", "8", "500")),
                "retry.attempts", chance.pick(List.of("1", "3")),
                "handler.timeout", HANDLER_TIMEOUT_MILLIS + "ms",
                "receive.in.topic", chance.pick(TOPICS),
                "receive.in.max-ahead", chance.pick(List.of("2", "100")));
        boolean endsInLog = chance.oneIn(3);
        var consumers = List.of(
                ExpectedLane.Name.ofConsumer(common.get("receive.in.topic"), "c"),
                ExpectedLane.Name.ofConsumer(chance.pick(TOPICS), "d"));
        var releases = new ArrayList<Release>();
        for (int count = chance.pick(List.of(1, 2, 2, 2, 3, 3, 3, 3)); releases.size() < count; ) {
            var lanes = new LinkedHashMap<ExpectedLane.Name, Set<String>>();
            for (String queue : chance.pick(ROUTES).split(" ", -1)) {
                lanes.put(ExpectedLane.Name.ofQueue("a", queue), Set.of());
            }
            if (!endsInLog) {
                lanes.put(ExpectedLane.Name.ofQueue("b", "b"), Set.of());
            }
            for (ExpectedLane.Name consumer : consumers) {
                if (!chance.oneIn(consumer == consumers.get(0) ? 8 : 2)) {
                    lanes.put(consumer, new TreeSet<>(List.of(chance.pick(TYPES).split(" ", -1))));
                }
            }
            releases.add(new Release("R" + (releases.size() + 1), lanes, !chance.oneIn(3), common));
        }
        return releases;
    }

    /** A release that has the receiver, and each of these lanes with all types that it has taken. */
    Release serving(List<ExpectedLane> all) {
        var served = new LinkedHashMap<ExpectedLane.Name, Set<String>>();
        all.forEach(lane -> {
            served.put(lane.name, new TreeSet<>(lane.taken));
            served.get(lane.name).addAll(lane.isConsumer() ? Set.of("A") : Set.of());
        });
        return new Release("last", served, true, common);
    }

    String receivedTopic() {
        return common.get("receive.in.topic");
    }

    boolean has(ExpectedLane.Name lane) {
        return lanes.containsKey(lane) || (receives && lane.endpoint().equals(RECEIVER));
    }

    boolean hasConsumerOf(String topic) {
        return lanes.entrySet().stream()
                .anyMatch(lane ->
                        lane.getKey().topic().equals(topic) && !lane.getValue().isEmpty());
    }

    boolean takes(ExpectedLane.Name lane, String type) {
        return lanes.getOrDefault(lane, Set.of()).contains(type);
    }

    /** Whether each of the two takes a type of some consumer that the other's handlers of it lack. */
    boolean isIncomparableWith(Release other) {
        return lanes.entrySet().stream().anyMatch(lane -> {
            Set<String> others = other.lanes.getOrDefault(lane.getKey(), Set.of());
            return !others.containsAll(lane.getValue()) && !lane.getValue().containsAll(others);
        });
    }

    Settings settings(String node) {
        var all = new HashMap<>(common);
        all.put("node", node);
        all.put("receive.in.from", "queue:in");
        all.keySet().removeIf(key -> !receives && key.startsWith("receive."));
        for (String topic : TOPICS) {
            List<String> queues = lanes.keySet().stream()
                    .filter(lane -> lane.topic().equals(topic))
                    .map(lane -> lane.endpoint().as(Endpoint.Kind.DESTINATION))
                    .filter(queue -> queue != null)
                    .toList();
            if (!queues.equals(List.of("queue:" + topic))) {
                all.put("route." + topic + ".destination", queues.isEmpty() ? "none" : String.join(",", queues));
            }
        }
        var prefixed = new HashMap<String, String>();
        all.forEach((key, value) -> prefixed.put("outbox." + key, value));
        return Settings.read(prefixed, "simulation");
    }

    @Override
    public String toString() {
        return name + lanes + (receives ? " receives " + receivedTopic() : "");
    }
}
