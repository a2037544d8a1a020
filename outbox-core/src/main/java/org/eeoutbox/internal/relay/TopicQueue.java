package org.eeoutbox.internal.relay;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The lanes that wait for a turn, by their keys. Each standing has a line of its own, so that no crowd of bad ones delays a good one. */
final class TopicQueue {
    /** How a topic's last turn on this node went. */
    enum Standing {
        FLOWING,
        UNKNOWN,
        STALLED
    }

    private final List<Set<String>> lines = Stream.<Set<String>>generate(LinkedHashSet::new)
            .limit(Standing.values().length)
            .toList();
    private final Map<String, Standing> standings = new HashMap<>();
    /** Stalled topics that once flowed, and so are no typos. */
    private final Set<String> lapsed = new LinkedHashSet<>();

    private int nextLine;

    /** A stalled topic is left out: its wait has an end of its own. */
    void add(String topic) {
        Standing standing = standings.getOrDefault(topic, Standing.UNKNOWN);
        if (standing != Standing.STALLED) {
            line(standing).add(topic);
        }
    }

    /** What the database says of a lane overrules this node's memory. */
    void addDue(TopicLane lane) {
        if (lane.stalls() > 0) {
            line(Standing.STALLED).add(lane.key());
        } else {
            standings.remove(lane.key(), Standing.STALLED);
            add(lane.key());
        }
    }

    /** Adds some of the stalled topics that once flowed, in rotation. */
    void addLapsed(int most) {
        for (String topic : lapsed.stream().limit(most).toList()) {
            lapsed.remove(topic);
            lapsed.add(topic);
            line(Standing.STALLED).add(topic);
        }
    }

    void note(String topic, Standing standing) {
        Standing before = standings.put(topic, standing);
        if (standing != Standing.STALLED) {
            lapsed.remove(topic);
        } else if (before == Standing.FLOWING) {
            lapsed.add(topic);
        }
    }

    /** The first topic that is not busy, from each line in rotation. */
    Optional<String> poll(Set<String> busy) {
        for (int tried = 0; tried < lines.size(); tried++) {
            nextLine = (nextLine + 1) % lines.size();
            for (Iterator<String> line = lines.get(nextLine).iterator(); line.hasNext(); ) {
                String topic = line.next();
                if (!busy.contains(topic)) {
                    line.remove();
                    return Optional.of(topic);
                }
            }
        }
        return Optional.empty();
    }

    /** Whether no topic waits but those that are busy. */
    boolean hasOnly(Set<String> busy) {
        return lines.stream().flatMap(Set::stream).allMatch(busy::contains);
    }

    boolean contains(String topic) {
        return lines.stream().anyMatch(line -> line.contains(topic));
    }

    void remove(String topic) {
        lines.forEach(line -> line.remove(topic));
    }

    boolean isEmpty() {
        return lines.stream().allMatch(Set::isEmpty);
    }

    @SuppressWarnings("EnumOrdinal")
    private Set<String> line(Standing standing) {
        return lines.get(standing.ordinal());
    }
}
