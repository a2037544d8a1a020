package org.eeoutbox.internal.relay;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The lanes that wait for a turn, by their ids. Each standing has a line of its own, so that no crowd of bad ones delays a good one. */
final class LaneQueue {
    /** How a lane's last turn on this node went. */
    enum Standing {
        FLOWING,
        UNKNOWN,
        STALLED
    }

    private final Map<Standing, Set<Long>> lines = new EnumMap<>(Standing.class);
    private final Deque<Standing> rotation =
            new ArrayDeque<>(List.of(Standing.UNKNOWN, Standing.STALLED, Standing.FLOWING));
    private final Map<Long, Standing> standings = new HashMap<>();

    /** Stalled lanes that once flowed, and so are no typos. */
    private final Set<Long> lapsed = new LinkedHashSet<>();

    /** A stalled lane is left out: its wait has an end of its own. */
    void add(long lane) {
        Standing standing = standings.getOrDefault(lane, Standing.UNKNOWN);
        if (standing != Standing.STALLED) {
            line(standing).add(lane);
        }
    }

    /** What the database says of a lane overrules this node's memory. */
    void addDue(long lane, boolean stalled) {
        if (stalled) {
            line(Standing.STALLED).add(lane);
        } else {
            standings.remove(lane, Standing.STALLED);
            add(lane);
        }
    }

    /** Adds some of the stalled lanes that once flowed, in rotation. */
    void addLapsed(int most) {
        for (Long lane : lapsed.stream().limit(most).toList()) {
            lapsed.remove(lane);
            lapsed.add(lane);
            line(Standing.STALLED).add(lane);
        }
    }

    void note(long lane, Standing standing) {
        Standing before = standings.put(lane, standing);
        if (standing != Standing.STALLED) {
            lapsed.remove(lane);
        } else if (before == Standing.FLOWING) {
            lapsed.add(lane);
        }
    }

    /** The first lane that is not busy, from each line in rotation. */
    Optional<Long> poll(Set<Long> busy) {
        for (int tried = 0; tried < rotation.size(); tried++) {
            Standing next = rotation.remove();
            rotation.add(next);
            Optional<Long> lane =
                    line(next).stream().filter(id -> !busy.contains(id)).findFirst();
            if (lane.isPresent()) {
                line(next).remove(lane.get());
                return lane;
            }
        }
        return Optional.empty();
    }

    /** Whether no lane waits but those that are busy. */
    boolean hasOnly(Set<Long> busy) {
        return lines.values().stream().allMatch(busy::containsAll);
    }

    boolean contains(long lane) {
        return lines.values().stream().anyMatch(line -> line.contains(lane));
    }

    void remove(long lane) {
        lines.values().forEach(line -> line.remove(lane));
    }

    /** Those that are not known to be stalled. */
    List<Long> healthy() {
        return Stream.concat(line(Standing.FLOWING).stream(), line(Standing.UNKNOWN).stream())
                .toList();
    }

    private Set<Long> line(Standing standing) {
        return lines.computeIfAbsent(standing, any -> new LinkedHashSet<>());
    }
}
