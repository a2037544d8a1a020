package org.eeoutbox.internal.web;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.TopicStatus;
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
        topics(status, TopicStatus::stalled, "stalled").ifPresent(clauses::add);
        if (all.parked() > 0) {
            clauses.add(events(all.parked()) + " parked"
                    + (all.held() == 0 ? "" : ", with " + Words.number(all.held()) + " more held behind"));
        }
        boolean failing = !clauses.isEmpty();
        clauses.addAll(troubles(status, false));
        topics(status, Verdict::isLate, "falling behind").ifPresent(clauses::add);
        topics(status, TopicStatus::paused, "paused").ifPresent(clauses::add);
        if (all.retrying() > 0) {
            clauses.add(events(all.retrying()) + " being retried");
        }
        if (clauses.isEmpty()) {
            return new Verdict(
                    Health.HEALTHY,
                    all.waiting() + all.held() == 0
                            ? "All is well: everything that is due has been sent."
                            : "All is well: " + events(all.waiting() + all.held()) + " on the way.");
        }
        String sentence = String.join("; ", clauses) + ".";
        return new Verdict(
                failing ? Health.FAILING : Health.DEGRADED,
                Character.toUpperCase(sentence.charAt(0)) + sentence.substring(1));
    }

    /** Nothing is known to be wrong, and yet events wait: the relays are overrun, or none can send this topic. */
    public static boolean isLate(TopicStatus topic) {
        return topic.stall() == null && !topic.paused() && topic.counts().oldestWaitingSeconds() >= LATE_SECONDS;
    }

    private static List<String> troubles(Status status, boolean stopEvents) {
        return status.troubles().stream()
                .map(Trouble::duty)
                .filter(duty -> duty.stopsEvents() == stopEvents)
                .distinct()
                .map(Duty::failure)
                .toList();
    }

    private static Optional<String> topics(Status status, Predicate<TopicStatus> test, String what) {
        List<TopicStatus> topics = status.topics().stream().filter(test).toList();
        if (topics.isEmpty()) {
            return Optional.empty();
        }
        Counts counts = topics.stream().map(TopicStatus::counts).reduce(Counts.NONE, Counts::plus);
        String who = topics.size() == 1
                ? "topic " + topics.get(0).topic() + " is "
                : Words.count(topics.size(), "topic") + " are ";
        String waiting = ", with " + Words.count(counts.waiting(), "event") + " waiting for up to "
                + Words.duration(counts.oldestWaitingSeconds());
        return Optional.of(who + what + (counts.waiting() == 0 ? "" : waiting));
    }

    private static String events(long count) {
        return Words.count(count, "event") + (count == 1 ? " is" : " are");
    }
}
