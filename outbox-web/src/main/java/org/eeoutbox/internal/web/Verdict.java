package org.eeoutbox.internal.web;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Trouble;

/** Whether the outbox is healthy, in one sentence that starts with the worst. */
public record Verdict(Health health, String sentence) {
    private static final long LATE_SECONDS = 60;

    public enum Health {
        HEALTHY,
        /** It may pass by itself, or someone has chosen it. */
        DEGRADED,
        FAILING
    }

    public static Verdict of(Status status) {
        Counts all = status.total();
        var clauses = new ArrayList<String>();
        clauses.addAll(troubles(status, true));
        clauses.addAll(lanes(status, LaneStatus::stalled, "stalled"));
        if (all.parked() > 0) {
            clauses.add(events(all.parked()) + " parked"
                    + (all.held() == 0 ? "" : ", with " + Words.number(all.held()) + " more held behind"));
        }
        boolean failing = !clauses.isEmpty();
        clauses.addAll(troubles(status, false));
        clauses.addAll(lanes(status, Verdict::isLate, "falling behind"));
        clauses.addAll(lanes(status, LaneStatus::paused, "paused"));
        if (all.retrying() > 0) {
            clauses.add(events(all.retrying()) + " being retried");
        }
        if (clauses.isEmpty()) {
            return new Verdict(
                    Health.HEALTHY,
                    all.waiting() + all.held() == 0
                            ? "All is well: everything that is due has been "
                                    + (status.lanes().stream().anyMatch(lane -> lane.is(Endpoint.Kind.CONSUMER))
                                            ? "delivered."
                                            : "sent.")
                            : "All is well: " + events(all.waiting() + all.held()) + " on the way.");
        }
        String sentence = String.join("; ", clauses) + ".";
        return new Verdict(
                failing ? Health.FAILING : Health.DEGRADED,
                Character.toUpperCase(sentence.charAt(0)) + sentence.substring(1));
    }

    /** Nothing is known to be wrong, and yet events wait: the relays are overrun, or none can send this topic. */
    public static boolean isLate(LaneStatus lane) {
        return lane.stall() == null
                && !lane.paused()
                && !lane.leftOver()
                && lane.counts().oldestWaitingSeconds() >= LATE_SECONDS;
    }

    private static List<String> troubles(Status status, boolean stopEvents) {
        return status.troubles().stream()
                .map(Trouble::duty)
                .filter(duty -> duty.stopsEvents() == stopEvents)
                .distinct()
                .map(Duty::failure)
                .toList();
    }

    /** One clause each for destinations, consumers and receivers. */
    private static List<String> lanes(Status status, Predicate<LaneStatus> test, String what) {
        var clauses = new ArrayList<String>();
        status.lanes().stream()
                .filter(test)
                .collect(Collectors.groupingBy(lane -> lane.endpoint().kind(), TreeMap::new, Collectors.toList()))
                .forEach((kind, lanes) -> {
                    String noun = kind == Endpoint.Kind.DESTINATION
                            ? "topic"
                            : kind.name().toLowerCase(Locale.ROOT);
                    List<String> names = lanes.stream()
                            .map(lane -> kind == Endpoint.Kind.DESTINATION
                                    ? lane.topic()
                                    : lane.endpoint().name())
                            .distinct()
                            .toList();
                    Counts counts = lanes.stream().map(LaneStatus::counts).reduce(Counts.NONE, Counts::plus);
                    String who = names.size() == 1
                            ? noun + " " + names.get(0) + " is "
                            : Words.count(names.size(), noun) + " are ";
                    String waiting = ", with " + Words.count(counts.waiting(), "event") + " waiting for up to "
                            + Words.duration(counts.oldestWaitingSeconds());
                    clauses.add(who + what + (counts.waiting() == 0 ? "" : waiting));
                });
        return clauses;
    }

    private static String events(long count) {
        return Words.count(count, "event") + (count == 1 ? " is" : " are");
    }
}
