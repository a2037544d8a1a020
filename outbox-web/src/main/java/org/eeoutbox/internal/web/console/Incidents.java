package org.eeoutbox.internal.web.console;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.web.Verdict;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Trouble;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Incident}s of a status, the worst first. Lanes that fail for one reason, as all do when the broker is down, are one. */
final class Incidents {
    private static final int MOST = 10;
    private static final String MISSED = "OutboxEventsMissed";

    private final Status status;
    private final List<LaneLine> lines;
    private final List<Incident> found = new ArrayList<>();

    private Incidents(Status status, List<LaneLine> lines) {
        this.status = status;
        this.lines = lines;
    }

    /** The pauses are the audit trail's latest, and are read only if something is paused. */
    static List<Incident> of(
            Status status, List<LaneLine> lines, List<Causes.Cause> causes, Supplier<List<AuditEntry>> pauses) {
        var incidents = new Incidents(status, lines);
        incidents.troubles(Duty::stopsEvents);
        incidents.stalls();
        incidents.parking(causes);
        incidents.misses();
        incidents.troubles(duty -> !duty.stopsEvents() && duty != Duty.TYPES);
        incidents.delays();
        incidents.pauses(pauses);
        incidents.retries();
        return incidents.found;
    }

    private void troubles(Predicate<Duty> wanted) {
        for (Trouble trouble : status.troubles()) {
            Duty duty = trouble.duty();
            if (wanted.test(duty)) {
                found.add(new Incident(
                        "trouble",
                        duty + " " + trouble.node(),
                        "Trouble: " + duty.failure() + (trouble.node() == null ? "" : ", on " + trouble.node()),
                        trouble.since(),
                        trouble.reason(),
                        advice(duty),
                        duty == Duty.TYPES ? MISSED : duty.stopsEvents() ? "OutboxNotMoving" : "OutboxDutyFailing",
                        List.of(),
                        0,
                        null));
            }
        }
    }

    private static String advice(Duty duty) {
        return switch (duty) {
            case LANES ->
                "It keeps its place and its events for a rollback, and holds up no other lane. Remove it below once it is gone for good.";
            case TYPES -> "The Consumers page lists every type, and lets you rewind or dismiss it.";
            case NODES ->
                "The other nodes will take it for stopped, and a type that only it takes can then be missed. Mend what the reason names.";
            default ->
                duty.stopsEvents()
                        ? "Events wait, and none is lost. Mend what the reason names, and the work resumes by itself."
                        : "This alone holds up no event. Mend what the reason names.";
        };
    }

    /** One for each consumer and type. Their trouble is shown only if there are too many for that. */
    private void misses() {
        List<TypeLine> missed = TypeLine.of(lines).stream()
                .filter(line -> line.type().missed() > 0)
                .toList();
        // The status has one time for all types.
        Instant since = earliest(status.troubles().stream()
                .filter(trouble -> trouble.duty() == Duty.TYPES && missed.size() == 1)
                .map(Trouble::since));
        missed.stream()
                .limit(MOST)
                .forEach(line -> found.add(new Incident(
                        "miss",
                        line.query(),
                        "Missed",
                        since,
                        null,
                        "The consumer used to take this type, and passed it over while no running node did. The events are kept. Deploy a handler and rewind, or dismiss the type if it was dropped on purpose.",
                        MISSED,
                        List.of(),
                        0,
                        line)));
        troubles(duty -> duty == Duty.TYPES && missed.size() > MOST);
    }

    private void stalls() {
        groups(LaneStatus::stalled, lane -> stall(lane).reason()).stream()
                .limit(MOST)
                .forEach(group -> {
                    LaneStatus first = group.get(0).lane();
                    String entry = switch (first.endpoint().kind()) {
                        case DESTINATION -> "OutboxTopicStalled";
                        case CONSUMER -> "OutboxConsumerStalled";
                        case RECEIVER -> "OutboxReceiverStalled";
                    };
                    add(
                            "stall",
                            "Stalled",
                            earliest(group.stream()
                                    .map(line -> stall(line.lane()).since())),
                            stall(first).reason(),
                            "No event is to blame, and nothing is lost. Mend what the reason names, and the work resumes by itself.",
                            entry,
                            group);
                });
    }

    private static TopicStatus.Stall stall(LaneStatus lane) {
        return requireNonNull(lane.stall());
    }

    private void parking(List<Causes.Cause> causes) {
        List<LaneLine> group =
                lines.stream().filter(line -> line.lane().counts().parked() > 0).toList();
        if (!group.isEmpty()) {
            boolean consumers = group.stream().allMatch(line -> line.lane().is(Endpoint.Kind.CONSUMER));
            add(
                    "parking",
                    "Parked",
                    earliest(causes.stream().map(Causes.Cause::since)),
                    null,
                    "Only these events' keys wait. Mend the cause and replay its group, or open an event to replace it.",
                    consumers ? "OutboxConsumerParked" : "OutboxEventsParked",
                    group);
        }
    }

    private void delays() {
        for (List<LaneLine> group : groups(Verdict::isLate, lane -> "")) {
            boolean consumers = group.get(0).lane().is(Endpoint.Kind.CONSUMER);
            add(
                    "delay",
                    "Falling behind",
                    earliest(group.stream()
                            .map(line -> status.at()
                                    .minusSeconds(line.lane().counts().oldestWaitingSeconds()))),
                    null,
                    "Events come faster than they are " + (consumers ? "applied" : "sent")
                            + ", or a backlog is draining. The backlog chart shows which.",
                    consumers ? "OutboxConsumerBehind" : "OutboxFallingBehind",
                    group);
        }
    }

    private void retries() {
        for (List<LaneLine> group : groups(lane -> lane.counts().retrying() > 0 && !lane.leftOver(), lane -> "")) {
            // Where something is parked too, the oldest unsent event may be that one.
            Stream<Instant> published = group.stream()
                    .map(line -> line.lane().counts())
                    .filter(counts -> counts.parked() == 0)
                    .map(counts -> status.at().minusSeconds(counts.oldestUnsentSeconds()));
            add(
                    "retry",
                    "Being retried",
                    earliest(published),
                    null,
                    "There is nothing to do yet. An event that fails every attempt is parked, and shown here with its cause.",
                    group.get(0).lane().is(Endpoint.Kind.CONSUMER) ? "OutboxConsumerParked" : "OutboxEventsParked",
                    group);
        }
    }

    private void pauses(Supplier<List<AuditEntry>> latest) {
        List<LaneLine> paused =
                lines.stream().filter(line -> Verdict.isPaused(line.lane())).toList();
        List<AuditEntry> entries = paused.isEmpty() ? List.of() : latest.get();
        Map<Optional<AuditEntry>, List<LaneLine>> byPause = paused.stream()
                .collect(Collectors.groupingBy(
                        line -> entries.stream()
                                .filter(entry -> concerns(entry, line.lane()))
                                .findFirst(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        byPause.entrySet().stream().limit(MOST).forEach(group -> {
            Optional<AuditEntry> pause = group.getKey();
            add(
                    "pause",
                    "Paused" + pause.map(entry -> " by " + entry.operator()).orElse(""),
                    pause.map(AuditEntry::at).orElse(null),
                    pause.map(AuditEntry::reason).orElse(null),
                    "Events wait, and none is lost. Ask whoever paused it, and then resume.",
                    "OutboxTopicLeftPaused",
                    group.getValue());
        });
    }

    private static boolean concerns(AuditEntry pause, LaneStatus lane) {
        return lane.topic().equals(pause.topic())
                && (pause.detail() == null
                        ? lane.is(Endpoint.Kind.DESTINATION)
                        : pause.detail().equals(lane.endpoint().toString()));
    }

    private List<List<LaneLine>> groups(Predicate<LaneStatus> concerned, Function<LaneStatus, String> reason) {
        return List.copyOf(lines.stream()
                .filter(line -> concerned.test(line.lane()))
                .collect(Collectors.groupingBy(
                        line -> line.lane().endpoint().kind() + reason.apply(line.lane()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    private static @Nullable Instant earliest(Stream<Instant> times) {
        return times.min(Comparator.naturalOrder()).orElse(null);
    }

    // Not by the reason, whose words can change with each attempt.
    private void add(
            String kind,
            String title,
            @Nullable Instant since,
            @Nullable String reason,
            String advice,
            String entry,
            List<LaneLine> group) {
        String key = kind.equals("parking") ? "" : group.get(0).key();
        found.add(new Incident(
                kind,
                key,
                title,
                since,
                reason,
                advice,
                entry,
                group.stream().limit(MOST).toList(),
                Math.max(0, group.size() - MOST),
                null));
    }
}
