package org.eeoutbox.internal.release;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.lane.ConsumerTypes;
import org.eeoutbox.internal.lane.Lane;
import org.jspecify.annotations.Nullable;

/**
 * Decides which consumers a topic has, and which types they take.
 *
 * @param running oldest first
 * @param lanes the topic's consumers
 * @param taken by lane, whether each of its stored types is taken
 */
record ConsumerPlan(String topic, List<Node> running, List<Lane> lanes, Map<Long, Map<String, Boolean>> taken) {
    /** A lane that begins gets its types from the next plan. */
    List<LaneChange> changes() {
        var owners = new LinkedHashMap<String, String>();
        running.forEach(node -> node.offers(Offer.Consumer.class, topic)
                .forEach(offer -> owners.put(offer.name(), node.application())));
        var changes = new ArrayList<LaneChange>();
        for (Lane lane : lanes) {
            String owner = owners.remove(lane.target());
            if (owner == null) {
                if (lane.isActive() && hasMovedOn(running, lane.owner())) {
                    changes.add(new LaneChange.Retire(lane, false));
                }
            } else if (lane.stage() == Lane.Stage.ENDED) {
                changes.add(new LaneChange.Begin(lane.target(), null, owner, false, lane, null, false));
            } else {
                if (!lane.isActive() || !owner.equals(lane.owner())) {
                    changes.add(new LaneChange.Use(lane, null, owner));
                }
                newTypes(lane).forEach(type -> changes.add(new LaneChange.Take(lane, type)));
            }
        }
        owners.forEach((name, owner) -> changes.add(new LaneChange.Begin(name, null, owner, false, null, null, false)));
        return changes;
    }

    /** Whether an application runs, and so has said all that it has. One that is down keeps its lanes and receivers. */
    static boolean hasMovedOn(List<Node> running, @Nullable String application) {
        return running.stream()
                .anyMatch(node -> node.relays() && node.application().equals(application));
    }

    private Stream<String> newTypes(Lane lane) {
        Map<String, Boolean> stored = taken.getOrDefault(lane.id(), Map.of());
        Set<String> types = running.stream()
                .flatMap(node -> node.types(lane).stream())
                .collect(Collectors.toCollection(TreeSet::new));
        if (types.contains(ConsumerTypes.ALL)) {
            types.addAll(stored.keySet());
        }
        return types.stream().filter(type -> !stored.getOrDefault(type, false));
    }
}
