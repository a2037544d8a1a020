package org.eeoutbox.internal.web;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Trouble;

/** Whether the outbox is healthy, in one sentence that starts with the worst. */
public record Verdict(Health health, String sentence) {
    private static final long LATE_SECONDS = 60;
    private static final int NAMED_TYPES = 3;

    public enum Health {
        HEALTHY,
        /** It may pass by itself, or someone has chosen it. */
        DEGRADED,
        FAILING
    }

    public static Verdict of(Status status) {
        Counts all = status.total();
        var clauses = new ArrayList<String>();
        clauses.addAll(failures(duties(status).filter(Duty::stopsEvents)));
        clauses.addAll(lanes(status, LaneStatus::stalled, "stalled"));
        if (all.parked() > 0) {
            clauses.add(events(all.parked()) + " parked"
                    + (all.held() == 0 ? "" : ", with " + Words.number(all.held()) + " more held behind"));
        }
        boolean failing = !clauses.isEmpty();
        List<String> missed = missed(status);
        clauses.addAll(missed);
        clauses.addAll(failures(
                duties(status).filter(duty -> !duty.stopsEvents() && (duty != Duty.TYPES || missed.isEmpty()))));
        clauses.addAll(lanes(status, Verdict::isLate, "falling behind"));
        clauses.addAll(lanes(status, Verdict::isPaused, "paused"));
        long retrying = all.retrying()
                - status.lanes().stream()
                        .filter(LaneStatus::leftOver)
                        .mapToLong(lane -> lane.counts().retrying())
                        .sum();
        if (retrying > 0) {
            clauses.add(events(retrying) + " being retried");
        }
        if (clauses.isEmpty()) {
            return new Verdict(
                    Health.HEALTHY,
                    all.waiting() + all.held() == 0
                            ? "All is well: everything that is due has been " + done(status) + "."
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

    /** A left-over lane keeps its pause for a rollback, but that pause holds up nothing that runs. */
    public static boolean isPaused(LaneStatus lane) {
        return lane.paused() && !lane.leftOver();
    }

    private static String done(Status status) {
        if (status.lanes().stream().anyMatch(lane -> !lane.types().isEmpty())) {
            return "delivered, except for types that a consumer does not take";
        }
        return status.lanes().stream().anyMatch(lane -> lane.is(Endpoint.Kind.CONSUMER)) ? "delivered" : "sent";
    }

    /** A caller who is limited to tenants gets no trouble for a left-over lane, although their events wait there. */
    private static Stream<Duty> duties(Status status) {
        return Stream.concat(
                status.troubles().stream().map(Trouble::duty),
                status.lanes().stream().filter(LaneStatus::leftOver).map(lane -> Duty.LANES));
    }

    private static List<String> failures(Stream<Duty> duties) {
        return duties.distinct().map(Duty::failure).toList();
    }

    /** One clause for each consumer and type, the largest first, and one for all beyond the first few. */
    private static List<String> missed(Status status) {
        record Missed(String consumer, String type) {}
        var events = new LinkedHashMap<Missed, Long>();
        status.lanes()
                .forEach(lane -> lane.types().stream()
                        .filter(type -> type.missed() > 0)
                        .forEach(type -> events.merge(
                                new Missed(lane.endpoint().name(), type.type()), type.missed(), Long::sum)));
        List<Map.Entry<Missed, Long>> largest = events.entrySet().stream()
                .sorted(Map.Entry.<Missed, Long>comparingByValue().reversed())
                .toList();
        var clauses = new ArrayList<String>();
        largest.stream()
                .limit(NAMED_TYPES)
                .forEach(one -> clauses.add("consumer " + one.getKey().consumer() + " has missed "
                        + Words.count(one.getValue(), "event") + " of the type "
                        + one.getKey().type()));
        long more = largest.stream()
                .skip(NAMED_TYPES)
                .mapToLong(Map.Entry::getValue)
                .sum();
        if (more > 0) {
            clauses.add(Words.count(more, "more event") + (more == 1 ? " was" : " were") + " missed");
        }
        return clauses;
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
